"""The histogram of a revealed round, with the algorithms marked under it."""

from collections.abc import Sequence
from math import ceil
from statistics import fmean

from bandit_tui.classroom.activities.rounds.histogram import (
    draw_score_axis,
    score_bins,
    score_range,
)
from bandit_tui.classroom.activities.rounds.results import RoundResults
from bandit_tui.classroom.activities.rounds.rivals import Rival
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.lettering import draw_large
from bandit_tui.ui.text import width_of
from bandit_tui.ui.wording import amount, counted, sentence, short


def draw_scores(canvas: Canvas, results: RoundResults, rivals: Sequence[Rival]) -> None:
    """Draw a histogram of the class, and mark the algorithms under it once they have played."""
    scores, words = results.scores, results.round.words
    short_of = len(results.standings) - len(scores)
    corner = counted(len(scores), "student") + (f" · {short_of} unfinished" if short_of else "")
    if not scores:
        inside = canvas.box(sentence(words.score), (corner, "muted"))
        inside.centre(inside.height // 2, ("Nobody finished this round.", "muted"))
        return
    mean = short(fmean(scores), 1)
    inside = canvas.box(f"{sentence(words.score)}: {mean} on average", (corner, "muted"))
    inside.write(0, 0, (f"A bar counts the students with that many {words.score}.", "muted"))
    inside = inside.part(0, 1)
    if scale := (inside.height >= 26) + (inside.height >= 44):
        draw_large(inside, 1, f"AVERAGE {mean} {words.score.upper()}", scale, "good")
        inside = inside.part(0, 3 * scale + 1)
    low, high = score_range(results.round.deal, [*scores, *(rival.score for rival in rivals)])
    bins = score_bins(low, high, inside.width)
    left = (inside.width - bins.width) // 2

    names: dict[int, list[str]] = {}
    for rival in sorted(rivals, key=lambda rival: -rival.score):
        score = amount(rival.score) if results.round.same_luck else short(rival.score, 1)
        label = f"{rival.title}: {score}"
        names.setdefault(left + bins.middle(rival.score), []).append(label)
    flags = _lay_out(names, inside.width)
    depth = max((row for _, row, _ in flags), default=2) + 1
    height = inside.height - depth - 3

    bins.draw(inside.part(left, 1, bins.width, height - 1), scores, "good")
    counts = bins.tally(scores)
    for number, count in enumerate(counts):
        if count and (len(str(count)) < bins.cells or number == counts.index(max(counts))):
            top = height - 1 - ceil(round(8 * (height - 1) * count / max(counts)) / 8)
            x = left + bins.middle(bins.low + number * bins.step) - (len(str(count)) - 1) // 2
            inside.write(x, min(top, height - 2), (str(count), "bold"))
    if not rivals:
        caption = "The algorithms are playing…"
    elif results.round.same_luck:
        caption = f"▲ an algorithm's {words.score}, on the luck that everyone had"
    else:
        caption = f"▲ an algorithm's average {words.score}, playing once on each student's luck"
    inside.centre(inside.height - 1, (caption, "muted"))
    draw_score_axis(inside.part(left, height), bins, high)
    for column, row, _ in flags:
        for y in range(row + 1):
            inside.write(column, height + 1 + y, ("│" if y else "▲", "accent"))
    for column, row, label in flags:
        x = min(column, inside.width - width_of(label))
        inside.write(x, height + 2 + row, (label, "accent"))


def _lay_out(names: dict[int, list[str]], width: int) -> list[tuple[int, int, str]]:
    """Return each label's column, row and text. It goes under any that it would run into."""
    flags: list[tuple[int, int, str]] = []
    for column in sorted(names, reverse=True):
        for label in names[column]:
            end = column + width_of(label) + 2
            in_way = [row for x, row, other in flags if min(x, width - width_of(other)) < end]
            flags.append((column, max(in_way, default=-1) + 1, label))
    return flags
