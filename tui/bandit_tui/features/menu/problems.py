"""The named problems that have a place of their own on the menu."""

from functools import partial

from bandit_engine.environments import named_instance
from bandit_tui.features.common.app import GameApp
from bandit_tui.features.common.saved_game import SavedGame, usual_length
from bandit_tui.ui.page import Page


def play(name: str, app: GameApp) -> Page:
    instance = named_instance(name)
    horizon = min(usual_length(instance, name), app.max_tosses)
    return app.page_at("game", SavedGame.new(app.history, instance, horizon, source=name))


testbed, news, adversary = (partial(play, name) for name in ("testbed", "news", "adversary"))
