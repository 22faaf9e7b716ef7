"""What the menu suggests doing next."""

from collections.abc import Container
from dataclasses import dataclass

from bandit_tui.features.common.resuming import from_entry
from bandit_tui.store.history import History

# After a first game, each of these places is suggested until it has been tried.
TOUR = {
    "learn": "Next, find out how to choose well.",
    "watch": "Next, see how the algorithms choose.",
    "versus": "Next, try to beat an algorithm.",
    "scenarios": "Next, meet the problem in real life.",
    "history": "Next, see whether you are improving.",
}
# The settings which show that a place was reached in another way than by the menu.
SIGNS_OF_A_VISIT = {"learn": "lesson explore", "watch": "replay tour"}


@dataclass(frozen=True)
class Suggestion:
    place: str  # a route's name
    reason: str


def suggest(history: History, places: Container[str]) -> Suggestion:
    """Suggest a first game or an unfinished one; then the tour's next place; then a new game."""
    if history.latest() is None:
        return Suggestion("play", "Start with a game. It takes a minute.")
    last = history.latest(from_entry("play"))
    if last and last.choices and not last.finished:
        return Suggestion("play", f"Your game is waiting, at toss {len(last.choices) + 1}.")
    for place, reason in TOUR.items():
        if place in places and not _was_tried(history, place):
            return Suggestion(place, reason)
    return Suggestion("play", "Try again, on new coins.")


def _was_tried(history: History, place: str) -> bool:
    return any(map(history.recall, (f"opened {place}", SIGNS_OF_A_VISIT.get(place, ""))))


def note_visit(history: History, place: str) -> None:
    """Remember that a place was opened, so that the next one is suggested."""
    if place in TOUR and not _was_tried(history, place):
        history.remember(f"opened {place}", "yes")
