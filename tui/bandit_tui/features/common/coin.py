"""A coin's card in the game, and the ribbon of tosses under the cards."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from bandit_engine.environments import Words
from bandit_tui.ui.bars import BLOCKS, draw_belief
from bandit_tui.ui.canvas import Canvas, Span, fit, width_of
from bandit_tui.ui.palette import hue
from bandit_tui.ui.wording import amount, sentence

LETTERS = {
    "H": ["#...#", "#...#", "#####", "#...#", "#...#"],
    "T": ["#####", "..#..", "..#..", "..#..", "..#.."],
    "?": [".###.", "#...#", "..##.", ".....", "..#.."],
}


@dataclass(frozen=True)
class Card:
    number: int  # from 0
    name: str
    outcomes: Sequence[float]
    waiting: int  # tosses whose outcome is not yet reported
    value: float | None  # if the arms pay differently
    open: bool
    latest: bool
    turned: float  # how much of its face shows in mid-flip, to 1
    hint: Span = ""
    aimed: bool = False  # whether Enter would toss it


def arm_name(words: Words, names: Sequence[str], arm: int) -> str:
    return names[arm] if names else sentence(f"{words.arm} {arm + 1}")


def reworded(text: str, words: Words) -> str:
    """A sentence about coins, in an instance's own words."""
    own = {"coin": words.arm, "coins": f"{words.arm}s", "toss": words.pull, "tosses": words.pulls}
    own |= {
        "heads": words.score,
        "head": scored(1, words)[2:],
        "tail": words.failure.removesuffix("s"),
    }
    own |= {sentence(word): sentence(new) for word, new in own.items()}
    return re.sub(r"\w+", lambda match: own.get(match[0], match[0]), text)


def scored(score: float, words: Words) -> str:
    noun = words.score
    if score == 1:
        noun = noun.removesuffix("ies") + "y" if noun.endswith("ies") else noun.removesuffix("s")
    return f"{amount(score)} {noun}"


def symbol(words: Words, outcome: float, binary: bool = True) -> str:
    """One character for an outcome: H or T, or a bar for a fraction."""
    if not binary:
        return BLOCKS[1 + round(7 * outcome)]
    letters = words.failure[0].upper() + words.success[0].upper()
    return (letters if letters[0] != letters[1] and letters.isascii() else "-+")[int(outcome)]


@lru_cache(maxsize=128)
def disc(rows: int, turned: float, solid: bool, letter: str) -> list[str]:
    """A coin in half blocks, solid or a ring, with a letter cut into it."""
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

    return [
        "".join(" ▄▀█"[2 * lit(x, y) + lit(x, y + 1)] for x in range(columns))
        for y in range(0, size, 2)
    ]


def draw_face(canvas: Canvas, card: Card, words: Words, binary: bool) -> None:
    known = bool(card.outcomes) and not card.waiting
    outcome = card.outcomes[-1] if known else 0
    ink = hue(card.number) if card.open else "faint"
    word = (words.success if outcome else words.failure) if binary else f"{outcome:.2f}"
    word = "away" if not card.open else word if known else "?"
    letter = {"heads": "H", "tails": "T", "?": "?"}.get(word, "")
    rows = min(canvas.height, (canvas.width - 1) // 2, 13)
    if rows < 3:
        text = fit(f"( {word} )", canvas.width) if card.turned == 1 else "|"
        canvas.centre(canvas.height // 2, (text, f"{ink} bold"))
        return
    rows -= rows % 2 == 0 and (rows < 6 or not letter)
    solid = card.turned < 1 or (card.open and outcome >= 0.5)
    carved = letter if rows >= 6 and card.turned == 1 else ""
    top = (canvas.height - rows) // 2
    for y, line in enumerate(disc(rows, card.turned, solid, carved), top):
        canvas.centre(y, (line, ink))
    if card.turned == 1 and not carved:
        text = letter or (
            word if width_of(word) <= 2 * rows - 3 else symbol(words, outcome, binary)
        )
        canvas.centre(top + rows // 2, (text, f"{ink} bold{' reverse' * solid}"))


def draw_card(canvas: Canvas, card: Card, words: Words, binary: bool, beliefs: bool) -> None:
    ink = hue(card.number) if card.open else "faint"
    inside = canvas.box((card.name, f"{ink} bold"), ink=ink, bold=card.latest)
    press = f" press {card.number + 1} " if card.open else " not here "
    if card.aimed:
        canvas.centre(
            canvas.height - 1, (" ▶ enter " if card.open else press, f"{ink} bold reverse")
        )
    else:
        canvas.centre(canvas.height - 1, (press, f"{ink} bold"))

    tosses, total = len(card.outcomes), sum(card.outcomes)
    tally = f"{total:.0f} of {tosses}" if binary else f"{tosses} seen"
    rate = "" if not tosses else f"{total / tosses:.0%}" if binary else f"{total / tosses:.2f}"
    rate *= len(tally) + len(rate) + 2 <= inside.width
    lines: list[Sequence[Span]] = [[(tally, "bold"), (f"  {rate}" * bool(rate), "muted")]]
    if inside.height >= 9:
        secret = f"P({words.success}) = ?" if binary else "true mean = ?"
        lines.insert(0, [(secret if width_of(secret) <= inside.width else "P = ?", "muted")])
    if card.value is not None:
        lines.append([(f"pays {card.value:g}", "accent")])
    marks = [
        *(
            (symbol(words, o, binary), f"{ink} bold" if o or not binary else "muted")
            for o in card.outcomes[-200:]
        ),
        *[("?", "muted")] * min(card.waiting, 200),
    ]
    across, rows = (inside.width + 1) // 2, 2 if inside.height >= 12 else 1
    marks = marks[-across * rows :]
    for row in range(rows):
        spaced = [span for mark in marks[row * across : (row + 1) * across] for span in (mark, " ")]
        lines.append(spaced[:-1])
    if card.hint:
        lines.append([card.hint])

    room = inside.height - len(lines)
    for y, line in enumerate(lines, inside.height - len(lines)):
        inside.centre(y, *line)
    if beliefs:
        face = room // 2 if room >= 7 else 0
        curve = inside.part(0, face, None, room - face - 1)
        draw_belief(curve, total, tosses - total, ink)
        inside.write(0, room - 1, ("0" + " belief ".center(inside.width - 2, "─") + "1", "faint"))
        room = face
    if room:
        draw_face(
            inside.part(0, 0, None, room).middle(inside.width, room - 2 * (room >= 9)),
            card,
            words,
            binary,
        )


def draw_ribbon(
    canvas: Canvas, choices: Sequence[int], outcomes: Sequence[str], horizon: int, words: Words
) -> None:
    """Two rows: which coin, and how it fell. A long game scrolls."""
    label = max(width_of(words.arm) + 2, 6)
    room = canvas.width - label - 2
    step = 3 if 3 * horizon <= room else 2 if 2 * horizon <= room or horizon > room else 1
    shown = min(horizon, room // step)
    first = min(max(0, len(choices) + 4 - shown), horizon - shown)
    strip = canvas.middle(label + 2 + shown * step)
    strip.write(0, 0, (words.arm, "muted"))
    strip.write(0, 1, ("result", "muted"))
    top: list[Span] = []
    bottom: list[Span] = []
    for t in range(first, first + shown):
        if t < len(choices):
            top.append((str(choices[t] + 1).ljust(step), f"{hue(choices[t])} bold"))
            bottom.append(
                outcomes[t].ljust(step) if t < len(outcomes) else ("?".ljust(step), "muted")
            )
        else:
            top.append(("·".ljust(step), "faint"))
    strip.write(label + 2, 0, *top)
    strip.write(label + 2, 1, *bottom)
