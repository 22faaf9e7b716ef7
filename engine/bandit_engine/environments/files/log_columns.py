"""Which columns of a test's log hold the arm, the reward and, in a table of counts, the trials."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import pairwise

from bandit_engine.core.errors import BanditError
from bandit_engine.core.text import escaped
from bandit_engine.environments.files.cells import (
    OUTCOMES,
    caseless,
    is_number,
    read_count,
    read_reward,
    tidy,
)
from bandit_engine.environments.files.sheets import Headed, RowBlock
from bandit_engine.environments.files.tables import (
    FAILURES,
    NAME,
    NOTES,
    ORDER,
    REWARD,
    SUCCESSES,
    TRIALS,
)

ARM = "(ab |a b |test |experiment )?(arm|group|variant|variation|version|treatment|bucket)( name)?"
GAIN = f"{REWARD}|{SUCCESSES}|conversion|orders|purchased?|revenue"
PERSON = "(user|visitor|customer|player|session|person) ?(id)?|uid|uuid"
COUNT = f"{TRIALS}|count|size|(total|active|unique) (users|visitors)"
PERIOD = "(event )?(date|day|week|month|hour|period)"
TRUTHS = {"t": 1.0, "f": 0.0}  # as PostgreSQL writes them. Without an f, T is tails
MOST_GROUPS = 0.8  # groups ÷ rows in a grouped table, where most groups have two rows
LISTED = 12  # columns, in a message

Heading = str | int | None  # a column's name or its number from 1, if it was given


@dataclass(frozen=True)
class Places:
    """The columns to read, from 0. A table of counts has `trials` or `failures`."""

    arm: int
    reward: int
    trials: int | None = None
    failures: int | None = None
    period: int | None = None
    grouped: bool = False  # a row counts the trials that had its reward, which is 0 or 1


def find_places(
    sheet: Headed, sample: RowBlock, arm: Heading, reward: Heading, trials: Heading
) -> Places:
    """Find the columns that were asked for, and any others that the header leaves no doubt of."""
    given = [None if each is None else sheet.place_of(str(each)) for each in (arm, reward, trials)]
    taken = [place for place in given if place is not None]
    if len(set(taken)) < len(taken):
        raise BanditError("The arm, the reward and the trials each need a column of their own.")
    arm_place, reward_place, trials_place = given
    free = [i for i, name in enumerate(sheet.header) if name and i not in taken]
    if arm_place is None:
        arm_place = _arm(sheet, sample, free)
        free.remove(arm_place)
    if reward_place is None:
        reward_place = _reward(sheet, free)
        free.remove(reward_place)
    places = Places(arm_place, reward_place, period=next(iter(_among(sheet, PERIOD, free)), None))
    counts = _among(sheet, COUNT, free) if trials_place is None else [trials_place]
    if len(counts) == 1 and _is_grouped(sheet, sample, places, counts[0]):
        return replace(places, trials=counts[0], grouped=True)
    if trials_place is not None:
        return replace(places, trials=trials_place)
    return _with_counts(sheet, sample, places, free)


def reward_reader(sample: RowBlock, place: int) -> Callable[[str, str | None], float]:
    """Return what reads this column's rewards."""
    if "f" not in map(str.lower, _cells(sample, place)):
        return read_reward
    return lambda cell, mark: TRUTHS[key] if (key := cell.lower()) in TRUTHS else read_reward(cell)


def is_newest_first(sheet: Headed, first: RowBlock, last: RowBlock) -> bool:
    """Return whether a column of times, like 2026-03-01 12:00, runs backwards through the log."""
    for place in range(len(sheet.header)):
        if "-" in first.columns[place][0]:  # or a number of eight digits could pass for a date
            cells = *first.columns[place][:-1], *last.columns[place][-2:-1]  # the last may be a sum
            with suppress(ValueError, TypeError):
                times = [datetime.fromisoformat(tidy(cell)) for cell in cells]
                return times[0] > times[-1] and all(a >= b for a, b in pairwise(times))
    return False


def _among(sheet: Headed, pattern: str, places: Sequence[int]) -> list[int]:
    return [place for place in sheet.columns(pattern) if place in places]


def _data(sheet: Headed, places: Sequence[int]) -> list[int]:
    """Return the places that hold neither ids, times nor notes."""
    others = sheet.columns(f"{ORDER}|{PERIOD}|{PERSON}|{NOTES}")
    return [place for place in places if place not in others]


def _is_wordy(sample: RowBlock, place: int) -> bool:
    """Return whether a column has a cell that could not be a reward."""
    cells = set(map(str.lower, _cells(sample, place))) - {"", *OUTCOMES, *TRUTHS}
    return not all(map(is_number, cells))


def _arm(sheet: Headed, sample: RowBlock, free: Sequence[int]) -> int:
    data = _data(sheet, free)
    wordy = [i for i in data if _is_wordy(sample, i)]
    found = _among(sheet, ARM, free) or _among(sheet, NAME, free) or wordy or data
    return _only(sheet, found, free, "which arm each row was given", "arm")


def _reward(sheet: Headed, free: Sequence[int]) -> int:
    data = _data(sheet, free)
    uncounted = [place for place in data if place not in sheet.columns(COUNT)]
    found = _among(sheet, GAIN, free) or uncounted or data
    return _only(sheet, found, data or free, "how each row turned out", "reward")


def _only(sheet: Headed, found: Sequence[int], free: Sequence[int], says: str, name: str) -> int:
    """Return the one column that was found, or else ask for one of the `free` to be named."""
    if len(found) == 1:
        return found[0]
    if not free:
        raise BanditError(f"It needs a column that says {says}.")
    names = [escaped(sheet.header[place])[:40] for place in free[:LISTED]]
    listing = ", ".join(names) + (", …" if free[LISTED:] else "")
    raise BanditError(
        f"Name the column that says {says}, with the keyword {name}. Choose from: {listing}."
    )


def _is_grouped(sheet: Headed, sample: RowBlock, places: Places, count: int) -> bool:
    """Return whether an arm's successes and failures have a row each, as after SQL's GROUP BY."""
    if places.reward in sheet.columns(SUCCESSES) or sheet.columns(PERSON):
        return False
    read, rewards = reward_reader(sample, places.reward), _cells(sample, places.reward)
    outcomes = _readable(lambda cell: read(cell, None), rewards)
    if outcomes != {0, 1} or _readable(read_count, _cells(sample, count)) <= {0, 1}:
        return False
    keys = [
        _cells(sample, place)
        for place in range(len(sheet.header))
        if place in (places.arm, places.period)
        or (place not in (places.reward, count) and _is_wordy(sample, place))
    ]
    groups, rows = set(zip(*keys, strict=True)), set(zip(*keys, rewards, strict=True))
    return len(rows) == len(rewards) and len(groups) <= MOST_GROUPS * len(rows)


def _readable(read: Callable[[str], float], cells: Sequence[str]) -> set[float]:
    """Return the values of the cells that can be read. The others are refused later, by line."""
    values = set()
    for cell in cells:
        with suppress(BanditError):
            values.add(read(cell))
    return values


def _with_counts(sheet: Headed, sample: RowBlock, places: Places, free: Sequence[int]) -> Places:
    """Add the column of trials or of failures, if the rows are counts rather than visitors."""
    trials, failures = _among(sheet, COUNT, free), _among(sheet, FAILURES, free)
    if not (trials or failures) or sheet.columns(PERSON):
        return places
    arms = [*map(caseless, _cells(sample, places.arm))]
    if len(set(arms)) < len(arms) and not _are_counts(sheet, sample, places, trials, failures):
        return places
    place = _only(sheet, trials or failures, trials or failures, "how many were tried", "trials")
    return replace(places, trials=place) if trials else replace(places, failures=place)


def _are_counts(
    sheet: Headed, sample: RowBlock, places: Places, trials: Sequence[int], failures: Sequence[int]
) -> bool:
    """Return whether rows that repeat an arm are counts, as for each day of a test."""
    rewards = _cells(sample, places.reward)
    if trials and set(_cells(sample, trials[0])) == {"1"}:
        return False
    if places.reward in sheet.columns(SUCCESSES) and sheet.columns(f"{TRIALS}|{FAILURES}"):
        return any(map(is_number, rewards))
    try:
        won = [*map(read_count, rewards)]
        tried = [*map(read_count, _cells(sample, (trials or failures)[0]))]
    except BanditError:
        return False
    return max(won) > 1 and all(map(int.__le__, won, tried))


def _cells(sample: RowBlock, place: int) -> list[str]:
    return [*map(tidy, sample.columns[place])]
