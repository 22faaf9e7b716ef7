"""What a student saw in a round that is over for them."""

from collections.abc import Sequence
from statistics import fmean

from bandit_engine.running import Game, seen_of
from bandit_tui.classroom.activities.rounds.student.game import RoundGame
from bandit_tui.features.common.coin import arm_name, draw_ribbon, result_mark, scored, successes
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.lettering import draw_large, large_width
from bandit_tui.ui.page import draw_title
from bandit_tui.ui.palette import hue
from bandit_tui.ui.tables import draw_table
from bandit_tui.ui.text import Span, rows_for, width_of
from bandit_tui.ui.wording import amount, counted, short


def what_you_got(saved_game: RoundGame, score: float) -> str:
    game, words = saved_game.game, saved_game.game.words
    if not game.choices:
        return "You didn't play this round."
    length = counted(game.horizon, words.pull, words.pulls)
    length = length if game.over else f"{len(game.choices)} of {length}"
    return f"You got {scored(score, words)} in {length}."


def draw_score(canvas: Canvas, saved_game: RoundGame, state: str, score: float, scale: int) -> int:
    """Draw the title and the score, large unless `scale` is 0, and return the row after them."""
    label = "code " if canvas.width < 60 else "your personal code "
    code = saved_game.code_to_note
    corner = [(label, "muted"), (code, "bold")] if code else []
    draw_title(canvas, f"Round {saved_game.round.number}", state, *corner)
    y = 1
    if scale and saved_game.game.choices:
        text = scored(score, saved_game.game.words).upper()
        text = text if large_width(text, 1) <= canvas.width else amount(score)
        canvas.part(0, 2, None, 3 * scale).stamp(draw_large, 0, text, scale, "accent")
        y = 2 + 3 * scale
    return canvas.paragraph(y, what_you_got(saved_game, score), "bold", centred=True)


def seen_in_words(game: Game, seen: Sequence[float], brief: bool = False) -> str:
    """Return what one coin gave, such as "3 heads in 5 tosses". If `brief`, leave out "tosses"."""
    if not seen:
        return "untried"
    words, valued = game.words, game.valued
    got = successes(sum(seen), words, valued) if game.binary else f"mean {short(fmean(seen))}"
    return f"{got} in {len(seen) if brief else counted(len(seen), words.pull, words.pulls)}"


def draw_tally(canvas: Canvas, saved_game: RoundGame) -> None:
    """Draw what a student saw, with the truth still to come."""
    game, words, outcomes = saved_game.game, saved_game.game.words, saved_game.game.outcomes
    due = len(game.choices) - len(outcomes)
    waiting = f"{counted(due, 'result')} to come. " if due else ""
    waiting += "Waiting for your teacher to reveal the round."
    foot = rows_for(waiting, canvas.width)
    spare = canvas.height - game.arms - foot - 10
    scale = 2 if spare >= 12 and canvas.width >= 70 else int(spare >= 4)
    canvas = canvas.middle(100, game.arms + foot + 10 + 3 * scale + bool(scale))
    y = draw_score(canvas, saved_game, "finished" if game.over else "closed", game.score, scale)

    rows: list[list[Span]] = [
        [
            (arm_name(words, game.names, arm), f"{hue(arm)} bold"),
            seen_in_words(game, seen_of(arm, game.choices, outcomes), canvas.width < 60),
            ("?", "muted"),
        ]
        for arm in range(game.arms)
    ]
    truth = "true " * (canvas.width >= 60) + ("chance" if game.binary else "mean")
    width = sum(max(width_of(row[column]) for row in rows) + 3 for column in (0, 1)) + len(truth)
    y += spare >= 0
    table = canvas.middle(width).part(0, y, None, canvas.height - y - foot)
    y += draw_table(table, ["", "you saw", truth], rows)
    if spare >= 0:
        marks = [result_mark(game, outcome) for outcome in outcomes]
        draw_ribbon(canvas.part(0, y + 1), game.choices, marks, game.horizon, words)
    canvas.paragraph(canvas.height - foot, waiting, "accent", centred=True)
