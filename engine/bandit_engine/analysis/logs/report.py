"""A log's findings in plain words, and as the bars of one picture."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import floor, log10
from typing import TYPE_CHECKING

from bandit_engine.analysis.logs.order import Order
from bandit_engine.core.text import escaped

if TYPE_CHECKING:
    from bandit_engine.analysis.logs.findings import ArmFigures, LogFindings, ReplayFigures

ARMS_SHOWN = 20
STRAY = 200  # An arm with this many times fewer rows than the leader is hardly in the test.
STOP = "Could the test have stopped sooner?"
EARN = "Would an algorithm have earned more?"
NO_VISITORS = "That takes a row for each visitor, in the order in which they came."
NO_ORDER = {
    Order.COUNTS: NO_VISITORS,
    Order.DRIFTING_COUNTS: NO_VISITORS,
    Order.BY_REWARD: "The rows are sorted by their reward. Sort them by time to find out.",
    Order.BY_ARM: (
        "The rows come one arm after another. Sort them by time to find out. If the arms really "
        "ran at different times, any gap between them may be due to the time instead."
    ),
}

Writer = Callable[[float], str]


@dataclass(frozen=True)
class IntervalRow:
    """A row of the table, with its mean and interval."""

    cells: Sequence[str]  # its name, rows, mean, interval and note
    low: float
    mean: float
    high: float
    wins: bool  # it is the best arm, or an algorithm that beats the log


@dataclass(frozen=True)
class Report:
    subject: str
    verdict: str
    reason: str
    headings: Sequence[str]
    arms: Sequence[IntervalRow]  # the highest first
    replays: Sequence[IntervalRow]
    key: str  # how to read the picture
    questions: Sequence[tuple[str, str]]  # each with its answer
    mean: float  # of the whole log
    binary: bool
    measure: str

    @property
    def table(self) -> list[Sequence[str]]:
        """The cells under the headings, with a row that parts the algorithms from the arms."""
        gap = [["replayed", *[""] * (len(self.headings) - 1)]] if self.replays else []
        return [*(bar.cells for bar in self.arms), *gap, *(bar.cells for bar in self.replays)]

    @property
    def bars(self) -> Sequence[IntervalRow]:
        return [*self.arms, *self.replays]


def report_on(found: "LogFindings") -> Report:
    """Put the findings into words for someone who knows no statistics."""
    ranked = sorted(found.arms, key=lambda arm: -arm.mean)
    write = _writer(found)
    shown = ranked[:ARMS_SHOWN]
    arm, reward = found.arm_column, found.reward_column
    counted = "trials" if found.order.counted else "rows"
    level = f"{100 * (1 - found.delta):.6g}%"
    key = f"A range like these holds the true figure {level} of the time."
    if len(ranked) > len(shown):
        key += f" These are the top {len(shown)} of {len(ranked):,} arms."
    verdict, reason = _verdict(found, ranked, write, counted)
    return Report(
        subject=f"{reward} by {arm} · {found.rows:,} {counted}",
        verdict=verdict,
        reason=reason,
        headings=[arm, counted, "rate" if found.binary else "mean", "likely range", "chance best"],
        arms=[
            _bar(each, write, each.name, _chance(each.chance_best), each.name == found.best)
            for each in shown
        ],
        replays=[
            _bar(each, write, each.title, "earns more" * each.beats_log, each.beats_log)
            for each in found.algorithms
        ],
        key=key,
        questions=_questions(found, write),
        mean=found.mean,
        binary=found.binary,
        measure=f"{'Rate of' if found.binary else 'Mean'} {reward}",
    )


def _writer(found: "LogFindings") -> Writer:
    """Return a function that writes a mean, with the decimals that the narrowest range needs."""
    scale, unit = (100, "%") if found.binary else (1, "")
    narrowest = scale * min(arm.high - arm.low for arm in found.arms)
    places = min(max(1 - floor(log10(narrowest)), 0), 12) if narrowest > 0 else 2
    return lambda mean: f"{mean * scale:z,.{places}f}{unit}"


def _bar(
    each: "ArmFigures | ReplayFigures", write: Writer, name: str, note: str, wins: bool
) -> IntervalRow:
    interval = f"{write(each.low).removesuffix('%')} to {write(each.high)}"
    cells = escaped(name), f"{each.pulls:,}", write(each.mean), interval, note
    return IntervalRow(cells, each.low, each.mean, each.high, wins)


def _chance(chance: float) -> str:
    """Write a chance, but never as 0% or 100%, which a sample can't show."""
    if min(chance, 1 - chance) < 0.001:
        return "<0.1%" if chance < 0.5 else ">99.9%"
    return f"{chance:.1%}" if min(chance, 1 - chance) < 0.01 else f"{chance:.0%}"


def _name(name: str) -> str:
    return f"“{name if len(name) <= 60 else name[:59] + '…'}”"


def _verdict(
    found: "LogFindings", ranked: "Sequence[ArmFigures]", write: Writer, counted: str
) -> tuple[str, str]:
    first, second = ranked[:2]
    if found.more_rows is not None:
        second = next(arm for arm in ranked if arm.name == found.rival)
    leader, steady = _name(first.name), not found.order.drifts
    gap = f"{write(first.mean)} against {write(second.mean)} for {_name(second.name)}"
    if found.best is not None:
        return f"{leader} is best.", f"It has {gap}: too large a gap to be luck."
    if write(first.mean) == write(second.mean) or (found.more_rows is None and steady):
        reason = f"{leader} and {_name(second.name)} are level, at {write(first.mean)}."
    elif found.more_rows is not None and second.pulls * STRAY < first.pulls:
        reason = (
            f"{leader} leads, with {gap}, but that arm has too few {counted} to rule it out: only "
            f"{second.pulls:,}. Give it more, or take it out of the log."
        )
    elif found.more_rows is not None:
        reason = (
            f"{leader} leads, with {gap}, but that could be luck. If the gap is as large as it "
            f"looks, about {found.more_rows:,} more {counted} would probably settle it."
        )
    else:
        reason = (
            f"{leader} leads, with {gap}, but it may only have had more of the good days. The "
            "arms' shares change through the log, and among rows from the same time it isn't "
            "clearly ahead."
        )
    return "This log can't tell which is best.", reason


def _questions(found: "LogFindings", write: Writer) -> list[tuple[str, str]]:
    if found.order in NO_ORDER:
        return [(f"{STOP} {EARN}", NO_ORDER[found.order])]
    return [(STOP, _stopping(found)), (EARN, _earning(found, write))]


def _stopping(found: "LogFindings") -> str:
    if found.sure_at is None or found.sure_of is None:
        if found.best is None:
            return "No."
        return (
            "No. Checking all along gives luck many more tries, so it takes a clearer lead than "
            "one look at the end does."
        )
    when = f"row {found.sure_at:,} of {found.rows:,}"
    if found.sure_of == found.best:
        return f"Yes, at {when}. By then the lead was clear, even to someone checking all along."
    return (
        f"At {when}, {_name(found.sure_of)} looked surely best, but the later rows don't bear "
        "that out. Something may have changed during the test."
    )


def _earning(found: "LogFindings", write: Writer) -> str:
    if found.order is Order.DRIFTING:
        return (
            "There is no telling. The arms' shares drift through the log, so replaying it to an "
            "algorithm would mislead."
        )
    winners = sorted(
        (each for each in found.algorithms if each.beats_log), key=lambda each: each.mean
    )
    if not winners:
        return f"Replayed on this log, none is clearly above the test's {write(found.mean)}."
    who = escaped(winners[0].title) if len(winners) == 1 else f"{len(winners)} algorithms"
    means = " to ".join(dict.fromkeys([write(winners[0].mean), write(winners[-1].mean)]))
    return (
        f"Yes. Replayed on this log, {who} would have had {means} where the test had "
        f"{write(found.mean)}, by giving more visitors the better arms."
    )
