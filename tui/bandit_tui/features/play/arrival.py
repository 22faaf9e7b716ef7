"""Who or what has come before this choice: a kind of reader, or a row of a table."""

from collections.abc import Sequence
from math import ceil

from bandit_engine.running import Game
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.lettering import draw_large, large_width
from bandit_tui.ui.text import fit, width_of
from bandit_tui.ui.wording import sentence

Feature = tuple[str, str]  # its name, and its value in words


class Arrival:
    def __init__(self, game: Game) -> None:
        context = game.context
        assert context is not None
        self.title = f"{sentence(game.words.pull)} {len(game.choices) + 1}"
        self.name, self.all_names = context.name, game.context_names
        # A table's first feature is the constant, and a text column has a 0 or 1 for each value.
        pairs = [] if self.name else [*zip(game.feature_names, context.unscaled, strict=True)][1:]
        self.features: Sequence[Feature] = [
            _feature(name, value) for name, value in pairs if value or "=" not in name
        ]
        self._widest = max((width_of(name) for name, _ in self.features), default=0)

    def in_words(self) -> str:
        listed = ", ".join(f"{name} {value}" for name, value in self.features)
        return f"{self.title}: {self.name or listed}."

    def _across(self, width: int) -> int:
        return max((width - 1) // (min(self._widest, 20) + 11), 1)

    def height(self, width: int, most: int) -> int:
        if not self.name:
            return max(min(ceil(len(self.features) / self._across(width)) + 2, most), 3)
        large = all(large_width(name.upper(), 1) <= width for name in self.all_names)
        return 4 if large and most >= 4 else 1

    def draw(self, canvas: Canvas, turn: int) -> None:
        """Draw who has come. Features that don't all fit are shown a boxful at each `turn`."""
        if not self.name:
            self._draw_features(canvas, turn)
        elif canvas.height == 1:
            name = f" {fit(self.name, canvas.width - len(self.title) - 4)} "
            canvas.centre(0, (f"{self.title}: ", "muted"), (name, "accent bold reverse"))
        else:
            canvas.centre(0, (f"{self.title}: ", "muted"), (self.name, "accent bold"))
            draw_large(canvas, 1, self.name.upper(), 1, "accent")

    def _draw_features(self, canvas: Canvas, turn: int) -> None:
        across, down = self._across(canvas.width), max(canvas.height - 2, 1)
        turns = max(ceil(len(self.features) / (across * down)), 1)
        more = f"more: {turn % turns + 1} of {turns} ▶" if turns > 1 else ""
        inside = canvas.box((self.title, "accent bold"), (more, "accent"), "accent")
        if more:
            canvas.link("more_features", "More features")
        shown = self.features[turn % turns * across * down :]
        for place, (name, value) in zip(inside.grid(across, down, 1, 3), shown, strict=False):
            value = fit(value, max(place.width - width_of(name) - 1, place.width // 2))
            name = fit(name, place.width - width_of(value) - 1)
            place.write(0, 0, (f"{name} ", "muted"), (value, "bold"))


def _feature(name: str, value: float) -> Feature:
    column, equals, text = name.partition("=")
    return (column, text) if equals and value == 1 else (name, f"{round(value, 12):z.7g}")
