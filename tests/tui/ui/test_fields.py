import pytest

from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.field import Field
from driving import running


@pytest.mark.parametrize(
    ("keys", "value"),
    [
        ("7", "7"),
        ("backspace", ""),
        ("right 7", "0.2, 0.57"),
        ("left 7", "70.2, 0.5"),
        ("end left left backspace 1", "0.2, 1.5"),
        ("home delete left x", "x.2, 0.5"),
        ("end ctrl+w", "0.2, 0."),
        ("home right ctrl+k", "0"),
        ("end left ctrl+u", "5"),
        ("home a b c d", "ab0.2, 0.5"),
    ],
)
def test_a_field_is_edited_as_a_shells_line_is_and_keeps_to_its_limit(keys, value):
    field = Field("Means", "0.2, 0.5", limit=10)
    for key in keys.split():
        field.press(key, key if len(key) == 1 else "")
    assert field.value == value


def test_a_field_keeps_out_control_codes_but_not_joiners():
    field = Field("Name")
    field.insert("a\x1b[2J\u202e\u200db")
    assert field.value == "a[2J\u200db"


def test_a_long_value_scrolls_to_the_caret_and_a_secret_is_nowhere_on_the_canvas():
    canvas = Canvas(6, 2)
    Field("Name", "李明李明 end").draw(canvas.part(0, 0, None, 1), 0, focused=True)
    Field("Means", "0.37", secret=True).draw(canvas.part(0, 1), 1, focused=False)
    assert canvas.words() == "end ••••"
    assert [area.value for area in canvas.fields] == ["李明李明 end", ""]


async def test_a_click_focuses_a_field_and_typing_replaces_its_value():
    async with running() as app:
        await app.press("s")
        await app.click("20  ")
        await app.press("7", "enter")
        assert "Toss 1 of 7" in app.text
