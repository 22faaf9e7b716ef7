"""The rules of a round, without screens or SSH."""

import pytest

from bandit_engine.core.errors import BanditError
from bandit_engine.environments.files.instance_files import SCENARIOS, named_instance
from bandit_engine.environments.instance import Instance
from bandit_engine.running.deal import Deal
from bandit_tui.classroom.activities.rounds.results import results_of
from bandit_tui.classroom.activities.rounds.round import Round
from bandit_tui.classroom.activities.rounds.teacher.start import read_round

DEAL = Deal(Instance([0.3, 0.5, 0.7]), 30, seed=7)


def test_there_is_no_toss_after_the_last_or_after_the_close(lesson):
    room = lesson.room
    room.rounds.start(Round(Deal(DEAL.instance, 2, seed=7)))
    ada, grace = lesson.play("Ada", "12"), lesson.play("Grace", "1")
    with pytest.raises(BanditError, match="is over"):
        room.rounds.latest.toss(ada, 0)
    with pytest.raises(BanditError, match="no coin 4"):
        room.rounds.latest.toss(grace, 3)
    room.rounds.latest.close()
    with pytest.raises(BanditError, match="is over"):
        room.rounds.latest.toss(grace, 0)
    with pytest.raises(BanditError, match="Reveal round 1"):
        room.rounds.start(Round(DEAL))


async def test_results_are_refused_until_the_reveal(lesson):
    lesson.room.rounds.start(Round(DEAL))
    lesson.room.rounds.latest.close()
    with pytest.raises(BanditError, match="stays secret"):
        await results_of(lesson.room.rounds.latest)


@pytest.mark.parametrize("name", SCENARIOS)
def test_a_scenario_keeps_its_story_but_not_the_figures_that_anyone_can_look_up(lesson, name):
    known = named_instance(name)
    deals = [read_round("3", "", "", name, "", "") for _ in range(10)]
    assert len({deal.coins.means for deal in deals}) > 1
    lesson.room.rounds.start(Round(deals[0], name))
    kept = lesson.reopen().rounds.latest.deal
    assert kept == deals[0]
    assert (kept.horizon, kept.coins.words, kept.coins.names) == (
        known.horizon,
        known.words,
        known.names,
    )
    assert (kept.coins.delay, kept.coins.values) == (known.delay, known.values)


def test_a_rounds_seed_is_too_long_to_search_for():
    assert max(read_round("3", "", "", "", "", "").seed for _ in range(10)) > 2**55


@pytest.mark.parametrize("means", ["0.37,x", "0.37,1.37", "0,37", "0.37", "0.37," * 10])
def test_a_mistake_in_the_means_is_not_quoted(means):
    with pytest.raises(BanditError, match="Give 2 to 9 means") as caught:
        read_round("3", "", means, "", "", "")
    assert "37" not in str(caught.value)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        (("10", "", "", "", "", ""), "Coins must be a whole number from 2 to 9"),
        (("3", "1001", "", "", "", ""), "Tosses must be a whole number from 1 to 1,000"),
        (("3", "", "", "notes.toml", "", ""), "Unknown scenario"),
        (("3", "", "0.1,0.2", "trial", "", ""), "not both"),
        (("3", "", "", "", "-1", ""), "delay must be"),
    ],
)
def test_a_round_that_cannot_be_played_is_refused(fields, message):
    with pytest.raises(BanditError, match=message):
        read_round(*fields)
