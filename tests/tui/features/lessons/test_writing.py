"""A lecturer's own lesson, starting from the example in the manual."""

import re
from pathlib import Path

import pytest

from bandit_engine.algorithms import fill
from bandit_engine.core.errors import BanditError
from bandit_engine.environments import SCENARIOS, named_instance
from bandit_tui.cli import main
from bandit_tui.features.lessons import catalogue
from bandit_tui.features.lessons.contents import LearnPage
from bandit_tui.features.lessons.experiments import EXPERIMENTS
from bandit_tui.features.lessons.lesson import read_lesson
from bandit_tui.features.lessons.section import LessonSection
from bandit_tui.ui.canvas import Canvas
from driving import running

MANUAL = (Path(__file__).parents[4] / "docs/lessons.md").read_text(encoding="utf-8")
EXAMPLE = re.findall(r"```toml\n(.*?)```", MANUAL, re.DOTALL)[0]


def written(folder, old="", new=""):
    assert old in EXAMPLE
    folder.mkdir(parents=True, exist_ok=True)
    (path := folder / "mine.toml").write_text(EXAMPLE.replace(old, new, 1), encoding="utf-8")
    return path


async def test_a_lesson_in_the_data_folder_follows_the_course(home):
    written(home / "lessons")
    async with running(lambda app: LearnPage()) as app:
        await app.press("end")
        assert "15 A crowd of coins" in app.prose
        await app.press("enter", "1")
        await app.press("enter")
        assert "✓ Right" in app.text


def test_a_lesson_named_like_one_in_the_course_takes_its_place(home):
    written(home / "lessons").rename(home / "lessons/context.toml")
    titles = [entry.title for entry in catalogue.entries()]
    assert (len(titles), titles.index("A crowd of coins")) == (14, 10)


def test_a_lesson_written_for_the_first_release_gives_the_same_answer():
    (step,) = read_lesson(Path(__file__).parents[3] / "fixtures/0.1.0/crowd.toml").steps
    facts = step.facts(step.start, step.experiments[step.start].run())
    assert "*Greedy* does. Greedy loses 14.7 heads, and Thompson 14.7." in step.words(facts)[1]


@pytest.mark.parametrize("name", [*SCENARIOS, "testbed:arms=3", "adversary"])
@pytest.mark.parametrize("kind", ["race", "growth", "moment", "game"])
def test_every_kind_of_game_runs_on_every_named_problem_with_a_formula(name, kind):
    table = {"instance": name, "horizon": 12, "horizons": [5, 12], "runs": 2, "toss": 9}
    table |= {"algorithm": (rule := "index:mean + 1 / pulls"), "algorithms": {"own": rule}}
    section = LessonSection({key: table[key] for key in table if key in EXPERIMENTS[kind].KEYS})
    if (name, kind) == ("adversary", "moment"):
        with pytest.raises(BanditError, match="an adversary has none"):
            EXPERIMENTS[kind].read(section)
        return
    experiment = EXPERIMENTS[kind].read(section)
    findings = experiment.run()
    assert set(findings.facts) == set(experiment.names)
    assert experiment.replay is None or experiment.replay.deal.instance == named_instance(name)
    for size in (38, 12), (76, 12):
        findings.figure.draw(canvas := Canvas(*size))
        assert canvas.words()


@pytest.mark.parametrize(
    ("change", "message"),
    [({"looks": 3}, "multiple of 6"), ({"means": [0.5] * 3}, "means"), ({"delta": 0}, "delta")],
)
def test_a_test_to_peek_at_has_two_coins_and_equal_batches(change, message):
    table = {"means": [0, 1], "horizon": 20, "looks": 2, "delta": 0.05, "runs": 2}
    assert EXPERIMENTS["peeking"].read(LessonSection(table)).run().facts["peeking.stopped_at"] == 10
    with pytest.raises(BanditError, match=message):
        EXPERIMENTS["peeking"].read(LessonSection(table | change))


async def test_a_lesson_from_a_file_opens_at_once(tmp_path):
    lesson = catalogue.find(str(written(tmp_path)), catalogue.entries())
    async with running(lambda app: LearnPage(lesson)) as app:
        assert "Who loses less among 20 coins?" in app.prose


async def test_a_broken_lesson_is_listed_with_its_mistake_and_without_its_folder(home):
    written(home / "lessons", "runs =", "run =")
    async with running(lambda app: LearnPage(), (80, 30)) as app:
        await app.press("end")
        assert "mine.toml: step 1: experiment: Unknown key 'run'. Did you mean runs?" in app.prose
        assert "/" not in app.text


async def test_a_lecturers_notation_reaches_the_screen(tmp_path):
    path = written(tmp_path, "They get 50", r"For a in {1, ..., n}, p* − p_{{a}} < p* \\*1\\*. 50")
    async with running(lambda app: LearnPage(read_lesson(path))) as app:
        assert "For a in {1, ..., n}, p* − p_{a} < p* *1*." in app.prose


async def test_japanese_is_shown_whole(tmp_path):
    text, question = "表が出る確率は、コインごとに違います。" * 10, "どちらの損が少ないですか。" * 5
    path = written(tmp_path, "They get 50", text)
    path.write_text(path.read_text("utf-8").replace("Who loses less", question), "utf-8")
    async with running(lambda app: LearnPage(read_lesson(path))) as app:
        assert text in (shown := "".join(app.text.split()))
        assert question in shown


async def test_a_lecturer_can_leave_a_guess_unmarked(tmp_path):
    path = written(tmp_path, "look =", "guess = true\nlook =")
    async with running(lambda app: LearnPage(read_lesson(path))) as app:
        await app.press("2")
        await app.press("enter")
        assert "your guess isn't marked" in app.prose
        await app.press("enter")
        assert "a guess Too many to try" in app.prose


def test_a_lesson_is_found_by_number_or_by_name():
    assert (
        catalogue.find("4", catalogue.entries()).title
        == catalogue.find("OPTIMISM", catalogue.entries()).title
    )
    with pytest.raises(BanditError, match=r"Did you mean optimism\?.*from 1 to 14"):
        catalogue.find("optimsm", catalogue.entries())


def test_a_file_saved_on_windows_is_read(tmp_path):
    (path := tmp_path / "mine.toml").write_bytes(EXAMPLE.replace("\n", "\r\n").encode("utf-8-sig"))
    assert read_lesson(path) == read_lesson(written(tmp_path / "plain"))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('title = "A crowd of coins"', "", "The key title is missing."),
        ('title = "A crowd of coins"', "title = A", r"Invalid value \(at line 1"),
        ('title = "A crowd of coins"', f'title = "{"a" * 31}"', "title: It may have 30 characters"),
        ('title = "A crowd', r'title = "\u001b', "title: It has a character that can't be shown"),
        ("[[steps]]", "[steps]", "steps must be a list: write "),
        ('"race"', '"rase"', r"step 1: experiment: Unknown kind 'rase'. Did you mean race\?"),
        ("runs = 1000", "runs = 1.5", "step 1: experiment: runs: It must be a whole number"),
        ("horizon = 50", "horizon = 50000", "step 1: experiment: runs: .* at most 20,000,000"),
        ("runs = 1000", "runs = 9\ndelta = 0.1", "step 1: experiment: goal: .*Add the goal best"),
        ("runs = 1000", 'runs = 9\nmeasure = "wrong"', ".*measure: .*it needs the goal best"),
        (
            "runs = 1000",
            'runs = 9\ngoal = "best"\ndelta = 0.1\nmeasure = "step_best"',
            ".*measure: Games that stop when sure have no curves",
        ),
        ("[2, 5, 20]", "[2, 21, 20]", "step 1: experiment: coins: .* from 2 to 20, not 21"),
        ("[2, 5, 20]", "[2, 5]", "step 1: knobs: coins: start: 20 is not among the values."),
        ("[2, 5, 20]", "[2, inf]", "step 1: knobs: coins: value 2: It must be a number"),
        ('coins = "{coins}"', 'coins = "{coin}"', "step 1: experiment: coins: Unknown name 'coin'"),
        (
            'coins = "{coins}"',
            "",
            "step 1: experiment: Give one of means, coins, instance or contexts.",
        ),
        ('coins = "{coins}"', 'instance = "a.toml"', "step 1: experiment: Unknown instance"),
        ('= "thompson"', '= "mine.py:Mine"', "step 1: .*algorithms: thompson: .*Unknown algorithm"),
        ('coins = "{coins}"', 'instance = "testbed:arms=21"', ".*instance: It may have 20 arms"),
        ('coins = "{coins}"', 'instance = "testbed"', ".*algorithms: thompson: "),
        ('coins = "{coins}"', 'instance = "adversary"', ".*Unknown name 'greedy.pseudo_regret'"),
        ('coins = "{coins}"', 'instance = "adversary"\nmeasure = "step_best"', ".*no best coin"),
        ("runs =", "spans = [{ coin = 3, leaves = 9 }]\nruns =", ".*span 1: coin: .*1 to 2, not 3"),
        ("[[steps]]", "reading = [1]\n[[steps]]", "reading 1: It must be some text"),
        ("algorithms.greedy", "algorithms.a-b", "step 1: experiment: algorithms: 'a-b' can't be"),
        ("{winner}", "{winer}", r"step 1: answer: Unknown name 'winer'. Did you mean winner\?"),
        ("{winner}", "{winner", "step 1: answer: A brace has no partner"),
        ("{winner}", "{a b}", "step 1: answer: .* not a formula.* To show a brace, double it"),
        ("{winner}", "語" * 240, "step 1: answer: It may have 480 .* wide character counts as two"),
        ("look =", "guess = 1\nlook =", "step 1: guess: It must be true or false, not 1."),
        ("among {coins}", "among {winner}", "step 1: question: Unknown name 'winner'"),
        ("greedy.rank == 1", "greedy.rank = 1", "step 1: choice 1: when: .* is not a formula"),
    ],
)
def test_a_mistake_names_the_file_and_the_key(tmp_path, old, new, message):
    with pytest.raises(BanditError, match=f"^mine.toml: {message}"):
        read_lesson(written(tmp_path, old, new))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "No such file"),
        (b"# caf\xe9", "line 1: This is not UTF-8"),
        (b"#" * 100_001, "This file may have at most 100,000"),
    ],
    ids=["missing", "not text", "too long"],
)
def test_a_file_that_cannot_be_read_gets_one_plain_message(tmp_path, capsys, content, message):
    if content:
        (tmp_path / "mine.toml").write_bytes(content)
    with pytest.raises(SystemExit, match="2"):
        main(["learn", str(tmp_path / "mine.toml")])
    assert capsys.readouterr().err.startswith(f"bandit-tui: mine.toml: {message}")


def test_check_prints_the_answer_at_every_setting(tmp_path, capsys):
    main(["learn", str(written(tmp_path)), "--check"])
    printed = capsys.readouterr().out
    assert "Right: Greedy" in printed
    assert re.findall(r"\[coins = (\d+)\]", printed) == ["20", "2", "5"]


def test_check_names_a_claim_that_is_false_and_the_setting(tmp_path, capsys):
    path = written(tmp_path, "claims = [", 'claims = ["coins > 2", ')
    with pytest.raises(SystemExit, match="2"):
        main(["learn", str(path), "--check"])
    assert "step 1: claims: 'coins > 2' is false with coins = 2." in capsys.readouterr().err


@pytest.mark.parametrize("kind", EXPERIMENTS)
def test_the_manual_names_every_key_of_every_kind(kind):
    assert [key for key in (kind, *EXPERIMENTS[kind].KEYS) if f"`{key}`" not in MANUAL] == []


@pytest.mark.parametrize(
    ("template", "shown"),
    [
        ("{a.b * 1000} and {1 / 3} and {-n}", "2,500 and 0.333 and −4"),
        ("{1 / n:.0%} of {sqrt(n):.1f}", "25% of 2.0"),
        ("{floor(1000 ** (2 / 3))}", "100"),
        ("{'in' if 1 < a.b <= n and n != 3 else 'out'}", "in"),
        ("{1 / (n - 4) if n > 4 or n < 0 else 'never worked out'}", "never worked out"),
        ("{kl(0, 0.5) - ln(2):.3f}", "0.000"),
    ],
)
def test_a_template_is_filled_from_the_facts(template, shown):
    assert fill(template, {"a.b": 2.5, "n": 4}) == shown
