import random
from functools import cache
from math import inf, log, sqrt

import pytest

from bandit_engine import ALGORITHMS, BanditError
from bandit_engine.core.rule import Offer, Problem, Step
from bandit_engine.running.process import Halt, Halted
from bandit_engine.tree import GAMES, Position, Search, uct
from bandit_engine.tree.rules import NODE_RULES

LINES = ["012", "345", "678", "036", "147", "258", "048", "246"]


def compiled(position, algorithm="ucb", seed=0):
    search = Search(position, algorithm, seed)
    search.prepare(1_000_000)
    assert search.kernel.result()
    return search


@cache
def minimax(own, other):
    """Tic-tac-toe's value for the side to move. Its squares are a set of digits."""
    if any(set(line) <= other for line in LINES):
        return -1
    free = set("012345678") - own - other
    return max((-minimax(other, own | {square}) for square in free), default=0)


def value(position):
    squares = [str(move) for move in position.moves]
    return minimax(*(frozenset(squares[side::2]) for side in (position.side, 1 - position.side)))


def test_it_makes_a_minimax_best_move_in_tic_tac_toe():
    layer, positions = [Position("tic-tac-toe")], []
    while layer:
        positions += layer
        following = (each.after(move) for each in layer for move in each.legal)
        distinct = {(p.board.filled, p.board.latest): p for p in following if not p.over}
        layer = list(distinct.values())
    assert len(positions) == 4_520
    sample = random.Random(0).sample(positions, 200)
    best = [value(each.after(compiled(each).run(20_000).best)) == -value(each) for each in sample]
    assert sum(best) >= 0.99 * len(sample)


def wins_in_one(position):
    return {move for move in position.legal if position.after(move).winner is not None}


@pytest.mark.parametrize("algorithm", ["ucb", "thompson"])
def test_it_takes_a_win_in_one_and_blocks_one(algorithm):
    chance, taken, blocked = random.Random(1), 0, 0
    while min(taken, blocked) < 10:
        position = Position()
        while not position.over and not wins_in_one(position):
            before, position = position, position.after(chance.choice(position.legal))
        if wins := wins_in_one(position):
            assert compiled(position, algorithm).run(5_000).best in wins
            taken += 1
            if safe := {move for move in before.legal if not wins_in_one(before.after(move))}:
                assert compiled(before, algorithm).run(5_000).best in safe
                blocked += len(safe) == 1


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("algorithm", ["ucb", "thompson"])
def test_python_and_the_kernel_make_the_same_playouts(game, algorithm):
    position = Position(game, [4])
    plain, handed_over = Search(position, algorithm, 7), Search(position, algorithm, 7)
    plain.advance(600)
    handed_over.advance(50)
    handed_over.kernel = compiled(position, algorithm).kernel
    handed_over.run(600)
    edges = plain.tree.nodes * plain.tree.width
    assert handed_over.tree.tallies[:edges] == plain.tree.tallies[:edges]
    assert handed_over.open().arms == plain.open().arms


def test_a_seed_lasts_and_seeds_differ():
    counts = [[arm.playouts for arm in Search(Position(), seed=s).run(100).arms] for s in (0, 1)]
    assert counts[0] == [9, 10, 9, 27, 17, 23, 5] != counts[1]


@pytest.mark.parametrize("algorithm", NODE_RULES)
def test_each_node_counts_the_results_of_the_playouts_that_were_seen_to_pass_it(algorithm):
    start = Position("tic-tac-toe", [4, 0])
    search, unwatched, results = Search(start, algorithm), Search(start, algorithm), {}
    for _ in range(60):
        playout = search.step()
        path, end = tuple(playout.path), playout.end
        assert end.over and end.moves == (*start.moves, *path, *playout.random_moves)
        assert path not in results or not playout.random_moves
        assert len(path) == 1 or path[:-1] in results  # it adds one position, and no more
        for depth in range(len(path)):
            paid = 0.5 if end.winner is None else float(end.winner == depth % 2)
            results.setdefault(path[: depth + 1], []).append(paid)
    for path, paid in results.items():
        (arm,) = (arm for arm in search.open(path[:-1]).arms if arm.move == path[-1])
        assert (arm.playouts, arm.mean) == (len(paid), sum(paid) / len(paid))
    assert unwatched.run(60).arms == search.open().arms


@pytest.mark.parametrize("algorithm", [*NODE_RULES, "eg3:initial=2", "thompson:alpha=3"])
def test_a_node_shows_what_its_rule_would_after_learning_the_same_results(algorithm):
    search = Search(Position(), algorithm)
    problem = Problem([1.0] * 7, 1000, binary=False)
    rule, offer, step = search.player.rule(problem), Offer(problem), Step(1000)
    rule.reset(step)
    for _ in range(25):
        playout = search.step()
        rule.learn(playout.path[0], {0: 1.0, None: 0.5, 1: 0.0}[playout.end.winner], step)
    root = search.open()
    step.t, step.position, offer.phase = 26, search.tree.key + 25 * uct.STRETCH, 1
    assert rule.choose(offer, step) == root.moment.choice
    assert rule.show(offer, step).indices == pytest.approx(root.moment.indices)
    assert search.player.algorithm.explain(root.moment).endswith(".")


def test_ucbs_index_is_its_formula_at_any_node():
    search = Search(Position(), "ucb:c=0.5")
    root = search.run(200)
    inner = search.open([root.best])
    assert inner.playouts == root.arms[root.best].playouts - 1  # the first only added it
    for node in (root, inner):
        bonuses = [sqrt(0.5 * log(node.playouts + 1) / arm.playouts) for arm in node.arms]
        assert [arm.index - arm.mean for arm in node.arms] == pytest.approx(bonuses)
    unreached = search.open([0, 0, 0, 0, 0, 0])
    assert [(arm.move, arm.playouts, arm.index) for arm in unreached.arms] == [
        (move, 0, inf) for move in range(1, 7)
    ]


def test_a_full_tree_stops_growing_and_goes_on_counting(monkeypatch):
    monkeypatch.setattr(uct, "MAX_NODES", 5)
    search = Search(Position())
    search.advance(150)
    playout = search.step()
    assert len(search.tree.tallies) == len(search.tree.children) == 6 * 7
    assert search.open().playouts == 151
    assert playout.end.moves == (*playout.path, *playout.random_moves)


def test_a_search_can_be_halted():
    (halt := Halt()).set()
    with pytest.raises(Halted):
        Search(Position()).run(100, halt)


def test_the_other_rules_are_refused_with_a_reason():
    for name in ALGORITHMS.keys() - {text.partition(":")[0] for text in NODE_RULES}:
        with pytest.raises(
            BanditError, match=f"{name}.* can't choose in a tree: it .* Choose from"
        ):
            Search(Position(), name)
    with pytest.raises(BanditError, match="known number of pulls"):
        Search(Position(), "softmax")
    with pytest.raises(BanditError, match="needs more than"):
        Search(Position(), "eg3:step=0.1")


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: Search(Position("tic-tac-toe", [0, 3, 1, 4, 2])), "game is over"),
        (lambda: Search(Position("tic-tac-toe", [0, 3, 1, 4])).open([2]), "ends the game"),
        (lambda: Search(Position(), seed=-1), "The seed"),
        (lambda: Search(Position()).run(0), "from 1 to 10,000,000"),
    ],
)
def test_a_mistake_is_named(mistake, message):
    with pytest.raises(BanditError, match=message):
        mistake()
