"""What each ink looks like. An ink is a few words, such as `hue2 bold` or `accent reverse`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

from rich.style import Style
from rich.text import Text

from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.rows import text_runs

HUES = 9


@dataclass(frozen=True, eq=False)
class Palette:
    name: str
    dark: bool
    background: str
    foreground: str
    roles: Mapping[str, str]  # muted, faint, accent, good, bad
    hues: Sequence[str]  # for the coins, and for the curves of a chart that shows no coins

    @cache  # noqa: B019 - the few palettes live for ever anyway
    def style(self, ink: str) -> Style:
        words = {**self.roles, **{f"hue{i}": hue for i, hue in enumerate(self.hues)}}
        named = " ".join(words.get(word, word) for word in ink.split())
        return Style.parse(f"{self.foreground} on {self.background} {named}")


def hue(number: int) -> str:
    """Return the ink of a coin or a curve, from 0."""
    return f"hue{number % HUES}"


# The hues follow Okabe and Ito's set for colour-blind readers, adjusted for contrast. Good and bad
# are blue and orange for the same readers.
DARK = Palette(
    "dark",
    dark=True,
    background="#12151c",
    foreground="#e4e7ee",
    roles={
        "muted": "#98a1b3",
        "faint": "#566075",
        "accent": "#f5d66b",
        "good": "#7cc7ff",
        "bad": "#ff9466",
    },
    hues="#56b4e9 #f0a030 #2fc79b #dd8fbd #e8e060 #8f9bff #f07850 #b5d8cf #c9b08a".split(),  # noqa: SIM905
)
LIGHT = Palette(
    "light",
    dark=False,
    background="#fbfaf6",
    foreground="#1d2129",
    roles={
        "muted": "#5a6272",
        "faint": "#9aa0ab",
        "accent": "#6b3fc4",
        "good": "#0060a8",
        "bad": "#b84300",
    },
    hues="#0072b2 #a86200 #007a5a #a8457f #73700a #4a4fc4 #c03a10 #3f6f73 #7a5c33".split(),  # noqa: SIM905
)
# The terminal's own colours: legible on any background, with 16 colours or with none.
TERMINAL = Palette(
    "terminal",
    dark=True,
    background="default",
    foreground="default",
    roles={"muted": "", "faint": "dim", "accent": "bold", "good": "cyan", "bad": "red"},
    hues=["cyan", "magenta", "green", "red", "bright_blue", "yellow", "cyan", "magenta", "green"],
)
NO_COLOUR = replace(TERMINAL, roles={**TERMINAL.roles, "good": "", "bad": ""}, hues=[""] * HUES)
PALETTES = {palette.name: palette for palette in (DARK, LIGHT, TERMINAL)}

# Every glyph that a screen may use beyond ASCII, and the one character that stands in for it.
ASCII = str.maketrans(
    {
        **dict(zip("─│╭╮╰╯┌┐└┘├┤┬┴┼═║╔╗╚╝━", "-|+++++++++++++=#####=", strict=True)),
        **dict(zip("▁▂▃▄▅▆▇█▀▌▐░▒", '__.-=+##"||.:', strict=True)),
        **dict(zip("●○•·★▶◀▲▼←→↑↓…✓◆", "Oo*.*><^v<>^v~+X", strict=True)),
        **dict(zip("√×−–—≤≥±≈∞½²₁“”’", 'Vx---<>~~8h21""\'', strict=True)),
        **dict(zip("εαβγΣΔΩπéá", "eabgSDOpea", strict=True)),
        **{
            chr(0x2800 + dots): "." if dots & 0xE4 and not dots & 0x1B else "*"
            for dots in range(1, 256)
        },
    }
)


def as_text(canvas: Canvas, palette: Palette = TERMINAL) -> Text:
    """Turn a canvas into text that Rich can print."""
    lines = [
        Text.assemble(*((text, palette.style(ink)) for text, ink in text_runs(row)))
        for row in canvas.rows
    ]
    for line in lines:
        line.rstrip()
    return Text("\n", no_wrap=True).join(lines)
