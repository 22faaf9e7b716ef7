"""Every toss graded against optimal play."""

from collections.abc import Mapping
from itertools import accumulate

from bandit_engine.analysis import MARKS, Review, review
from bandit_engine.core import BanditError
from bandit_engine.running import Reveal
from bandit_tui.features.common.app import GameApp
from bandit_tui.features.common.coin import reworded, symbol
from bandit_tui.features.common.grades import ASSUMPTION, SIGNS, account
from bandit_tui.features.common.saved_game import ungradable
from bandit_tui.features.common.sections import GAP, PagePart, draw_sections, least_rows
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.chart import Line, draw_chart
from bandit_tui.ui.keys import Key, digit_keys, key, keymap
from bandit_tui.ui.page import Page, draw_title
from bandit_tui.ui.palette import hue
from bandit_tui.ui.tables import draw_table, window
from bandit_tui.ui.text import Span, fit, rows_for, width_of
from bandit_tui.ui.wording import sentence

INKS = dict(zip(MARKS, ("good", "muted", "bad", "bad bold", "bad bold reverse"), strict=True))
HEADER = "", "heads so far", "chance now", "heads to come", "heads lost", ""
NARROW_HEADER = "", "heads", "chance", "to come", "heads lost", ""
NEXT_MISTAKE = key(
    "down,tab",
    "mistake(1)",
    "mistakes",
    "Next or previous mistake",
    "↑↓",
    "Next mistake",
    main=True,
)


class ReviewPage(Page):
    app: GameApp
    ABOUT = (
        "Each toss is set against perfect play, which knows only what you had seen. The rest of "
        "your score is luck, in the coins that you were dealt and in how they fell."
    )
    GLOSSARY: Mapping[str, str] = {
        "chance now": "that a coin lands heads, to judge by its tosses so far",
        "heads to come": "what to expect if you toss this coin now, then play perfectly",
        "heads lost": "how far that falls short of the best coin's",
        "marks": f"{SIGNS['best']} best loses nothing; "
        + "; ".join(
            f"{SIGNS[mark]} {mark}, up to {MARKS[mark]} heads" for mark in list(MARKS)[1:-1]
        )
        + f"; {SIGNS['blunder']} blunder, more",
    }
    KEYS = keymap(
        key("left", "step(-1)", button="◀"),
        key("right", "step(1)", "step", "Step through the tosses", "←→", "▶"),
        NEXT_MISTAKE,
        key("w", "worst", "worst toss", "Go back to your worst toss", button="worst"),
        key("up,shift+tab", "mistake(-1)"),
        key("enter", "retry_or_attempt"),
        key("t", "retry", "try again", "Try this position again", button="retry"),
        key("l", "luck", "", "See 1,000 more games of luck", button="luck?"),
        key("home", "step(-1000000)", "", "First toss"),
        key("end", "step(1000000)", "", "Last toss"),
        *digit_keys("attempt"),
        key("0", "attempt(9)"),
    )

    def __init__(self, reveal: Reveal) -> None:
        self.reveal, self.deal = reveal, reveal.deal
        self.choice = "toss" if self.deal.instance.words.pull == "toss" else "choice"
        self.objection = ungradable(self.deal)
        if self.objection:
            self.ABOUT = "A review sets each toss against perfect play, which needs plain coins."
            self.GLOSSARY = {}
        self.graded: Review | None = None
        self.cursor = 0
        self.worst: int | None = None  # the toss that cost most, if any cost anything
        self.retrying = False  # the values are hidden until a coin is tried
        self.attempt: int | None = None
        self.aimed = 0  # the coin that Enter would try

    @property
    def experimenting(self) -> bool:
        """Whether other coins can be tried at this toss."""
        return self.retrying or self.attempt is not None

    def on_open(self) -> None:
        game = self.reveal.choices, self.reveal.outcomes, self.deal.instance.arms, self.deal.horizon
        if not self.objection:
            self.later(lambda: self.app.compute(lambda _: review(*game)), self._begin)

    def _begin(self, graded: Review) -> None:
        self.graded = graded
        losses = [move.loss for move in graded.moves]
        self.cursor = losses.index(max(losses))
        self.worst = self.cursor if max(losses) else None

    def allows(self, action: str) -> bool:
        if action == "luck":
            return self.deal.instance.luck_varies
        if action == "worst":
            return self.worst is not None
        needs_grades = action in ("step", "mistake", "retry", "attempt", "retry_or_attempt")
        return self.graded is not None or not needs_grades

    def live_keys(self) -> list[Key]:
        keys = super().live_keys()
        if not self.retrying:
            return keys
        choose = key("", "", "choose a coin", "", f"1-{self.deal.instance.arms} ↑↓", "")
        return [choose, *(each for each in keys if each != NEXT_MISTAKE)]

    def draw(self, canvas: Canvas) -> None:
        canvas, graded = canvas.middle(120), self.graded
        if graded is None:
            draw_title(canvas, "Review")
            text = f"This game can't be graded: {self.objection}." if self.objection else "Solving…"
            canvas.middle(64, 5).paragraph(0, text, centred=True)
            return
        sections = self._sections(graded, canvas.width, canvas.height)
        canvas.scroll(
            least_rows(sections), lambda whole: draw_sections(whole, sections, not self.narrow), 0
        )

    def _sections(self, graded: Review, width: int, height: int) -> list[PagePart]:
        """Return the sections that fit, which include the position. A browser gets them all."""
        arms = self.deal.instance.arms
        pitch = 2 if self.touch and self.experimenting else 1
        why_rows = 3 if self.narrow else 2 if width < 110 else 1
        least = pitch * arms + 3 + why_rows
        title = PagePart(self._draw_title, 1)
        position = PagePart(lambda part: self._draw_position(part, graded, pitch), least, least + 1)
        tosses = PagePart(lambda part: self._draw_tosses(part, graded), 3)
        marks = _legend(graded, width)
        total = PagePart.of_text(self._worded(account(graded)), width)
        assumed = "" if self.deal.instance.fresh else self._worded(ASSUMPTION)
        assumption = PagePart.of_text(assumed, width, "muted")
        chart = PagePart(lambda part: part.extra(lambda it: self._draw_chart(it, graded)), 6, 24)
        kept = [title, position]
        for section in (tosses, marks, total, assumption, chart):
            if self.app.in_browser or least_rows([*kept, section]) <= height:
                kept.append(section)
        order = title, GAP, tosses, marks, GAP, position, total, assumption, GAP, chart
        return [section for section in order if section in (*kept, GAP)]

    def _draw_title(self, canvas: Canvas) -> None:
        about = f"each {self.choice} against perfect play"
        if self.worst is None:
            about = f"no {self.choice} could be bettered"
        elif self.cursor == self.worst:
            about = (
                f"this is your worst {self.choice}"
                if self.narrow
                else f"{about}, starting at your worst"
            )
        draw_title(canvas, "Review", about)

    def _worded(self, text: str) -> str:
        return reworded(text, self.deal.instance.words)

    def _draw_tosses(self, canvas: Canvas, graded: Review) -> None:
        step = 6 if self.touch else 5 if 5 * len(graded.moves) + 8 <= canvas.width else 3
        for y, label in enumerate(("coin", "result", "mark")):
            canvas.write(0, y, (fit(self._worded(label), 7), "muted"))
        for place, t in enumerate(
            window(self.cursor, len(graded.moves), (canvas.width - 8) // step)
        ):
            move, column = graded.moves[t], canvas.part(8 + place * step, 0, step)
            here = t == self.cursor
            column.link(f"step({t - self.cursor})", self._worded(f"Toss {t + 1}: {move.mark}"))
            number = f"[{move.choice + 1}]" if here else f" {move.choice + 1}"
            column.write(0, 0, (number, f"{hue(move.choice)} bold{' reverse' if here else ''}"))
            result = symbol(self.deal.instance.words, move.reward)
            column.write(1, 1, (result, "" if move.reward else "muted"))
            column.write(1, 2, (SIGNS[move.mark], INKS[move.mark]))

    def _draw_position(self, canvas: Canvas, graded: Review, pitch: int) -> None:
        move = graded.moves[self.cursor]
        position = move.position
        coin = move.choice if self.attempt is None else self.attempt
        mark, loss = position.mark(coin), position.loss(coin)
        cost = f": cost {loss:.3f} heads" if loss and not self.narrow else ""
        ink = INKS[mark].removesuffix(" reverse")
        verdict = self._worded(f"{SIGNS[mark]} {sentence(mark)}{cost}"), ink
        title = f"Toss {self.cursor + 1} of {len(graded.moves)}"
        if self.cursor == self.worst and not self.narrow:
            title += ", your worst" + " choice" * (self.choice != "toss")
        inside = canvas.box(self._worded(title), "" if self.retrying else verdict, "muted")
        rows: list[list[Span]] = []
        for each in range(len(position.values)):
            row = self._row(graded, each, coin)
            rows.append(row)
            if pitch == 2:
                rows.append([""] * len(row))
            if self.experimenting:
                line = inside.part(0, pitch * each + 1, None, pitch)
                line.link(f"attempt({each})", self._worded(f"Try coin {each + 1}"), "item")
        header = NARROW_HEADER if self.narrow else HEADER
        end = draw_table(inside, [*map(self._worded, header)], rows, left=(0, 5), optional=(3, 2))
        why = position.why(coin, move.just_lost)
        why = self._worded("Which coin would you choose here?" if self.retrying else why)
        gap = end + rows_for(why, inside.width) < inside.height
        inside.paragraph(end + gap, why, "accent bold" * self.retrying)

    def _row(self, graded: Review, coin: int, chosen: int) -> list[Span]:
        """Return a coin's cells under HEADER."""
        position = graded.moves[self.cursor].position
        pulls, cost = position.pulls[coin], position.loss(coin)
        names = self.deal.instance.names
        name = f"{coin + 1} {names[coin]}" if names else self._worded(f"Coin {coin + 1}")
        row: list[Span] = [
            (fit(name, 9 if self.narrow else 14), f"{hue(coin)} bold"),
            f"{position.heads[coin]} of {pulls}" if pulls else "untried",
            f"{position.chance(coin):.0%}",
        ]
        if self.retrying:
            pointer = "◀" if coin == self.aimed and not self.touch else ""
            return [*row, "?", "?", (pointer, "accent bold")]
        marker = "◀ you" if self.attempt is None or self.narrow else "◀ retry"
        return [
            *row,
            f"{position.values[coin]:.3f}",
            f"{cost:.3f}" if cost else ("★ best", "good"),
            (marker if coin == chosen else "", "accent bold"),
        ]

    def _draw_chart(self, canvas: Canvas, graded: Review) -> None:
        title = self._worded("Heads gained and lost, toss by toss")
        if canvas.height >= 10:
            canvas = canvas.box(title)
        else:
            canvas.write(0, 0, (fit(title, canvas.width), "muted"))
            canvas = canvas.part(0, 1)
        times = range(len(graded.moves) + 1)
        luck = list(accumulate((move.luck for move in graded.moves), initial=0))
        cost = list(accumulate((-move.loss for move in graded.moves), initial=0))
        series = [
            Line("luck", times, luck, "good"),
            Line("choices" if self.narrow else "your choices", times, cost, "bad"),
        ]
        draw_chart(canvas, series, cursor=self.cursor + 1)

    def action_worst(self) -> None:
        if self.worst is not None:
            self.action_step(self.worst - self.cursor)

    def action_step(self, by: int) -> None:
        self.cursor = min(max(self.cursor + by, 0), self.deal.horizon - 1)
        self.retrying, self.attempt = False, None

    def action_mistake(self, direction: int) -> None:
        assert self.graded is not None
        if self.retrying:
            self.aimed = (self.aimed + direction) % self.deal.instance.arms
            return
        moves = self.graded.moves
        mistakes = [t for t, move in enumerate(moves) if move.loss > MARKS["good"]]
        if not mistakes:
            raise BanditError("There are no mistakes to find. Well played!")
        nearest = min(mistakes, key=lambda t: (direction * (t - self.cursor) - 1) % len(moves))
        self.action_step(nearest - self.cursor)

    def action_retry(self) -> None:
        self.retrying, self.attempt = True, None

    def action_retry_or_attempt(self) -> None:
        if self.retrying:
            self.action_attempt(self.aimed)
        else:
            self.action_retry()

    def action_attempt(self, coin: int) -> None:
        if coin < self.deal.instance.arms and self.experimenting:
            self.retrying, self.attempt = False, coin

    def action_luck(self) -> None:
        self.app.open("luck", self.reveal)


def _legend(graded: Review, width: int) -> PagePart:
    """Return a section with each mark of this game, what it means, and how often it came."""
    marks = [move.mark for move in graded.moves]
    lines: list[list[Span]] = [[]]
    for mark in filter(marks.count, MARKS):
        entry = (SIGNS[mark], INKS[mark]), (f" {mark}: {marks.count(mark)}   ", "muted")
        if width_of(*lines[-1], *entry) - 3 > width:
            lines.append([])
        lines[-1] += entry
    spare = width + 3 - max(width_of(*line) for line in lines)
    indent = 0 if width < 70 else min(spare, 9)  # under the first toss, if there is room

    def draw(canvas: Canvas) -> None:
        for y, line in enumerate(lines):
            canvas.write(indent, y, *line)

    return PagePart(draw, len(lines))
