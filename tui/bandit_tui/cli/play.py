def play() -> None:
    """Play."""
