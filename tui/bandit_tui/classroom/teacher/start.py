"""The form that starts a round. The class may be watching, so the means are typed unseen."""

from collections.abc import Callable

from bandit_engine.core import BanditError, check_whole, unknown
from bandit_engine.environments import SCENARIOS, Instance, named_instance
from bandit_engine.running import Deal
from bandit_tui.classroom.room.room import Room
from bandit_tui.classroom.room.rounds import secret_seed, with_new_figures
from bandit_tui.features.common.reading import read_means, read_whole, with_waits
from bandit_tui.features.common.saved_game import MAX_COINS, MAX_TOSSES, TOSSES
from bandit_tui.ui.field import Field
from bandit_tui.ui.form import FormPage

ABOUT = (
    "Enter starts it on every student's screen. The coins are drawn at random unless you give "
    "means or a scenario. A scenario gets new, secret figures."
)


def _chosen_coins(means: str) -> Instance:
    try:
        instance = Instance(read_means(means))
        check_whole("Coins", instance.arms, 2, MAX_COINS)
    except BanditError:  # its message would quote what was typed
        raise BanditError(
            f"Give 2 to {MAX_COINS} means from 0 to 1, with points, and commas between them."
        ) from None
    return instance


def read_round(coins: str, tosses: str, means: str, scenario: str, delay: str, batch: str) -> Deal:
    if means and scenario:
        raise BanditError("Give means or a scenario, not both.")
    if scenario:
        if scenario not in SCENARIOS:
            raise unknown("scenario", scenario, SCENARIOS)
        instance = with_new_figures(named_instance(scenario))
    elif means:
        instance = _chosen_coins(means)
    else:
        check_whole("Coins", arms := read_whole("Coins", coins), 2, MAX_COINS)
        instance = Instance.uniform(arms)
    horizon = read_whole("Tosses", tosses) if tosses else instance.horizon or TOSSES
    check_whole("Tosses", horizon, 1, MAX_TOSSES)
    return Deal(with_waits(instance, delay, batch), horizon, secret_seed())


def _shares_luck(luck: str) -> bool:
    if luck.lower() not in ("", "own", "same"):
        raise BanditError("For Luck, give own (each student's own) or same (the same for all).")
    return luck.lower() == "same"


def round_form(room: Room, then: Callable[[], object]) -> FormPage:
    def start(
        coins: str, tosses: str, means: str, scenario: str, delay: str, batch: str, luck: str
    ) -> None:
        scenario = scenario.lower()
        deal = read_round(coins, tosses, means, scenario, delay, batch)
        room.start(deal, scenario, _shares_luck(luck))
        then()

    fields = [
        Field("Coins", "3", f"2 to {MAX_COINS}"),
        Field("Tosses", "", f"to {MAX_TOSSES:,}; empty for {TOSSES} or a scenario's"),
        Field("Means", "", "like 0.2,0.5,0.7; hidden as you type", secret=True),
        Field("Scenario", "", ", ".join(SCENARIOS)),
        Field("Delay", "", "results come this many tosses late"),
        Field("Batch", "", "results come this many at a time"),
        Field("Luck", "own", "own, or same: the same luck for all"),
    ]
    return FormPage(f"Round {room.records.next_round}", fields, start, ABOUT)
