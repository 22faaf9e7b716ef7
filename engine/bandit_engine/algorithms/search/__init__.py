"""Ways to pick an arm from its numbers: the plain scan, and exact shortcuts past it."""
