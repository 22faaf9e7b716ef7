"""Kinds of context, and labelled tables."""

import tracemalloc
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from bandit_engine import (
    BanditError,
    Context,
    Deal,
    Game,
    Instance,
    LabelledTable,
    load_instance,
    trace,
)
from bandit_engine.algorithms.players import player
from bandit_engine.algorithms.scripted import Scripted
from bandit_engine.environments import ContextWorth
from bandit_engine.environments.files import labelled
from bandit_engine.running.experiment import Job, play
from bandit_engine.running.pace import Pace
from compiling import bytes_of, compiled_batch

NEWS = load_instance("news")
SURE = Instance(contexts=[Context([], [1, 0], 0.75, "Left"), Context([], [0, 1], 0.25, "Right")])
FRUIT = "weight,colour,size,kind\n1000,red,1.5,plum\n3000,green,1.5,apple\n1500,red,1.5,apple\n"


@pytest.fixture
def read(tmp_path):
    def read(text, label="kind", name="fruit.csv", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return load_instance(tmp_path / name, label=label)

    return read


def test_contexts_come_with_their_probabilities_whatever_is_chosen():
    one, other = (Game(Deal(NEWS, 2000, 4), [arm] * 2000).contexts for arm in (0, 2))
    assert one == other
    came = Counter(context.number for context in one)
    assert stats.chisquare([came[0], came[1], came[2]], [800, 600, 600]).pvalue > 0.001


def test_a_seed_gives_the_same_readers_in_every_release():
    kinds = [context.number for context in Game(Deal(NEWS, 12, 7), [0] * 12).contexts]
    assert kinds == [1, 0, 2, 2, 0, 1, 1, 1, 0, 2, 2, 0]


def test_the_context_that_a_game_shows_is_the_one_that_pays_and_that_a_rule_is_offered():
    deal = Deal(SURE, 50, 1)
    game, run = Game(deal), deal.seat(Scripted(deal.problem, [0] * 50))
    run.start(0)
    while context := game.context:
        run.pull(run.choose())
        assert tuple(run.offer.context) == context.features
        assert game.toss(["Left", "Right"].index(context.name)) == 1
    assert (game.reveal().regret, game.reveal().pseudo_regret) == (0, 0)


def test_ignoring_the_context_costs_the_pulls_that_wanted_another_arm():
    game = Game(Deal(SURE, 50, 1), [0] * 50)
    rights = [context.name for context in game.contexts].count("Right")
    reveal, worth = game.reveal(), ContextWorth.of(game.reveal().deal.coins, 50)
    assert 0 < rights == reveal.regret == reveal.pseudo_regret == worth.cost
    assert (worth.blind_arm, worth.informed) == (0, 50)


def test_an_arms_luck_is_the_same_under_any_context():
    alike = Instance(contexts=[Context([x], [0.3, 0.6]) for x in (0, 1)])
    games = [Game(Deal(each, 60, 2), [0, 1, 1] * 20) for each in (alike, Instance([0.3, 0.6]))]
    assert games[0].outcomes == games[1].outcomes


def test_a_trace_meets_a_games_readers():
    played = trace(deal := Deal(NEWS, 40, 3), "thompson")
    game = Game(deal, played.choices[:25].tolist())
    assert played.context(26) == game.context
    gaps = [max(m := deal.coins.means_at(t + 1)) - m[arm] for t, arm in enumerate(played.choices)]
    assert played.pseudo_regret == approx(np.cumsum(gaps))


def test_a_drawn_instance_keeps_its_readers_under_another_seed():
    deal = Deal(NEWS, 40, 3)
    assert Game(Deal(deal.coins, 40, 8), [0] * 40).contexts == Game(deal, [0] * 40).contexts


def test_linucb_meets_its_reference_value_and_compiled_code_plays_alike(read):
    readers = [
        Context([1, 0, 0], [0.5, 0.3, 0.2], 0.4),
        Context([1, 1, 0], [0.3, 0.6, 0.2], 0.3),
        Context([1, 0, 1], [0.4, 0.2, 0.6], 0.2),
        Context([1, 1, 1], [0.2, 0.5, 0.6], 0.1),
    ]
    lost = (
        compiled_batch(Deal(Instance(contexts=readers), 2000, 0), "linucb", 500)
        .sums["pseudo_regret"]
        .finals
    )
    assert abs(lost.mean() - 24.72) < 4 * np.hypot(stats.sem(lost), 0.43)
    for deal in (Deal(NEWS, 300, 1), Deal(read(FRUIT), 300, 1)):
        plain = play(Job(0, player("linucb"), deal, 2, Pace.PLAIN))
        assert bytes_of(plain) == bytes_of(compiled_batch(deal, "linucb", 2))


def test_the_news_can_be_learned_in_one_game_and_only_by_seeing_the_reader():
    best_single_story = 40 * (0.4 * 0.8 + 0.3 * 0.2 + 0.3 * 0.15)
    alike = [replace(kind, features=[1]) for kind in NEWS.kind.contexts]
    seeing = compiled_batch(Deal(NEWS, 40, 0), "linucb", 200).sums["reward"].finals.mean()
    blind = compiled_batch(
        Deal(replace(NEWS, contexts=alike, feature_names=()), 40, 0), "linucb", 200
    )
    assert blind.sums["reward"].finals.mean() < best_single_story < seeing - 5


KINDS = "[[contexts]]\nmeans = [0.1, 0.9]\n{}\n[[contexts]]\nmeans = [0.9, 0.3]\n{}\n"


def test_a_file_may_leave_out_the_arms_the_features_and_the_probabilities(read):
    instance = read(KINDS.format("", ""), None, "kinds.toml")
    assert instance.means == approx([0.5, 0.6])
    assert [kind.features for kind in instance.kind.contexts] == [(1, 0), (0, 1)]


@pytest.mark.parametrize(
    "text, message",
    [
        (KINDS.format("features = [1]", "features = [1, 0]"), "Context 2 has 2 features"),
        (KINDS.format("probability = 0.5", "probability = 0.4"), "add up to 1, not 0.9"),
        (KINDS.format("probability = 0.5", ""), "every context a probability"),
        (KINDS.format("", "feature = [1]"), "context 2: .*Did you mean features"),
        (KINDS.format("", "[[arms]]"), "1 .*arms.* has 2 means"),
        (KINDS.format("", "[[arms]]\nmean = 1\n[[arms]]"), "whose means the contexts give"),
        ("features = ['a']\n" + KINDS.format("", ""), "2 features, but 1 names"),
    ],
)
def test_a_mistake_in_contexts_is_named(read, text, message):
    with pytest.raises(BanditError, match=message):
        read(text, None, "kinds.toml")


def test_a_table_gives_a_constant_scaled_numbers_and_a_feature_for_each_word(read):
    fruit = read(FRUIT)
    assert fruit.feature_names == ("constant", "weight", "colour=green", "colour=red", "size")
    assert list(fruit.kind.table.features) == [1, 0, 0, 1, 0, 1, 1, 1, 0, 0, 1, 0.25, 0, 1, 0]
    assert (fruit.names, list(fruit.kind.table.labels)) == (("apple", "plum"), [1, 0, 0])
    game = Game(Deal(fruit, 30, 0))
    while row := game.context:
        assert (row.number, row.name) == (None, "")
        assert game.toss(int(row.unscaled[1] == 1000)) == 1


@pytest.mark.parametrize(
    "text",
    [
        FRUIT.replace(",", ";").replace("1.5", "1,5").replace("1500", "1.500"),
        FRUIT.replace("3000", '"3,000"').replace("\n", "\r\n"),
        FRUIT.replace(",", "\t").replace("kind", " Kind "),
        f"Our fruit\n\n{FRUIT},,,\nTotal,,4.5,\n\nSource: the shop\n",
        "".join(f"{n or ''},{line}\n" for n, line in enumerate(FRUIT.splitlines())),
    ],
)
def test_a_table_is_read_as_people_save_it(read, text):
    assert read(text, encoding="utf-16") == read(FRUIT)


def test_an_accent_is_the_same_however_it_is_encoded(read):
    assert read("x,kind\n1,caf\xe9\n2,cafe\u0301\n3,tea\n").names == ("caf\xe9", "tea")


def test_a_column_of_a_few_numbers_and_words_is_text(read):
    cars = read("doors,kind\n2,a\n4,b\nmore,a\nmore,b\n2,a\n")
    assert set(cars.feature_names) == {"constant", "doors=2", "doors=4", "doors=more"}


@pytest.mark.parametrize(
    "text, message",
    [
        (FRUIT.replace("1.5", ""), "Column 'size' is empty in 3 of 3"),
        (FRUIT + "7,red,1,plum\n" * 300 + "7x,red,1,plum", "line 305, .*'7x' is not a number"),
        (FRUIT.replace("3000", "3OOO"), "'3OOO' is not a number"),
        (FRUIT.replace("1.5", "2").replace("3000", '"3,000"'), "could be 3000 or 3.000"),
        (FRUIT.replace("kind", "kinds"), "Unknown column 'kind'. Did you mean kinds"),
        (FRUIT.replace("size", "kind"), "2 columns are called"),
        (FRUIT.replace("plum", "apple"), "at least two different labels"),
        (FRUIT + "1,red,2,plum,3\n", "line 5: It has 5 cells"),
        ("who,kind\n" + "".join(f"p{n // 2},{n % 2}\n" for n in range(1200)), "'who' has 500"),
        ("x,kind\n" + "".join(f"1,{n}\n" for n in range(1001)), "over 1,000 different labels"),
        ("", "needs a header"),
    ],
    ids=lambda text: text[-24:],
)
def test_a_mistake_in_a_table_is_named(read, text, message):
    with pytest.raises(BanditError, match=message):
        read(text)


def test_a_table_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(labelled, "MAX_TABLE_CELLS", 14)
    with pytest.raises(BanditError, match="rows × features of 14"):
        read(FRUIT)


def test_going_back_over_a_run_does_not_copy_its_table():
    deal = Deal(Instance(table=LabelledTable([0.5] * 400_000, [0, 1] * 1000)), 300, 0)
    trace(deal, "ucb")
    tracemalloc.start()
    trace(deal, "ucb").moment(150)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 1_000_000  # the table has 3,200,000 bytes
