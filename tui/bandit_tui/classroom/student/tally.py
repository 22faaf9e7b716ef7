"""What a student saw in a round that is over for them."""

from collections.abc import Sequence

from bandit_engine.running import seen_of
from bandit_tui.classroom.student.round_game import RoundGame
from bandit_tui.features.common.coin import arm_name, draw_ribbon, scored, symbol
from bandit_tui.ui.canvas import Canvas, Span
from bandit_tui.ui.lettering import draw_large
from bandit_tui.ui.page import draw_title
from bandit_tui.ui.palette import hue
from bandit_tui.ui.tables import draw_table
from bandit_tui.ui.wording import amount, counted, short


def draw_tally(
    canvas: Canvas, saved_game: RoundGame, outcomes: Sequence[float], revealed: bool
) -> None:
    game, words, round = saved_game.game, saved_game.game.words, saved_game.round
    scale = 2 if canvas.height >= game.arms + 26 else int(canvas.height >= game.arms + 16)
    height = 3 * scale + game.arms + 6 + bool(scale)
    canvas = canvas.middle(60 + 30 * max(scale, 1), height + 6)
    state = "revealed" if revealed else "finished" if game.over else "closed"
    code = ("your personal code ", "muted"), (saved_game.student.code, "bold")
    draw_title(canvas, f"Round {round.number}", state, *code)
    inside = canvas.part(0, 1, None, height).box()
    paid = (
        game.values[arm] * outcome for arm, outcome in zip(game.choices, outcomes, strict=False)
    )
    score, length = scored(sum(paid), words), counted(game.horizon, words.pull, words.pulls)
    if scale and game.choices:
        draw_large(inside, 1, score.upper(), scale, "accent")
    y = 3 * scale + bool(scale)
    length = length if game.over else f"{len(game.choices)} of {length}"
    if game.choices:
        inside.centre(y, ("You got ", "bold"), (score, "accent bold"), (f" in {length}.", "bold"))
    else:
        inside.centre(y, ("You didn't play this round.", "bold"))
    _draw_coins(
        inside.middle(40 if game.names else 32).part(0, y + 2), saved_game, outcomes, revealed
    )
    symbols = [symbol(words, outcome, game.binary) for outcome in outcomes]
    draw_ribbon(canvas.part(0, canvas.height - 4), game.choices, symbols, game.horizon, words)
    due = len(game.choices) - len(symbols)
    waiting = f"{counted(due, 'result')} to come. " * bool(due)
    waiting += (
        saved_game.renumbering if revealed else "Waiting for your teacher to reveal the round."
    )
    canvas.centre(canvas.height - 1, (waiting, "accent"))


def _draw_coins(
    canvas: Canvas, saved_game: RoundGame, outcomes: Sequence[float], revealed: bool
) -> None:
    game, rows = saved_game.game, []
    for arm in range(game.arms):
        seen = seen_of(arm, game.choices, outcomes)
        row: list[Span] = [
            (arm_name(game.words, game.names, arm), f"{hue(arm)} bold"),
            f"{amount(sum(seen))} of {len(seen)}" if seen else ("untried", "muted"),
            short(sum(seen) / len(seen)) if seen else ("−", "muted"),
            (_truth(saved_game, arm), "bold") if revealed else ("?", "muted"),
        ]
        rows.append(row)
    draw_table(canvas, ["", "", "seen", "true"], rows)


def _truth(saved_game: RoundGame, arm: int) -> str:
    mean = saved_game.entry.deal.coins.means_at(saved_game.game.horizon)[arm]
    return "gone" if mean is None else short(mean)
