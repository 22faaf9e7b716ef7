import json

import pytest
from PIL import Image

from bandit_engine.core import BanditError
from bandit_tui.cli import replay as command
from bandit_tui.cli.options import Display, ProblemFlags
from bandit_tui.features.replay.film import pulls_shown
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.palette import DARK
from bandit_tui.ui.picture import image_of


def replay(**options):
    command.replay(**{"seed": 7, "horizon": 4, "algorithm": ("ucb",), **options})


def test_a_gif_has_a_frame_for_each_pull_and_a_png_is_one_of_them(tmp_path):
    replay(save=tmp_path / "race.gif")
    replay(save=tmp_path / "third.png", at=3)
    with Image.open(tmp_path / "race.gif") as gif, Image.open(tmp_path / "third.png") as png:
        assert gif.n_frames == 4
        assert gif.convert("RGB").tobytes() != png.convert("RGB").tobytes()
        gif.seek(2)
        assert gif.convert("RGB").tobytes() == png.convert("RGB").tobytes()


def test_a_long_animation_has_a_hundred_frames_and_ends_at_the_last_pull():
    assert pulls_shown(10_000) == list(range(100, 10_001, 100))


def test_a_picture_has_the_palettes_colours_in_the_right_cells():
    canvas = Canvas(2, 1)
    canvas.write(0, 0, ("█", "hue0"), ("▄", "accent reverse"))
    image = image_of(canvas, DARK).convert("RGB")
    wanted = {(18, 24): "56b4e9", (30, 15): "f5d66b", (30, 33): "12151c"}
    for place, colour in wanted.items():
        assert image.getpixel(place) == pytest.approx(tuple(bytes.fromhex(colour)), abs=1)


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("race.mp4", {}, "ends in .gif or .png"),
        ("nowhere/race.gif", {}, "Can't write"),
        ("race.png", {"at": 5}, "from 1 to 4"),
        ("race.png", {"display": Display(theme="terminal")}, "dark or light"),
    ],
)
def test_a_picture_that_cannot_be_made_is_refused(tmp_path, name, options, message):
    with pytest.raises(BanditError, match=message):
        replay(save=tmp_path / name, **options)
    assert not list(tmp_path.iterdir())


def test_without_matplotlib_the_message_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setattr("bandit_engine.analysis.plotting.find_spec", lambda name: None)
    with pytest.raises(BanditError, match="pip install matplotlib"):
        replay(save=tmp_path / "race.gif")


def test_an_adversarys_trace_has_its_guesses_and_regret_in_hindsight(capsys):
    replay(problem_flags=ProblemFlags(instance="adversary"), horizon=30, format="json")
    printed = json.loads(capsys.readouterr().out)
    (run,) = printed["runs"]
    assert printed["means"] is None and run["pseudo_regret"] is None
    pairs = zip(run["choices"], run["guesses"], strict=True)
    assert run["rewards"] == [int(choice != guess) for choice, guess in pairs]
    best = max(30 - run["guesses"].count(coin) for coin in (1, 2, 3))
    assert run["regret"] == best - sum(run["rewards"])
    replay(problem_flags=ProblemFlags(instance="adversary"), format="table")
    table = capsys.readouterr().out
    assert "best single arm in hindsight" in table and "pseudo" not in table


def test_a_trace_with_contexts_names_each_pulls_reader(capsys):
    replay(problem_flags=ProblemFlags(instance="news"), format="json")
    readers = [context["name"] for context in json.loads(capsys.readouterr().out)["contexts"]]
    replay(problem_flags=ProblemFlags(instance="news"), format="csv")
    last = [line.split(",")[-1] for line in capsys.readouterr().out.splitlines()]
    assert last == ["context", *readers]
    assert set(readers) <= {"Commuter", "Student", "Pensioner"}
