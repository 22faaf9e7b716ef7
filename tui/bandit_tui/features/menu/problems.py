"""The named problems that have a place of their own on the menu."""

from functools import partial

from bandit_engine.environments import named_instance
from bandit_tui.features.common.app import GameApp
from bandit_tui.features.common.saved_game import SavedGame
from bandit_tui.ui.page import Page

BY_HAND = 100  # pulls at most: the testbed's own 1,000 are for the lab


def play(name: str, app: GameApp) -> Page:
    instance = named_instance(name)
    horizon = min(instance.horizon or BY_HAND, BY_HAND, app.max_tosses)
    return app.page_at("game", SavedGame.new(app.history, instance, horizon, source=name))


testbed, news, adversary = (partial(play, name) for name in ("testbed", "news", "adversary"))
