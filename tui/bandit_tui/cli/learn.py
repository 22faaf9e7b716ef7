"""`bandit-tui learn`."""

from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from bandit_engine.core import at
from bandit_tui.cli.launch import launch
from bandit_tui.cli.options import Display
from bandit_tui.features.lessons import catalogue
from bandit_tui.features.lessons.lesson import Lesson

if TYPE_CHECKING:
    from bandit_tui.app.app import BanditApp
    from bandit_tui.ui.page import Page


def learn(
    lesson: Annotated[
        str | None, Parameter(help="A lesson's number or name, or a lesson file.")
    ] = None,
    /,
    *,
    check: Annotated[
        bool,
        Parameter(
            help="For a lesson's writer: run every knob setting, test the claims, and print "
            "the answers.",
            show_default=False,
        ),
    ] = False,
    display: Display = Display(),
) -> None:
    """Take short lessons: predict, try a live experiment, then see why.

    bandit-tui learn
    bandit-tui learn 4
    bandit-tui learn my-lesson.toml --check
    """
    entries = catalogue.entries()
    chosen = None if lesson is None else catalogue.find(lesson, entries)

    def opening(app: "BanditApp") -> "Page":
        from bandit_tui.features.lessons.contents import LearnPage

        return LearnPage(chosen)

    if check:
        for each in [chosen] if chosen else [*map(catalogue.opened, entries)]:
            _check(each)
    else:
        launch(opening, display.terminal)


def _check(lesson: Lesson) -> None:
    for step in lesson.steps:
        print(f"{step.place}: {step.title}\n  {step.question}")
        for setting in sorted(step.experiments, key=lambda setting: setting != step.start):
            with at(f"{step.place}: experiment"):
                facts = step.facts(setting, step.experiments[setting].run())
            if setting == step.start:
                verdict = "This time" if step.guess else "Right"
                print(f"  {verdict}: {step.choices[step.right_choice(facts)].text}")
            print(f"  [{step.turned(facts)}] {step.words(facts)[1]}", flush=True)
            step.check_claims(facts)
    print(f"{lesson.title}: every claim holds at every setting.")
