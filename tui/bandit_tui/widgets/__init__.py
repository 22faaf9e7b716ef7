"""Drawing. Widgets show the values that they are handed; they work nothing out."""
