"""Opening a replay on the projector, without leaving the console."""

from bandit_engine.algorithms import player
from bandit_engine.core import BanditError, check_whole, unknown
from bandit_engine.environments import (
    MAX_ARMS,
    NAMES,
    Instance,
    is_named,
    named_instance,
    read_instance,
)
from bandit_engine.running import Deal
from bandit_tui.classroom.activities.rounds.files import files_called, instance_files
from bandit_tui.features.common.background import in_thread
from bandit_tui.features.common.reading import read_means, read_whole, with_waits
from bandit_tui.features.common.saved_game import TOSSES, fresh_seed
from bandit_tui.ui.field import Field
from bandit_tui.ui.form import FormPage

LONGEST_USUAL = 10_000  # tosses, when none are given


def _instance(arms_text: str, means: str, name: str, horizon: int | None) -> Instance:
    if means and name:
        raise BanditError("Give means or an instance, not both.")
    if means:
        return Instance(read_means(means))
    if not name:
        check_whole("Coins", arms := read_whole("Coins", arms_text), 2, MAX_ARMS)
        return Instance.uniform(arms)
    if is_named(name.lower()):
        return named_instance(name.lower(), horizon)
    if len(paths := files_called(name)) != 1:
        raise unknown("instance", name, [*NAMES, *instance_files()])
    return read_instance(paths[0])


class ReplayForm(FormPage):
    def __init__(self) -> None:
        fields = [
            Field("Seed", "", "a number; empty for new luck"),
            Field("Algorithms", "", "like ucb eg3 thompson; empty for all"),
            Field("Coins", "3", "drawn at random"),
            Field("Tosses", "", f"empty for {TOSSES}, or the instance's own"),
            Field("Means", "", "like 0.2,0.5,0.7"),
            Field("Instance", "", "like i1, news or a file of yours"),
            Field("Delay", "", "results come this many tosses late"),
            Field("Batch", "", "results come this many at a time"),
        ]
        about = "Enter shows the algorithms side by side, on this screen only."
        super().__init__("A replay", fields, self._open, about)

    def _open(self, *values: str) -> None:
        seed, algorithms, arms_text, tosses, means, name, delay, batch = values
        players = [player(each.rstrip(",")) for each in algorithms.split()]
        horizon = read_whole("Tosses", tosses) if tosses else None

        def read() -> Deal:
            instance = with_waits(_instance(arms_text, means, name, horizon), delay, batch)
            usual = instance.kind.lab_pulls or min(instance.horizon or TOSSES, LONGEST_USUAL)
            luck = read_whole("Seed", seed) if seed else fresh_seed()
            return Deal(instance, usual if horizon is None else horizon, luck)

        def show(deal: Deal) -> None:
            self.mistake = ""
            self.app.open("replay", deal, players, None, (), True)

        self.later(lambda: in_thread(lambda _: read()), show)
