"""A teacher's own questions, typed or prepared, and what the projector shows of the answers."""

import re

import pytest

from bandit_engine.core import BanditError
from bandit_tui.classroom.activities.questions.files import questions_folder, read_questions
from bandit_tui.classroom.activities.questions.question import Question, Wording
from bandit_tui.classroom.address import Address
from bandit_tui.classroom.student.app import StudentApp
from bandit_tui.classroom.teacher.app import ConsoleApp
from bandit_tui.store.history import History
from driving import STILL, driving, touching

ADDRESS = Address("192.168.1.20", 2222, "SHA256:key", False)
WEEK = """\
[[questions]]
question = "Which coin next?"
text = "One has shown 3 heads in 4, and one 60 in 100."
choices = ["The first", "The second", "Either"]
right = 1

[[questions]]
question = "Was the pace right?"
choices = ["Yes", "No"]
"""


def console(room, size=(80, 24)):
    return driving(ConsoleApp(room, ADDRESS, History(None), STILL), size)


def phone_of(room, student):
    return touching(StudentApp(room, student, History(None), STILL))


def answers(room):
    header, rows = room.export("answers")
    return [tuple(row[: header.index("answered_at")]) for row in rows]


def prepare(text, name="week.toml"):
    questions_folder().mkdir(parents=True, exist_ok=True)
    (path := questions_folder() / name).write_text(text, encoding="utf-8")
    return path


def vote(lesson, **choices):
    questions = lesson.room.questions
    for name, choice in choices.items():
        questions.latest.vote(lesson.join(name), choice)


async def test_a_typed_question_hides_its_tally_and_its_answer_until_each_is_shown(lesson):
    room, ada = lesson.room, lesson.join("Ada")
    async with console(room) as teacher, phone_of(room, ada) as phone:
        await teacher.press("a", "enter", *"Why", "enter", "x", "enter", "y", "enter", "enter", "2")
        assert re.search(r"Right +\[•", teacher.text) and not room.questions.all
        await teacher.press("enter")
        await phone.see("Why")
        await phone.tap("Answer 1")
        vote(lesson, Alan=1, Emmy=1, Kurt=1)
        await teacher.see("4 of 4 have answered")
        assert "%" not in teacher.text and "vote" not in teacher.text
        await teacher.press("t")
        assert "75%" in teacher.text
        await teacher.press("t")
        assert "%" not in teacher.text
        await teacher.press("enter")
        assert "25% 1 vote" in teacher.prose and "75% 3 votes" in teacher.prose
        await phone.see("Closed")
        assert "✓" not in teacher.text + phone.text
        assert {row[-1] for row in answers(room)} == {None}
        await teacher.press("enter")
        assert "y ✓ right" in teacher.prose
        await phone.see("Not so: it is choice 2")
        await teacher.press("enter")
        await phone.see("You're in")
    assert answers(lesson.reopen())[:2] == [
        (1, "Why", "Ada", 1, "x", 0),
        (1, "Why", "Alan", 2, "y", 1),
    ]


@pytest.mark.parametrize(
    "values, mistake",
    [
        (("", "a", "b", "", "", "", ""), "Give a question"),
        (("Why", "a", "", "c", "", "", ""), "no gap"),
        (("Why", "a", "a", "", "", "", ""), "Two choices say 'a'"),
        (("Why", "a", "b", "", "", "", "3"), "from 1 to 2"),
    ],
)
async def test_a_slip_in_a_typed_question_is_named_and_asks_nobody(lesson, values, mistake):
    async with console(lesson.room) as teacher:
        await teacher.press("a", "enter")
        await teacher.fill(*values)
        assert mistake in teacher.prose and not lesson.room.questions.all


async def test_a_prepared_question_outlasts_a_restart_and_its_file(lesson):
    path = prepare(WEEK)
    prepare("[[questions]]\nquestion = 'Why?'\nchoices = ['a']", "zz.toml")
    async with console(lesson.room) as teacher:
        await teacher.press("a", "down", "down", "down", "enter")
        assert "zz.toml: question 1: choices: It must be a list of 2 to 5" in teacher.prose
        await teacher.press("up", "enter")
        vote(lesson, Ada=1)
        await teacher.press("enter", "enter")
        assert re.search(r"pace right\? +✓ asked", teacher.text)
        await teacher.press("up", "enter")
        vote(lesson, Alan=0)
    path.unlink()
    room = lesson.reopen()
    async with console(room) as teacher, phone_of(room, room.roster.named("Ada")) as phone:
        assert "60 in 100" in teacher.prose and "✓" not in teacher.text
        await phone.tap("Answer 3")
        await teacher.press("escape")
    assert answers(lesson.reopen()) == [
        (1, "Was the pace right?", "Ada", 2, "No", None),
        (2, "Which coin next?", "Ada", 3, "Either", 0),
        (2, "Which coin next?", "Alan", 1, "The first", 1),
    ]


@pytest.mark.parametrize(
    "choices, right, place",
    [
        ("['a', 'b']", "2", 1),
        ("['a', 'b']", "'2'", 1),
        ("['a', 'b']", "''", None),
        ("['UCB', 'Greedy']", "'ucb'", 0),
        ("[0.2, 0.5]", "0.5", 1),
        ("[10, 20, 30]", "20", 1),
        ("[true, false]", "false", 1),
        ("[1, 2, 3]", "2", 1),
        ("[2, 4, 8]", "'2'", 0),
    ],
)
def test_the_right_choice_is_given_by_its_number_or_its_words(choices, right, place):
    path = prepare(f"[[questions]]\nquestion = 'Which?'\nchoices = {choices}\nright = {right}")
    assert read_questions(path)[0].right == place


@pytest.mark.parametrize(
    "line, mistake",
    [
        ("right = 2", "could be choice 2, or the choice that says 2"),
        ("right = 0", "from 1 to 3"),
        ("right = 'five'", "five"),
        ("rihgt = 1", "right"),
    ],
)
def test_a_doubtful_right_choice_is_refused(line, mistake):
    with pytest.raises(BanditError, match=f"week.toml: question 1: .*{mistake}"):
        read_questions(prepare(f"[[questions]]\nquestion = 'Which?'\nchoices = [2, 4, 8]\n{line}"))


async def test_a_second_console_follows_each_question(lesson):
    questions = lesson.room.questions
    async with console(lesson.room) as projector:
        for words in ("First?", "Second?"):
            questions.start(Question(Wording(words, ["a", "b"])))
            await projector.see(words)
        questions.latest.close()
        await projector.see("0 votes")
        questions.latest.end()
        await projector.see("Join the class")


@pytest.mark.parametrize(("choices", "asked"), [("ab", "Press 1 or 2."), ("abc", "Press 1 to 3.")])
async def test_a_keyboard_is_told_which_keys_answer(lesson, choices, asked):
    quoted = ", ".join(f'"{choice}"' for choice in choices)
    (wording,) = read_questions(prepare(f'[[questions]]\nquestion = "Why"\nchoices = [{quoted}]'))
    lesson.room.questions.start(Question(wording))
    async with driving(StudentApp(lesson.room, lesson.join("Ada"), History(None), STILL)) as ada:
        await ada.see(asked)


async def test_a_typed_number_goes_to_its_question(lesson):
    async with console(lesson.room) as teacher:
        await teacher.press("a", "1", "4", "full_stop", "4")
        assert "▶ 14.4 Just a peek" in teacher.prose
        await teacher.press("1", "full_stop", "2")
        assert "▶ 1.2 Only one or the other?" in teacher.prose
        await teacher.press("1", "down", "4")
        assert "▶ 4.1 " in teacher.prose


def test_the_log_has_each_state_of_a_question_once(lesson, caplog):
    caplog.set_level("INFO")
    questions = lesson.room.questions
    question = questions.start(Question(Wording("Which?", ["A", "B"], 1)))
    question.close()
    question.mark(1)
    questions.latest.end()
    assert caplog.messages == [f"Question 1 is {state}" for state in ("open", "closed", "ended")]


@pytest.mark.parametrize(
    ("votes", "verdict"),
    [
        ((1, 1, 2), '× The hall\'s favourite, "The exploiter", is wrong. The answer: The mix.'),
        ((2, 2, 0), "✓ The hall's favourite is right. The answer: The mix."),
        ((0, 2), "The hall had no one favourite. The answer: The mix."),
        ((), "Nobody answered. The answer: The mix."),
    ],
)
async def test_the_projector_says_that_it_judges_the_halls_favourite(lesson, votes, verdict):
    async with console(lesson.room) as teacher:
        await teacher.press("a", "1", "full_stop", "2", "enter")
        vote(lesson, **dict(zip(["Ada", "Alan", "Emmy"], votes, strict=False)))
        await teacher.press("enter", "enter")  # which waits for the experiment
        await teacher.press("enter")
        assert verdict in teacher.prose


async def test_a_student_can_answer_with_the_arrows_and_read_the_background(lesson):
    wording = Wording("Which?", ["A", "B", "C"], background="Some history.")
    question = lesson.room.questions.start(Question(wording))
    async with driving(StudentApp(lesson.room, lesson.join("Ada"), History(None), STILL)) as ada:
        await ada.see("Which?")
        await ada.press("up", "down", "down")
        assert question.tally == [0, 1, 0]
        await ada.press("r", "3")
        assert "Some history." in ada.text and "Which?" not in ada.text
        await ada.press("escape")
        assert "You chose 2" in ada.text
