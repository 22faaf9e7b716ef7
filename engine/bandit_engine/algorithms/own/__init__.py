"""How a student's own class is loaded, called, and told of its mistakes."""
