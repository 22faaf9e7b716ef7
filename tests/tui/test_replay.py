import re

import pytest

from bandit_engine import Deal, Instance, i1
from bandit_engine.custom import load_players
from bandit_engine.players import player
from bandit_tui.look import Look
from bandit_tui.screens.replay import ReplayPage, Seat
from driving import running
from games import revealed

SURE = Deal(Instance([0, 1, 0]), 20, 7)
TITLES = [
    *("You", "UCB", "Thompson", "Greedy", "Optimal", "ε-greedy 3", "KL-UCB", "Softmax (10)"),
    *("ε-greedy 1 (0.3)", "ε-greedy 2 (0.3)", "UCB horizon", "Explore-commit", "Random"),
]


def replaying(deal=SURE, *texts, seat=None):
    players = [who for text in texts for who in load_players(text)]
    return lambda app: ReplayPage(deal, players, seat)


def panes(app):
    titles = re.findall(r"[╭╔] (.+?) [─═]* ?\d+(?: heads?)? [╮╗]", app.text)
    return [title.strip() for title in titles]


async def test_six_panes_fit_at_80_by_24_with_the_person_pinned_and_the_rest_a_key_away():
    async with running(revealed()) as app:
        await app.press("enter")
        seen = set()
        for _ in range(3):
            assert len(panes(app)) == 6
            assert panes(app)[0] == "You"
            seen |= set(panes(app))
            await app.press("]")
        assert seen == set(TITLES)


async def test_every_pane_and_the_chart_fit_at_160_by_48():
    async with running(revealed(), (160, 48)) as app:
        await app.press("enter")
        assert panes(app) == TITLES
        assert "Everyone's regret" in app.text
        assert "never commits" in app.text


async def test_stepping_back_shows_what_stepping_on_showed():
    async with running(replaying()) as app:
        await app.press("right", "right")
        third = app.text
        await app.press("end")
        assert "toss 20 of 20" in app.text
        await app.press("home", "left")
        assert "toss  1 of 20" in app.text
        await app.press("right", "right", "right", "left")
        assert app.text == third


async def test_the_reason_uses_the_real_numbers():
    async with running(replaying(SURE, "ucb")) as app:
        await app.press("right", "right", "right")
        # After one try each only coin 2 has heads: 1 + √(2 ln 4) = 2.665.
        reason = "UCB tossed coin 2: mean 1/1 + bonus √(2 ln 4 / 1) = 2.67, the highest index."
        assert reason in app.prose


async def test_it_plays_by_itself_to_the_end_and_then_rests():
    async with running(replaying(Deal(SURE.instance, 3, 7)), look=Look()) as app:
        assert "the end" in app.lines[0]
        assert all(worker.is_finished for worker in app.app.workers)


async def test_space_plays_and_pauses_and_plus_speeds_up():
    async with running(replaying(Deal(SURE.instance, 1000, 7), "ucb")) as app:
        await app.press("minus", "minus", "plus")
        assert "paused · 20 a second" in app.lines[0]
        await app.pilot.press("space")
        await app.see("▶ 20 a second")
        await app.press("space")
        assert "paused" in app.lines[0]


async def test_zoom_shows_the_formula_and_escape_leaves_only_the_zoom():
    async with running(replaying(SURE, "ucb", "thompson")) as app:
        await app.click("Thompson")
        await app.press("enter")
        assert "highest draw from Beta(successes + 1, failures + 1)" in app.text
        await app.press("escape")
        assert panes(app) == ["UCB", "Thompson"]


async def test_the_picker_removes_adds_and_edits_algorithms():
    async with running(replaying(SURE, "ucb", "greedy")) as app:
        await app.press("right", "a", "down", "space", "up", "e")
        await app.fill("-1")
        assert "c must be a number from 0" in app.text
        await app.fill("0.5/1")
        await app.press("end", "space", "enter")
        assert panes(app) == ["UCB (0.5)", "UCB (1)", "IMED"]
        assert "toss  2 of 20" in app.text


async def test_twenty_arms_and_ten_thousand_pulls_reach_the_end_without_optimal():
    players = "ucb", "optimal", "eg3"
    async with running(replaying(Deal(i1(), 10_000, 1), *players)) as app:
        assert "Optimal is left out: 20 coins and 10,000 tosses are too many" in app.text
        await app.press("end")
        assert "toss 10,000 of 10,000" in app.text


async def test_a_person_who_stopped_early_is_shown_as_stopped():
    async with running(replaying(SURE, "ucb", seat=Seat([1, 1]))) as app:
        await app.press("end", "shift+tab")
        assert "You stopped after 2." in app.text


OWN = """
class Mine:
    def __init__(self, num_arms, horizon): self.pulls = 0
    def get_reward(self, arm_index, reward): self.pulls += 1
    def indices(self): return [0.25, 4.5, 0.75]
    def give_pull(self):
        print("thinking")
        {line}
        return 1
"""


def own(tmp_path, line):
    (tmp_path / "mine.py").write_text(OWN.format(line=line))
    return replaying(SURE, f"{tmp_path}/mine.py:Mine", "ucb")


async def test_an_own_class_gets_a_pane_with_its_indices(tmp_path):
    async with running(own(tmp_path, "pass")) as app:
        await app.press("end")
        assert re.search(r"║ ?▶[^║]+4\.50", app.text)


async def test_huge_equal_indices_are_drawn(tmp_path):
    async with running(own(tmp_path, "self.indices = lambda: [2**63 - 1] * 3")) as app:
        await app.press("enter")
        assert "9.2e18" in app.text


async def test_an_own_class_that_fails_is_named_with_its_line_and_pull(tmp_path):
    async with running(own(tmp_path, "1 / (self.pulls - 4)")) as app:
        assert "mine.py, line 8, at pull 5: ZeroDivisionError" in app.prose
        assert panes(app) == ["UCB"]


async def test_an_own_class_that_hangs_can_be_left(tmp_path):
    async with running() as app:
        app.app.push_screen(own(tmp_path, "while True: pass")(app.app))
        await app.see("getting ready")
        await app.press("escape")
        assert "Three coins" in app.text


@pytest.mark.parametrize("name", ["ucb", "thompson", "softmax", "optimal", "imed"])
@pytest.mark.parametrize("arms", [2, 9])
async def test_every_kind_of_index_zooms(name, arms):
    async with running(replaying(Deal(Instance.uniform(arms), 6, 3), name)) as app:
        await app.press("enter", "end")
        assert player(name).algorithm.formula[:40] in app.text
        assert app.text.count("★") >= arms
