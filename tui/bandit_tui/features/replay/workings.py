"""The table in a close-up: from each arm's counts to the number on which the choice was made."""

from collections.abc import Mapping, Sequence
from math import isnan

from bandit_engine.algorithms import Moment
from bandit_tui.features.replay.gauges import estimate_of, is_linear
from bandit_tui.features.replay.toss_view import index_heading, index_text
from bandit_tui.ui.text import width_of
from bandit_tui.ui.wording import short

Column = tuple[str, Sequence[str]]  # a heading, and a cell for each arm


def what_was_seen(moment: Moment, pulls: Sequence[int], counted: str) -> list[Column]:
    """Return the rule's own counts, and the plain ones too where it has missed or forgotten any."""
    columns: list[Column] = [(counted, [*map(moment.record_of, range(len(pulls)))])]
    if list(pulls) != list(moment.pulls):
        columns.insert(0, ("in all", [*map(str, pulls)]))
    return columns


def what_was_worked_out(
    shows: str, moment: Moment, terms: Mapping[str, Sequence[float]], outcome: str
) -> list[Column]:
    """Return the steps from the counts to the indices, the indices, and the result."""
    arms, values = range(len(moment.pulls)), moment.values
    columns: list[Column] = []
    if shows in ("index", "score") and not is_linear(moment):
        means = [_term_text(moment.mean_of(arm)) if moment.pulls[arm] else "−" for arm in arms]
        columns.append(("mean", means))
        if shows == "index" and not all(map(isnan, moment.indices)):
            bonuses = [(moment.indices[a] - estimate_of(moment, a)) / values[a] for a in arms]
            columns.append(("bonus", [*map(_term_text, bonuses)]))
    for name, numbers in terms.items():
        live = ["yes" if number else "no" for number in numbers]
        columns.append((name, live if name == "live" else [*map(_term_text, numbers)]))
    if moment.valued:
        columns.append(("pay", [f"{value:g}" for value in values]))
    columns.append((index_heading(shows, moment), [index_text(shows, moment, arm) for arm in arms]))
    return [*columns, ("", [outcome if arm == moment.choice else "" for arm in arms])]


def _term_text(number: float) -> str:
    """Write a term with a decimal more than the index, so that a check by hand works out."""
    return short(number, 3)


def aligned(columns: Sequence[Column], room: int | None = None) -> list[str]:
    """Return the headings, and then a line for each arm, all of one width.

    Short of room, the columns close up, and then they go from the left; the last two stay.
    """
    widths = [max(1, *map(width_of, [heading, *cells])) for heading, cells in columns]
    gap, first = 2, 0
    if room is not None and sum(widths) + gap * (len(widths) - 1) > room:
        gap = 1
        while first < len(widths) - 2 and sum(widths[first:]) + len(widths[first:]) - 1 > room:
            first += 1
    padded = [
        [" " * (width - width_of(cell)) + cell for cell in [heading, *cells]]
        for (heading, cells), width in zip(columns[first:], widths[first:], strict=True)
    ]
    return [(" " * gap).join(cells) for cells in zip(*padded, strict=True)]
