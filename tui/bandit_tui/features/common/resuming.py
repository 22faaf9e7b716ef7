"""Finding an unfinished game, and opening it where it belongs."""

from collections.abc import Callable
from contextlib import suppress

from bandit_engine.core import BanditError
from bandit_engine.environments import SCENARIOS, Instance
from bandit_tui.features.common.app import GameApp
from bandit_tui.features.common.goals.looks import goal_look
from bandit_tui.features.common.saved_game import GIVEN_UP, SavedGame
from bandit_tui.store.games import GOALS, GameRecord
from bandit_tui.store.history import History
from bandit_tui.store.instances import instance_to_json
from bandit_tui.ui.buttons import on_its_side
from bandit_tui.ui.page import Page

Wanted = Callable[[GameRecord], bool]

WELCOME = "Welcome back: this is your unfinished game."
NAMED_ENTRIES = *SCENARIOS, "adversary", "testbed"
USUAL_INSTANCE = instance_to_json(Instance.uniform(3))
# A game of these modes is resumed by its own feature, which restores the match or lesson too.
RESUMERS = {"versus": "resume match", "lesson": "resume lesson", "board": "resume board"}


def entry_of(game: GameRecord) -> str:
    """Return the place that resumes a game: "play", "set up", a problem's name, or its mode."""
    tosses = goal_look(game.goal).tosses
    usual = (game.source, game.instance, game.horizon) == ("", USUAL_INSTANCE, tosses)
    if game.mode in GOALS and not usual:
        return "set up"
    if game.mode != "game":
        return game.mode
    if (name := str(game.source).lower()) in NAMED_ENTRIES:
        return name
    return "play" if usual else "set up"


def from_entry(entry: str) -> Wanted:
    return lambda game: entry_of(game) == entry


def unfinished(history: History, wanted: Wanted = lambda _: True) -> GameRecord | None:
    """Return the wanted game that was played last, if it is waiting to be played on.

    It isn't if it is over or given up, if it is an empty board, or if another copy has it open.
    """
    game = history.latest(wanted)
    if game is None or GIVEN_UP in game.marks or (game.is_board and not game.choices):
        return None
    game = None if game.finished else history.claim(game)
    return game if game and not game.finished else None


def page_for(app: GameApp, game: GameRecord) -> Page:
    """Return the page on which a board or an unfinished game goes on."""
    if game.mode in RESUMERS:
        return app.page_at(RESUMERS[game.mode], game)
    return game_page(app, SavedGame.reopen(app.history, game))


def game_page(app: GameApp, saved_game: SavedGame, left: int | None = None) -> Page:
    """Return the page for a game's goal. `left` is the key of a game whose place it takes."""
    return app.page_at(goal_look(saved_game.goal).game_route, saved_game, left)


def resumed(app: GameApp, wanted: Wanted = lambda _: True) -> Page | None:
    """Return the page of the wanted game that was played last, if that is unfinished."""
    if game := unfinished(app.history, wanted):
        with suppress(BanditError):  # it is damaged, and says so when opened from History
            page = page_for(app, game)
            if game.mode not in ("versus", "lesson"):  # their own headings say so
                page.notice = welcome(app)
            return page
    return None


def resumed_or_begun(app: GameApp, new: SavedGame) -> Page:
    """Return the page of an unfinished game that is like a new one, or else the new one's."""
    if game := unfinished(app.history, new.is_like):
        with suppress(BanditError):  # a damaged game makes way for the new one
            page = game_page(app, new.resume_like(game))
            page.notice = welcome(app)
            return page
    return game_page(app, new)


def welcome(app: GameApp, advice: str = "Press n for a new one.") -> str:
    """Return the notice for a resumed game. On a phone on its side it would hide too much."""
    if app.touch:
        return "" if on_its_side(*app.size) else WELCOME
    return f"{WELCOME} {advice}"
