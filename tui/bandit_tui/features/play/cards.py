"""An arm's card in the game: upright with its coin on top, or lying with its coin at the left."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

from bandit_engine.running import Game
from bandit_tui.features.common.coin import draw_coin, result_mark
from bandit_tui.features.common.kinds.beliefs import Belief
from bandit_tui.features.common.kinds.tally import Tally
from bandit_tui.features.common.pictures import PICTURES, draw_picture, picture_rows
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.palette import hue
from bandit_tui.ui.tables import window
from bandit_tui.ui.text import Span, width_of
from bandit_tui.ui.wording import short

LEAST_HEIGHT, LEAST_WIDTH = 3, 9
PICTURE_WIDTH = 10
TEXT_WIDTH = 8  # the least beside a coin

Spans = Sequence[Span]


@dataclass(frozen=True)
class Face:
    """The picture on a card, with the arm's latest result."""

    thing: str  # the word for an arm, such as "coin" or "story"
    words: Sequence[str]  # the latest result, in ever shorter forms
    solid: bool
    flips: int  # how often it has been chosen
    turned: float = 1  # how much of it shows in mid-flip
    numeric: bool = False  # the result is a number, which mustn't be mistaken for the mean

    def word(self, width: int) -> str:
        """Return the fullest form of the result that fits."""
        return next((each for each in self.words if width_of(each) <= width), self.words[-1])


@dataclass(frozen=True)
class Card:
    number: int  # from 0
    name: str
    foot: Span  # how to toss it
    open: bool
    latest: bool
    face: Face
    tallies: Sequence[Sequence[Spans]]  # a row each, in ever shorter forms
    current: int = 0  # the tally to keep in view
    marks: Sequence[Span] = ()  # its results, the oldest first
    secret: str = ""  # what there is to find out
    notes: Sequence[Span] = ()
    belief: Belief | None = None

    @property
    def ink(self) -> str:
        return hue(self.number) if self.open else "faint"


def face_of(tally: Tally, turned: float) -> Face:
    """Return what a card shows of its arm's latest result."""
    game, coin = tally.game, tally.game.words.arm == "coin"
    words: Sequence[str] = ("?",)
    solid = False
    if not game.is_open(tally.arm):
        words = ("away",)
    elif tally.waiting and not coin:
        words = "result to come", "waiting", "?"
    elif tally.seen and not tally.waiting:
        outcome = tally.seen[-1]
        result, mark = result_in_words(game, outcome), result_mark(game, outcome)
        solid, words = outcome >= 0.5 or not game.bounded, (result, mark)
        if game.binary:
            words = (mark,) if coin else (f"{mark} {result}", result, mark)
        elif not coin:
            words = f"last {result}", *words
    return Face(
        game.words.arm, words, solid, len(tally.seen) + tally.waiting, turned, not game.binary
    )


def result_in_words(game: Game, outcome: float) -> str:
    if not game.binary:
        return short(outcome, 0 if outcome % 1 == 0 and not game.bounded else 2)
    return game.words.success if outcome else game.words.failure


def least_height(arms: int, width: int) -> int:
    """Return the fewest rows in which every card fits."""
    return LEAST_HEIGHT * ceil(arms / max(width // LEAST_WIDTH, 1))


def cards_across(arms: int, width: int, height: int, narrow: bool) -> int:
    """Return how many cards go in a row: on a narrow screen, the fewest that are tall enough."""
    if not narrow:
        spindly = arms > 6 and height >= 24
        return arms if width >= 15 * arms and not spindly else ceil(arms / 2)
    wanted = {1: 5, 2: 4, 3: LEAST_HEIGHT}
    fitting = (across for across in wanted if height // ceil(arms / across) >= wanted[across])
    return min(next(fitting, width // LEAST_WIDTH), arms)


def places_for(canvas: Canvas, arms: int, across: int, narrow: bool) -> list[Canvas]:
    """Return a window for each card, all of one size."""
    gap = 0 if narrow else 1 if across > 3 else 3
    down = ceil(arms / across)
    height = canvas.height - (canvas.height % down if narrow else 0)
    evenly = canvas.middle(canvas.width - (canvas.width + gap) % across, height)
    return evenly.grid(across, down, canvas.height // down, gap)[:arms]


def draw_card(canvas: Canvas, card: Card) -> None:
    inside = canvas.box(
        (_title(card, canvas.width - 4), f"{card.ink} bold"), "", card.ink, card.latest
    )
    if 0 < width_of(card.foot) <= canvas.width - 2:
        canvas.centre(canvas.height - 1, card.foot)
    if inside.width < TEXT_WIDTH:
        inside = canvas.part(1, 1, canvas.width - 2, inside.height)
    if canvas.width >= 3 * canvas.height and inside.width >= 2 * TEXT_WIDTH - 3:
        if _draw_lying(inside, card) and card.face.flips:
            room = canvas.width - width_of(card.name) - 8
            ink = "accent bold" if card.face.solid and not card.face.numeric else "bold"
            canvas.right(0, " ", (card.face.word(room), ink), " ", margin=1)
    else:
        _draw_upright(inside, card)


def _title(card: Card, width: int) -> str:
    """Return a card's name, or only its number if the name wouldn't fit."""
    number = str(card.number + 1)
    cut_off = width_of(card.name) > width and card.name.endswith(f" {number}")
    return number if cut_off else card.name


def _draw_upright(canvas: Canvas, card: Card) -> None:
    kept = 0 if canvas.height < 3 else 2 if card.belief else 1
    lines = _lines(card, canvas.width, canvas.height - kept, canvas.height)
    room = canvas.height - len(lines)
    for y, line in enumerate(lines, room):
        _centre(canvas, y, line, card)
    if card.belief and room >= 2:
        face = room // 2 if room >= 7 else 0
        card.belief.draw(canvas.part(0, face, None, room - face), card.ink)
        room = face
    if room:
        face_room = canvas.part(0, 0, None, room).middle(canvas.width, room - 2 * (room >= 9))
        _draw_face(face_room, card.face, card.ink)


def _draw_lying(canvas: Canvas, card: Card) -> bool:
    """Draw the inside of a card, and return whether its picture left no room for the result."""
    picture = canvas.part(0, 0, PICTURE_WIDTH)
    pictured = (
        card.face.thing in PICTURES
        and not card.belief
        and canvas.width >= 32
        and picture_rows(picture) > 0
    )
    needed = max(width_of(*forms[0]) for forms in card.tallies) if card.tallies[1:] else TEXT_WIDTH
    width = max(min(2 * canvas.height + 1, canvas.width - needed - 1, canvas.width // 2), 7)
    if card.belief:
        width = max(width, min(canvas.width // 2, canvas.width - needed - 1))
        card.belief.draw(canvas.part(0, 0, width), card.ink)
    elif pictured:
        width = picture.width
        draw_picture(picture, card.face.thing, card.ink)
    elif (card.face.numeric and canvas.height < 3) or (card.tallies[1:] and canvas.width < 24):
        width = -1  # the words need all the room
    else:
        if card.face.thing != "coin":
            width = max(width, min(PICTURE_WIDTH, canvas.width - needed - 1))
        _draw_face(canvas.part(0, 0, width), card.face, card.ink)
    text = canvas.part(width + 1, 0)
    lines = _lines(card, text.width, text.height, 2 * text.height)
    for y, line in enumerate(lines, (text.height - len(lines)) // 2):
        _centre(text, y, line, card)
    return pictured


def _centre(canvas: Canvas, y: int, line: Spans, card: Card) -> None:
    """Centre a line. In a browser, several tallies would fall out of their columns."""
    side = "left" if card.tallies[1:] and line[1:] else "centre"
    canvas.write(max(canvas.width - width_of(*line), 0) // 2, y, *line, side=side)


def _lines(card: Card, width: int, rows: int, roominess: int) -> list[Spans]:
    """Return at most `rows` lines, dropping first the secret, then the marks, then tallies."""
    notes: list[Spans] = [[note] for note in card.notes[: max(rows - 1, 0)]]
    shown = window(card.current, len(card.tallies), rows - len(notes))
    lines: list[Spans] = [
        next((form for form in forms if width_of(*form) <= width), forms[-1])
        for forms in card.tallies[shown.start : shown.stop]
    ]
    if len(card.tallies) == 1:
        room = width - card.face.numeric  # a column for the dots
        across = max((room + 1) // (max(map(width_of, card.marks), default=1) + 1), 1)
        down = min(2 if roominess >= 12 else 1, rows - len(lines) - len(notes))
        marks = card.marks[-across * down :]
        headed = bool(card.face.numeric and marks and notes and down > 0)
        if headed:  # by a count like "2 pulls:", which says what these numbers are
            lines.append([*notes.pop(0), (":", "muted")])
        for row in range(down):
            along = marks[row * across : (row + 1) * across]
            cut = headed and row == 0 and len(marks) < len(card.marks)
            spaced = [span for mark in along for span in (mark, " ")][:-1]
            lines.append([("…", "muted"), *spaced] if cut else spaced)
    if card.secret and roominess >= 9 and len(lines) + len(notes) < rows:
        lines.insert(0, [(card.secret if width_of(card.secret) <= width else "", "muted")])
    return lines + notes


def _draw_face(canvas: Canvas, face: Face, ink: str) -> None:
    """Draw a coin with its result on it, or a picture of the thing with its result beneath."""
    if face.thing == "coin":
        label = face.word(
            min(2 * canvas.height - 3, canvas.width - 4) if canvas.height > 2 else canvas.width - 2
        )
        draw_coin(canvas, ink, label, face.solid, face.flips, face.turned)
        return
    rows = picture_rows(canvas.part(0, 1)) if face.thing in PICTURES else 0
    gap = 0 < rows < canvas.height - 1
    canvas = canvas.middle(canvas.width, rows + gap + 1)
    if rows:
        draw_picture(canvas.part(0, 0, None, rows), face.thing, ink)
    if face.flips or not rows:
        canvas.centre(rows + gap, _result(face, canvas.width))


def _result(face: Face, width: int) -> Span:
    """Return the latest result of something that isn't a coin. A success stands out."""
    text = face.word(width) if face.turned == 1 else ""
    if face.solid and not face.numeric and 0 < width_of(text) <= width - 2:
        return f" {text} ", "accent bold reverse"
    return text, "bold"
