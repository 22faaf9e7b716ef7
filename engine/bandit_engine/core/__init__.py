"""The run loop, its two interfaces, random numbers and errors. It knows no particular problem."""

from lazy_loader import attach_stub

__getattr__, __dir__, __all__ = attach_stub(__name__, __file__)
