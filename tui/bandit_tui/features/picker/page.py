"""Choosing algorithms, editing their constants, and typing a formula."""

from collections.abc import Callable, Sequence

from bandit_engine.algorithms import EXAMPLE, Family, Player, player, sweep, written
from bandit_engine.core import BanditError
from bandit_engine.running import Deal
from bandit_tui.features.common.formula import FormulaPage, is_formula
from bandit_tui.features.picker.choices import Candidate, Choices
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.field import Field
from bandit_tui.ui.form import FormPage
from bandit_tui.ui.keys import key, keymap
from bandit_tui.ui.labels import fit_apart
from bandit_tui.ui.page import ListPage, draw_title
from bandit_tui.ui.tables import window
from bandit_tui.ui.text import fit, width_of
from bandit_tui.ui.wording import sentence

NEW_FORMULA = "Type a formula…"
WITH_NAMES = 100  # from this width, the list has the names that commands take


def draw_about(canvas: Canvas, who: Player, objection: str | None = None) -> None:
    algorithm = who.algorithm
    title = " · ".join(filter(None, [algorithm.title, algorithm.known_as]))
    inside = canvas.box(title, (fit(algorithm.source, canvas.width - width_of(title) - 9), "muted"))
    y = inside.paragraph(0, f"It can't play here: {objection}.", "bad") if objection else 0
    y = inside.paragraph(y, sentence(algorithm.formula_for(who.settings)), "bold")
    inside.paragraph(y, algorithm.summary)


class PickerPage(ListPage):
    ABOUT = (
        "Tick the algorithms that you want. To compare constants, edit one and give several "
        "values, like 0.05/0.1/0.3: each gets an entry of its own. A formula is an algorithm of "
        "your own, in one line."
    )
    KEYS = keymap(
        key("space", "open", "add/remove", "Add or remove this one", button=""),
        key("enter,escape", "done", "done", "Use this choice", main=True),
        key("e", "edit", "edit", "Edit its constants, or its formula"),
        key("f", "formula", "formula", "Type a formula of your own"),
        key("o", "only", "only this", "Remove all the others"),
    )

    def __init__(
        self, deal: Deal, chosen: Sequence[Player], done: Callable[[Sequence[Player]], None]
    ) -> None:
        self.done, self.before, self.choices = done, list(chosen), Choices(deal, chosen)
        self.cursor = self.choices.first
        self.middle = self.cursor  # the list is centred here, so that a tap doesn't move it

    @property
    def count(self) -> int:
        return len(self.choices.listed) + 1

    @property
    def candidate(self) -> Candidate | None:
        """The candidate at the cursor, or None on the last item, which is for a new formula."""
        return [*self.choices.listed, None][self.cursor]

    def allows(self, action: str) -> bool:
        return action != "back" and (action != "only" or self.candidate is not None)

    def _lines(self) -> list[Family | int]:
        """List each family's heading, and then its items."""
        families = [*(each.who.algorithm.family for each in self.choices.listed), Family.OWN]
        lines: dict[Family | int, None] = {}
        for item, family in enumerate(families):
            lines |= {family: None, item: None}
        return list(lines)

    def _layout(self) -> tuple[int, int, int]:
        """Return the rows that a line takes, the lines in view, and the rows of the box below."""
        height, pitch = self.body_size[1], 1 + self.touch
        about = 0 if height < 20 + 10 * self.touch else 7 if self.narrow else 5 + (height > 30)
        return pitch, (height - 1 - about) // pitch, about

    def draw(self, canvas: Canvas) -> None:
        lines, (pitch, room, about) = self._lines(), self._layout()
        canvas = canvas.middle(110, len(lines) * pitch + about + 3)
        chosen = f"{len(self.choices.chosen)} chosen", "accent"
        draw_title(canvas, "Algorithms", "tick some to compare" * (not self.narrow), chosen)
        top = 1 + (len(lines) * pitch + about + 2 <= canvas.height)
        middle = lines.index(self.middle)
        shown, listing = window(middle, len(lines), room), canvas.part(0, top, None, room * pitch)
        rows = range(middle * pitch, (middle + 1) * pitch)
        listing.scroll(len(lines) * pitch, self._draw_list, shown.start * pitch, rows)
        if not canvas.in_browser:
            listing.right(0, ("↑" if shown.start else "", "muted"))
            listing.right(listing.height - 1, ("↓" if shown.stop < len(lines) else "", "muted"))
        if about:
            box, at = canvas.part(0, canvas.height - about), self.candidate
            draw_about(box, *(at.who, at.objection) if at else (player("index"), None))

    def _draw_list(self, canvas: Canvas) -> None:
        pitch = self._layout()[0]
        for row, line in enumerate(self._lines()):
            place = canvas.part(0, row * pitch, None, pitch)
            if isinstance(line, Family):
                end = place.write(0, pitch - 1, (line.value, "bold"))
                place.write(end + 1, pitch - 1, ("─" * (place.width - end - 3), "faint"))
                continue
            if line == self.cursor and not (self.touch and canvas.in_browser):
                place.write(0, 0, ("▶", "accent bold"))
            self.draw_item(inside := place.part(2, 0, place.width - 3), line)
            place.link(f"pick({line})", inside.words(), "item")

    def draw_item(self, canvas: Canvas, item: int) -> None:
        if item == len(self.choices.listed):
            canvas.write(1, 0, (f"+  {NEW_FORMULA}", "accent bold"))
            return
        candidate = self.choices.listed[item]
        who, ticked, barred = candidate.who, candidate.ticked, bool(candidate.objection)
        ink = "faint" if barred else "bold" if item == self.cursor else "" if ticked else "muted"
        mark = ("[x] ", "accent") if ticked else (" −  ", "faint") if barred else ("[ ] ", "muted")
        if canvas.in_browser and not barred:
            mark = (" ✓ ", "accent bold reverse") if ticked else (" ○ ", "muted")
        canvas.write(0, 0, mark)
        if who.foreign or is_formula(who):
            own = [each.who for each in self.choices.listed if each.place == candidate.place]
            titles = [
                str(each.settings["formula"]) if is_formula(each) else each.title for each in own
            ]
            canvas.write(4, 0, (fit_apart(titles, canvas.width - 4)[own.index(who)], ink))
            return
        algorithm = who.algorithm
        end = canvas.write(4, 0, (algorithm.title, ink))
        about = algorithm.gist
        if candidate.objection:  # the box below has all of it
            about = candidate.objection.removeprefix("it ").partition(", not ")[0]
        if self.touch:
            canvas.write(4, 1, (fit(about, canvas.width - 4), "muted"))
        elif not self.narrow:
            end = canvas.write(25, 0, (fit(about, canvas.width - 25), "muted"))
        if barred:
            return
        if canvas.width >= WITH_NAMES:
            end = canvas.write(62, 0, (who.name, "muted"))
        symbols = {each.name: each.symbol for each in algorithm.parameters}
        settings = algorithm.notable(who.settings).items()
        detail = ", ".join(f"{symbols[name]}={written(value)}" for name, value in settings)
        canvas.right(0, fit(detail, canvas.width - end - 2), margin=1)

    def action_move(self, by: int) -> None:
        super().action_move(by)
        self.middle = self.cursor

    def action_open(self) -> None:
        if self.candidate:
            self.choices.toggle(self.candidate)
        else:
            self.action_formula()

    def action_only(self) -> None:
        if self.candidate:
            self.choices.keep_only(self.candidate)

    def _put(self, players: Sequence[Player], old: Candidate | None = None) -> None:
        self.cursor = self.middle = self.choices.put(players, old)
        self.app.pop()

    def action_formula(self) -> None:
        self.app.push(FormulaPage(EXAMPLE, lambda who: self._put([who])))

    def action_edit(self) -> None:
        if not (candidate := self.candidate):
            self.action_formula()
        elif is_formula(candidate.who):
            text = str(candidate.who.settings["formula"])
            self.app.push(FormulaPage(text, lambda who: self._put([who], candidate)))
        else:
            self._edit_constants(candidate)

    def _edit_constants(self, candidate: Candidate) -> None:
        who, algorithm = candidate.who, candidate.who.algorithm
        if not (parameters := algorithm.parameters):
            raise BanditError(f"{who.title} has no constants to set.")

        def accept(*values: str) -> None:
            pairs = (f"{each.name}={value}" for each, value in zip(parameters, values, strict=True))
            self._put(sweep(f"{who.name}:{','.join(pairs)}"), candidate)

        fields = [
            Field(
                each.name,
                written(who.settings[each.name]),
                " or ".join(each.options) or each.meaning,
            )
            for each in parameters
        ]
        formula = sentence(algorithm.general or algorithm.formula)
        about = f"{formula}. Several values, like 1/2/3, give one entry each."
        self.app.push(FormPage(algorithm.title, fields, accept, about))

    def action_done(self) -> None:
        if (chosen := self.choices.chosen) != self.before:
            if not chosen:
                raise BanditError("Choose at least one algorithm.")
            self.done(chosen)
        self.app.pop()
