from fractions import Fraction
from functools import cache
from itertools import product
from statistics import mean, stdev

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bandit_engine import BanditError
from bandit_engine.core.chance import Stream
from bandit_engine.tree import GAMES, Position


def layers(game, depth):
    """After each number of moves, the ways to reach each (filled, latest, won)."""
    board, layer = GAMES[game].board(), {(0, 0, False): 1}
    for _ in range(depth):
        following = {}
        for (state, ways), move in product(layer.items(), range(len(board.reaches))):
            (board.filled, board.latest, board.won), board.length = state, 0
            if not board.is_over() and board.landing(move):
                board.make(move)
                reached = board.filled, board.latest, board.won
                following[reached] = following.get(reached, 0) + ways
        yield (layer := following)


def test_tic_tac_toe_has_its_known_positions_and_games():
    counted = list(layers("tic-tac-toe", 9))
    ends = [ways for layer in counted[:8] for (*_, won), ways in layer.items() if won]
    ends += counted[8].values()
    positions = 1 + sum(map(len, counted))
    assert (positions, positions - len(ends), sum(ends)) == (5_478, 4_520, 255_168)


def test_tic_tac_toe_at_random_has_its_known_chances():
    wins = draws = 0
    share = Fraction(1)
    for made, layer in enumerate(layers("tic-tac-toe", 9), 1):
        share /= 10 - made
        for (*_, won), ways in layer.items():
            wins += share * ways * (won and made % 2)
            draws += share * ways * (made == 9 and not won)
    assert (wins, draws) == pytest.approx((0.584921, 0.126984), abs=5e-7)


def test_four_in_a_row_has_its_known_sequences():
    sequences = [sum(layer.values()) for layer in layers("four-in-a-row", 7)]
    assert (sequences[4], sequences[6]) == (16_807, 823_536)


@cache
def random_games(game):
    start, board, stream = GAMES[game].board(), GAMES[game].board(), Stream()
    games = []
    for _ in range(5_000):
        board.resume(start)
        board.finish_at_random(stream)
        first = board.won and board.length % 2
        games.append({"first": int(first), "draw": int(not board.won), "moves": board.length})
    return games


@pytest.mark.parametrize(
    ("game", "measure", "expected"),
    [
        ("four-in-a-row", "first", 0.555),
        ("four-in-a-row", "draw", 0.002),
        ("four-in-a-row", "moves", 21.3),
        ("tic-tac-toe", "first", 0.584921),
        ("tic-tac-toe", "draw", 0.126984),
    ],
)
def test_random_play_meets_the_reference(game, measure, expected):
    sample = [each[measure] for each in random_games(game)]
    assert mean(sample) == pytest.approx(expected, abs=4 * stdev(sample) / len(sample) ** 0.5)


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.sampled_from(list(GAMES)), st.randoms(use_true_random=True))
def test_a_game_is_won_by_the_lines_that_the_eye_sees(game, chance):
    position = Position(game)
    while not position.over:
        position = position.after(chance.choice(position.legal))
        own = set(position.pieces[1 - position.side :: 2])
        lines = [
            {(row + k * down, column + k * right) for k in range(position.game.line)}
            for (row, column), (down, right) in product(own, [(0, 1), (1, 0), (1, 1), (1, -1)])
        ]
        seen = set().union(*(line for line in lines if line <= own))
        assert position.winning_cells == seen
        assert position.winner == (1 - position.side if seen else None)


def test_pieces_fall_down_columns_and_squares_go_row_by_row():
    assert Position("four-in-a-row", [3, 3, 0]).pieces == [(5, 3), (4, 3), (5, 0)]
    assert Position("tic-tac-toe", [0, 5, 7]).pieces == [(0, 0), (1, 2), (2, 1)]


@pytest.mark.parametrize(
    ("game", "moves", "message"),
    [
        ("chess", [], "Unknown game 'chess'"),
        ("connect4", [], "Did you mean four-in-a-row"),
        ("four-in-a-row", [7], "no column 8"),
        ("four-in-a-row", [-1], "no column 0"),
        ("four-in-a-row", [0.5], "whole number"),
        ("four-in-a-row", [2] * 7, "Move 7 can't be made: column 3 is full"),
        ("tic-tac-toe", [4, 4], "square 5 is taken"),
        ("tic-tac-toe", [0, 3, 1, 4, 2, 5], "the game ended with move 5"),
    ],
)
def test_a_bad_position_is_refused_with_its_cause(game, moves, message):
    with pytest.raises(BanditError, match=message):
        Position(game, moves)
