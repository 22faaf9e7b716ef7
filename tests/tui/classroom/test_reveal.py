"""What a round can be made of, and its reveal on the projector and on a phone."""

import re
from contextlib import closing

import pytest

from bandit_engine import Deal, Instance, review, trace
from bandit_engine.environments.contexts import Context
from bandit_engine.environments.instance import Words
from bandit_tui.classroom.activities.rounds.histogram import (
    draw_score_axis,
    score_bins,
    score_range,
)
from bandit_tui.classroom.activities.rounds.results import results_of
from bandit_tui.classroom.activities.rounds.rivals import rivals_on
from bandit_tui.classroom.activities.rounds.round import Round
from bandit_tui.classroom.activities.rounds.teacher import results as results_page
from bandit_tui.classroom.activities.rounds.teacher.start import read_round
from bandit_tui.classroom.address import Address
from bandit_tui.classroom.student.app import StudentApp
from bandit_tui.classroom.teacher.app import ConsoleApp
from bandit_tui.store.history import History
from bandit_tui.ui.canvas import Canvas
from driving import PHONE, STILL, touching

ADDRESS = Address("10.1.20.30", 2222, "SHA256:f", loopback=False)
SWAP = """horizon = 4
arms = [{name = "Red", mean = 0.91}, {name = "Blue", mean = 0.13}, {name = "Green", mean = 0.37}]
changes = [{at = 3, means = [0.17, 0.83, 0.37]}]
"""
BELLS = "arms = [{normal = [-2, 1]}, {normal = [-0.5, 3]}, {normal = [-2e8, 0]}]\nhorizon = 4"
RESTLESS = f"means = {[0.25] * 9}\nhorizon = 4\n" + "".join(
    f"[[changes]]\nat = {at}\nmeans = {[at / 8, *[0.25] * 8]}\n" for at in (2, 3, 4)
)
VALUED = "arms = [{mean = 0.9, value = 5}, {beta = [1, 2]}, {mean = 0.5, arrives = 2}]\nhorizon = 4"


@pytest.fixture
def history():
    with closing(History(None)) as history:
        yield history


@pytest.fixture
def folder(home):
    (home / "instances").mkdir(parents=True)
    return home / "instances"


@pytest.fixture(autouse=True)
def rivals_without_a_process(monkeypatch):
    async def at_once(function, *args):
        return function(*args)

    monkeypatch.setattr(results_page, "in_process", at_once)


def projector(room, history, size=(80, 30)):
    return touching(ConsoleApp(room, ADDRESS, history, STILL), size)


def phone(room, student, history, size=PHONE):
    return touching(StudentApp(room, student, history, STILL), size)


async def start_file(teacher, name):
    await teacher.press("n")
    await teacher.fill(*[None] * 5, name)


def test_in_a_close_race_any_coin_may_lead_and_by_5_to_15_hundredths():
    races = [read_round("4", "", "", "", "", "", "Close").coins.means for _ in range(200)]
    assert {means.index(max(means)) for means in races} == {0, 1, 2, 3}
    gaps = {round(100 * (max(means) - mean)) for means in races for mean in sorted(means)[:-1]}
    assert gaps == set(range(5, 16))


def test_in_a_news_round_each_reader_has_another_favourite_and_it_may_be_any():
    deals = [read_round("3", "", "", "news", "", "") for _ in range(150)]
    favourites = {
        tuple(kind.means.index(max(kind.means)) for kind in deal.coins.kind.contexts)
        for deal in deals
    }
    assert len(favourites) == 6
    assert all(sorted(each) == [0, 1, 2] for each in favourites)
    ranked = [sorted(kind.means) for deal in deals for kind in deal.coins.kind.contexts]
    assert min(means[-1] - means[-2] for means in ranked) == pytest.approx(0.25)


async def test_a_file_of_changing_coins_is_secret_until_the_reveal(lesson, history, folder):
    (folder / "Swap.toml").write_text(SWAP)
    room = lesson.room
    async with projector(room, history) as teacher:
        await teacher.press("n")
        assert str(folder) in re.sub("[ │]", "", teacher.prose)
        await teacher.press(*["down"] * 5)
        assert "Swap.toml" in teacher.text
        await teacher.fill(*[None] * 5, "swap")
        ada = lesson.play("Ada", "", order=(2, 0, 1))
        async with phone(room, ada, history) as student:
            for name in ("Red", "Red", "Red", "Blue"):
                await student.tap(name)
            assert "Waiting for your teacher" in student.prose
            frames = [*student.app._painter.frames, *teacher.app._painter.frames]
            seen = " ".join(each.canvas.words() + each.announcement for each in frames)
            assert not re.search(r"\.(91|13|37|17|83)|(91|13|37|17|83)%|From toss|★", seen)
            await teacher.press("r")
            await student.see("by skill")
            teacher.app.resize(70, 14)  # too low for large type
            assert "91%★" in teacher.text and "0.91" not in teacher.text
            teacher.app.resize(100, 30)
            # Her names are dealt in her order: Red is the third coin, and Blue the first.
            assert re.search(
                r"From toss 1 .*Blue ★ best 91% was your coin 2: untried", student.prose
            )
            assert re.search(
                r"From toss 3 .*Green ★ best 83% was your coin 3: untried", student.prose
            )
        await teacher.press("right", "right")
        assert "2.20 heads given up" in teacher.text  # 0.54, 0.54, 0.46 and 0.66
    assert lesson.reopen().rounds.latest.entries.popitem()[1].deal.coins.names == (
        "Blue",
        "Green",
        "Red",
    )


@pytest.mark.parametrize(
    ("text", "typed", "message"),
    [
        ("means = [0.2, 1.5]", "mine", "1.5"),
        ("means = [0.2,", "mine.toml", "mine.toml:"),
        (f"means = {[0.5] * 10}", "mine", "has 10 arms, and a round has at most 9"),
        ("means = [0.2, 0.5]\nhorizon = 5000", "mine", "Tosses must be"),
        (SWAP.replace("at = 3", "at = 77"), "mine", "Nothing in this file changes within 4"),
        ("[[contexts]]\nmeans = [0.1, 0.2]\n" * 13, "mine", "13 kinds of context"),
        (SWAP, "../instances/mine.toml", "Unknown file"),
        (SWAP, "mien.toml", "Did you mean mine.toml?"),
    ],
)
async def test_a_bad_file_gets_its_message_and_starts_nothing(
    lesson, history, folder, text, typed, message
):
    (folder / "mine.toml").write_text(text)
    async with projector(lesson.room, history) as teacher:
        await start_file(teacher, typed)
        assert message in teacher.prose
        assert lesson.room.rounds.latest is None
        await teacher.fill(*[None] * 5, "")
        assert lesson.room.rounds.latest.number == 1


async def test_an_adversary_is_refused_with_the_reason(lesson, history):
    async with projector(lesson.room, history) as teacher:
        await teacher.press("n")
        await teacher.fill(*[None] * 4, "adversary")
        assert "no coins in common" in teacher.prose


@pytest.mark.parametrize(
    ("text", "truth"),
    [(BELLS, "-0.50"), (VALUED, "0.90"), (RESTLESS, "50%")],
    ids=["normal", "valued", "restless"],
)
async def test_other_kinds_of_arm_make_a_round_on_screens_of_any_size(
    lesson, history, folder, text, truth
):
    (folder / "mine.toml").write_text(text)
    room = lesson.room
    async with projector(room, history) as teacher:
        await start_file(teacher, "mine")
        order = (1, 2, 0, *range(3, room.rounds.latest.deal.instance.arms))
        lesson.play("Bo", "1", order)
        async with phone(room, lesson.play("Ada", "", order=order), history) as student:
            await student.press(*"1233")
            await teacher.press("r", "y")
            await student.see("1st by skill")
            assert truth in student.text
            for size in [(40, 14), (69, 20), (95, 20), (200, 55)]:
                student.app.resize(*size)
                assert "You got" in student.text
        for title in ("The true", "on average", "Leaderboard", "The share who"):
            for size in [(70, 20), (120, 34), (200, 55)]:
                teacher.app.resize(*size)
                assert title in teacher.text
            await teacher.press("pagedown")


async def test_the_reveal_gives_each_readers_best_story_and_the_cost_of_ignoring_them(
    lesson, history
):
    kinds = [Context([], [1, 0, 0], name="Young"), Context([], [0, 0, 1], name="Old")]
    words = Words(arm="story", context="reader", score="clicks")
    room = lesson.room
    room.rounds.start(Round(deal := Deal(Instance(contexts=kinds, words=words), 9, seed=3)))
    young = sum(deal.coins.context_at(t).name == "Young" for t in range(1, 10))
    cost = f"Ignoring the reader costs {min(young, 9 - young)}.0 clicks"
    ada = lesson.play("Ada", "2" * 9, order=(2, 0, 1))
    room.rounds.latest.reveal()
    async with phone(room, ada, history) as student:
        await student.press("r")
        assert cost in student.prose
        assert (
            f"Young Story 1 ★ best 100% was your story 2: {young} clicks in {young}"
            in student.prose
        )
    async with projector(room, history, (80, 24)) as teacher:
        await teacher.press("enter")
        assert cost in teacher.text
        assert re.search(r"Young.*★ Story 1.*Old.*★ Story 3", teacher.prose)


@pytest.mark.parametrize("tosses", [1, 20, 37, 97, 1000])
@pytest.mark.parametrize("width", [34, 74, 194])
def test_the_histograms_axis_ends_at_the_number_of_tosses(tosses, width):
    scores = [tosses // 3, tosses]
    low, high = score_range(Deal(Instance([0.5, 1]), tosses, seed=1), scores)
    bins, axis = score_bins(low, high, width), Canvas(width, 1)
    draw_score_axis(axis, bins, high)
    assert axis.words().split()[-1] == str(tosses)
    assert bins.width <= width
    assert (len(bins.tally(scores)), bins.tally(scores)[-1]) == (bins.count, 1)


async def test_the_podium_is_for_skill_shares_ties_and_leaves_out_who_stopped(lesson, history):
    room, long = lesson.room, "Wolfeschlegelsteinhausen"
    room.rounds.start(Round(Deal(Instance([0, 1, 0]), 2, seed=1)))
    for name, choices in {"Lucky": "23", long: "12", "Zoë": "13", "Quitter": "2"}.items():
        lesson.play(name, choices)
    room.rounds.latest.reveal()
    podium = (await results_of(room.rounds.latest)).podium(by_skill=True)
    assert [[each.student.name for each in step] for step in podium] == [[long, "Zoë"], ["Lucky"]]
    async with projector(room, history) as teacher:
        await teacher.press("enter", "left", "space", "space")
        assert teacher.text.count(long) == 2
        rows = f"1 {long} 0.00 1 1 Zoë 0.00 0 3 Lucky 0.17 1 4 Quitter (only 1 toss) 0.00 1"
        assert f"place name given up heads ▶ {rows}" in teacher.prose


async def test_the_podium_follows_the_table_when_it_is_ranked_by_heads(lesson, history):
    room = lesson.room
    room.rounds.start(Round(Deal(Instance([0, 1, 0]), 3, seed=1)))
    for name, choices in {"Ann": "122", "Bob": "222", "Cy": "131", "Quitter": "2"}.items():
        lesson.play(name, choices)
    room.rounds.latest.reveal()
    async with projector(room, history) as teacher:
        await teacher.press("enter", "left", "space", "space")
        await teacher.press("s")
        podium, _, table = teacher.prose.partition("Leaderboard, by heads")
        assert "2 heads 3 heads 1 head" in podium
        assert table.index("Bob") < table.index("Ann") < table.index("Quitter") < table.index("Cy")


async def test_a_class_graded_at_once_gets_what_each_game_does_alone(lesson):
    room = lesson.room
    room.rounds.start(Round(Deal(Instance([0.3, 0.5, 0.7]), 8, seed=1)))
    for choices in ("12312312", "3", "22221", "33322211"):
        lesson.play(choices, choices, order=(2, 0, 1))
    room.rounds.latest.reveal()
    for standing in (await results_of(room.rounds.latest)).standings:
        choices = standing.entry.game.choices
        alone = review(choices, standing.outcomes, 3, 8)
        assert standing.losses == pytest.approx([move.loss for move in alone.moves])
        assert standing.regret == pytest.approx(0.7 * len(choices) - sum(standing.outcomes))
        assert standing.on_best == [choice == 2 for choice in choices]


def test_an_algorithms_line_is_its_share_on_the_best_coin():
    deals = [Deal(Instance([0.3, 0.7]), 5, seed) for seed in range(200)]
    (ucb,) = [rival for rival in rivals_on(deals) if rival.title == "UCB"]
    assert ucb.best_share == pytest.approx(sum(trace(deal, "ucb").choices for deal in deals) / 200)


async def test_a_phone_reaches_everything_from_the_reveal(lesson, history):
    room = lesson.room
    room.rounds.start(Round(Deal(Instance([0.25, 0.7, 0.5]), 6, seed=11)))
    lesson.play("Bo", "222222")
    ada = lesson.play("Ada", "123222", order=(2, 0, 1))
    ada.code = "K7MPX2"
    async with phone(room, ada, history) as student:
        student.check_snapshot("classroom-waiting")
        room.rounds.latest.reveal()
        await student.see("by skill")
        student.check_snapshot("classroom-reveal")
        pages = {"replay": "Replay", "review": "Review", "ranking": "Thompson"}
        for button, text in pages.items():
            await student.tap(button)
            assert text in student.prose
            await student.press("escape")
            assert "by skill" in student.prose
