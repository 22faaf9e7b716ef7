"""How long the lessons' experiments take, and how a class in the heaviest lesson feels.

uv run python benchmarks/lessons.py [experiments|class] [--students N] [--lesson race|limits]
"""

import argparse
import asyncio
import os
import random
from statistics import median
from time import perf_counter

from bandit_tui.features.lessons import catalogue
from bandit_tui.features.lessons.experiments import games
from bandit_tui.features.lessons.lesson import Lesson, read_lesson
from bandit_tui.features.lessons.runner import ExperimentRunner
from classroom_clients import Client, serving, spread

LEFT, RIGHT, ENTER = "\x1b[D", "\x1b[C", "\r"


def course() -> list[Lesson]:
    return [read_lesson(path) for path in sorted(catalogue.COURSE.glob("*.toml"))]


def compile_all() -> None:
    for lesson in course():
        for step in lesson.steps:
            step.experiments[step.start].run()


async def experiments() -> None:
    """Every knob setting with nothing remembered, and a lesson's first from a cold start."""
    print("lesson        settings   median   slowest   all   first, with a new child")
    for lesson in course():
        seconds = []
        for step in lesson.steps:
            for experiment in step.experiments.values():
                games._results.clear()
                began = perf_counter()
                experiment.run()
                seconds.append(perf_counter() - began)
        runner, first, began = ExperimentRunner(), lesson.steps[0], perf_counter()
        await runner.findings(first.experiments[first.start])
        cold = perf_counter() - began
        runner.close()
        print(
            f"{lesson.name:<14}{len(seconds):>8}{median(seconds):>7.2f} s{max(seconds):>8.2f} s"
            f"{sum(seconds):>6.1f} s{cold:>8.2f} s"
        )


def keys_through(lesson: Lesson, number: int) -> list[tuple[str, str]]:
    """Keys that take a lesson and visit every setting, each with text that it brings up."""
    keys = [("l", "predict, try it"), (str(number), "step 1 of")]
    for done, step in enumerate(lesson.steps, 1):
        (knob,) = step.knobs.values()
        last = len(knob.values) - 1
        keys.append(("1", f"[{knob.shown[knob.start]}]"))
        keys += [(LEFT, f"[{knob.shown[at]}]") for at in reversed(range(knob.start))]
        keys += [(RIGHT, f"[{knob.shown[at + 1]}]") for at in range(last)]
        onward = f"step {done + 1} of" if done < len(lesson.steps) else "Lesson done"
        keys += [
            (ENTER, ". As the knobs" if knob.start < last else ". The answer"),
            (ENTER, onward),
        ]
    return keys


async def whole_class(count: int, name: str) -> None:
    """On a new server, so that nothing is loaded or remembered."""
    number, lesson = next(pair for pair in enumerate(course(), 1) if pair[1].name == name)
    keys, waits, pictures = keys_through(lesson, number), [], []

    async def take(client: Client, chance: random.Random) -> None:
        for key, shown in keys:
            await asyncio.sleep(chance.uniform(0, 2))
            began = perf_counter()
            waits.append(await client.press(key, until=shown))
            if key == "1":
                pictures.append(await client.see("for the answer") - began)

    async with serving() as host:
        students = await host.students(count)
        await asyncio.gather(*(take(each, random.Random(n)) for n, each in enumerate(students)))
    print(f"{count} students in {lesson.title!r}, 0 to 2 s between keys: {spread(waits)}")
    print(f"From a prediction to its picture: at most {max(pictures):.1f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", nargs="?", choices=["experiments", "class"], default="experiments")
    parser.add_argument("--students", type=int, default=30)
    parser.add_argument("--lesson", choices=["limits", "race"], default="race")
    options = parser.parse_args()
    compile_all()
    if options.what == "class":
        asyncio.run(whole_class(options.students, options.lesson))
    else:
        asyncio.run(experiments())
    print(f"Load average {os.getloadavg()[0]:.1f}")
