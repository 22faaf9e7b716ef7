"""Board games, and a search that treats each position as a bandit. Moves count from 0."""

from lazy_loader import attach_stub

__getattr__, __dir__, __all__ = attach_stub(__name__, __file__)
