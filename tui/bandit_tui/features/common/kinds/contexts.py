"""How problems with a context are shown: a few named ones, or a labelled table's rows."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from bandit_engine.environments import ContextWorth, Instance, Words
from bandit_engine.running import Game, Reveal
from bandit_tui.features.common.coin import chance_of
from bandit_tui.features.common.kinds.look import Look, Stretch
from bandit_tui.features.common.kinds.tally import Tally
from bandit_tui.features.common.kinds.truth import Spans, Truth, percent
from bandit_tui.ui.bars import bar
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.palette import hue
from bandit_tui.ui.text import fit, width_of
from bandit_tui.ui.wording import counted, sentence, short

if TYPE_CHECKING:  # it needs NumPy, which the first frame does not
    from bandit_engine.running import Trace

NAME_WIDTH = 12  # of a context, on a card


class PopulationLook(Look):
    """What named contexts and a table's rows share."""

    report_note = "Regret and the best arm are for each pull's own context."

    def secret(self, game: Game) -> str:
        return ""

    def restless(self, coins: Instance) -> bool:
        return True

    def regret_from(self, words: Words) -> str:
        return f"what the best {words.arm} for each {words.context} pays on average"

    def class_moral(self, coins: Instance, horizon: int) -> tuple[str, str]:
        worth, words = ContextWorth.of(coins, horizon), coins.words
        informed, blind = round(worth.informed, 1), round(worth.blind, 1)
        return (
            f"Ignoring the {words.context} costs {short(informed - blind, 1)} {words.score}",
            sentence(
                f"expect {short(informed, 1)} from the best {words.arm} for each {words.context}, "
                f"and {short(blind, 1)} from the best one for all."
            ),
        )

    def facts(self, coins: Instance, horizon: int) -> Mapping[str, float]:
        worth = ContextWorth.of(coins, horizon)
        return {"informed": worth.informed, "blind": worth.blind}

    def means_in_words(self, coins: Instance, listed: str) -> str:
        return f"Means over all contexts: {listed}"


class ContextsLook(PopulationLook):
    def about(self, game: Game) -> str:
        return (
            "You see who has come before you choose, and the best choice may differ from one kind "
            "to another. So each card keeps a tally for each kind, with ▶ at the kind that is "
            "here. At the end you see what is best for each, and what one choice for everybody "
            "would have cost."
        )

    def secret(self, game: Game) -> str:
        return "" if game.valued else f"{game.words.score} so far"

    def story(self, game: Game) -> str:
        return f"The best {game.words.arm} may depend on the {game.words.context}."

    def tally(self, game: Game, arm: int) -> Tally:
        return ContextsTally(game, arm)

    def truth(self, reveal: Reveal) -> Truth:
        return ContextsTruth(reveal)

    def pulls_like(self, trace: "Trace", t: int) -> Sequence[int]:
        came = trace.context_numbers
        return [earlier for earlier in range(t - 1) if came[earlier] == came[t - 1]]

    def stretches(self, coins: Instance, horizon: int) -> list[Stretch]:
        came = [context.number for context in coins.contexts_until(horizon)]
        rows = zip(coins.kind.context_names, coins.kind.rows_of_means, strict=True)
        return [
            Stretch(name, [t for t in range(horizon) if came[t] == number], means)
            for number, (name, means) in enumerate(rows)
        ]

    def size(self, instance: Instance) -> str:
        return counted(len(instance.kind.context_names), "context")


class TableLook(PopulationLook):
    def about(self, game: Game) -> str:
        return (
            "Each turn draws a row of the table, and shows all but its label. You hear only "
            "whether the label that you name is right. At the end you see what naming one label "
            "throughout would have cost, against knowing every row's."
        )

    def has_beliefs(self, game: Game) -> bool:
        return False

    def pages_features(self, game: Game) -> bool:
        return len(game.feature_names) > 2

    def truth(self, reveal: Reveal) -> Truth:
        return TableTruth(reveal)

    def truth_at(self, coins: Instance, t: int) -> Spans:
        best = coins.best_at(t)[0]
        label = coins.names[best] if coins.names else str(best + 1)
        return [("its label is ", "muted"), label, ("★", "accent")]

    def size(self, instance: Instance) -> str:
        rows, features = instance.kind.details()["rows"], len(instance.feature_names)
        return f"{counted(rows, 'row')}, {counted(features, 'feature')}"


class ContextsTally(Tally):
    """A tally with a row for each context. Its `counts` are for the context that has come."""

    def __init__(self, game: Game, arm: int) -> None:
        super().__init__(game, arm)
        came = (game.contexts[t].number for t in self.tosses)
        self.by_context = Counter(zip(came, self.seen, strict=False))
        self.current = (context.number or 0) if (context := game.context) else 0

    @property
    def counts(self) -> tuple[float, float]:
        return self.by_context[self.current, 1], self.by_context[self.current, 0]

    def described(self) -> str:
        return f"{super().described()} for {self.game.context_names[self.current]}"

    def rows(self) -> tuple[tuple[Spans, ...], ...]:
        return tuple(map(self._row_of, range(len(self.game.context_names))))

    def _row_of(self, context: int) -> tuple[Spans, ...]:
        here, names = context == self.current, self.game.context_names
        wins = self.by_context[context, 1]
        tosses = wins + self.by_context[context, 0]

        def form(width: int, tally: str) -> Spans:
            name = fit(names[context], width)
            name += " " * (width - width_of(name))
            return ("▶" if here else " ", "accent"), (name + tally, "bold" if here else "muted")

        widest = min(max(map(width_of, names)), NAME_WIDTH)
        long, brief = (f"{wins}{of}{tosses}" if tosses else "−" for of in (" of ", "/"))
        shorter = (
            form(width, f" {brief:>4}") for width in (widest, min(widest, 6), min(widest, 3))
        )
        return form(widest, f"{long:>9}"), *shorter, form(0, brief)


class PopulationTruth(Truth):
    def __init__(self, reveal: Reveal) -> None:
        super().__init__(reveal)
        self.worth = ContextWorth.of(self.coins, len(reveal.choices))

    def best_choice(self) -> str:
        return f"each {self.words.context}'s best {self.words.arm}"

    def moral(self) -> str:
        words, worth = self.words, self.worth
        informed, blind = round(worth.informed, 1), round(worth.blind, 1)
        return (
            f"Ignoring the {words.context} would have cost {short(informed - blind, 1)} "
            f"{words.score}. Each one's best {words.arm} gives {short(informed, 1)} on average; "
            f"{self.names[worth.blind_arm]} for all, {short(blind, 1)}."
        )


class ContextsTruth(PopulationTruth):
    """What a reveal says of each context's means, with the commonest contexts first."""

    def __init__(self, reveal: Reveal) -> None:
        super().__init__(reveal)
        self.labels, self.rows = self.coins.kind.context_names, self.coins.kind.rows_of_means
        came = [context.number for context in self.coins.contexts_until(len(reveal.choices))]
        self.results = Counter(zip(came, reveal.choices, reveal.outcomes, strict=True))
        self.came = [came.count(context) for context in range(len(self.labels))]
        self.order = sorted(range(len(self.came)), key=lambda context: -self.came[context])

    def title(self) -> str:
        return f"True {chance_of(self.words, self.coins.valued)}"

    def heights(self) -> tuple[int, int]:
        count = len(self.order)
        return min(count, 10) + 1, count * (self.coins.arms + 2) - 1

    def draw(self, canvas: Canvas) -> None:
        count, block = len(self.order), self.coins.arms + 1
        if canvas.height < count * block:
            self._draw_best_only(canvas)
            return
        pitch = min((canvas.height + 1) // count, block + 1)
        canvas = canvas.middle(canvas.width, pitch * (count - 1) + block)
        for place, context in enumerate(self.order):
            self._draw_context(canvas.part(0, place * pitch), context)

    def _draw_context(self, canvas: Canvas, context: int) -> None:
        best = self.coins.best_of(self.rows[context])
        end = canvas.right(0, ("you saw  true", "muted"))
        came = f", {self.came[context]} came"
        label = fit(self.labels[context], end - len(came) - 1)
        canvas.write(0, 0, (label, "bold"), (came, "muted"))
        names = min(max(map(len, self.names)) + 2, end - 2)
        for arm, mean in enumerate(self.rows[context]):
            won, lost = self.results[context, arm, 1], self.results[context, arm, 0]
            seen = f"{won} of {won + lost}" if won + lost else "−"
            canvas.write(1, arm + 1, self.name(arm, best, names))
            canvas.write(names + 2, arm + 1, (bar(mean, end - names - 3), hue(arm)))
            canvas.right(arm + 1, (seen, "muted"), margin=6)
            canvas.right(arm + 1, (percent(mean), "bold"))

    def _draw_best_only(self, canvas: Canvas) -> None:
        shown = self.order
        if len(shown) > canvas.height:
            shown = shown[: canvas.height - 1]
        rows: list[Spans] = []
        for context in shown:
            arm = self.coins.best_of(self.rows[context])[0]
            name = self.name(arm, [arm], canvas.width // 2)
            rows.append([self.labels[context], name, (percent(self.rows[context][arm]), "bold")])
        if hidden := len(self.order) - len(shown):
            rows.append([(f"{hidden} more", "muted"), "", ""])
        self.draw_rows(
            canvas, [self.words.context, f"best {self.words.arm}", "true"], rows, left=(0, 1)
        )


class TableTruth(PopulationTruth):
    def __init__(self, reveal: Reveal) -> None:
        super().__init__(reveal)
        pulls = range(1, len(reveal.choices) + 1)
        self.came = Counter(list(self.coins.chances_at(t)).index(1) for t in pulls)
        self.best = []

    def title(self) -> str:
        return f"The {self.words.pulls} that came"

    def best_choice(self) -> str:
        return f"the right {self.words.arm}"

    def heights(self) -> tuple[int, int]:
        return self.coins.arms + 1, 2 * self.coins.arms + 1

    def figure(self, arm: int) -> str:
        return str(self.came[arm])

    def _draw_fully(self, canvas: Canvas) -> None:
        rows: list[Spans] = [
            [self.name(arm, []), (self.figure(arm), "bold"), str(len(seen)), f"{sum(seen):.0f}"]
            for arm, seen in enumerate(self.seen)
        ]
        self.draw_rows(canvas, ["", self.words.pulls, "you said", "right"], rows)
