"""Reaching a class with ssh."""
