"""Arithmetic that users write, in a lesson or as an algorithm. None of it is run as Python."""
