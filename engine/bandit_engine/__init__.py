"""A deterministic, seeded engine for multi-armed bandits. Arms count from 0.

Names are imported on first use, so that a game can open before NumPy has loaded.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from bandit_engine.algorithms import ALGORITHMS as ALGORITHMS
    from bandit_engine.errors import BanditError as BanditError
    from bandit_engine.game import Deal as Deal
    from bandit_engine.game import Game as Game
    from bandit_engine.grading import review as review
    from bandit_engine.instance import Beta as Beta
    from bandit_engine.instance import Change as Change
    from bandit_engine.instance import Instance as Instance
    from bandit_engine.instance import Span as Span
    from bandit_engine.instance import Table as Table
    from bandit_engine.instance import hard as hard
    from bandit_engine.instance import i1 as i1
    from bandit_engine.instance_files import load_instance as load_instance
    from bandit_engine.lab import Experiment as Experiment
    from bandit_engine.lab import simulate as simulate
    from bandit_engine.traces import trace as trace

_MODULES = {
    "algorithms": ["ALGORITHMS"],
    "errors": ["BanditError"],
    "game": ["Deal", "Game"],
    "grading": ["review"],
    "instance": ["Beta", "Change", "Instance", "Span", "Table", "hard", "i1"],
    "instance_files": ["load_instance"],
    "lab": ["Experiment", "simulate"],
    "traces": ["trace"],
}
__all__ = [name for names in _MODULES.values() for name in names]


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
