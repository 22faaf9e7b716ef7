"""Judging a game: its choices, and its luck."""
