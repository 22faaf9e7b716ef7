"""Grading a folder of students' classes on hidden problems, each in a sandbox."""

from lazy_loader import attach_stub

__getattr__, __dir__, __all__ = attach_stub(__name__, __file__)
