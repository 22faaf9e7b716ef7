import re
from dataclasses import replace
from math import log, sqrt

import pytest

from bandit_engine import Beta, Deal, Instance, Span, i1, trace
from bandit_engine.algorithms.players import player
from bandit_engine.algorithms.registry import ALGORITHMS
from bandit_engine.environments import load_instance
from bandit_engine.environments.named import adversary, testbed
from bandit_tui.features.replay.page import Seat
from bandit_tui.terminal.options import TerminalOptions
from bandit_tui.ui.palette import ASCII
from driving import running
from games import revealed
from replaying import SURE, drawn, panes, replaying, text_of

TITLES = [
    *("You", "UCB", "Thompson", "Greedy", "Optimal", "ε-greedy", "KL-UCB", "Softmax (α=10)"),
    *("Explore 30%, stay", "Explore 30%, adapt", "UCB, length known", "Explore-commit", "Random"),
]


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
        reason = "UCB tossed coin 2: mean 1/1 + bonus √(2 ln(4) / 1) = 2.67, the highest index."
        assert reason in app.prose


COINS = Instance([0.3, 0.5, 0.7])
KINDS = {
    "plain": COINS,
    "late": replace(COINS, delay=2, batch=3),
    "paid": replace(COINS, values=[4, 1, 2]),
    "shaped": replace(COINS, shapes=[Beta(2, 5), Beta(3, 3), None]),
    "passing": replace(COINS, spans=[Span(5), Span(), Span(1, 12)]),
    "many": Instance.uniform(20),
    "normal": testbed(offset=-3, arms=3),
    "walking": testbed(walk=0.1),
    "news": load_instance("news"),
    "adversary": adversary(),
}


@pytest.mark.parametrize("zoomed", [False, True])
@pytest.mark.parametrize("text", ["ucb", "ucb-horizon", "sw-ucb:window=8"])
@pytest.mark.parametrize("kind", ["plain", "late", "shaped"])
def test_each_index_follows_from_the_counts_and_the_formula_on_screen(kind, text, zoomed):
    played, checked = trace(Deal(KINDS[kind], 20, 3), text), 0
    for t in range(4, 21):
        screen = text_of(drawn(played, t, zoomed=zoomed))
        c, under_ln = re.search(r"mean\+√\(([\d.]*) ?ln\((\d+)\)/tosses\)", screen).groups()
        for row in re.findall(r"║.* ([\d.]+)/([1-9]\d*) .* (\d\.\d\d) .*║", screen):
            won, pulls, index = map(float, row)
            bonus = sqrt(float(c or 1) * log(int(under_ln)) / pulls)
            assert index == pytest.approx(won / pulls + bonus, abs=0.011)
            checked += 1
    assert checked > 25


def test_faded_counts_are_shown_as_the_rule_has_them():
    played = trace(Deal(Instance([1, 1]), 5, 1), "discounted-thompson:gamma=0.5")
    shown = re.findall(r"║.* ([\d.]+)/([\d.]+) .*║", text_of(drawn(played, 4)))
    assert sum(float(pulls) for _, pulls in shown) == 1 + 0.5 + 0.25
    assert "faded by 0.5" in text_of(drawn(played, 4))


LOOKS = [
    (1, False, True, (78, 23), False),
    (13, True, True, (38, 30), False),
    (13, False, False, (78, 23), False),
    (13, False, False, (78, 23), True),
]


@pytest.mark.parametrize("name", ALGORITHMS)
def test_every_rule_is_drawn_on_every_kind_of_instance(name):
    for instance in KINDS.values():
        if not player(name).objection(instance, 14):
            played = trace(Deal(instance, 14, 1), name)
            for t, asking, zoomed, size, large in LOOKS:
                screen = text_of(drawn(played, t, asking, zoomed, size, large))
                assert not re.search(r"\b(nan|inf)\b", screen)
                assert screen.translate(ASCII).isascii()


@pytest.mark.parametrize("zoomed", [False, True])
@pytest.mark.parametrize("name", ["ucb", "thompson", "eg3:epsilon=0.5", "exp3", "wsls", "optimal"])
def test_before_a_toss_the_screen_depends_only_on_what_came_before(name, zoomed):
    """Seeds that agree on two tosses and part at the third must look alike until it is shown."""
    screens = {}
    for seed in range(40):
        played = trace(Deal(Instance([0, 0, 0]), 6, seed), name)
        rows = drawn(played, 3, asking=True, zoomed=zoomed).rows
        screens.setdefault(tuple(played.choices[:2]), []).append((played.choices[2], rows))
    for (_, first), *others in screens.values():
        assert all(rows == first for _, rows in others)
    if name in ("ucb", "optimal"):  # the third toss is the untried coin, so only its number tells
        assert not re.search(
            r"∞|▶( Coin )?\d", text_of(drawn(played, 3, asking=True, zoomed=zoomed))
        )
    else:
        assert any(len({third for third, _ in group}) > 1 for group in screens.values())


async def test_w_asks_which_coin_is_next_and_then_shows_it():
    async with running(replaying(SURE, "ucb")) as app:
        await app.press("right", "right")
        third = app.text
        await app.press("w")
        assert "toss  4 of 20" in app.text
        assert "UCB: which coin next?" in app.text
        assert re.findall(r"(\d)/1 .* \? ", app.text) == ["0", "1", "0"]
        assert re.search(r"UCB ═+ 1 head ", app.text)
        await app.press("w")
        fourth = app.text
        assert re.search(r"▶2 +1/1 .* 2.67 H", fourth)
        await app.press("left", "w", "right")
        assert app.text == fourth
        await app.press("left", "w", "left")
        assert app.text == third
        await app.press("end", "w")
        assert "Nothing comes next" in app.text


async def test_the_page_of_panes_stays_while_the_person_is_in_focus():
    async with running(revealed()) as app:
        await app.press("enter", "]")
        second = panes(app)
        await app.click("You")
        assert panes(app) == second


async def test_it_plays_by_itself_to_the_end_and_then_rests():
    async with running(replaying(Deal(SURE.instance, 3, 7)), options=TerminalOptions()) as app:
        assert "the end" in app.lines[0]
        assert not app.page.work.busy


async def test_space_plays_and_pauses_and_plus_speeds_up():
    async with running(replaying(Deal(SURE.instance, 1000, 7), "ucb")) as app:
        await app.press("minus", "minus", "plus")
        assert "paused · 20 tosses/s" in app.lines[0]
        await app.pilot.press("space")
        await app.see("▶ 20 tosses/s")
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
        await app.press("right", "a", "up", "space", "down", "e")
        await app.fill("-1")
        assert "c must be a number from 0" in app.text
        await app.fill("0.5/1")
        await app.press("end", "up", "space", "enter")
        assert panes(app) == ["UCB (c=0.5)", "UCB (c=1)", "Win-stay"]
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
        app.app.push(own(tmp_path, "while True: pass")(app.app))
        await app.see("getting ready")
        await app.press("escape")
        assert "Three coins" in app.text


@pytest.mark.parametrize("name", ["ucb", "thompson", "softmax", "optimal", "imed"])
@pytest.mark.parametrize("arms", [2, 9])
async def test_every_kind_of_index_zooms(name, arms):
    async with running(replaying(Deal(Instance.uniform(arms), 6, 3), name)) as app:
        await app.press("enter", "end")
        assert player(name).algorithm.formula.replace("pulls", "tosses")[:40] in app.text
        assert app.text.count("★") >= arms
