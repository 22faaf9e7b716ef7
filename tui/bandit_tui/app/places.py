"""Everywhere that the menu and the command palette lead. A page is imported when first opened."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

from bandit_tui.ui.page import Page

if TYPE_CHECKING:
    from bandit_tui.app.app import BanditApp


@dataclass(frozen=True)
class Place:
    key: str
    title: str
    about: str
    open: Callable[["BanditApp"], Page]


def imported(module: str, function: str) -> Callable[["BanditApp"], Page]:
    def open_page(app: "BanditApp") -> Page:
        page: Page = getattr(import_module(f"bandit_tui.features.{module}"), function)(app)
        return page

    return open_page


PLACES = [
    Place("p", "Play", "Three hidden coins, 20 tosses", lambda app: app.resume_or_deal("game")),
    Place(
        "l",
        "Learn",
        "The whole subject, in short lessons",
        imported("lessons.contents", "open_lessons"),
    ),
    Place(
        "t",
        "Practice",
        "The same game, with hints when you ask",
        lambda app: app.resume_or_deal("practice"),
    ),
    Place(
        "v", "Versus", "A match against an algorithm", imported("versus.page", "choose_opponent")
    ),
    Place(
        "c",
        "Scenarios",
        "Web pages, a trial, packets, adverts",
        imported("play.setup", "scenarios"),
    ),
    Place(
        "s",
        "Set up a game",
        "Choose coins, tosses, seed or delay",
        imported("play.setup", "set_up"),
    ),
    Place("w", "Watch", "The algorithms play, side by side", imported("replay.page", "watch")),
    Place("x", "Lab", "Thousands of runs, with error bars", imported("lab.page", "open_lab")),
    Place(
        "h",
        "History",
        "Your games, and whom you play like",
        imported("history.page", "open_history"),
    ),
]
