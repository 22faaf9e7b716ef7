"""Reading a class list, and who it lets in."""

import logging
import stat

import pytest

from bandit_engine.core import BanditError
from bandit_tui.classroom.room.class_list import Listing, read_class_list
from bandit_tui.classroom.room.export import TABLES, write_tables

ADA, WEI, OTHER_WEI = Listing("Ada King", "007"), Listing("Wei Li", "12"), Listing("Wei Li", "13")


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (path := tmp_path / "class.csv").write_text(text, encoding)
        return read_class_list(path, 5)

    return read


@pytest.mark.parametrize(
    "text",
    [
        "id,name\n007,Ada King\n12,Wei Li\n",
        "\ufeffMaths 101;;\r\n\r\nSurname;First name;Student ID\r\nKing;Ada;007\r\nLi;Wei;12\r\n",
        "First name\tLast name\tID number\tEmail address\nAda\tKing\t007\ta@x\nWei\tLi\t12\tw@x\n",
        "Students\nStudent,ID,Section\n Points Possible,,\nAda King,007,A\nWei Li,12,A\n",
        "Student,ID,Section\nAda King,007,A\nWei Li,12,A\nAda King,7,B\n",
        "Name,Surname,ID number,id\nAda,King,,007\nWei,Li,,12\n",
    ],
)
def test_a_list_is_read_however_a_spreadsheet_saved_it(read, text):
    assert read(text) == [ADA, WEI]


def test_a_list_needs_no_ids_or_no_names(read):
    assert read('Name\n"King, Ada"\n李伟\n', "utf-16") == [Listing("King, Ada"), Listing("李伟")]
    assert read("Name\nKing, Ada\nLi, Wei\n") == [Listing("King, Ada"), Listing("Li, Wei")]
    assert read("Maths 101\n\nName,\nAda King,\n") == [Listing("Ada King")]
    assert read("Ada King\nWei Li\n") == [Listing("Ada King"), Listing("Wei Li")]
    assert read("email\na@x.edu\n") == [Listing("a@x.edu", "a@x.edu")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name\nWei Li\nAda\nWEI LI\n", "line 4: WEI LI is on line 2 too"),
        ("id,name\n1,Ada\n01,Wei\n", "line 3: The id 01 is Ada's"),
        ("id,name\n1,Ada\n2,\n", "line 3: It has no name"),
        ("id,name\n1,Ada\x1b[2J\n", "printable"),
        ("town,mark\nLeeds,3\n", "no column of names"),
        ("name\n", "1 to 5 students, not 0"),
        ("name\nA\nB\nC\nD\nE\nF\n", "1 to 5 students, not 6"),
    ],
)
def test_a_list_that_could_be_misread_is_refused_with_its_line(read, text, message):
    with pytest.raises(BanditError, match=message):
        read(text)


def codes(room):
    return {name: code for name, code, *_ in TABLES["codes"].read(room)[1]}


def test_a_later_list_keeps_codes_and_work_through_new_names_and_absences(lesson):
    walked_in = lesson.join("ada king")
    lesson.room.roster.take_list([ADA, WEI])
    before = codes(lesson.room)
    assert before["Ada King"] == walked_in.code
    lesson.reopen().roster.take_list([OTHER_WEI, Listing("Ada Lovelace", "7")])
    assert codes(lesson.room).keys() == {"Ada Lovelace", "Wei Li (2)"}
    lesson.reopen().roster.take_list([OTHER_WEI, WEI, ADA, Listing("Zoe", "1")])
    roster = lesson.reopen().roster
    assert codes(lesson.room).items() > before.items()
    assert roster.named("Ada King").id == walked_in.id
    assert [roster.id_of(roster.named(name)) for name in ("Wei Li", "Wei Li (2)")] == ["12", "13"]


def test_nobody_is_given_a_namesakes_work_by_a_guess(lesson):
    lesson.room.roster.take_list([Listing("Wei Li")])
    before = codes(lesson.room)
    with pytest.raises(BanditError, match="no telling whose work"):
        lesson.room.roster.take_list([WEI, OTHER_WEI])
    assert codes(lesson.reopen()) == before


def test_codes_stay_out_of_the_log_and_the_results_and_their_file_is_private(
    lesson, tmp_path, caplog
):
    with caplog.at_level(logging.INFO):
        lesson.room.roster.take_list([ADA, Listing("=1+1", "@x")])
    (folder := tmp_path / "results").mkdir()
    write_tables(lesson.room, folder)
    told = caplog.text + "".join(path.read_text("utf-8-sig") for path in folder.iterdir())
    assert "2 new" in told and "'=1+1,,0,,,,,,,'@x" in told
    assert not any(code in told for code in codes(lesson.room).values())
    assert stat.S_IMODE(lesson.room.records.database.path.stat().st_mode) == 0o600
