"""Homework, a question to the hall, and a design round, on the console and on students' screens."""

import asyncio
import shutil
from contextlib import asynccontextmanager, closing
from dataclasses import replace
from itertools import count
from pathlib import Path

import pytest
import segno

from bandit_engine import Instance, simulate
from bandit_engine.core import BanditError
from bandit_tui.classroom.activities.designs import design as design_rules
from bandit_tui.classroom.activities.designs import racing
from bandit_tui.classroom.activities.designs.design import Design
from bandit_tui.classroom.activities.designs.student import nudged
from bandit_tui.classroom.activities.questions.question import Question, Wording
from bandit_tui.classroom.activities.table import Classroom
from bandit_tui.classroom.address import Address, WebAddress
from bandit_tui.classroom.room import homework, roster
from bandit_tui.classroom.room.class_list import Listing
from bandit_tui.classroom.room.store import ClassStore
from bandit_tui.classroom.student.app import StudentApp
from bandit_tui.classroom.teacher import homework as homework_pages
from bandit_tui.classroom.teacher.app import ConsoleApp
from bandit_tui.features.lessons import catalogue
from bandit_tui.store import data_folder
from bandit_tui.store.history import History
from bandit_tui.ui.rows import inks_of
from driving import PHONE, SIZES, STILL, driving, touching

WEB = WebAddress("http://10.1.20.30:8080/")
ADDRESS = Address("10.1.20.30", 2222, "SHA256:" + "f" * 43, loopback=False, web=WEB)
FIXTURE = Path(__file__).parents[2] / "fixtures/0.1.0/home/classes/default"
NOON = "2030-03-04T12:00:00Z"
FORMULAS = {
    "Ada": "mean + 0.5 / sqrt(pulls)",
    "[red]x": "-mean",
    "Grace": "mean + 0.5 / sqrt(pulls)",
    "Alan": "ln(mean - 2)",
    "Emmy": "mean + 0.51 / sqrt(pulls)",
}


@pytest.fixture(autouse=True)
def known_secrets(monkeypatch):
    codes, seeds = count(222), count(1)
    monkeypatch.setattr(roster, "new_code", lambda: f"K7M{next(codes)}")
    monkeypatch.setattr(design_rules, "secret_seed", lambda: next(seeds))
    monkeypatch.setattr(design_rules, "MOST_GAMES", 500)
    for module in (design_rules, homework):
        monkeypatch.setattr(module, "now", lambda: NOON)
    monkeypatch.setattr(homework_pages, "local_time", lambda at: "04 Mar 12:00" if at else "")


@asynccontextmanager
async def console(room, size=(80, 24), address=ADDRESS, options=STILL):
    with closing(History(None)) as history:
        async with driving(ConsoleApp(room, address, history, options), size) as driver:
            yield driver


@asynccontextmanager
async def screen_of(room, student, size=PHONE):
    with closing(History(None)) as history:
        use = touching if size == PHONE else driving
        async with use(StudentApp(room, student, history, STILL), size) as driver:
            yield driver


def exported(room, table):
    header, rows = room.export(table)
    return [dict(zip(header, row, strict=True)) for row in rows]


def scanned(canvas, palette):
    """What a camera sees of the QR code: True for each half cell that is black."""
    rows = []
    for row in canvas.rows:
        halves = [], []
        for cell, ink in zip(row[0], inks_of(row), strict=True):
            if "#" in ink:
                style = palette.style(ink)
                pair = [each.triplet.hex == "#000000" for each in (style.color, style.bgcolor)]
                glyph, ground = pair[::-1] if style.reverse else pair
                halves[0].append(glyph if cell == "▀" else ground)
                halves[1].append(glyph if cell == "▄" else ground)
        rows += filter(None, halves)
    return rows


@pytest.mark.parametrize(("size", "scale"), [((80, 24), 1), ((120, 36), 2), ((160, 48), 3)])
async def test_the_projector_shows_the_links_qr_code_black_on_white_in_any_theme(
    lesson, size, scale
):
    lesson.join("Ada")
    code = segno.make_qr("http://10.1.20.30:8080/#JOIN42").matrix_iter(scale=scale, border=2)
    expected = [[*map(bool, row)] for row in code]
    async with console(lesson.room, size) as teacher:
        if size in SIZES:
            teacher.check_snapshot("class-joining-web")
        assert "10.1.20.30:8080" in teacher.text and "ssh -p 2222 join@10.1.20.30" in teacher.text
        assert "plain HTTP" in teacher.prose
        for _ in range(3):
            assert scanned(teacher.canvas, teacher.app.palette)[: len(expected)] == expected
            await teacher.press("d")


async def test_with_a_class_list_the_projector_asks_for_personal_codes_and_shows_none(lesson):
    lesson.room.roster.take_list([Listing("Ada"), Listing("Wei")])
    secure = replace(ADDRESS, web=WebAddress("https://example.edu/"))
    async with console(lesson.room, address=secure) as teacher:
        teacher.check_snapshot("class-joining-list")
        assert "your personal code" in teacher.text and "plain HTTP" not in teacher.prose
        assert not any(each.code in teacher.text for each in lesson.room.roster.students)


LESSON = """
title = "Luck or skill"
about = "One question."
[[steps]]
title = "Two players"
text = "One coin is far better than the other. *Random* takes no notice of that, and UCB does."
question = "Which loses least in 50 tosses?"
choices = [
    { text = "Random", when = "random.rank == 1" },
    { text = "UCB, which learns as it goes, and favours the better coin", when = "ucb.rank == 1" },
    { text = "Neither" },
]
look = "Lower is better."
answer = "Learning pays."
[steps.experiment]
kind = "race"
means = [0.1, 0.9]
algorithms.random = { algorithm = "random", label = "Random" }
algorithms.ucb = { algorithm = "ucb", label = "UCB" }
horizon = 50
runs = 20
"""


@pytest.fixture
def own_lesson():
    """It is the last in every list."""
    (folder := data_folder() / "lessons").mkdir(parents=True)
    (folder / "luck.toml").write_text(LESSON)


async def test_a_first_prediction_is_kept_though_the_step_is_done_again(lesson, own_lesson):
    ada, _ = lesson.join("Ada"), lesson.join("Idle")
    async with screen_of(lesson.room, ada, (80, 24)) as student:
        await student.press("l", "end", "enter", "1")
        assert [row["done"] for row in exported(lesson.room, "lessons")] == [0, None]
        await student.press("escape", "enter", "2", "enter")
        await student.see("Lower is better.")
        await student.press("enter")
    first, idle = exported(lesson.reopen(), "lessons")
    assert first == {
        **{"student": "Ada", "lesson": "luck", "steps_done": 1, "step": 1},
        **{"first_prediction": "Random", "correct": 0},
        **{"predicted_at": NOON, "done": 1, "done_at": NOON},
    }
    assert (idle["student"], idle["steps_done"]) == ("Idle", 0)
    for size in SIZES:
        async with console(lesson.room, size) as teacher:
            await teacher.press("w")
            assert all(word in teacher.text for word in ("1 of 2 have begun", "0/1", "04 Mar"))
            await teacher.press("enter")
            assert "× Random" in teacher.text


def test_lessons_done_in_a_class_of_version_1_are_counted(tmp_path):
    with closing(ClassStore(shutil.copytree(FIXTURE, tmp_path / "old"))) as store:
        row = exported(Classroom(store), "lessons")[0]
    assert (row["lesson"], row["steps_done"], row["done"], row["done_at"]) == (
        "epsilon",
        1,
        1,
        None,
    )


async def test_the_hall_answers_a_question_and_then_sees_its_experiment(lesson, own_lesson):
    room, (ada, alan, emmy) = lesson.room, map(lesson.join, ("Ada", "Alan", "Emmy"))
    async with console(room) as teacher, screen_of(room, ada) as phone:
        await phone.press("p", "1")
        game = phone.page
        await teacher.press("a", "end", "enter")
        await phone.see("Which loses least")
        await phone.tap("Answer 3")
        await phone.tap("Answer 2")
        phone.check_snapshot("class-question")
        for student in (alan, emmy):
            room.questions.latest.vote(student, 0)
        await teacher.see("3 of 3 have answered")
        assert room.questions.latest.tally == [2, 1, 0] and "%" not in teacher.text
        await teacher.press("enter")
        assert "67% 2 votes" in teacher.prose
        teacher.check_snapshot("class-votes")
        await teacher.press("enter")
        await teacher.see("Heads lost, mean of")
        await phone.see("Watch the projector")
        await phone.press("1")
        await teacher.press("enter", "enter")
        assert "✓ right" in teacher.prose
        await phone.see("You were right")
        await teacher.press("escape")
        await phone.settle()
        assert phone.page is game
    marks = [(row["correct"], row["done"]) for row in exported(lesson.reopen(), "lessons")]
    assert marks == [(1, 0), (0, 0), (0, 0)]


@pytest.mark.parametrize("keys", [["escape"], ["enter", "enter", "m"]], ids=["ended", "m"])
async def test_a_question_left_before_its_experiment_ends_is_still_marked(lesson, own_lesson, keys):
    (path,) = data_folder().glob("lessons/*.toml")
    path.write_text(LESSON.replace("runs = 20", f"runs = {20 + len(keys)}"))  # never run yet
    room, ada = lesson.room, lesson.join("Ada")
    async with console(room) as teacher, screen_of(room, ada) as phone:
        await teacher.press("a", "end", "enter")
        await phone.see("Which loses least")
        await phone.tap("Answer 2")
        question = room.questions.latest
        for key in keys:
            teacher.app.press(key)
        assert question.right is None
        await phone.see("You're in")
        async with asyncio.timeout(60):
            while question.right is None:
                await asyncio.sleep(0.02)
    room = lesson.reopen()
    assert exported(room, "lessons")[0]["correct"] == exported(room, "answers")[0]["correct"] == 1


async def test_a_question_that_ends_leaves_the_lobbys_cursor_on_the_menu(lesson, own_lesson):
    async with screen_of(lesson.room, lesson.join("Ada"), (80, 24)) as student:
        lesson.room.questions.start(Question(Wording.of_step(catalogue.lessons()[-1], 0)))
        await student.settle()
        await student.press("escape", "enter", "end")
        lesson.room.questions.latest.end()
        await student.settle()
        await student.press("enter")
        assert "Welcome" not in student.text


def hand_in_all(lesson):
    design = lesson.room.designs.start(Design("3", 20))
    for name, formula in FORMULAS.items():
        design.hand_in(lesson.join(name), formula)
    return design


async def test_a_race_that_a_restart_cut_short_gives_the_labs_figures_and_a_nan_costs_one(lesson):
    design = hand_in_all(lesson)
    assert {row["loss"] for row in exported(lesson.reopen(), "designs")} == {None}
    with pytest.raises(BanditError, match="when it is revealed"):
        await lesson.room.designs.latest.race()
    lesson.room.designs.latest.reveal()
    room = lesson.reopen()
    with pytest.raises(BanditError, match="is over"):
        room.designs.latest.hand_in(room.roster.named("Ada"), "mean")
    await room.designs.latest.race()
    rows = {row["student"] or row["baseline"]: row for row in exported(lesson.reopen(), "designs")}
    assert rows.keys() == {*FORMULAS, "optimal", "thompson", "ucb"}
    assert design.final.seed != design.practice.seed
    for name, algorithm in (("Ada", f"index:{FORMULAS['Ada']}"), ("thompson", "thompson")):
        (lab,) = simulate(Instance.uniform(3), algorithm, 20, 500, design.final.seed)
        expected = lab.pseudo_regret.mean, lab.pseudo_regret.se
        assert (rows[name]["loss"], rows[name]["se"]) == pytest.approx(expected, abs=1e-6)
    assert rows["Ada"]["rank"] == rows["Grace"]["rank"] and rows["[red]x"]["rank"] == 4
    assert [rows[name]["level_with_best"] for name in ("Ada", "Emmy", "[red]x")] == [1, 1, 0]
    assert rows["Alan"]["rank"] is None and "NaN" in rows["Alan"]["fault"]


async def test_a_design_round_is_done_by_thumb_and_by_keys_and_ends_in_a_replay(lesson):
    room, (ada, alan) = lesson.room, map(lesson.join, ("Ada", "Alan"))
    async with (
        console(room) as teacher,
        screen_of(room, ada) as phone,
        screen_of(room, alan, (80, 24)) as laptop,
    ):
        await teacher.press("f")
        await teacher.fill("3", "20")
        await phone.see("Optimal")
        await phone.tap("a bonus for doubt")
        await phone.tap("smaller")
        await phone.tap("hand in")
        phone.check_snapshot("class-formula")
        await laptop.fill("mean + * 2")
        assert "At character 8" in laptop.text
        await laptop.press("down")
        assert "mean + * 2" in laptop.text and laptop.page.formula != "mean + * 2"
        await laptop.press("up", "up", "tab")
        assert list(room.designs.latest.hand_ins) == [ada]
        await laptop.fill("ln(mean - 2)")
        assert "NaN" in laptop.text
        await laptop.press("ctrl+u", *"mean", "tab")
        laptop.check_snapshot("class-formula")
        await teacher.see("Alan")
        assert "sqrt" not in teacher.text
        await teacher.press("r")
        await phone.see("Your formula came")
        phone.check_snapshot("class-race")
        await phone.tap("Alan")
        assert all(name in phone.text for name in ("Replay", "Alan"))
    formulas = {row["student"]: row["formula"] for row in exported(room, "designs")}
    assert formulas == {"Ada": "mean + 1.2 / sqrt(pulls)", "Alan": "mean", None: None}


@pytest.mark.parametrize("size", SIZES)
async def test_the_projector_ranks_the_formulas_and_replays_even_one_that_failed(lesson, size):
    hand_in_all(lesson)
    async with console(lesson.room, size) as teacher:
        await teacher.press("f")
        teacher.check_snapshot("class-handing-in")
        await teacher.press("r")
        teacher.check_snapshot("class-race")
        await teacher.press("end", "enter", "end")
        assert [who.title for who in teacher.page.players] == ["Alan", "Optimal", "Thompson", "UCB"]
        assert "20 of 20" in teacher.text
        await teacher.press("escape", "h")
        assert "NaN" in teacher.text and "Grace" not in teacher.text


async def test_tries_that_are_given_up_on_are_never_played(lesson, monkeypatch):
    played, hold = [], asyncio.Event()
    await lesson.room.designs.start(Design("3", 20)).prepare()

    async def held(*args, try_out=racing.try_out):
        await hold.wait()
        played.append(args)
        return await try_out(*args)

    monkeypatch.setattr(racing, "try_out", held)
    async with screen_of(lesson.room, lesson.join("Ada")) as phone:
        for _ in range(20):
            phone.app.press("pageup")
            await asyncio.sleep(0.001)
        hold.set()
        await phone.see("It loses")
    assert len(played) == 1


@pytest.mark.parametrize(
    ("problem", "tosses", "message"),
    [
        ("", 20, "Give a problem"),
        ("1", 20, "Coins"),
        ("3", 1001, "Tosses"),
        ("0.5,1.5", 20, "0 to 1"),
        ("notes.toml", 20, "instance"),
    ],
)
def test_a_problem_that_cant_be_raced_starts_no_round(lesson, problem, tosses, message):
    with pytest.raises(BanditError, match=message):
        lesson.room.designs.start(Design(problem, tosses))
    assert not lesson.reopen().designs.all


@pytest.mark.parametrize(
    ("problem", "tosses", "baselines"),
    [("testbed", 20, ["normal-thompson", "ucb"]), ("9", 1000, ["thompson", "ucb"])],
)
def test_the_baselines_are_those_that_can_play_the_problem(lesson, problem, tosses, baselines):
    assert [
        who.name for who in lesson.room.designs.start(Design(problem, tosses)).baselines
    ] == baselines


def test_more_and_less_change_only_the_first_number():
    assert nudged("mean + log2(t) * 10 / 2", 1) == "mean + log2(t) * 13 / 2"
    assert nudged("1.3e-3 * t", -1) == "0.001 * t"


async def test_a_design_round_is_offered_after_a_restart_and_typing_replaces_its_starter(lesson):
    lesson.join("Ada")
    lesson.room.designs.start(Design("3", 20))
    room = lesson.reopen()
    async with console(room) as teacher, screen_of(room, room.roster.named("Ada"), (80, 24)) as ada:
        assert "design round 1 is open: press f" in teacher.text
        await ada.press(*"mean/2")
        assert ada.page.formula == "mean/2"
        room.designs.latest.reveal()
        await teacher.see("it will ask for your name")
