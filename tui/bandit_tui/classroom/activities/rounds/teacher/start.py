"""The form that starts a round. The class may be watching, so the means are typed unseen."""

from contextlib import suppress

from bandit_engine.core import BanditError, Trait, check_whole, unknown
from bandit_engine.environments import SCENARIOS, Instance, is_named, named_instance
from bandit_engine.running import Deal
from bandit_tui.classroom.activities.rounds.dealing import close_race, with_new_figures
from bandit_tui.classroom.activities.rounds.files import (
    MOST_ROUND_ARMS,
    instance_files,
    instances_folder,
    read_file,
)
from bandit_tui.classroom.activities.rounds.round import FROM_FILE, Round
from bandit_tui.classroom.room.activity import ActivitySeries
from bandit_tui.classroom.room.codes import secret_seed
from bandit_tui.features.common.background import in_thread
from bandit_tui.features.common.reading import read_means, read_whole, with_waits
from bandit_tui.features.common.saved_game import MAX_TOSSES, TOSSES
from bandit_tui.ui.field import Field
from bandit_tui.ui.form import FormPage


def _with_means(means: str) -> Instance:
    try:
        instance = Instance(read_means(means))
        check_whole("Coins", instance.arms, 2, MOST_ROUND_ARMS)
    except BanditError:  # its message would quote what was typed
        raise BanditError(
            f"Give 2 to {MOST_ROUND_ARMS} means from 0 to 1, with points, and commas between them."
        ) from None
    return instance


def _scenario(name: str) -> Instance:
    if is_named(name) and Trait.SHARED_LUCK not in named_instance(name).traits:
        raise BanditError(
            "A round can't have an adversary: it answers each player's habits, so the class would "
            "have no coins in common to reveal."
        )
    if name not in SCENARIOS:
        raise unknown("scenario", name, SCENARIOS)
    return with_new_figures(named_instance(name))


def _is_second(field: str, typed: str, first: str, second: str) -> bool:
    """Return whether a field that takes one of two words has the second."""
    if typed.lower() not in ("", first, second):
        raise BanditError(f"For {field}, give {first} or {second}.")
    return typed.lower() == second


def read_round(
    arms_text: str,
    tosses: str,
    means: str,
    scenario: str,
    delay: str,
    batch: str,
    race: str = "",
    file: str = "",
) -> Deal:
    close = _is_second("Race", race, "random", "close")
    sources = {"means": means, "a close race": close, "a scenario": scenario, "a file": file}
    if len(given := [name for name in sources if sources[name]]) > 1:
        raise BanditError(f"Give {given[0]} or {given[1]}, not both.")
    if scenario:
        instance = _scenario(scenario)
    elif file:
        instance = read_file(file)
    elif means:
        instance = _with_means(means)
    else:
        check_whole("Coins", arms := read_whole("Coins", arms_text), 2, MOST_ROUND_ARMS)
        instance = close_race(arms) if close else Instance.uniform(arms)
    horizon = read_whole("Tosses", tosses) if tosses else instance.horizon or TOSSES
    check_whole("Tosses", horizon, 1, MAX_TOSSES)
    if not tosses and instance.unreached(horizon):  # its message would tell the class when
        raise BanditError(f"Nothing in this file changes within {horizon} tosses. Give Tosses.")
    return Deal(with_waits(instance, delay, batch), horizon, secret_seed())


class RoundForm(FormPage):
    def __init__(self, rounds: ActivitySeries[Round]) -> None:
        self.rounds = rounds
        with suppress(OSError):
            instances_folder().mkdir(exist_ok=True)
        fields = [
            Field("Coins", "3", f"2 to {MOST_ROUND_ARMS}"),
            Field("Tosses", "", f"to {MAX_TOSSES:,}; empty for {TOSSES} or a scenario's"),
            Field("Means", "", "like 0.2,0.5,0.7; hidden as you type", secret=True),
            Field("Race", "random", "random, or close: a narrow lead"),
            Field("Scenario", "", ", ".join(SCENARIOS)),
            Field("File", "", ", ".join(instance_files()) or "the folder above is empty"),
            Field("Delay", "", "results come this many tosses late"),
            Field("Batch", "", "results come this many at a time"),
            Field("Luck", "own", "own, or same: the same luck for all"),
        ]
        about = f"Enter starts it for everyone. Your files go in {instances_folder()}"
        super().__init__(f"Round {rounds.next_number}", fields, self._start, about)

    def _start(self, *values: str) -> None:
        arms_text, tosses, means, race, scenario, file, delay, batch, luck = values
        scenario, same_luck = scenario.lower(), _is_second("Luck", luck, "own", "same")

        def read() -> Deal:
            return read_round(arms_text, tosses, means, scenario, delay, batch, race, file)

        def start(deal: Deal) -> None:
            self.rounds.start(Round(deal, FROM_FILE if file else scenario, same_luck))
            self.app.back()

        if file:  # reading a long file here would hold up the class's keys
            self.later(lambda: in_thread(lambda _: read()), start)
        else:
            start(read())
