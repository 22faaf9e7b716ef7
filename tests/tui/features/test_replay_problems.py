"""The replay of normal arms, contexts, an adversary and formulas; on a phone and a projector."""

import re
from math import sqrt

import numpy as np
import pytest

from bandit_engine import Deal, Instance, trace
from bandit_engine.environments import load_instance
from bandit_engine.environments.named import adversary, testbed
from bandit_engine.running import Trace, rewinding
from bandit_tui.features.common.lineup import Seat
from bandit_tui.features.replay.playback import Playback
from bandit_tui.features.replay.presentation import headline
from bandit_tui.ui.palette import ASCII
from compiling import compile_now
from driving import running
from replaying import SURE, drawn, panes, replaying, text_of

NEWS = Deal(load_instance("news"), 40, 7)


def numbers(text):
    return [float(number) for number in re.findall(r"-?\d+\.\d+", text)]


def test_a_normal_arms_reward_is_a_number_and_its_bell_stands_over_its_negative_centre():
    played = trace(Deal(testbed(offset=-5, arms=2), 30, 1), "normal-thompson")
    assert f"got {played.outcomes[29]:.2f}" in text_of(drawn(played, 30))
    lines = text_of(drawn(played, 30, zoomed=True, size=(158, 31))).splitlines()
    axis = next(line for line in lines if re.fullmatch(r"║( +-?[\d.]+){4,} +║", line))
    ticks = [(float(m[0]), (m.start() + m.end() - 1) / 2) for m in re.finditer(r"-?[\d.]+", axis)]
    for arm in range(2):
        own = played.outcomes[:29][played.choices[:29] == arm]
        centre = own.sum() / (len(own) + 1)
        y = next(y for y, line in enumerate(lines) if f"Arm {arm + 1}" in line)
        assert centre < 0 and f"{centre:.3f}" in lines[y]
        full = [x for x, cell in enumerate(lines[y - 1]) if cell == "█"]
        assert np.mean(full) == pytest.approx(np.interp(centre, *zip(*ticks, strict=True)), abs=2)


def test_linucbs_estimates_widths_and_weights_are_those_of_a_ridge_fit():
    played = trace(NEWS, "linucb")
    x = np.array([played.context(t).features for t in range(1, 31)])
    pane, zoom = (text_of(drawn(played, 30, zoomed=zoomed)) for zoomed in (False, True))
    assert played.context(30).name in pane.splitlines()[2]
    for arm, name in enumerate(NEWS.instance.names):
        own = played.choices[:29] == arm
        matrix = np.eye(3) + x[:29][own].T @ x[:29][own]
        weights = np.linalg.solve(matrix, x[:29][own].T @ played.outcomes[:29][own])
        width = sqrt(x[29] @ np.linalg.solve(matrix, x[29]))
        assert f"{arm + 1} {weights @ x[29]:z.2f}±{width:.2f}" in pane
        row = [line for line in zoom.splitlines() if line[0] == "║" and name in line][-1]
        assert numbers(row) == pytest.approx(weights, abs=0.0051)


def test_a_person_is_counted_by_reader_and_a_blind_rule_over_all_readers():
    person = Trace.of_person(NEWS, [0] * 40).extend()
    reader = person.context(40).name
    met = [person.outcomes[t - 1] for t in range(1, 40) if person.context(t).name == reader]
    assert re.search(rf"▶1 +{sum(met):.0f}/{len(met)} ", text_of(drawn(person, 40)))
    assert len(met) < 39
    assert "all readers" in text_of(drawn(trace(NEWS, "ucb"), 40))


async def test_a_tables_rows_are_replayed_with_the_heaviest_weights(tmp_path):
    rows = [",".join(f"f{i}" for i in range(12)) + ",kind"]
    rows += [",".join(str(n * i % 7) for i in range(1, 13)) + f",{'ab'[n % 2]}" for n in range(9)]
    (tmp_path / "table.csv").write_text("\n".join(rows))
    deal = Deal(load_instance(str(tmp_path / "table.csv"), label="kind"), 20, 1)
    async with running(replaying(deal, "linucb", seat=Seat([0, 1]))) as app:
        await app.press("end")
        assert re.search("its label is [ab]★", app.lines[0])
        await app.press("enter")
        assert re.search(r"\d of 1\d weights", app.text)


async def test_the_adversary_reads_greedy_and_ucb_but_not_exp3_and_no_luck_is_shared():
    deal = Deal(adversary(), 1000, 7)
    async with running(replaying(deal, "greedy", "ucb", "exp3:gamma=auto"), (160, 48)) as app:
        await app.press("end", "p")
        greedy, ucb, exp3 = map(int, re.findall(r"guessed (\d+)%", app.text))
        assert greedy > 60 and ucb > 42 and abs(exp3 - 100 / 3) < 6  # four standard errors
        assert app.text.count("◀") == 4  # a guess in each pane, and the note
        assert "against the best single coin in hindsight" in app.text
        seen = app.prose
        await app.press("enter")
        seen += app.prose
        await app.press("?")
        assert not re.search("pseudo-regret +[-\\d]|same luck|★", seen + app.prose)


def test_the_adversarys_guess_is_hidden_with_the_choice():
    played = trace(Deal(adversary(), 9, 1), "ucb")
    assert f"{played.remarks[4] + 1}◀" in text_of(drawn(played, 5))
    assert "◀" not in text_of(drawn(played, 5, asking=True))


async def test_a_formula_is_explained_with_its_numbers_and_a_nan_stops_its_pane_alone():
    async with running(replaying(SURE, "index:mean + 1 / pulls", "index:sqrt(6 - t)")) as app:
        await app.press("right", "right", "right")
        assert "tossed coin 2: 1 + 1 / 1 = 2.00, the highest score." in app.prose
        assert "NaN" not in app.text
        await app.press("end", "tab")
        assert "toss 20 of 20" in app.text and re.search(r"pulls\) ─+ 18 ", app.text)
        assert "stopped after 6. Not a number (NaN) at pull 7, for arm 1" in app.prose
        await app.press("enter")
        assert app.prose.count("at pull 7") == 2
        await app.press("home")
        assert "NaN" not in app.text


@pytest.mark.parametrize("text", ["index:1e308 * (2 * mean - 1)", "thompson:alpha=0.5,beta=3"])
@pytest.mark.parametrize(("zoomed", "large"), [(False, False), (True, False), (False, True)])
def test_extreme_scores_and_a_prior_are_drawn_in_known_glyphs(text, zoomed, large):
    screen = text_of(drawn(trace(SURE, text), 9, zoomed=zoomed, large=large))
    assert "toss  9 of 20" in screen and screen.translate(ASCII).isascii()


@pytest.mark.parametrize("compiled", [False, True])
def test_a_trace_keeps_every_pull_before_a_nan(compiled, monkeypatch):
    deal, text = Deal(Instance([0.4, 0.6]), 900, 1), "index:mean + 0 * sqrt(555 - t)"
    if compiled:
        compile_now(text)
        monkeypatch.setattr(rewinding, "pace_for", lambda *_: rewinding.Pace.STORED)
    played = Trace.of(deal, text)
    while played.lacks(900):
        played.play_on(900)
    assert played.played == 555 and "at pull 556" in played.fault
    assert played.choices.tolist() == trace(deal, "index:mean").choices[:555].tolist()


async def test_a_phone_stacks_the_panes_and_reaches_them_all_by_touch():
    deal = Deal(SURE.instance, 20, 8)
    opening = replaying(deal, "ucb", "thompson", "greedy", "eg3", seat=Seat([1] * 20))
    async with running(opening, (40, 32), touch=True) as app:
        assert panes(app) == ["You", "UCB"]
        await app.tap("others")
        await app.tap("others")
        assert panes(app) == ["You", "Greedy"]
        await app.tap("▶")
        assert app.app.frame.announcement.startswith("Greedy tossed coin")
        await app.tap("Greedy")
        assert app.text.count("★") >= 3 + 2  # each coin's plot, the status and the key
        assert all(len(link.columns) >= 5 for link in app.canvas.links)


async def test_the_smallest_window_shows_each_pane_in_turn():
    async with running(replaying(SURE, "ucb", "greedy", seat=Seat([1])), (40, 14)) as app:
        seen = []
        for _ in range(3):
            seen += panes(app)
            await app.press("tab")
        assert seen == ["UCB", "Greedy", "You"]


@pytest.mark.parametrize(("size", "count"), [((80, 24), 2), ((160, 48), 3)])
async def test_the_large_view_has_two_or_three_panes(size, count):
    async with running(replaying(SURE, seat=Seat([1] * 20)), size) as app:
        await app.press("v", "end")
        assert len(re.findall("regret -?\\d", app.text)) == count
        app.check_snapshot("large-replay")


def test_a_name_too_wide_for_large_type_falls_back_on_initials():
    titles = "Linear Thompson", "Explore-commit (pulls=2)", "李"
    assert [headline(title, 50) for title in titles] == ["L.THOMPSON", "EC", "李"]


async def test_classmates_on_one_deal_share_their_traces_and_the_drawings_of_them(monkeypatch):
    opening = replaying(Deal(Instance([0.1, 0.9]), 20, 99), "ucb", "thompson")
    async with running(opening, touch=True) as first, running(opening, touch=True) as second:
        assert second.page.playback.traces == first.page.playback.traces
        await first.press("right")
        monkeypatch.setattr(
            "bandit_tui.features.replay.pane.draw_arms", lambda *_: pytest.fail("drawn again")
        )
        await second.press("right")
        assert second.text == first.text and panes(second) == ["UCB", "Thompson"]


def test_a_long_replay_is_played_ahead_while_it_shows_its_first_pull():
    playback = Playback(1500, playing=False)
    playback.show([Trace.of(Deal(Instance([0.4, 0.6]), 1500, 1), "greedy")])
    assert playback.traces[0].played == 1
    while playback.play_ahead():
        pass
    assert (playback.t, playback.traces[0].played) == (1, 1500)


async def test_a_player_who_stopped_early_keeps_their_last_figure_on_the_chart():
    deal, seat = Deal(Instance([0.0, 1.0]), 5000, 1), Seat([0] * 101)  # each of 101 costs a head
    async with running(replaying(deal, "greedy", seat=seat), (100, 30)) as app:
        for key in "end", "shift+left", "shift+left":
            await app.press(key)
            assert re.search(r"101\.0 You", app.text)
