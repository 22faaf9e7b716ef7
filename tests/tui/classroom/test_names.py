"""Names and codes as students type them, and the teacher's tables of who is who."""

from contextlib import asynccontextmanager, closing

import pytest

from bandit_engine.core import BanditError
from bandit_tui.classroom.activities.questions.question import Question, Wording
from bandit_tui.classroom.address import Address
from bandit_tui.classroom.admission import NameTaken
from bandit_tui.classroom.console.page import fit_name
from bandit_tui.classroom.room.class_list import Listing
from bandit_tui.classroom.teacher.app import ConsoleApp
from bandit_tui.features.lessons import catalogue
from bandit_tui.store.history import History
from driving import STILL, driving

ADDRESS = Address("10.1.20.30", 2222, "SHA256:" + "f" * 43, loopback=False, web=None)


@asynccontextmanager
async def console(room, **options):
    with closing(History(None)) as history:
        async with driving(
            ConsoleApp(room, ADDRESS, history, STILL, **options), (80, 24)
        ) as driver:
            yield driver


async def test_a_personal_code_on_the_name_page_signs_its_owner_in(served):
    ada = served.room.roster.enrol("Ada")
    client = await served.join("join", see="What is your name?")
    await client.press("K7MPX2\r", "looks like a code")
    await client.press("\x15" + " ".join(ada.code.lower()) + "\r", "Welcome, Ada")
    assert served.room.roster.everyone == [ada]
    assert served.server.admission._recent_guesses == 1


@pytest.mark.parametrize("name", ["K7MPX2", "k 7 m p x 2", "Ada K7MPX2", "CDFHJK34", "join42"])
def test_a_code_is_no_name(lesson, name):
    with pytest.raises(BanditError, match="looks like a code"):
        lesson.join(name)


def test_a_name_without_vowels_is_no_code(lesson):
    assert lesson.join("Lynndy Ng").name == "Lynndy Ng"


def test_a_code_may_be_typed_with_the_spaces_that_are_shown(lesson):
    ada = lesson.join("Ada", "J O I N 4 2")
    assert lesson.join("Ada", " ".join(ada.code)) is ada


def test_a_curly_apostrophe_is_the_same_person(lesson):
    pat = lesson.join("O'Brien-Li")
    with pytest.raises(NameTaken):
        lesson.join("O’Brien–Li")
    assert lesson.join("O’Brien-Li", pat.code) is pat


async def test_a_long_name_is_kept_whole_or_refused(served):
    name = "María del Carmen Rodríguez de la Fuente"
    client = await served.join("join", see="What is your name?")
    await client.press(f"\x1b[200~{name * 3}\x1b[201~\r", "1 to 80")
    await client.press(f"\x15\x1b[200~{name}\x1b[201~\r", "Welcome")
    assert served.room.roster.students[0].name == name


async def test_a_listed_students_code_is_not_shown_when_they_quit(served):
    served.room.roster.take_list([Listing("Ada")])
    code = served.room.roster.named("Ada").code
    client = await served.join("join", code)
    client.send("q")
    assert "with your personal code." in await client.farewell()
    assert code.encode() not in client.received


async def test_the_teacher_renames_a_student_who_keeps_their_code(lesson):
    student, _ = lesson.join("asdf"), lesson.join("Grace")
    async with console(lesson.room) as teacher:
        await teacher.press("s", "r", *"grace", "enter")
        assert "called grace already" in teacher.prose
        await teacher.press("ctrl+u", *"Ada", "enter")
        assert "Students" in teacher.text and "Ada" in teacher.text
    lesson.reopen()
    assert lesson.join("Ada", student.code).id == student.id
    assert lesson.room.roster.named("asdf") is None


async def test_a_long_name_is_whole_in_the_field_that_renames_it(lesson):
    lesson.join(name := "Augusta Ada King, Countess of Lovelace")
    async with console(lesson.room) as teacher:
        await teacher.press("s", "r")
        assert f"[{name}" in teacher.text and "next field" not in teacher.text


async def test_the_console_says_what_a_list_changed_and_its_tables_show_who_is_who(lesson):
    roster = lesson.room.roster
    ada, wei, other = (Listing(n, {"id": i}) for n, i in (("Ada", "1"), ("Wei", "8"), ("Wei", "9")))
    roster.take_list([ada, wei])
    roster.list_changes = roster.take_list([wei, other])
    async with console(lesson.room, owns_server=True) as teacher:
        assert "Left: Ada." in teacher.text and "New: Wei (2)." in teacher.text
        await teacher.press("enter", "w")
        places = [teacher.text.index(each) for each in ("Wei (8)", "Wei (9)", "Ada", "left")]
        assert places == sorted(places) and "0 of 2 have begun" in teacher.text
        await teacher.press("h")
        assert "Wei" not in teacher.text and "(8)" not in teacher.text


def test_namesakes_with_long_ids_differ_in_a_narrow_column():
    assert fit_name("Wei Li (2027001234)", 14) == "Wei Li (…1234)"
    assert fit_name("Wei Li (wl2@example.edu)", 16) == "Wei… (wl2@exa…)"


async def test_a_removed_students_vote_is_not_counted_until_they_are_restored(lesson):
    room = lesson.room
    question = room.questions.start(Question(Wording.of_step(catalogue.entries()[0], 0)))
    for name, choice in (("Ada", 0), ("Bo", 1), ("Cy", 1)):
        question.vote(lesson.join(name), choice)
    room.roster.remove(room.roster.named("Bo"))
    assert question.tally[:2] == [1, 1]
    async with console(room) as teacher:
        assert "2 of 2 have answered" in teacher.text
    room.roster.restore(room.roster.named("Bo"))
    assert question.tally[:2] == [1, 2]
