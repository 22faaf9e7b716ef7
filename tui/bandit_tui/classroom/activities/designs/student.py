"""Writing a formula, trying it, and handing it in."""

import re

from bandit_engine.algorithms import LONGEST_FORMULA, FormulaError, Player, formula_player
from bandit_tui.classroom.activities.designs.design import Design
from bandit_tui.classroom.activities.designs.racing import RaceResult
from bandit_tui.classroom.activities.designs.ranking import RacePage, baseline_spans, loss_text
from bandit_tui.classroom.room.student import Student
from bandit_tui.features.common.app import GameApp
from bandit_tui.features.common.coin import reworded
from bandit_tui.store.history import History
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.field import Field
from bandit_tui.ui.keys import BACK, Key, key, keymap
from bandit_tui.ui.page import ListPage, Page, draw_title
from bandit_tui.ui.tables import draw_list, draw_table
from bandit_tui.ui.text import fit, rows_for
from bandit_tui.ui.wording import short

TASK = "Write a formula that scores a coin. The highest score gets the toss."
STARTERS = {
    "mean + 1.5 / sqrt(pulls)": "a bonus for doubt",
    "mean + 2 * (1 - t/horizon) / pulls": "a bonus that fades",
    "mean + 1 * normal() / sqrt(pulls)": "a noisy mean",
    "mean + sqrt(2 * ln(t) / pulls)": "as UCB does",
    "mean": "greedy",
}
WORDS = {
    "mean": "this coin's share of heads",
    "pulls": "how often it was tossed",
    "successes, failures": "its heads, and its tails",
    "variance": "of its results",
    "t, horizon": "this toss, and the last",
    "arms": "how many coins there are",
    "+ - * / ^": "arithmetic",
    "sqrt, ln, exp, abs": "of one number",
    "min, max": "of several",
    "uniform(), normal()": "a random number",
    "beta(a, b)": "a draw from a Beta",
}
NUMBER = re.compile(r"(?<![\w.])(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
STEP = 1.3  # by which a number is made larger or smaller
TRIES_KEPT = 12
ROOMY = 120  # from this width the words are listed beside the formulas

TRY = key("enter", "try", "try", "Try it on the practice luck", button="try it", main=True)
HAND_IN = key("tab", "hand_in", "hand in", "Hand it in, in place of any before", main=True)
MORE = key("pageup", "nudge(1)", "larger", "Make its first number larger", "pgup")
LESS = key("pagedown", "nudge(-1)", "smaller", "Make its first number smaller", "pgdn")
OTHER = key("down", "other(1)", "others", "Take another formula from the list", "↑↓", "")
HELP = key("f1", "app.help", "help", "Show the help")


def nudged(formula: str, by: int) -> str:
    """Make a formula's first number a step larger or smaller, to two significant figures."""

    def scaled(number: re.Match[str]) -> str:
        return f"{float(f'{(float(number[0]) or 0.1) * STEP**by:.2g}'):g}"

    return NUMBER.sub(scaled, formula, count=1)


def page_for(design: Design, student: Student, history: History) -> Page:
    return (DesignPage if design.open else RacePage)(design, student)


class DesignPage(ListPage):
    app: GameApp
    ABOUT = (
        "Your formula gives each coin a score. Every coin is tossed once, and then always the one "
        "that scores highest. Take a formula from the list or write one, try it, and hand in your "
        "best: less loss is better. The race is on fresh luck, so a tiny gain here may not last. "
        "You can use mean, pulls, successes, failures and variance, which are a coin's own; t, "
        "horizon and arms; + - * / ^; sqrt, ln, exp, abs, min and max; and the random numbers "
        "uniform(), normal() and beta(a, b)."
    )
    KEYS = keymap(TRY, HAND_IN, LESS, MORE, OTHER, key("up", "other(-1)"), HELP)

    def __init__(self, design: Design, student: Student) -> None:
        self.design, self.student = design, student
        self.fields = [Field("Your formula", limit=LONGEST_FORMULA)]
        self.tries: list[str] = []  # the latest first
        self.mistake, self.trying = "", False

    @property
    def formula(self) -> str:
        return self.fields[0].value.strip()

    @property
    def formulas(self) -> list[str]:
        return [*self.tries, *STARTERS]

    @property
    def count(self) -> int:
        return len(self.formulas)

    @property
    def handed_in(self) -> str:
        hand_in = self.design.hand_ins.get(self.student)
        return hand_in.formula if hand_in else ""

    def _result(self, formula: str) -> RaceResult | None:
        return self.design.tried.get(f"index:{formula}")

    def on_open(self) -> None:
        self.tries = self.app.history.recall(f"tries {self.design.number}").splitlines()
        self._take(self.handed_in or self.formulas[0])
        self.later(self._prepare, lambda _: None, "baselines")

    async def _prepare(self) -> None:
        await self.design.prepare()
        await self.app.frame_turn()  # a whole class may have been waiting

    def _take(self, formula: str) -> None:
        self.fields[0].set(formula)
        if formula in STARTERS:  # so that typing replaces it
            self.fields[0].select()
        self.on_edit()

    def on_edit(self) -> None:
        self.mistake, self.trying = self.fields[0].mistake, False
        self.work.cancel()
        if self.formula in self.formulas:
            self.cursor = self.formulas.index(self.formula)

    def allows(self, action: str) -> bool:
        return bool(NUMBER.search(self.formula)) if action == "nudge" else True

    @property
    def _ready(self) -> bool:
        """Whether the formula has been tried, and waits to be handed in."""
        result = self._result(self.formula)
        return result is not None and not result.fault and self.formula != self.handed_in

    def live_keys(self) -> list[Key]:
        """Return the keys, the next step's first. None is a letter, as those go in the formula."""
        steps = [HAND_IN, TRY] if self._ready else [TRY, HAND_IN]
        return [*steps, *([LESS, MORE] if self.allows("nudge") else []), BACK, OTHER, HELP]

    def _status(self) -> tuple[str, str]:
        result = self._result(self.formula)
        if fault := self.mistake or (result and result.fault):
            return fault, "bad"
        if result:
            step = " Tab hands it in." * (self._ready and not (self.narrow or self.touch))
            return f"It loses {loss_text(result)} {self.design.unit} a game.{step}", "accent bold"
        invitation = f"Try it, to see how many {self.design.unit} it loses."
        return "Trying it…" if self.trying else invitation, "accent"

    def announcement(self) -> str:
        handed_in = " It is handed in." if self.formula == self.handed_in else ""
        return f"{self._status()[0]}{handed_in}"

    def draw(self, canvas: Canvas) -> None:
        canvas, design = canvas.middle(130 if canvas.width >= ROOMY else 96, 36), self.design
        draw_title(canvas, "Design" if self.narrow else "Design round", design.description)
        if canvas.width >= ROOMY:
            panel = canvas.part(canvas.width - 52, 2, None, len(WORDS) + 2).box("What it can use")
            rows = [[(name, "bold"), (about, "muted")] for name, about in WORDS.items()]
            draw_table(panel, [], rows, left=(0, 1))
            canvas = canvas.part(0, 0, canvas.width - 54)
        gap = int(canvas.height >= 22)
        task = reworded(TASK, design.final.instance.words)
        top = canvas.paragraph(1 + (canvas.height >= 30), task) if canvas.height >= 18 else 1
        box, state, title = canvas.part(0, top, None, 3), self._state(), "Your formula"
        if self.touch:  # the browser's input has a frame of its own, and is two rows high
            draw_title(box, title, "", state)
            self.fields[0].draw(box.part(1, 1, box.width - 2), 0, focused=False)
        else:
            self.fields[0].draw(box.box(title, state, "accent"), 0, focused=True)
        (status, ink), y = self._status(), top + 3
        lines = canvas.part(1, 0, canvas.width - 1)
        lines.paragraph(y, status, ink)
        y += rows_for(status, lines.width)
        if to_beat := baseline_spans(design, design.tried):
            lead = "" if self.narrow else "Known algorithms lose:  "
            lines.write(0, y, (lead, "muted"), *to_beat)
        items = canvas.part(0, y + 1 + gap)
        pitch = 2 if self.narrow or self.touch or 2 * self.count <= items.height else 1
        draw_list(items, self.count, self.cursor, self.draw_item, pitch, self.touch)

    def _state(self) -> tuple[str, str]:
        if not self.handed_in:
            return "not handed in", "muted"
        if self.handed_in == self.formula:
            return "✓ handed in", "good bold"
        return "another is in", "muted"

    def draw_item(self, canvas: Canvas, item: int) -> None:
        formula = self.formulas[item]
        result, row = self._result(formula), int(self.narrow)
        if result and result.loss is None:
            canvas.right(row, ("failed", "bad"))
        elif result:
            canvas.right(row, (f"loses {short(result.loss or 0, 3)}", "bold"))
        about = STARTERS.get(formula, "your own"), "muted"
        about = ("✓ handed in", "good") if formula == self.handed_in else about
        room = canvas.width if self.narrow else canvas.width - 33
        canvas.write(0, 0, (fit(formula, room), "bold" if formula == self.formula else ""))
        canvas.write(0 if self.narrow else room + 2, row, about)

    def _player(self) -> Player | None:
        """Return the formula's player, or else say what is wrong and put the caret there."""
        field = self.fields[0]
        try:
            who = formula_player(field.value)
        except FormulaError as error:
            self.mistake = f"At character {error.column}: {error.reason}"
            field.caret, field.selected = min(error.column - 1, len(field.value)), False
            return None
        if (formula := str(who.settings["formula"])) != self.formula:
            field.set(formula)
        return who

    def action_try(self) -> None:
        if not (who := self._player()):
            return
        if self.formula not in self.formulas:
            self._keep(self.formula)
        self.on_edit()
        self.trying = True
        self.later(lambda: self.design.practise(who), lambda _: None)

    def _keep(self, formula: str) -> None:
        """Add a try to the list. To make room the worst goes, unless it was handed in."""

        def loss(formula: str) -> float:
            result = self._result(formula)
            return float("inf") if result is None or result.loss is None else result.loss

        if len(self.tries) >= TRIES_KEPT:
            others = (each for each in reversed(self.tries) if each != self.handed_in)
            self.tries.remove(max(others, key=loss))
        self.tries.insert(0, formula)
        self.app.history.remember(f"tries {self.design.number}", "\n".join(self.tries))

    def action_hand_in(self) -> None:
        if self._player():
            self.design.hand_in(self.student, self.formula)
            self.action_try()

    def action_nudge(self, by: int) -> None:
        self._take(nudged(self.formula, by))
        self.action_try()

    def action_other(self, by: int) -> None:
        self._swap(self.formulas[(self.cursor + by) % self.count])

    def action_open(self) -> None:
        self._swap(self.formulas[self.cursor])
        self.action_try()

    def _swap(self, formula: str) -> None:
        """Take another formula, and keep the one that was being typed in the list."""
        if self.formula and self.formula not in self.formulas:
            self._keep(self.formula)
        self._take(formula)
