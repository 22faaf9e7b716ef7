"""A deterministic, seeded engine for multi-armed bandits. Arms count from 0.

Each package's public names are listed in its `__init__.pyi`. They are imported on first use, so
that a game can open before NumPy has loaded.
"""

from lazy_loader import attach_stub

__getattr__, __dir__, __all__ = attach_stub(__name__, __file__)
