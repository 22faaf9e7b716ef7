import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.cells import cell_len
from rich.color import Color

from bandit_tui.store.spreadsheet import write_csv
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.chart import Line, draw_chart
from bandit_tui.ui.palette import DARK, LIGHT
from bandit_tui.ui.rows import inks_of

TEXT = st.text("a é⏰中文\x1b[\n\u0301\u202e😀", max_size=12)


def lines(canvas):
    return ["".join(characters) for characters, _ in canvas.rows]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.tuples(st.integers(-3, 12), TEXT), max_size=4))
def test_any_text_stays_inside_its_window_and_sends_no_control_character(writes):
    canvas = Canvas(12, 1)
    canvas.write(0, 0, "<          >")
    for x, text in writes:
        canvas.part(1, 0, 10).write(x, 0, text)
    (line,) = lines(canvas)
    assert (line[0], line[-1], cell_len(line)) == ("<", ">", 12)
    assert line.isprintable()


def test_a_chart_draws_a_rising_line_from_corner_to_corner_and_names_it():
    canvas = Canvas(30, 6)
    draw_chart(canvas, [Line("up", [0, 10], [0, 4], "accent")])
    top, *_, bottom, axis = lines(canvas)
    assert top.startswith("  4 ┤  ") and top.endswith(" up")
    assert bottom.startswith("  0 ┤") and bottom[5] != " " and not bottom[12:].strip()
    assert axis.split() == ["0", "5", "10"]


def luminance(colour):
    channels = Color.parse(colour).get_truecolor().normalized
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05


@pytest.mark.parametrize("palette", [DARK, LIGHT], ids=lambda palette: palette.name)
def test_every_ink_for_text_has_the_contrast_that_wcag_asks_for(palette):
    roles = [colour for role, colour in palette.roles.items() if role != "faint"]
    for colour in [palette.foreground, *roles, *palette.hues]:
        darker, lighter = sorted([luminance(colour), luminance(palette.background)])
        assert lighter / darker >= 4.5, colour


def test_text_in_a_csv_never_becomes_a_formula_but_numbers_stay_numbers():
    file = io.StringIO()
    write_csv(file, ["a", "b", "c"], [["=1+1", " @x", -1.5]])
    assert file.getvalue() == "a,b,c\n'=1+1,' @x,-1.5\n"


def test_a_name_that_has_no_room_near_its_line_is_left_out_rather_than_misplaced():
    canvas = Canvas(30, 5)
    low = [Line(name, [0, 1], [0, 0], "accent") for name in "abcd"]
    draw_chart(canvas, [Line("top", [0, 1], [0, 9], "faint"), *low])
    names = [line[-3:].strip() for line in lines(canvas)]
    assert list(filter(None, names)) == ["top", "d", "c"]


def test_wide_text_wraps_whole_and_an_alarm_clock_takes_two_cells():
    canvas = Canvas(8, 3)
    assert canvas.paragraph(0, "コインを投げてください") == 3
    assert lines(canvas) == ["コインを", "投げてく", "ださい  "]
    assert canvas.write(0, 0, "⏰") == 2


def test_a_new_ink_keeps_to_its_window_and_leaves_wide_characters_whole():
    canvas = Canvas(6, 2)
    canvas.write(0, 0, ("ab", "bold"), "李", ("cd", "muted"))
    canvas.part(1, 0, 4, 1).reink(lambda ink: f"{ink} reverse".strip())
    assert lines(canvas) == ["ab李cd", "      "]
    inks = ["bold", "bold reverse", "reverse", "reverse", "muted reverse", "muted"]
    assert [inks_of(row) for row in canvas.rows] == [inks, [""] * 6]
    canvas.part(3, 0, 1, 1).reink(lambda _: "faint")
    assert lines(canvas)[0] == "ab李cd"


@pytest.mark.parametrize("height", [5, 9, 14, 24])
def test_a_chart_of_shares_is_marked_in_per_cent_up_to_100(height):
    canvas = Canvas(30, height)
    draw_chart(canvas, [Line("", [0, 10], [1, 0], "accent")], per_cent=True)
    marks = [line.split()[0] for line in lines(canvas) if "┤" in line]
    assert marks[-1] == "0%" and 50 <= int(marks[0].removesuffix("%")) <= 100


@pytest.mark.parametrize("x", range(40, 44))
def test_an_upright_dashed_line_shows_wherever_it_stands(x):
    canvas = Canvas(56, 8)
    draw_chart(canvas, [Line("", [x, x], [0, 1], "muted", dashed=True)], (0, 100))
    assert sum("⡇" in line or "⢸" in line for line in lines(canvas)) >= 4
