"""The game, the ways to start one, and the reveal."""
