"""Terminals: what one can show, reading its keys, painting on it, and Textual's private names."""
