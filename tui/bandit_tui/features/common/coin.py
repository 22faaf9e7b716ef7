"""A coin and its results, in words and in a picture, and the ribbon of a game's tosses."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from bandit_engine.environments import Words
from bandit_engine.running import Game
from bandit_tui.ui.bars import BLOCKS, half_blocks
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.figures import Disc
from bandit_tui.ui.palette import hue
from bandit_tui.ui.text import Span, fit, width_of
from bandit_tui.ui.wording import amount, counted, sentence

LETTERS = {
    "H": ["#...#", "#...#", "#####", "#...#", "#...#"],
    "T": ["#####", "..#..", "..#..", "..#..", "..#.."],
    "?": [".###.", "#...#", "..##.", ".....", "..#.."],
}


def arm_name(words: Words, names: Sequence[str], arm: int) -> str:
    return names[arm] if names else sentence(f"{words.arm} {arm + 1}")


@lru_cache(maxsize=256)
def plural(noun: str) -> str:
    return re.sub(r"(?<=[^aeiou])y$", "ie", noun) + "s"


@lru_cache(maxsize=4096)
def reworded(text: str, words: Words) -> str:
    """Put a sentence about coins into an instance's own words."""
    own = {"coin": words.arm, "coins": plural(words.arm), "toss": words.pull, "tosses": words.pulls}
    own |= {
        "heads": words.score,
        "head": scored(1, words)[2:],
        "tail": words.failure.removesuffix("s"),
    }
    own |= {sentence(word): sentence(new) for word, new in own.items()}
    return re.sub(r"\w+", lambda match: own.get(match[0], match[0]), text)


def scored(score: float, words: Words) -> str:
    """Return a score with its noun, like "1 head" or "2.5 points"."""
    noun = words.score
    if score == 1:
        noun = noun.removesuffix("ies") + "y" if noun.endswith("ies") else noun.removesuffix("s")
    return f"{amount(score)} {noun}"


def successes(count: float, words: Words, valued: bool = False) -> str:
    """Return "3 heads" or "2 clicks". With `valued` arms, the score has another noun."""
    if valued:
        words = replace(words, score=plural(words.success.removesuffix("s")))
    return scored(count, words)


def record(count: float, pulls: int, words: Words, valued: bool = False) -> str:
    """Return "3 heads in 5 tosses"."""
    return f"{successes(count, words, valued)} in {counted(pulls, words.pull, words.pulls)}"


def chance_of(words: Words, valued: bool = False) -> str:
    """Return "chance of heads" or "chance of a click"."""
    if words.success == Words.success:
        return "chance of heads"
    noun = successes(1, words, valued).removeprefix("1 ")
    return f"chance of {'an' if noun[0] in 'aeiou' else 'a'} {noun}"


def symbol(words: Words, outcome: float, binary: bool = True) -> str:
    """Return one character for an outcome: H or T, a tick or a cross, or a bar for a fraction."""
    if not binary:
        return BLOCKS[1 + round(7 * min(max(outcome, 0), 1))]
    return ("TH" if words.success == Words.success else "×✓")[int(outcome)]


def result_mark(game: Game, outcome: float) -> str:
    """Return an outcome's symbol, or a short number where rewards have no bounds."""
    return symbol(game.words, outcome, game.binary) if game.bounded else amount(outcome)


@lru_cache(maxsize=128)
def disc(rows: int, turned: float, solid: bool, letter: str) -> list[str]:
    """Return the rows of a coin in half blocks, solid or a ring, with a letter cut into it."""
    size = 2 * rows
    scale = 2 if rows >= 11 else 1
    glyph, corner = LETTERS.get(letter, []), (size - 5 * scale) // 2
    columns = size + scale % 2

    def lit(x: int, y: int) -> bool:
        across, down = (x + 0.5 - columns / 2) / turned, y + 0.5 - size / 2
        radius = (across**2 + down**2) ** 0.5
        row, column = (y - corner) // scale, (x - (columns - 5 * scale) // 2) // scale
        inked = 0 <= row < len(glyph) and 0 <= column < 5 and glyph[row][column] == "#"
        return radius <= size / 2 + 0.2 and (radius > size / 2 - 1.1 or solid != inked)

    return half_blocks(lit, columns, rows)


def draw_coin(
    canvas: Canvas,
    ink: str,
    label: str = "",
    solid: bool = False,
    flips: int = 0,
    turned: float = 1,
) -> None:
    """Draw the largest coin that fits, with a few characters on it.

    A browser flips it whenever `flips` grows. A terminal shows as much of it as is `turned`.
    """
    if canvas.in_browser:
        canvas.figure(Disc(ink, solid, label, flips))
        return
    rows = min(canvas.height, (canvas.width - 1) // 2, 13)
    if rows < 3:
        text = f"( {label} )" if width_of(label) + 4 <= canvas.width else f"({label})"
        text = fit(text, canvas.width) if turned == 1 else "|"
        canvas.centre((canvas.height - 1) // 2, (text, f"{ink} bold"))
        return
    rows -= rows % 2 == 0 and (rows < 6 or label not in LETTERS)
    carved = label if rows >= 6 and turned == 1 and label in LETTERS else ""
    top = (canvas.height - rows) // 2
    for y, line in enumerate(disc(rows, turned, solid or turned < 1, carved), top):
        canvas.centre(y, (line, ink))
    if turned == 1 and not carved:
        canvas.centre(top + rows // 2, (label, f"{ink} bold reverse" if solid else f"{ink} bold"))


def draw_ribbon(
    canvas: Canvas, choices: Sequence[int], outcomes: Sequence[str], horizon: int, words: Words
) -> None:
    """Draw two rows: which coin was tossed, and how it fell. A long game scrolls."""
    label = max(width_of(words.arm), 6) + (2 if canvas.width > 60 or canvas.in_browser else 1)
    room, cell = canvas.width - label, max(map(len, outcomes[-canvas.width :]), default=1)
    if canvas.in_browser:  # which keeps columns only if two spaces part them
        step = max(cell, 1 + (max(choices, default=0) >= 9)) + 2
    elif cell > 1 or max(choices, default=0) >= 9:
        step = max(cell + 1, 3)
    else:
        packed = 40 < room < 2 * horizon and horizon <= room  # or else it would scroll
        step = 3 if 3 * horizon <= room else 1 if packed else 2
    shown = min(horizon, room // step)
    first = min(max(0, len(choices) + min(4, shown // 4) - shown), horizon - shown)
    strip = canvas.middle(label + shown * step)
    strip.write(0, 0, (words.arm, "muted"))
    strip.write(0, 1, ("result", "muted"))
    top: list[Span] = []
    bottom: list[Span] = []
    for t in range(first, first + shown):
        if t < len(choices):
            top.append((f"{choices[t] + 1:>{cell}}".ljust(step), f"{hue(choices[t])} bold"))
            result, ink = (outcomes[t], "") if t < len(outcomes) else ("?", "muted")
            bottom.append((result.rjust(cell).ljust(step), ink))
        else:
            top.append(("·".rjust(cell).ljust(step), "faint"))
    for y, spans in enumerate((top, bottom)):
        strip.write(label, y, *spans, side="cells" if cell == 1 else "")
