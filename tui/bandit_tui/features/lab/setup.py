"""What the lab is to run, and the form that asks for it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from bandit_engine.algorithms import Player, lab_line_up, player
from bandit_engine.core import MOST_REWARD, BanditError, Goal, goal_named
from bandit_engine.environments import Instance, is_named, load_instance
from bandit_engine.running import Deal
from bandit_tui.features.common.lengths import lab_length
from bandit_tui.features.common.reading import read_means, read_whole, with_waits
from bandit_tui.ui.field import Field
from bandit_tui.ui.form import FormPage


@dataclass(frozen=True)
class LabSetup:
    name: str  # what was typed for the instance
    instance: Instance
    players: Sequence[Player]
    horizon: int
    runs: int
    seed: int = 0
    label: str = ""  # a labelled table's column
    goal: Goal = MOST_REWARD

    @property
    def deal(self) -> Deal:
        return Deal(self.instance, self.horizon, self.seed, goal=self.goal)

    @property
    def from_file(self) -> bool:
        return not is_numbers(self.name) and not is_named(self.name)

    def players_for(self, instance: Instance, goal: Goal) -> Sequence[Player]:
        """Swap the usual players for those that suit a new instance, and keep any others."""
        usual = lab_line_up(self.instance, self.goal)
        if not set(usual) <= {who.text for who in self.players}:
            return self.players
        own = [who for who in self.players if who.text not in usual]
        return [*map(player, lab_line_up(instance, goal)), *own]


def is_numbers(text: str) -> bool:
    return not text.strip("0123456789.,; ")


def read_instance(text: str, horizon: int, label: str, tell: Callable[[str], None]) -> Instance:
    """Read a number of uniform coins, a list of means, a name or a file."""
    if text.isdecimal():
        return Instance.uniform(read_whole("Coins", text))
    if is_numbers(text):
        return Instance(read_means(text))
    return load_instance(text, horizon, label or None, tell)


def read_goal(name: str, delta: str, threshold: str) -> Goal:
    try:
        chance = float(delta) if delta else None
    except ValueError:
        raise BanditError(f"Delta must be a number, like 0.1, not {delta!r:.40}.") from None
    return goal_named(name.lower() or MOST_REWARD.name, chance, threshold.lower() or None)


def setup_form(
    plan: LabSetup, adopt: Callable[[LabSetup], None], tell: Callable[[str], None]
) -> FormPage:
    def submit(
        name: str, horizon: str, runs: str, seed: str, delay: str, batch: str, label: str, *aim: str
    ) -> None:
        length, goal = read_whole("Horizon", horizon), read_goal(*aim)
        notes: list[str] = []
        instance = read_instance(name, length, label, notes.append)
        if name != plan.name and length == plan.horizon:
            length = lab_length(instance, name) or length
        instance = with_waits(instance, delay, batch)
        numbers = read_whole("Runs", runs), read_whole("Seed", seed)
        players = plan.players_for(instance, goal)
        adopt(LabSetup(name, instance, players, length, *numbers, label, goal))
        for note in notes:
            tell(note)

    delay, batch = plan.instance.delay, plan.instance.batch
    delta, heuristic = plan.goal.delta, plan.goal.settings.get("threshold") == "heuristic"
    fields = [
        Field("Instance", plan.name),
        Field("Horizon", str(plan.horizon), "pulls in a run; an instance may set it"),
        Field("Runs", str(plan.runs), "more runs, smaller errors"),
        Field("Seed", str(plan.seed), "fixes all the luck"),
        Field("Delay", str(delay or ""), "rewards come this many pulls late"),
        Field("Batch", str(batch if batch > 1 else ""), "rewards come this many at a time"),
        Field("Label", plan.label, "the column of labels, for a table"),
        Field("Goal", plan.goal.name, "reward, or best to name the best arm"),
        Field("Delta", str(delta or ""), "with best: stop when sure, like 0.1"),
        Field("Threshold", "heuristic" * heuristic, "with delta: proved, or heuristic"),
    ]
    about = (
        "The instance is i1, hard, testbed, adversary, a scenario such as news, a file, means such "
        "as 0.2,0.5,0.7, or a number of coins to draw afresh for each run."
    )
    return FormPage("Set up the lab", fields, submit, about)
