"""Every kind of problem is kept, and comes back the same."""

import json
from contextlib import closing
from random import Random

import pytest

from bandit_engine.core import BanditError
from bandit_engine.environments import (
    Change,
    Context,
    Instance,
    LabelledTable,
    Normal,
    named_instance,
)
from bandit_engine.environments.named import adversary, testbed
from bandit_engine.running import Deal, Game
from bandit_tui.store.history import History
from bandit_tui.store.instances import instance_from_json, instance_to_json

LUCK = Random(1)
TABLE = Instance(
    table=LabelledTable([LUCK.random() for _ in range(30_000)], [0, 1, 2] * 1000, [(2, 5)] * 10),
    feature_names=list("abcdefghij"),
    names=["Ash", "Elm", "Oak"],
)
KINDS = {
    "testbed": testbed(offset=-4),
    "walk": testbed(walk=0.1).drawn(3),
    "changing": Instance(shapes=[Normal(-1, 2), Normal(3)], changes=[Change(4, [5, -6])]),
    "news": named_instance("news"),
    "adversary": adversary(4),
    "table": TABLE,
}


def play(history, deal):
    game = Game(deal, [t % deal.instance.arms for t in range(deal.horizon)])
    key = history.begin("game", "", deal)
    history.update(key, game.choices, game.outcomes, game.score, "")
    return game


@pytest.mark.parametrize("kind", KINDS)
def test_a_game_of_any_kind_comes_back_from_the_disk(tmp_path, kind):
    with closing(History(tmp_path / "history.sqlite3")) as history:
        game = play(history, deal := Deal(KINDS[kind], 12, 7))
    with closing(History(tmp_path / "history.sqlite3")) as history:
        (kept,) = history.games()
        assert (history.deal_of(kept), kept.tossed, kept.plain) == (deal, game.choices, False)
        assert kept.results == list(game.outcomes)


@pytest.mark.parametrize(
    ("instance", "stored"),
    [
        (
            Instance(shapes=[Normal(-1, 2)] * 2, walk=0.5, spread=3),
            {"kind": "arms", "arms": [{"kind": "normal", "mean": -1, "sd": 2}] * 2, "drawn": True}
            | {"words": {"score": "points"}, "spread": 3, "walk": 0.5},
        ),
        (
            Instance(contexts=[Context([1], [0.5, 0.5], name="Ada")]),
            {"kind": "contexts", "arms": [{"kind": "coin", "mean": 0.5}] * 2}
            | {"contexts": [{"name": "Ada", "features": [1], "probability": 1, "means": [0.5] * 2}]}
            | {"feature_names": ["x1"]},
        ),
        (
            Instance([0.5, 0.5], adversary=True),
            {"kind": "adversary", "arms": [{"kind": "coin", "mean": 0.5}] * 2},
        ),
    ],
)
def test_the_stored_forms_stay_as_they_are(instance, stored):
    assert json.loads(instance_to_json(instance)) == stored
    assert instance_from_json(json.dumps(stored)) == instance


def test_a_table_is_written_once_and_its_loss_costs_only_the_opening_of_its_games(tmp_path):
    path, tables = tmp_path / "history.sqlite3", tmp_path / "history.tables.sqlite3"
    written = set()
    for seed in range(3):
        with closing(History(path)) as history:
            play(history, Deal(TABLE, 5, seed))
        written.add(tables.read_bytes())
    assert len(written) == 1
    assert path.stat().st_size < 30_000 < 8 * 30_000 < tables.stat().st_size
    tables.unlink()
    with closing(History(path)) as history:
        assert len(history.games()) == 3
        with pytest.raises(BanditError, match="table is missing"):
            history.deal_of(history.games()[0])
