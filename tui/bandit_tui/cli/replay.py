"""`bandit-tui replay`."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any

import numpy as np
from cyclopts import Parameter

from bandit_engine.core import BanditError, check_whole
from bandit_engine.running import MAX_RUNS, Deal, Trace, trace
from bandit_tui.cli.launch import launch
from bandit_tui.cli.options import AlgorithmFlag, Coins, Display, Format, HorizonFlag, players_in
from bandit_tui.cli.output import note, print_csv, print_json, print_long_table
from bandit_tui.features.common.lineup import Seat, check_room, lineup_for
from bandit_tui.features.common.reading import read_choices
from bandit_tui.features.common.saved_game import TOSSES, fresh_seed
from bandit_tui.ui.wording import short

LONGEST_DEFAULT = 10_000


def replay(
    *,
    seed: Annotated[int | None, Parameter(help="Fixes the coins and the luck.")] = None,
    horizon: HorizonFlag = None,
    algorithm: AlgorithmFlag = (),
    choices: Annotated[str | None, Parameter(help="A person's tosses, like 1,2,2.")] = None,
    run: Annotated[int, Parameter(help="Which of the seed's runs, as in simulate.")] = 1,
    format: Annotated[Format | None, Parameter(help="Print the trace; show no panes.")] = None,
    coins: Coins = Coins(),
    display: Display = Display(),
) -> None:
    """Watch algorithms play the same coins with the same luck.

    bandit-tui replay --seed 7
    bandit-tui replay --instance i1 --horizon 10000 -a ucb -a kl-ucb -a thompson
    bandit-tui replay --seed 7 -a ucb --choices 1,2,2,3 --format csv
    """
    instance = coins.build(horizon)
    if horizon is None:
        horizon = min(instance.horizon or TOSSES, LONGEST_DEFAULT)
    check_whole("The run", run, 1, MAX_RUNS)
    deal = Deal(instance, horizon, fresh_seed() if seed is None else seed, run - 1)
    players, left_out = lineup_for(deal, players_in(algorithm))
    if not players:
        raise BanditError(" ".join(left_out))
    check_room(deal, len(players))
    tossed = None if choices is None else read_choices(choices, instance.arms)
    people = [Trace.of_person(deal, tossed)] if tossed else []
    if format is None:
        from bandit_tui.features.replay.page import ReplayPage

        seat = Seat(tossed) if tossed else None
        launch(
            lambda app: ReplayPage(deal, app.players, seat), display.terminal, players_in(algorithm)
        )
        return

    for sentence in left_out:
        note(sentence)
    traces = [person.extend() for person in people] + [trace(deal, who) for who in players]
    header = ["algorithm", "t", "choice", "reward", "regret", "pseudo_regret"]
    header += [f"index_{arm + 1}" for arm in range(instance.arms)]
    if format == "json":
        runs = [_as_json(each) for each in traces]
        print_json({"means": deal.coins.means, "horizon": horizon, "seed": deal.seed, "runs": runs})
    elif format == "csv":
        print_csv(header, _rows(traces))
    else:
        names = instance.names or [""] * instance.arms
        means = (
            f"{n} {mean:.4g}".lstrip() for n, mean in zip(names, deal.coins.means, strict=True)
        )
        print(f"Seed {deal.seed}. Means: {', '.join(means)}")
        cells = [
            [short(c) if isinstance(c, float) else str(c) for c in row] for row in _rows(traces)
        ]
        print_long_table(header, cells)


def _rewards(played: Trace) -> list[float]:
    return [int(reward) if reward.is_integer() else reward for reward in played.rewards.tolist()]


def _as_json(played: Trace) -> dict[str, Any]:
    return {
        "algorithm": played.text,
        "choices": (played.choices + 1).tolist(),
        "rewards": _rewards(played),
        "indices": np.where(np.isfinite(played.indices), played.indices, None).tolist(),  # type: ignore[call-overload]
        "regret": played.regret[-1],
        "pseudo_regret": played.pseudo_regret[-1],
    }


def _rows(traces: Sequence[Trace]) -> Iterator[list[object]]:
    for played in traces:
        columns = (
            (played.choices + 1).tolist(),
            _rewards(played),
            played.regret.tolist(),
            played.pseudo_regret.tolist(),
        )
        for t, (indices, *cells) in enumerate(zip(played.indices, *columns, strict=True), 1):
            yield [played.text, t, *cells, *indices.tolist()]
