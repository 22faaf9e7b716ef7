"""A lesson's words: bold, stars and braces, and wrapping in any script."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.cells import cell_len

from bandit_engine.algorithms import fill
from bandit_tui.features.lessons.section import prose
from bandit_tui.features.lessons.text import wrapped


def lines(text, width):
    return ["".join(words for words, _ in line) for line in wrapped(text, width)]


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("a *bold* word", "a <bold> word"),
        ("*Both* (*ends*), *too*", "<Both> (<ends>), <too>"),
        ("Δ = p* − p, and p* is best", "Δ = p* − p, and p* is best"),
        ("μ*-μ and (a*)*b and p₁*, p*", "μ*-μ and (a*)*b and p₁*, p*"),
        ("2 * 3 * 4 and a*b*c", "2 * 3 * 4 and a*b*c"),
        ("p* is the *best* mean", "p* is the <best> mean"),
        ("*p** and *T*", "<p*> and <T>"),
        (r"*p\* − p* and \*this\*", "<p* − p> and *this*"),
        ("これは*後悔*です", "これは<後悔>です"),
    ],
)
def test_stars_make_bold_only_around_words(text, shown):
    (line,) = wrapped(text, 80)
    assert "".join(f"<{words}>" if ink else words for words, ink in line) == shown


@pytest.mark.parametrize(
    ("template", "shown"),
    [
        ("a in {1, ..., n}, or {0,1}", "a in {1, ..., n}, or {0,1}"),
        ("{{1, ..., {n}}}", "{1, ..., 4}"),
        ("p_{{n}} and }} and {{", "p_{n} and } and {"),
        ("{max(n, 5)}{', so' if n > 1 else ''}", "5, so"),
    ],
)
def test_sets_and_doubled_braces_are_shown_as_braces(template, shown):
    assert fill(template, {"n": 4}) == shown


@pytest.mark.parametrize(
    ("text", "width", "expected"),
    [
        ("one two three", 7, ["one two", "three"]),
        ("is *2 ln T* now", 8, ["is", "2 ln T", "now"]),
        ("abcdefgh ij", 5, ["abcde", "fgh", "ij"]),
        ("三枚のコインがある", 9, ["三枚のコ", "インがあ", "る"]),
        ("表が出る。次は「裏」だ", 8, ["表が出", "る。次は", "「裏」だ"]),
        ("規則はThompsonです", 10, ["規則は", "Thompsonで", "す"]),
    ],
)
def test_lines_break_where_a_reader_expects(text, width, expected):
    assert lines(text, width) == expected


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.text("abε。「語🎲", min_size=1), min_size=1).map(" ".join), st.integers(2, 30))
def test_wrapping_loses_nothing_and_overruns_nowhere(text, width):
    shown = lines(text, width)
    assert "".join(shown).replace(" ", "") == text.replace(" ", "")
    assert all(0 < cell_len(line) <= width and line == line.strip() for line in shown)


def test_a_line_break_in_the_file_is_a_space_only_in_scripts_that_have_spaces():
    assert prose("one\ntwo\n\nコインを\n*投げる*。\nUCB", 99) == "one two\nコインを*投げる*。 UCB"
