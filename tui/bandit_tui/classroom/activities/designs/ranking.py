"""A design round's ranking, as the projector and every student see it."""

from dataclasses import replace

from bandit_engine.algorithms import Player
from bandit_tui.classroom.activities.designs.design import Design, Placing
from bandit_tui.classroom.activities.designs.racing import RaceResult
from bandit_tui.classroom.room.student import Student
from bandit_tui.ui.bars import bar
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.keys import key, keymap
from bandit_tui.ui.page import ListPage, draw_title
from bandit_tui.ui.tables import draw_list
from bandit_tui.ui.text import Span, fit
from bandit_tui.ui.wording import ordinal, sentence, short


def loss_text(result: RaceResult) -> str:
    if result.loss is None:
        return "failed"
    digits = 3 if result.loss < 10 else 2
    return f"{short(result.loss, digits)} ± {short(result.se or 0, digits)}"


def baseline_spans(design: Design, results: dict[str, RaceResult]) -> list[Span]:
    """Return a line with the loss of each known algorithm that has played."""
    spans: list[Span] = []
    for who in design.baselines:
        if (loss := results.get(who.text, RaceResult()).loss) is not None:
            spans += [(f"{'  ' if spans else ''}{who.algorithm.title} ", "muted"), short(loss)]
    return spans


class RacePage(ListPage):
    ABOUT = (
        "Every formula played the same games, on luck that nobody had practised on. The figure is "
        "what it lost in a game, on average, by not knowing the best coin, so less is better; ± is "
        "its standard error. ≈ marks those whose gap to the best formula could be luck, compared "
        "game by game. ◆ is a known algorithm; Optimal is the best possible on random coins."
    )
    KEYS = keymap(
        key("enter", "open", "watch it play", "Watch this one play a game", "", "watch", main=True)
    )

    def __init__(self, design: Design, student: Student | None = None) -> None:
        self.design, self.student = design, student
        self.placings: list[Placing] = []
        self.own: Placing | None = None
        self.worst = 0.0
        self.close_race = False  # whether any other formula is level with the best
        self.run = 0  # each replay shows another of the race's games

    @property
    def count(self) -> int:
        return len(self.placings)

    def allows(self, action: str) -> bool:
        return bool(self.placings) or action not in ("open", "pick", "move")

    def on_open(self) -> None:
        self.later(self._wait, lambda _: self._rank())

    async def _wait(self) -> None:
        await self.design.race()
        await self.app.frame_turn()  # a whole class may have been waiting

    def _rank(self) -> None:
        self.placings = self.design.ranking()
        self.worst = max((placing.result.loss or 0 for placing in self.placings), default=0)
        self.close_race = sum(each.result.level for each in self.placings if each.student) > 1
        for at, placing in enumerate(self.placings):
            if placing.student and placing.student is self.student:
                self.own, self.cursor = placing, at

    def name_of(self, placing: Placing) -> str:
        if placing.student is None:
            return placing.who.algorithm.title
        return "You" if placing is self.own else self.design.room.roster.shown_name(placing.student)

    def _standing(self) -> str:
        if self.own is None:
            return "You handed in no formula."
        if self.own.rank is None:
            return "Your formula failed."
        entrants = len(self.placings) - len(self.design.baselines)
        return f"Your formula came {ordinal(self.own.rank)} of {entrants}."

    def announcement(self) -> str:
        return self._standing() if self.placings else "The race is on."

    def draw(self, canvas: Canvas) -> None:
        canvas, design = canvas.middle(150), self.design
        title = "Race" if self.narrow else f"Design round {design.number}"
        draw_title(canvas, title, design.description)
        if not self.placings:
            self.draw_wait(canvas.part(0, 1))
            return
        y = self.draw_banner(canvas)
        lead = "" if self.narrow else "Known algorithms lose:  "
        canvas.centre(y, (lead, "muted"), *baseline_spans(design, design.results))
        fault = self.placings[self.cursor].result.fault
        foot = (5 if self.narrow else 2) if fault else 1
        board = canvas.part(0, y + 1, None, canvas.height - y - 1 - foot)
        corner = "" if self.narrow else f"mean of {design.games:,} games ± standard error"
        board.box(f"{sentence(design.unit)} lost in a game", (corner, "muted"))
        rows = board.part(1, 1, board.width - 2, board.height - 2)
        pitch = 2 if self.narrow or self.touch or 2 * self.count <= rows.height else 1
        draw_list(rows, self.count, self.cursor, self.draw_item, pitch, self.touch)
        if fault:
            canvas.paragraph(canvas.height - foot, fault, "bad")
        else:
            legend = "≈ level with the best" if self.close_race else "◆ a known algorithm"
            legend += " · tap to watch" if self.touch else ", within luck" * self.close_race
            canvas.centre(canvas.height - 1, (legend, "muted"))

    def draw_wait(self, canvas: Canvas) -> None:
        canvas.centre(canvas.height // 2, ("The race is on…", "accent bold"))

    def draw_banner(self, canvas: Canvas) -> int:
        """Draw the headline over the ranking, and return the row after it."""
        top = 1 + (canvas.height > 20)
        canvas.centre(top, (self._standing(), "accent bold"))
        return top + 1

    def draw_item(self, canvas: Canvas, item: int) -> None:
        placing = self.placings[item]
        result, ink = placing.result, "good" if placing.student else "muted"
        ink = "accent" if placing is self.own else ink
        rank = "◆" if placing.student is None else str(placing.rank or "×")
        loss, _, error = loss_text(result).partition(" ")
        loss = loss if self.narrow else loss_text(result).rjust(13)
        level = "≈ " if self.close_race and result.level and placing.student else "  "
        loss_ink = "bad" if result.fault else "bold" if placing.student else ink
        end = canvas.right(0, (level, "accent bold"), (loss, loss_ink))
        x = canvas.write(0, 0, (f"{rank:>3} ", ink))
        room = end - x if self.narrow else min(canvas.width // 5, 26)
        bold = "bold" if item == self.cursor else ""
        own = "accent bold" if placing is self.own else bold if placing.student else f"muted {bold}"
        canvas.write(x, 0, (fit(self.name_of(placing), room), own))
        formula = str(placing.who.settings.get("formula", ""))
        if self.narrow:
            end = canvas.right(1, (error.replace(" ", ""), "muted"))
            canvas.write(x, 1, (fit(formula, end - x - 1), "muted"))
            return
        x += room + 1
        length = (end - x) // 3 if canvas.width > 100 else 0
        canvas.write(x, 0, (fit(formula, end - x - length - 1), "muted"))
        if result.loss is not None and self.worst > 0:
            canvas.write(end - length, 0, (bar(result.loss / self.worst, length - 1), ink))

    def _named(self, placing: Placing) -> Player:
        return replace(placing.who, alias=self.name_of(placing)) if placing.student else placing.who

    def action_open(self) -> None:
        """Replay the chosen formula, beside the student's own and the baselines."""
        chosen = [self.placings[self.cursor], *filter(None, [self.own])]
        players = {each.who.text: self._named(each) for each in reversed(chosen)}
        others = [who for who in self.design.baselines if who.text not in players]
        deal = replace(self.design.final, run=self.run)
        self.run, projected = self.run + 1, self.student is None
        self.app.open("replay", deal, [*reversed(players.values()), *others], None, (), projected)
