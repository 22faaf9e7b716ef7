"""The whole app: its routes, its menu and its settings."""
