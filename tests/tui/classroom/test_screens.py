"""The teacher's and the student's pages, driven by keys and compared with snapshots."""

import re
from contextlib import asynccontextmanager, closing
from unittest.mock import MagicMock

import pytest

from bandit_engine.environments.files.instance_files import SCENARIOS
from bandit_engine.environments.instance import Instance
from bandit_engine.running.deal import Deal
from bandit_engine.running.traces import trace
from bandit_tui.classroom.activities.rounds import round as rules
from bandit_tui.classroom.activities.rounds.round import Round
from bandit_tui.classroom.activities.rounds.teacher import start
from bandit_tui.classroom.activities.rounds.teacher.start import read_round
from bandit_tui.classroom.address import Address
from bandit_tui.classroom.room import roster
from bandit_tui.classroom.student.app import StudentApp
from bandit_tui.classroom.teacher.app import ConsoleApp
from bandit_tui.store.history import History
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.lettering import GLYPHS, draw_large
from driving import SIZES, STILL, driving

DEAL = Deal(Instance([0.25, 0.7, 0.5]), 20, seed=11)
ADDRESS = Address("10.1.20.30", 2222, "SHA256:" + "f" * 43, loopback=False)
GAMES = {
    "Ada": "12322222222222222222",
    "Grace": "11111111111111111111",
    "Alan": "12312312312312312312",
    "Emmy": "33333222222222222222",
    "Srinivasa Ramanujan": "12332333333333333333",
    "[red]x": "21222223222222222222",
    "Kurt": "1232",
}


@pytest.fixture(autouse=True)
def known_secrets(monkeypatch):
    codes = (f"K7MP{a}{b}" for a in "XCDFHJKLMN" for b in "234679CDFHJKLMNP")
    monkeypatch.setattr(roster, "new_code", lambda: next(codes))
    monkeypatch.setattr(rules, "secret_seed", lambda: 11)
    monkeypatch.setattr(rules, "secret_order", lambda arms: list(range(arms))[::-1])


@asynccontextmanager
async def console(room, size=(80, 24)):
    with closing(History(None)) as history:
        async with driving(ConsoleApp(room, ADDRESS, history, STILL), size) as driver:
            yield driver


@asynccontextmanager
async def desk_of(room, student, size=(80, 24)):
    with closing(History(None)) as history:
        async with driving(StudentApp(room, student, history, STILL), size) as driver:
            yield driver


def play_round(lesson, same_luck=False):
    lesson.room.rounds.start(Round(DEAL, same_luck=same_luck))
    return [lesson.play(name, choices) for name, choices in GAMES.items()]


@pytest.mark.parametrize("size", SIZES)
async def test_the_console_before_and_during_a_round(lesson, size, monkeypatch):
    folder = MagicMock(__str__=lambda _: "DATA/instances")  # the same on any system
    monkeypatch.setattr(start, "instances_folder", lambda: folder)
    async with console(lesson.room, size) as teacher:
        lesson.join("Hypatia")
        await teacher.see("1 here")
        teacher.check_snapshot("classroom-join")
        await teacher.press("n")
        teacher.check_snapshot("classroom-start")
        await teacher.press("escape")
        play_round(lesson)
        await teacher.see("6 of 8 finished")
        teacher.check_snapshot("classroom-progress")
        await teacher.press("s")
        teacher.check_snapshot("classroom-roster")
        await teacher.press("escape", "r")
        teacher.check_snapshot("classroom-confirm")
        await teacher.press("n")
        assert lesson.room.rounds.latest.state == "open"


@pytest.mark.parametrize("size", SIZES)
async def test_the_console_after_the_reveal(lesson, size):
    play_round(lesson)
    async with console(lesson.room, size) as teacher:
        await teacher.press("c", "y", "r")
        for view in ("chances", "results", "leaderboard", "best-coin"):
            teacher.check_snapshot(f"classroom-{view}")
            await teacher.press("space")
        await teacher.press("left", "h")
        assert not any(name in teacher.text for name in GAMES)
        await teacher.press("end", "enter")
        assert teacher.page.playback.traces[0].title == "Student 7"
        assert teacher.page.view.presenting
        assert list(teacher.page.playback.traces[0].extend().choices) == [0, 1, 2, 1]


async def test_each_algorithm_is_marked_under_its_own_score(lesson):
    play_round(lesson, same_luck=True)
    async with console(lesson.room) as teacher:
        await teacher.press("c", "y", "r", "right")
        axis = teacher.lines[next(y for y, line in enumerate(teacher.lines) if "▲" in line) - 1]
        for name, title in [("ucb", "UCB"), ("thompson", "Thompson"), ("random", "Random")]:
            column = next(line.index(title) for line in teacher.lines if title in line)
            assert int(axis[column - 1 : column + 3]) == trace(DEAL, name).outcomes.sum()


async def test_the_teacher_locks_resets_removes_and_exports(lesson, home):
    ada, _, alan, *_ = play_round(lesson)
    async with console(lesson.room) as teacher:
        await teacher.press("l", "s", "down", "p", "y")
        teacher.check_snapshot("classroom-reset")
        await teacher.press("escape", "down", "x", "y")
        assert (lesson.room.roster.locked, ada.reset, alan.removed) == (True, True, True)
        assert re.search(r"▶ Alan +× removed", teacher.text)
        await teacher.press("u")
        assert not alan.removed
        await teacher.press("x", "y", "escape", "e")
        assert "summary.csv, tosses.csv in" in teacher.prose
    assert len((home / "classes/default/summary.csv").read_text().splitlines()) == len(GAMES)


async def test_a_large_class_and_an_empty_round_still_fit(lesson):
    for number in range(150):
        lesson.join(f"student{number}")
    async with console(lesson.room, (70, 20)) as teacher:
        shown = len(re.findall(r"student\d", teacher.text))
        assert f"and {150 - shown} more" in teacher.text
        await teacher.press("n")
        await teacher.fill("9", "1000")
        shown = len(re.findall(r"student(?!s)", teacher.text))
        assert f"and {150 - shown} more" in teacher.text
        await teacher.press("c", "y", "r", "right")
        assert "Nobody finished" in teacher.text
        for _ in range(2):
            await teacher.press("right", "enter")
            assert "Nobody played" in teacher.text


async def test_earlier_rounds_stay_within_reach(lesson):
    play_round(lesson)
    lesson.room.rounds.latest.reveal()
    lesson.room.rounds.start(Round(Deal(Instance([0.1, 0.9]), 2, seed=1)))
    lesson.room.rounds.latest.reveal()
    async with console(lesson.room) as teacher:
        await teacher.press("enter", "left_square_bracket")
        assert "Coin 2 ★ best" in teacher.text


async def test_a_personal_code_is_large_until_it_is_noted_and_a_new_one_is_again(lesson):
    room, ada = lesson.room, lesson.join("Ada")
    async with desk_of(room, ada) as student:
        assert student.prose.startswith("You're in") and "Play" not in student.text
        await student.press("p", "m")  # its letters work, and note nothing
        assert "Write it down" in student.text
        await student.press("enter", "p", "m")
        assert "Write it down" not in student.text and ada.code in student.text
        room.rounds.start(Round(DEAL))
        await student.see("Toss 1 of 20")
        assert ada.code not in student.text
        await student.press("m")
        assert "Round 1 is open. Press r" in student.text
        room.roster.renew_code(ada)
        student.app.redraw()
        assert "Write it down" in student.text


@pytest.mark.parametrize("size", SIZES)
async def test_a_students_way_through_a_round(lesson, size):
    room = lesson.room
    async with desk_of(room, lesson.join("Hypatia"), size) as student:
        student.check_snapshot("classroom-code")
        await student.press("enter")
        student.check_snapshot("classroom-lobby")
        play_round(lesson)
        await student.see("Toss 1 of 20")
        await student.press("1", "2", "3", "2")
        student.check_snapshot("classroom-round")
        for _ in range(15):
            student.page.action_toss(1)
        await student.press("2")
        student.check_snapshot("classroom-waiting")
        room.rounds.latest.reveal()
        await student.see("by skill")
        await student.settle()
        student.check_snapshot("classroom-reveal")


@pytest.mark.parametrize("size", SIZES)
async def test_a_student_who_did_not_finish_still_gets_a_replay_and_a_review(lesson, size):
    kurt = play_round(lesson)[-1]
    async with desk_of(lesson.room, kurt, size) as student:
        lesson.room.rounds.latest.close()
        await student.see("in 4 of 20 tosses")
        lesson.room.rounds.latest.reveal()
        await student.see("by skill")
        await student.settle()
        student.check_snapshot("classroom-unfinished")
        await student.press("r", "end")
        assert "Toss 4 of 4" in student.text
        await student.press("escape", "enter", "end")
        assert "stopped" in student.text


@pytest.mark.parametrize("name", SCENARIOS)
async def test_a_scenario_is_a_round_in_its_own_words(lesson, name):
    room, ada = lesson.room, lesson.join("Ada")
    room.rounds.start(Round(deal := read_round("3", "3", "", name, "", ""), name))
    words = deal.instance.words
    async with desk_of(room, ada) as student:
        assert words.title in student.text
        await student.press("1", "2", "3")
        room.rounds.latest.reveal()
        await student.see(f"1st of 1 by {words.score}")
        first, last = deal.instance.names[-1], deal.instance.arms  # her order is reversed
        student.app.resize(*SIZES[1])
        assert re.search(rf"1 {first}\D[^:]*your \D*{last}", student.prose)
    async with console(room, SIZES[1]) as teacher:
        await teacher.press("enter")
        assert not any(name in teacher.text for name in deal.instance.names)
        await teacher.press("right", "right", "right")
        assert f" the best {words.arm}" in teacher.text


def test_large_letters_are_all_different_and_give_way_to_plain_ones():
    assert len({tuple(glyph) for glyph in GLYPHS.values()}) == len(GLYPHS)

    def drawn(text, width):
        draw_large(canvas := Canvas(width, 3), 0, text, 1, "")
        return ["".join(cells).strip() for cells, _ in canvas.rows]

    assert drawn("HT", 7) == ["█ █ ▀█▀", "█▀█  █", "▀ ▀  ▀"]
    assert drawn("HT", 6) == ["", "HT", ""]
    assert drawn("Hé", 20) == ["", "Hé", ""]


async def test_closing_asks_first_and_the_results_lead_on_to_the_next_round(lesson):
    play_round(lesson)
    async with console(lesson.room) as teacher:
        await teacher.press("c", "n")
        assert lesson.room.rounds.latest.state == "open"
        await teacher.press("r", "y", "n")
        assert "Round 2" in teacher.text


@pytest.mark.parametrize("key", "cr")
async def test_ending_a_round_asks_first_for_a_student_who_has_dropped_off(lesson, key):
    lesson.room.rounds.start(Round(DEAL))
    del lesson.room.roster.present[lesson.play("Ada", "12")]
    async with console(lesson.room) as teacher:
        await teacher.press(key)
        assert "1 student can't finish" in teacher.prose
        assert lesson.room.rounds.latest.state == "open"


async def test_the_form_gives_each_their_own_luck_unless_asked_for_the_same(lesson):
    async with console(lesson.room) as teacher:
        await teacher.press("n", "enter", "r", "n")
        await teacher.fill(*[None] * 8, "mine")
        assert "For Luck, give own" in teacher.prose
        await teacher.fill(*[None] * 8, "Same")
    assert [round.same_luck for round in lesson.room.rounds.all] == [False, True]


async def test_after_the_reveal_a_coin_has_one_number_on_every_screen(lesson):
    room = lesson.room
    room.rounds.start(Round(Deal(Instance([0, 1, 0]), 3, seed=1)))
    ada = lesson.play("Ada", "33", order=(2, 0, 1))
    async with desk_of(room, ada) as student:
        assert re.search(r"coin +3  3  ·", student.text)
        await student.press("3")
        assert re.search(r"Coin 3 +3 heads in 3 tosses", student.text)
        room.rounds.latest.reveal()
        await student.see("by skill")
        rows = re.findall(r"Coin (\d).*\n.*was your coin (\d): (\w+)", student.text)
        assert rows == [("1", "2", "untried"), ("2", "3", "3"), ("3", "1", "untried")]
    async with console(room) as teacher:
        await teacher.press("enter")
        assert "Coin 2 ★ best" in teacher.text
        await teacher.press("right", "right", "enter")
        assert teacher.page.playback.traces[0].extend().choices.tolist() == [1, 1, 1]


async def test_results_that_a_delay_held_back_are_shown_at_the_reveal(lesson):
    lesson.room.rounds.start(Round(Deal(Instance([1, 1, 1], delay=9), 5, seed=1)))
    student = lesson.play("Ada", "1")
    lesson.room.rounds.latest.reveal()
    async with desk_of(lesson.room, student) as desk:
        await desk.press("r")
        assert "You got 1 head in 1 of 5 tosses." in desk.text
        assert "to come" not in desk.text
