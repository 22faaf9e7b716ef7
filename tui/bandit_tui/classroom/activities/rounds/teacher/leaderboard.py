"""A podium above the leaderboard, both by skill or both by score."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product
from math import ceil

from bandit_tui.classroom.activities.rounds.results import RoundResults, Standing
from bandit_tui.classroom.room.student import Student
from bandit_tui.features.common.coin import scored
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.lettering import draw_large, large_width
from bandit_tui.ui.text import fit, width_of
from bandit_tui.ui.wording import amount, counted, ordinal, short

STEP_INKS = "accent", "good", "muted"
LARGEST_NAME = 2
COST = "given up"
PLACE = 8  # columns for the cursor and the place
GAP = 4  # between columns of the leaderboard


@dataclass(frozen=True)
class Leaderboard:
    results: RoundResults
    ranked: Sequence[Standing]
    by_skill: bool
    cursor: int
    name_of: Callable[[Student], str]

    @property
    def score(self) -> str:
        return self.results.round.words.score

    def draw(self, canvas: Canvas) -> None:
        if not self.ranked:
            canvas.centre(canvas.height // 2, ("Nobody played this round.", "muted"))
            return
        top = 0
        if podium := self.results.podium(self.by_skill):
            least = 14 if canvas.height >= 28 else 7  # 14 has room for a name in large type
            top = max(canvas.height * 2 // 5, min(canvas.height - len(self.ranked) - 5, 30), least)
            self._draw_podium(canvas.part(0, 0, None, top), podium)
        self._draw_leaderboard(canvas.part(0, top))

    def _draw_podium(self, canvas: Canvas, podium: Sequence[Sequence[Standing]]) -> None:
        scale = (canvas.height >= 12) + (canvas.height >= 26)
        rise = max(canvas.height // 9, 1)
        second, first, third = canvas.columns(3, gap=2)
        steps = zip((first, second, third), podium, STEP_INKS, strict=False)
        letters = LARGEST_NAME
        for number, (place, tied, ink) in enumerate(steps):
            height = 3 * scale + 2 + (2 - number) * rise
            step = place.part(0, place.height - height)
            for y in range(height):
                step.write(0, y, (" " * step.width, f"{ink} reverse"))
            rank = self.results.place(tied[0], self.by_skill)
            if scale:
                draw_large(step, 1, str(rank), scale, f"{ink} reverse")
            else:
                step.centre(0, (ordinal(rank), f"{ink} reverse bold"))
            step.centre(height - 1, (fit(self._result(tied[0]), step.width), f"{ink} reverse"))
            names = [self.name_of(each.student) for each in tied]
            above = place.part(0, 0, None, place.height - height)
            letters = _draw_winners(above, names, ink, letters)

    def _result(self, standing: Standing) -> str:
        if self.by_skill:
            return f"{_cost(standing)} {self.score} {COST}"
        return scored(standing.score, self.results.round.words)

    def _draw_leaderboard(self, canvas: Canvas) -> None:
        """Draw a page of the ranking, in as many columns as whole names allow."""
        rows, count = max(canvas.height - 4, 1), len(self.ranked)
        needed = PLACE + max(width_of(self._name(each)) for each in self.ranked)
        needed += width_of(self._figures(COST, self.score))
        across = max(min((canvas.width - 4 + GAP) // (needed + GAP), ceil(count / rows)), 1)
        rows = min(rows, ceil(count / across))
        first = self.cursor - self.cursor % (across * rows)
        last = min(first + across * rows, count)
        title = "Leaderboard, by " + ("skill" if self.by_skill else self.score)
        inside = canvas.box(title, (f"{first + 1} to {last} of {count}", "muted"))
        inside.centre(inside.height - 1, (fit(self._caption(), inside.width), "muted"))
        columns = inside.middle(across * (max(needed, 48) + GAP) - GAP).columns(across, GAP)
        for item in range(first, last):
            column, y = divmod(item - first, rows)
            if not y:
                columns[column].write(0, 0, (" place  name", "muted"))
                columns[column].right(0, (self._figures(COST, self.score), "muted"))
            self._draw_row(columns[column].part(0, y + 1, None, 1), item)

    def _caption(self) -> str:
        if not (self.by_skill or self.results.round.same_luck):
            return "Each had their own luck. Press s to rank by skill."
        arm = self.results.round.words.arm
        ideal = "perfect play" if self.results.solved else f"the best {arm} each time"
        return f"Given up: expected {self.score} lost against {ideal}."

    def _figures(self, cost: str, score: str) -> str:
        return f"  {cost:>{len(COST)}}  {score:>{max(width_of(self.score), 5)}}"

    def _name(self, standing: Standing) -> str:
        name, words = self.name_of(standing.student), self.results.round.words
        tosses = counted(len(standing.outcomes), words.pull, words.pulls)
        return name if standing.finished else f"{name} (only {tosses})"

    def _draw_row(self, line: Canvas, item: int) -> None:
        standing, chosen = self.ranked[item], item == self.cursor
        ink = "accent bold" if chosen else "" if standing.finished else "muted"
        end = line.right(0, (self._figures(_cost(standing), amount(standing.score)), ink))
        place = f"{'▶' if chosen else ' '}{self.results.place(standing, self.by_skill):>5}  "
        line.write(0, 0, (place, ink or "muted"), (fit(self._name(standing), end - PLACE), ink))
        line.link(f"pick({item})", line.words())


def _cost(standing: Standing) -> str:
    """Write what was given up, so that only perfect play shows as 0."""
    return "<0.01" if 0 < standing.cost < 0.005 else short(standing.cost)


def _draw_winners(canvas: Canvas, names: Sequence[str], ink: str, largest: int) -> int:
    """Draw names on the bottom edge, in large type if they fit, and return the type's scale."""
    whole = [name.upper() for name in names]
    layouts = [whole, whole[0].split()] if len(names) == 1 else [whole]
    for scale, lines in product(range(largest, 0, -1), layouts):
        widest = max(large_width(line, scale) for line in lines)
        if widest <= canvas.width and 3 * scale * len(lines) <= canvas.height:
            for row, line in enumerate(lines, -len(lines)):
                draw_large(canvas, canvas.height + 3 * scale * row, line, scale, ink)
            return scale
    if len(names) > canvas.height:
        kept = canvas.height - 1
        names = [*names[:kept], f"and {len(names) - kept} more"]
    for y, name in enumerate(names, canvas.height - len(names)):
        canvas.centre(y, (fit(name, canvas.width), f"{ink} bold"))
    return 0
