import re

from bandit_engine import Deal
from bandit_engine.algorithms import ALGORITHMS, Family
from bandit_engine.environments.named import testbed
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.figures import Scroll
from driving import PHONE, running
from replaying import SURE, panes, replaying


async def test_every_rule_is_listed_under_its_family():
    async with running(replaying(SURE, "ucb"), (160, 48)) as app:
        await app.press("a")
        listed, family = {}, None
        for line in app.lines:
            family = next((each for each in Family if line.strip().startswith(each)), family)
            if row := re.match(r"[ ▶]+(?:\[.\]|−) +(.+?)  ", line):
                listed[row[1]] = family
        assert listed == {
            each.title: each.family for name, each in ALGORITHMS.items() if name != "index"
        }


async def test_a_rule_that_cannot_play_says_why_and_cannot_be_ticked():
    async with running(replaying(Deal(testbed(), 20, 1), "ucb")) as app:
        await app.press("a", "down")
        assert re.search("− +KL-UCB +needs rewards from 0 to 1", app.text)
        await app.press("space")
        assert "KL-UCB can't play here" in app.text and "1 chosen" in app.text


async def test_a_mistake_in_a_formula_gets_a_caret_and_a_mended_one_gets_a_pane():
    async with running(replaying(SURE, "ucb")) as app:
        await app.press("a", "f")
        for start in ("", "mean + " * 15):  # the second is wider than the field
            await app.fill(start + "mean + pols")
            y = next(y for y, line in enumerate(app.lines) if "^" in line)
            assert app.lines[y - 1][app.lines[y].index("^") :].startswith("pols")
        await app.fill("mean + pulls")
        assert "[x] mean + pulls" in app.text
        await app.press("e")
        await app.fill("-pulls")
        await app.press("enter")
        assert panes(app) == ["UCB", "Formula (-pulls)"]


async def test_a_phone_reaches_every_rule_and_a_tap_does_not_move_the_list():
    async with running(replaying(SURE, "eg1"), PHONE, touch=True) as app:
        await app.tap("algorithms")

        def scrolled():
            app.page.draw(canvas := Canvas(*app.page.body_size, in_browser=True))
            return next(each.figure for each in canvas.figures if isinstance(each.figure, Scroll))

        before = scrolled()
        assert len(before.canvas.actions()) == len(ALGORITHMS)
        app.app.run_action(next(row.action for row in before.canvas.links if "Random" in row.label))
        assert scrolled().top == before.top
        await app.tap("Type a formula")
        app.app.set_field(0, "t")
        await app.tap("use it")
        await app.tap("done")
        assert panes(app) == ["Explore, then stay", "Random", "Formula (t)"]
