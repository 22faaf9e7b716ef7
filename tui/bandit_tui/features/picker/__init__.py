"""Choosing algorithms."""
