"""Reaching a class with a browser."""
