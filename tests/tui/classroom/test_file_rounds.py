"""A round from a teacher's file is dealt as a scenario is."""

from itertools import permutations

from bandit_engine import Deal, Instance
from bandit_tui.classroom.activities.rounds.dealing import dealt_to_names
from bandit_tui.classroom.activities.rounds.files import instances_folder
from bandit_tui.classroom.activities.rounds.round import Round
from bandit_tui.classroom.activities.rounds.student.game import RoundGame
from bandit_tui.classroom.address import Address
from bandit_tui.classroom.teacher.app import ConsoleApp
from bandit_tui.store.history import History
from driving import STILL, touching

NAMES, MEANS = ("Red", "Green", "Blue"), (0.1, 0.2, 0.9)


def best_name(coins):
    return coins.names[coins.means.index(max(coins.means))]


async def test_no_name_from_a_file_is_the_best_for_everyone(lesson):
    instances_folder().mkdir(parents=True)
    arms = (f'[[arms]]\nname = "{n}"\nmean = {m}\n' for n, m in zip(NAMES, MEANS, strict=True))
    (instances_folder() / "paint.toml").write_text("".join(arms))
    app = ConsoleApp(
        lesson.room, Address("10.1.20.30", 2222, "", loopback=False), History(None), STILL
    )
    async with touching(app, (100, 40)) as teacher:
        await teacher.press("n")
        await teacher.fill(*[None] * 5, "paint")
    for number, order in enumerate(permutations(range(3))):
        lesson.play(f"Student {number}", "1", order)
    room = lesson.reopen()
    games = [
        RoundGame(History(None), room.rounds.latest, each) for each in room.rounds.latest.players
    ]
    assert {tuple(each.game.names) for each in games} == {NAMES}
    assert sorted(best_name(each.entry.deal.coins) for each in games) == sorted(NAMES * 2)
    assert {each.entry.deal.coins.means for each in games} == {MEANS}


def test_a_file_round_stored_without_its_origin_keeps_the_names_that_were_played(lesson):
    lesson.room.rounds.start(Round(Deal(Instance(MEANS, names=NAMES), 5, seed=1)))
    assert best_name(lesson.room.rounds.latest.deal_for((2, 0, 1), seed=1).coins) == "Blue"


def test_values_that_no_chance_could_make_up_for_stay_with_their_coins():
    means, values = (0.5, 0.2), (4, 1)  # the first is worth 2, which a coin that pays 1 can't be
    dealt = dealt_to_names(Instance(means, values=values, names=("A", "B")), (1, 0))
    assert (dealt.names, dealt.means, dealt.values) == (("B", "A"), means, values)
