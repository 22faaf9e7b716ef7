"""Choosing algorithms, and editing their constants."""

from collections.abc import Callable, Sequence

from bandit_engine.algorithms import ALGORITHMS, Player, player, sweep, written
from bandit_engine.core import BanditError
from bandit_engine.running import Deal
from bandit_tui.features.common.lineup import MAX_PANES
from bandit_tui.ui.canvas import Canvas, fit
from bandit_tui.ui.field import Field
from bandit_tui.ui.form import FormPage
from bandit_tui.ui.keys import key, keymap
from bandit_tui.ui.labels import fit_apart
from bandit_tui.ui.page import ListPage, draw_title
from bandit_tui.ui.wording import sentence


def is_repeat(who: Player, others: Sequence[Player]) -> bool:
    """Whether a built-in algorithm is among the others, with the same constants."""
    return not who.foreign and any(
        (other.name, other.settings) == (who.name, who.settings) for other in others
    )


def unrepeated(players: Sequence[Player]) -> list[Player]:
    return [who for place, who in enumerate(players) if not is_repeat(who, players[:place])]


def draw_about(canvas: Canvas, who: Player) -> None:
    algorithm = who.algorithm
    inside = canvas.box(algorithm.title, (fit(algorithm.source, canvas.width - 26), "muted"))
    inside.paragraph(inside.paragraph(0, sentence(algorithm.formula), "bold"), algorithm.summary)


class PickerPage(ListPage):
    ABOUT = (
        "Tick the algorithms that you want. To compare constants, edit one and give several "
        "values, like 0.05/0.1/0.3: each gets an entry of its own."
    )
    KEYS = keymap(
        key("space", "open", "add/remove", "Add or remove this one"),
        key("e", "edit", "edit constants", "Edit its constants"),
        key("o", "only", "only this", "Remove all the others"),
        key("enter,escape", "done", "done", "Use this choice"),
    )

    def __init__(
        self, deal: Deal, chosen: Sequence[Player], done: Callable[[Sequence[Player]], None]
    ) -> None:
        self.deal, self.done, self.before = deal, done, list(chosen)
        names = {who.name for who in chosen if not who.foreign}
        chosen = unrepeated(chosen)
        self.players = [*chosen, *(player(name) for name in ALGORITHMS if name not in names)]
        self.ticked = [item < len(chosen) for item in range(len(self.players))]

    @property
    def count(self) -> int:
        return len(self.players)

    def allows(self, action: str) -> bool:
        return action != "back"

    def draw(self, canvas: Canvas) -> None:
        canvas = canvas.middle(110, self.count + 9)
        draw_title(canvas, "Algorithms", f"{sum(self.ticked)} chosen")
        self.draw_items(canvas.part(0, 2, None, canvas.height - 8))
        draw_about(canvas.part(0, canvas.height - 6), self.players[self.cursor])

    def draw_item(self, canvas: Canvas, item: int) -> None:
        who, ticked = self.players[item], self.ticked[item]
        ink = "bold" if item == self.cursor else "" if ticked else "muted"
        canvas.write(0, 0, ("[x] " if ticked else "[ ] ", "accent" if ticked else "muted"))
        if who.foreign:
            classes = [each for each in self.players if each.foreign]
            titles = fit_apart([each.title for each in classes], 38)
            canvas.write(4, 0, (titles[classes.index(who)], ink))
        else:
            canvas.write(4, 0, (fit(who.algorithm.title, 17), ink))
            canvas.write(22, 0, (fit(who.name, 20), "muted"))
        detail = ", ".join(f"{name} = {written(value)}" for name, value in who.settings.items())
        if who.objection(self.deal.instance, self.deal.horizon):
            detail = "can't play here"
        canvas.write(43, 0, detail)

    def action_open(self) -> None:
        self.players[self.cursor].check(self.deal.instance, self.deal.horizon)
        self.ticked[self.cursor] = not self.ticked[self.cursor]

    def action_only(self) -> None:
        self.players[self.cursor].check(self.deal.instance, self.deal.horizon)
        self.ticked = [item == self.cursor for item in range(self.count)]

    def action_edit(self) -> None:
        who, item = self.players[self.cursor], self.cursor
        parameters = who.algorithm.parameters
        if not parameters:
            raise BanditError(f"{who.title} has no constants to set.")

        def accept(*values: str) -> None:
            pairs = (f"{each.name}={value}" for each, value in zip(parameters, values, strict=True))
            edited = unrepeated(sweep(f"{who.name}:{','.join(pairs)}"))
            rows = list(zip(self.players, self.ticked, strict=True))
            above, below = (
                [row for row in part if not is_repeat(row[0], edited)]
                for part in (rows[:item], rows[item + 1 :])
            )
            rows = [*above, *((each, True) for each in edited), *below]
            if sum(ticked for _, ticked in rows) > MAX_PANES:
                raise BanditError(f"That would make more than {MAX_PANES} algorithms.")
            self.players = [each for each, _ in rows]
            self.ticked = [ticked for _, ticked in rows]
            self.cursor = len(above)
            self.app.pop()

        fields = [
            Field(
                each.name,
                written(who.settings[each.name]),
                " or ".join(each.options) or each.meaning,
            )
            for each in parameters
        ]
        about = (
            f"{sentence(who.algorithm.formula)}. Several values, like 1/2/3, give one entry each."
        )
        self.app.push(FormPage(who.algorithm.title, fields, accept, about))

    def action_done(self) -> None:
        chosen = [who for who, ticked in zip(self.players, self.ticked, strict=True) if ticked]
        if chosen != self.before:
            if not chosen:
                raise BanditError("Choose at least one algorithm.")
            self.done(chosen)
        self.app.pop()
