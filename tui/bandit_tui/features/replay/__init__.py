"""The algorithms side by side, on one luck."""
