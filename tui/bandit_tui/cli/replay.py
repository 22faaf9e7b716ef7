"""`bandit-tui replay`."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

import numpy as np
from cyclopts import Parameter

from bandit_engine.analysis import check_matplotlib
from bandit_engine.core import BanditError, check_whole
from bandit_engine.running import MAX_RUNS, Deal, Trace
from bandit_tui.cli.destinations import check_writable, save_file
from bandit_tui.cli.launch import launch
from bandit_tui.cli.options import (
    AlgorithmFlag,
    Display,
    Format,
    GoalFlags,
    HorizonFlag,
    ProblemFlags,
    players_in,
)
from bandit_tui.cli.output import Row, print_csv, print_json, print_long_table
from bandit_tui.cli.streams import note
from bandit_tui.features.common.goals.looks import goal_look
from bandit_tui.features.common.kinds.looks import look_of
from bandit_tui.features.common.lineup import Seat, check_room, lineup_for
from bandit_tui.features.common.reading import read_choices
from bandit_tui.features.common.saved_game import fresh_seed
from bandit_tui.ui.wording import counted, short

LONGEST_DEFAULT = 10_000


def replay(
    *,
    seed: Annotated[int | None, Parameter(help="Fixes the coins and the luck.")] = None,
    horizon: HorizonFlag = None,
    algorithm: AlgorithmFlag = (),
    choices: Annotated[str | None, Parameter(help="A person's tosses, like 1,2,2.")] = None,
    run: Annotated[int, Parameter(help="Which of the seed's runs, as in simulate.")] = 1,
    format: Annotated[Format | None, Parameter(help="Print the trace; show no panes.")] = None,
    save: Annotated[
        Path | None, Parameter(help="Save the panes: a .gif of up to 100 frames, or a .png.")
    ] = None,
    at: Annotated[int | None, Parameter(help="The pull at which --save stops (the last).")] = None,
    large: Annotated[
        bool, Parameter(help="Two or three large panes, for a projector.", show_default=False)
    ] = False,
    problem_flags: ProblemFlags = ProblemFlags(),
    goal_flags: GoalFlags = GoalFlags(),
    display: Display = Display(),
) -> None:
    """Watch algorithms play the same problem, side by side.

    bandit-tui replay --seed 7
    bandit-tui replay --instance i1 --horizon 10000 -a ucb -a kl-ucb -a thompson
    bandit-tui replay --seed 7 -a ucb --choices 1,2,2,3 --format csv
    bandit-tui replay --seed 7 -a ucb -a thompson --large --save race.gif
    bandit-tui replay --goal best --delta 0.1 --means 0.7,0.5,0.2
    """
    instance, goal = problem_flags.build(horizon), goal_flags.build()
    if horizon is None and instance.kind.lab_pulls and choices is None:
        horizon = instance.kind.lab_pulls
    elif horizon is None:
        horizon = min(goal_look(goal).replay_length(instance.horizon), LONGEST_DEFAULT)
    check_whole("The run", run, 1, MAX_RUNS)
    deal = Deal(instance, horizon, fresh_seed() if seed is None else seed, run - 1, goal)
    if save:
        _check_picture(save, display)
        check_whole("--at", at := horizon if at is None else at, 1, horizon)
    elif at is not None:
        raise BanditError("--at is the pull that a picture shows. Add --save FILE.png.")
    chosen = players_in(algorithm)
    players, left_out = lineup_for(deal, chosen)
    if not players:
        raise BanditError(" ".join(left_out))
    check_room(deal, len(players))
    tossed = None if choices is None else read_choices(choices, instance.arms)
    people = [Trace.of_person(deal, tossed)] if tossed else []
    if not (format or save):
        from bandit_tui.features.replay.page import ReplayPage

        seat = Seat(tossed) if tossed else None
        launch(
            lambda app: ReplayPage(deal, app.players, seat, presenting=large),
            display.terminal,
            chosen,
        )
        return

    for sentence in left_out:
        note(sentence)
    traces = people + [Trace.of(deal, who) for who in players]
    if save and at:
        _save(save, traces, at, bool(people), large, display)
    if format:
        _print([each.extend() for each in traces], format)


def _check_picture(path: Path, display: Display) -> None:
    if path.suffix.lower() not in (".gif", ".png"):
        raise BanditError(f"--save needs a name that ends in .gif or .png, not {path.name!r}.")
    if display.theme == "terminal":
        raise BanditError("A picture has no terminal's colours. Use --theme dark or light.")
    check_matplotlib("--save")
    check_writable(path)


def _save(
    path: Path, traces: Sequence[Trace], last: int, pinned: bool, large: bool, display: Display
) -> None:
    from bandit_tui.features.replay.film import canvases_of, frame_seconds, pulls_shown
    from bandit_tui.ui.palette import PALETTES
    from bandit_tui.ui.picture import gif_of, png_of

    palette, moving = PALETTES[display.theme or "dark"], path.suffix.lower() == ".gif"
    for each in traces:
        while each.lacks(last):
            each.play_on(last)
    last = min(last, max(each.length for each in traces))  # they may all have stopped, being sure
    pulls = pulls_shown(last) if moving else [last]
    canvases = canvases_of(traces, pulls, pinned, large)
    if moving:
        save_file(path, gif_of(canvases, palette, frame_seconds(len(pulls))))
    else:
        save_file(path, png_of(canvases[0], palette))
    for each in traces:
        if each.fault and each.played < last:
            note(each.fault)
    what = f"{counted(len(pulls), 'frame')}, to pull {last:,}" if moving else f"pull {last:,}"
    note(f"Saved {path}: {what}, of seed {traces[0].deal.seed}.")


def _print(traces: Sequence[Trace], format: Format) -> None:
    deal = traces[0].deal
    coins = deal.coins
    contexts = coins.contexts_until(deal.horizon)
    names = [context.name for context in contexts if context.name]
    if format == "json":
        whole: Row = {"means": coins.kind.true_means, "horizon": deal.horizon, "seed": deal.seed}
        whole |= coins.kind.about_regret
        if contexts:
            whole["contexts"] = [{"name": c.name, "features": c.features} for c in contexts]
        print_json({**whole, "runs": [_as_json(each) for each in traces]})
        return
    header = ["algorithm", "t", "choice", "reward", "regret", *look_of(coins).columns(traces[0])]
    header += [f"index_{arm + 1}" for arm in range(coins.arms)] + (["context"] if names else [])
    rows = _rows(traces, names)
    if format == "csv":
        print_csv(header, rows)
        return
    print(f"Seed {deal.seed}. {_truth(deal)}")
    cells = [[short(c) if isinstance(c, float) else str(c) for c in row] for row in rows]
    print_long_table(header, cells)
    for each in traces:
        if conclusion := goal_look(deal.goal).conclusion(each, each.length):
            print(f"{each.text}: {conclusion}")


def _truth(deal: Deal) -> str:
    coins = deal.coins
    named = zip(coins.names or [""] * coins.arms, coins.means, strict=True)
    listed = ", ".join(f"{name} {mean:.4g}".lstrip() for name, mean in named)
    return look_of(coins).means_in_words(coins, listed)


def _rewards(played: Trace) -> list[float]:
    return [int(reward) if reward.is_integer() else reward for reward in played.rewards.tolist()]


def _as_json(played: Trace) -> Row:
    pseudo_regret = played.pseudo_regret
    return {
        "algorithm": played.text,
        "choices": (played.choices + 1).tolist(),
        "rewards": _rewards(played),
        "indices": np.where(np.isfinite(played.indices), played.indices, None).tolist(),  # type: ignore[call-overload]
        "regret": played.regret[-1],
        "pseudo_regret": None if pseudo_regret is None else pseudo_regret[-1],
        **look_of(played.deal.coins).exported(played),
        **goal_look(played.deal.goal).exported(played),
    }


def _rows(traces: Sequence[Trace], contexts: Sequence[str]) -> Iterator[list[object]]:
    for played in traces:
        columns = (
            (played.choices + 1).tolist(),
            _rewards(played),
            played.regret.tolist(),
            *look_of(played.deal.coins).columns(played).values(),
        )
        for t, (indices, *cells) in enumerate(zip(played.indices, *columns, strict=True), 1):
            yield [played.text, t, *cells, *indices.tolist(), *contexts[t - 1 : t]]
