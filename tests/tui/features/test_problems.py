"""Normal arms, contexts, tables and the adversary, as a person plays them."""

import json
import re
import shlex
from collections import Counter
from math import sqrt
from types import SimpleNamespace

import pytest

from bandit_engine import Instance, load_instance
from bandit_engine.environments import Normal
from bandit_tui.cli import main
from bandit_tui.features.common.kinds.beliefs import bell_beliefs
from bandit_tui.store.history import History
from driving import running
from games import playing, revealed

EXACT = Instance(shapes=[Normal(-1.5, 0), Normal(-0.25, 0)])
NEWS = {"Commuter": (0.8, 0.25, 0.15), "Student": (0.2, 0.8, 0.25), "Pensioner": (0.15, 0.1, 0.75)}


def named(name, **options):
    return {"instance": load_instance(name), "source": name, **options}


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "my trees.csv"
    path.write_text("height,bark,the tree\n12.5,rough,oak\n30,smooth,beech\n", encoding="utf-8")
    return path


def opening_of(arguments, monkeypatch):
    opened = []
    monkeypatch.setattr("bandit_tui.cli.launch.launch", lambda opening, *_: opened.append(opening))
    main(arguments)
    return opened[0]


async def test_the_testbed_is_50_pulls_and_key_0_pulls_its_tenth_arm():
    async with running(playing(**named("testbed"))) as app:
        await app.press("0")
        assert "Pull 2 of 50" in app.text
        assert app.page.announcement().startswith("Arm 10: ")
        assert app.app.history.games()[0].tossed == [9]


async def test_negative_rewards_are_numbers_and_the_least_negative_mean_is_best():
    async with running(playing(instance=EXACT, tosses=3, mode="practice")) as app:
        await app.press("1", "1", "b", "h")
        assert all(words in app.text for words in ("mean -1.50", "2 tosses", "-3 points"))
        assert "it needs plain coins, not rewards that can be any number" in app.prose
        await app.press("2")
        assert "you lost 2.5 points" in app.text  # twice 1.25 below the best
        assert re.search(r"Coin 2 ★ +━*│ +-0.25 +-0.25 +1", app.text)
        await app.press("a")
        assert "--means" not in app.text  # which would deal a friend coins
        await app.press("escape", "r")
        assert "it needs plain coins" in app.prose


def test_a_bell_narrows_with_the_root_of_the_pulls_and_widens_as_its_mean_walks():
    first, second, unseen = bell_beliefs([2, 1, 1], 0, [0, 0, 1, 0, 0], [1, 2, -7, 3, 6])
    assert (first.mean, first.sd, second.mean, second.sd) == pytest.approx((3, 1, -7, 1))
    assert (unseen.sd, unseen.low, unseen.high) == (float("inf"), -9, 7)
    # After 0 the variance is 1 + 1, so 3 has a weight of 2/3. That leaves 2/3, and a step adds 1.
    walked, _ = bell_beliefs([1, 1], 1, [0, 0], [0, 3])
    assert (walked.mean, walked.sd) == pytest.approx((2, sqrt(5 / 3)))


async def test_news_keeps_tallies_by_reader_and_reveals_the_cost_of_ignoring_them():
    async with running(playing(**named("news", tosses=12))) as app:
        came, clicks = Counter(), Counter()
        for _ in range(12):
            reader = re.search(r"Reader \d+: +(\w+)", app.text)[1]
            assert app.page.announcement().endswith(f"{reader}.")
            tally = f"{clicks[reader]} of {came[reader]}" if came[reader] else "−"
            assert re.search(rf"▶{reader} +(\d+ of \d+|−)", app.text)[1] == tally
            app.app.press("1")
            came[reader] += 1
            clicks[reader] += app.page.saved_game.game.outcomes[-1] == 1
            await app.settle()
        informed = sum(times * max(NEWS[reader]) for reader, times in came.items())
        blind = max(sum(came[who] * NEWS[who][story] for who in came) for story in range(3))
        cost = float(re.search(r"Ignoring the reader would have cost (\S+) clicks", app.text)[1])
        assert cost == pytest.approx(informed - blind, abs=0.101)
        assert re.search(r"Student, \d+ came .*\n.*\n.*House prices ★", app.text)


async def test_a_row_shows_its_features_in_the_files_units_but_not_its_label(table, monkeypatch):
    arguments = ["--instance", str(table), "--label", "the tree", "--tosses", "6"]
    async with running(opening_of(arguments, monkeypatch)) as app:
        for _ in range(6):
            row = re.search(r"height (\S+) +bark (\w+)", app.text).groups()
            await app.press({("30", "smooth"): "1", ("12.5", "rough"): "2"}[row])
        assert "You got 6 points in 6 rows." in app.text


async def test_the_adversary_names_a_habit_and_speaks_of_no_luck():
    async with running(playing("12" * 14 + "1", **named("adversary", tosses=30))) as app:
        seen = app.prose
        for key in ("?", "escape", "2", "?", "escape", "l", "r", "?", "escape", "escape"):
            await app.press(key)
            seen += app.prose
        assert not re.search(r"luck|pseudo|true|P\(|belief", seen)
        heads = int(app.page.reveal.reward)
        assert f"It guessed {30 - heads} of your 30 tosses; chance gets 1 in 3." in app.prose
        assert re.search(
            r"after coin (\d) then coin \d, you tossed coin \1 in 14 cases of 14", seen
        )
        most = max(map(int, re.findall(r"Coin \d.* of \d+ +(\d+)", app.text)))
        await app.press("a")
        assert f"paid {most} heads, and you got {heads}. The gap, {most - heads}," in app.prose


async def test_a_player_guessed_no_more_than_by_chance_is_blamed_for_no_habit():
    every_triple_once = "11121131221231321332223233311"
    async with running(revealed(every_triple_once, **named("adversary", tosses=29))) as app:
        assert "No habit gave you away." in app.prose


@pytest.mark.parametrize(
    "flags",
    [
        "--instance testbed:walk=0.1,offset=-4",
        "--instance testbed --coins 4",
        "--instance news",
        "--instance adversary --coins 4",
        "--instance TABLE --label 'the tree'",
    ],
)
async def test_it_resumes_exports_and_is_dealt_again_to_a_friend(flags, table, monkeypatch, capsys):
    arguments = shlex.split(flags.replace("TABLE", shlex.quote(str(table))) + " --tosses 3")
    async with running(opening_of(arguments, monkeypatch)) as app:
        await app.press("1", "2")
        left = app.text
    kept = table.rename(table.with_suffix(".moved"))
    async with running() as app:
        await app.press("left_curly_bracket")  # any key clears the welcome
        assert app.lines[:10] == left.split("\n")[:10]
        await app.press("1")
        ours, command = app.page.reveal, app.page.saved_game.command
        await app.press("m", "h", "enter")
        assert app.page.reveal == ours
    kept.rename(table)
    friend = opening_of(shlex.split(command)[1:], monkeypatch)
    game = friend(SimpleNamespace(history=History(None), page_at=lambda _, saved, left: saved)).game
    for choice in ours.choices:
        game.toss(choice)
    assert game.reveal() == ours
    main(["history", "--format", "json"])
    (exported,) = json.loads(capsys.readouterr().out)["games"]
    assert (exported["choices"], exported["outcomes"]) == ([1, 2, 1], list(ours.outcomes))
    assert (exported["means"] is None) == ("adversary" in flags)


@pytest.mark.parametrize("size", [(40, 31), (40, 14), (95, 20), (70, 14)])
async def test_from_2_to_10_coins_each_is_a_target_of_its_own_that_stays_in_its_column(size):
    def targets():
        return [link for link in app.canvas.links if link.action.startswith("toss(")]

    games = [{"instance": Instance.uniform(arms)} for arms in range(2, 11)] + [named("news")]
    async with running(size=size, touch=True) as app:
        for options in games:
            app.app.go(playing(**options)(app.app))
            app.app.redraw()
            await app.settle()
            before = targets()
            app.app.activate("toss(1)")
            await app.settle()
            assert len(before) == options["instance"].arms
            assert [link.columns for link in targets()] == [link.columns for link in before]
            for links in (before, targets()):
                cells = [(x, y) for link in links for x in link.columns for y in link.rows]
                assert len(set(cells)) == len(cells)
                assert all(len(link.columns) >= 9 and len(link.rows) >= 2 for link in links)


async def test_all_of_a_reveal_can_be_read_by_touch_in_the_smallest_window():
    async with running(revealed("1111", **named("news", tosses=4)), (40, 14), touch=True) as app:
        read = app.prose
        while "→ more" in app.text:
            app.app.run_action("turn(1)")
            await app.settle()
            read += app.prose
        assert all(words in read for words in ("Ignoring", "Mars landing ★", "You came"))


SCREENS = {
    "play": (playing("123332"), []),
    "testbed": (playing([10, 1, 1, 4], **named("testbed")), ["b"]),
    "news": (playing("123332", **named("news")), []),
    "reveal": (revealed(), []),
    "review": (revealed(), ["r"]),
    "adversary-reveal": (revealed("123" * 4, **named("adversary", tosses=12)), []),
    "opponents": (playing(), ["m", "v"]),
}


@pytest.mark.parametrize("name", SCREENS)
async def test_snapshot_on_a_phone(name):
    opening, keys = SCREENS[name]
    async with running(opening, (40, 31), touch=True) as app:
        await app.press(*keys)
        app.check_snapshot(f"{name}-touch")


async def test_a_testbed_card_says_what_its_numbers_are_and_a_news_pane_what_it_counts():
    async with running() as app:
        await app.press("m", "b", "1", "1")
        below = app.lines[next(y for y, line in enumerate(app.lines) if "2 pulls:" in line) + 1]
        assert below.split()[1:3] == [f"{each:z.1f}" for each in app.page.game.outcomes]
        await app.press("1", "1")
        assert "4 pulls:" in app.text and "…" in app.text
        await app.press("m", "n", *"1" * 40)
        app.page.action_replay()
        await app.settle()
        await app.press("x", "end", "tab", "enter")
        assert "clicks/readers" in app.text
