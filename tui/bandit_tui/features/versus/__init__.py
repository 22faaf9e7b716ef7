"""A match against an algorithm."""
