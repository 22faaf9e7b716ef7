"""Taking lessons through the screens."""

import asyncio
import re
from collections import OrderedDict

import pytest

from bandit_engine.core.errors import BanditError
from bandit_tui.features.common.children import CHILDREN
from bandit_tui.features.lessons.contents import LearnPage
from bandit_tui.features.lessons.page import LessonPage
from bandit_tui.features.replay.page import ReplayPage
from driving import SIZES, running

TOSSES = "123" + "2" * 17


@pytest.fixture(autouse=True)
def seed(monkeypatch):
    monkeypatch.setattr("bandit_tui.features.common.saved_game.fresh_seed", lambda: 7)


@pytest.mark.parametrize(
    ("title", "right", "tosses"),
    [
        ("Who is asking", ["Yes", "Nearly as", "smallest", "A quarter", "More than"], 30),
        ("An adversary", ["More often", "Random, by", "Random's is", "Worse even"], 45),
    ],
)
async def test_a_lesson_can_be_completed_by_touch_alone(title, right, tosses):
    async with running(lambda app: LearnPage(), (40, 31), touch=True) as app:
        await app.tap(title)
        for step, choice in enumerate(right):
            await app.tap(choice)
            for _ in range(0 if step else tosses):
                app.app.activate("toss(0)")
            await app.settle()
            await app.tap("the answer")
            assert app.app.frame.announcement.startswith("✓ Right" if step else "Luck has a say")
            await app.tap("next step" if step + 1 < len(right) else "finish")
        assert f"✓ Lesson done {title}" in app.prose
        assert f"You got {len(right) - 1} of {len(right) - 1} predictions right" in app.prose
        await app.tap("next lesson")
        assert app.page.lesson.name == {"Who is asking": "adversary"}.get(title, "trees")
        await app.tap("back")
        assert "1 of 14 done" in app.text
        assert re.search(rf"{title}\?? ✓ done", app.prose)


async def test_the_last_lesson_left_ends_the_course_and_shows_each_mark():
    async with running(lambda app: LearnPage()) as app:
        for entry in app.page.entries:
            app.app.history.remember(f"lesson {entry.name}", "1" * len(entry.steps))
        app.app.history.remember("lesson beliefs", "01")
        await app.press("5", "1")
        await app.press("enter", "enter")
        app.check_snapshot("lesson-done")
        assert "× wrong A curve for what you know ✓ right Betting on a draw" in app.prose
        assert "You have done every lesson." in app.text
        await app.press("enter")
        assert "14 of 14 done" in app.text


@pytest.mark.parametrize("size", [(40, 36), (95, 20)])
async def test_on_a_phone_both_knobs_turn_by_a_tap(size):
    async with running(lambda app: LearnPage(), size, touch=True) as app:
        app.check_snapshot("lessons")
        await app.tap("Beliefs")
        app.check_snapshot("lesson-question")
        await app.tap("80%")
        assert all(len(link.columns) >= 5 for link in app.canvas.links)
        await app.tap("Heads: 10")
        await app.tap("Tails: 3")
        await app.tap("the answer")
        assert "11 / 15 = 73%" in app.app.frame.announcement
        app.check_snapshot("lesson-belief")


async def test_in_the_least_window_the_words_scroll_both_ways():
    async with running(lambda app: LearnPage(), (40, 14)) as app:
        await app.press("5")
        first = app.text
        assert "100%: it has never failed" not in first
        await app.press(*"nnnnn")
        assert "100%: it has never failed" in app.text
        await app.press(*"ppp")
        assert app.text == first


async def test_progress_is_remembered_and_a_lesson_opens_where_it_was_left():
    async with running(lambda app: app.home()) as app:
        await app.press("l", "5", "1")
        await app.press("enter")
        assert "× Not so. The answer: 80%" in app.text
    async with running(lambda app: LearnPage()) as app:
        assert "Beliefs ● ○ ○ 0 of 1 predictions right" in app.prose
        await app.press("5")
        assert "step 2 of 3" in app.text


@pytest.mark.parametrize("guess", "13")
async def test_a_guess_about_your_own_game_is_neither_right_nor_wrong(guess):
    async with running(lambda app: LearnPage()) as app:
        await app.press("1", guess, *TOSSES)  # with seed 7, these stick with the worst coin
        await app.press("enter")
        assert "your guess isn't marked. This time: More than four fewer" in app.prose
        await app.press("escape")
        assert "Explore or exploit ● ○ ○ 2 Exploring" in app.prose


async def test_progress_saved_by_the_first_release_means_the_same():
    async with running(lambda app: LearnPage()) as app:
        app.app.history.remember("lesson explore", "01")
        app.app.history.remember("lesson assumptions", "101")
        await app.press("down")
        assert "Explore or exploit ● ● ○ 1 of 2 predictions right" in app.prose
        assert "When the assumptions fail ● ● ● ○ 2 of 3 predictions right" in app.prose
        await app.press("1")
        assert "step 3 of 3" in app.text


async def test_the_answer_follows_the_knobs_and_the_verdict_stays():
    async with running(lambda app: LearnPage()) as app:
        await app.press("5", "2")
        await app.press("right", "down", "right", "right")
        await app.press("enter")
        assert "11 / 15 = 73%" in app.prose
        assert "✓ Right. As the knobs first stood: 80%" in app.prose
        await app.click("100")
        assert "101 / 105 = 96%" in app.prose
        await app.press("right")
        assert "[100]" in app.text


async def test_a_prediction_comes_first_and_cannot_be_changed_afterwards():
    async with running(lambda app: LearnPage()) as app:
        await app.press("5", "enter")
        assert "Make a prediction first: press 1 to 3." in app.prose
        await app.press("9", "up", "enter")
        await app.press("r", "2", "up", "enter", "enter")
        assert "× Not so" in app.text


async def test_the_first_lesson_is_the_real_game_and_leads_to_the_real_replay():
    async with running(lambda app: LearnPage()) as app:
        await app.press("1", "1", TOSSES[0], "escape")
        assert "Guess, then play." in app.prose
        await app.press("enter", "n", *TOSSES[1:])
        played = app.app.history.games()[0]
        assert played.choices == TOSSES
        await app.press("enter")
        assert f"You got {played.score:.0f} against" in app.prose
        await app.press("right", "right", "w")
        assert isinstance(app.page, ReplayPage)
        assert [trace.title for trace in app.page.playback.traces] == ["You", "Thompson"]
        await app.press("escape")
        assert isinstance(app.page, LessonPage)
        await app.press("escape")
        assert isinstance(app.page, LearnPage)


async def test_a_slow_experiment_shows_its_games_so_far_and_keys_still_answer(monkeypatch):
    async def run_for_ever(stages, experiment, key, on_news):
        on_news(next(stages(experiment)))
        await asyncio.Event().wait()

    monkeypatch.setattr(CHILDREN, "known", lambda experiment: None)
    monkeypatch.setattr(CHILDREN, "run", run_for_ever)
    monkeypatch.setattr("bandit_tui.features.lessons.experiments.games._results", OrderedDict())
    async with running(lambda app: LearnPage()) as app:
        await app.pilot.press("2", "1", "enter", "right")
        await app.see("Heads lost in the games so far")
        assert ("Explore, then stay:" in app.text, "running…" in app.text) == (True, True)
        assert "[0.1]" in app.text
        await app.press("escape")
        assert "○ ○ ○" in next(line for line in app.lines if "2  Exploring" in line)


async def test_a_failed_experiment_says_so_and_enter_tries_again(monkeypatch):
    async def fail(*args, **options):
        raise BanditError("It stopped.")

    async with running(lambda app: LearnPage()) as app:
        with monkeypatch.context() as patch:
            patch.setattr(CHILDREN, "known", lambda experiment: None)
            patch.setattr(CHILDREN, "run", fail)
            await app.press("5", "2")
            assert "5-beliefs.toml: step 1: experiment: It stopped." in app.prose
        await app.press("enter")
        assert "Beta(4, 1)" in app.text


@pytest.mark.parametrize("size", SIZES)
async def test_the_lessons_look_as_they_did(size):
    async with running(lambda app: LearnPage(), size) as app:
        app.check_snapshot("lessons")
        await app.press("1")
        app.check_snapshot("lesson-question")
        await app.press("1", *TOSSES)
        app.check_snapshot("lesson-game")
        for number, name in ("2", "curves"), ("3", "spread"), ("4", "moment"), ("5", "belief"):
            await app.press("escape", number, "2")
            await app.press("enter")
            app.check_snapshot(f"lesson-{name}")
        await app.press("escape", "8", "1")
        app.check_snapshot("lesson-bars")
        await app.press("escape", "end", "up", "enter", "2")
        app.check_snapshot("lesson-tree")
