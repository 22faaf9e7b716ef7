"""A test's log or table of counts, from a CSV file or a data frame."""

import os.path
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import chain, count, islice
from math import isnan
from pathlib import Path

import numpy as np

from bandit_engine.core.errors import BanditError, at
from bandit_engine.core.text import escaped
from bandit_engine.environments.files.cells import decimal_mark, is_number, read_count
from bandit_engine.environments.files.columns import NO_CODE, Column, NumberColumn, TextColumn
from bandit_engine.environments.files.frames import stream_frame
from bandit_engine.environments.files.log_columns import (
    Heading,
    Places,
    find_places,
    is_newest_first,
    reward_reader,
)
from bandit_engine.environments.files.sheets import SUMMARY, Headed, RowBlock, stream_sheet
from bandit_engine.environments.files.text_files import (
    check_decoded,
    check_unfenced,
    is_file,
    read_lines,
    user_path,
)
from bandit_engine.environments.logged import ArmLog, Counts, Visits

MAX_ROWS = 100_000_000
MAX_CHARACTERS = 50_000_000_000
MAX_ARMS = 1_000
MAX_TRIALS = 10**11  # of an arm
MAX_AMOUNT = 1e30
MAX_PERIODS = 1_000  # past this, neighbouring periods are joined
LONG = 2_000_000  # bytes, from which a file takes a while to read
LINES_A_REPORT = 10_000
PER_VISITOR = "A table of counts takes successes; amounts need a row for each visitor."


def read_log(
    source: object,
    arm: Heading = None,
    reward: Heading = None,
    trials: Heading = None,
    report: Callable[[float], None] = lambda share: None,
) -> ArmLog:
    """Read a file or a data frame, and `report` now and then what share of a file has been read."""
    if not isinstance(source, str | os.PathLike):
        return _read(*stream_frame(source), arm, reward, trials)
    path = user_path(Path(source))
    named = any(not str(each).isdecimal() for each in (arm, reward, trials) if each is not None)
    with at(path.name or str(path)), closing(read_lines(path, MAX_CHARACTERS)) as lines:
        sheet = stream_sheet(chain.from_iterable(_reported(lines, path, report)), named)
        return _read(sheet, sheet.blocks(), arm, reward, trials)


def is_long(source: object) -> bool:
    """Return whether this is a file that will take a while to read."""
    if not isinstance(source, str | os.PathLike):
        return False
    path = user_path(Path(source))
    return is_file(path) and path.stat().st_size > LONG


def _reported(
    lines: Iterator[str], path: Path, report: Callable[[float], None]
) -> Iterator[list[str]]:
    characters = 0
    while some := list(islice(lines, LINES_A_REPORT if characters else 1)):
        if not characters:
            with at("line 1"):
                check_unfenced(some[0])
        characters += sum(map(len, some))
        if size := os.path.getsize(path):  # noqa: PTH202 - a pipe's size is 0
            report(min(characters / size, 1))
        yield some


def _read(
    sheet: Headed, blocks: Iterator[RowBlock], arm: Heading, reward: Heading, trials: Heading
) -> ArmLog:
    if not (sample := next(blocks, None)) or len(sample.lines) < 2:
        raise BanditError("It needs a header, and at least two rows under it.")
    places = find_places(sheet, sample, arm, reward, trials)
    arms, reward_heading = _Arms(sheet.header[places.arm], places.arm), sheet.header[places.reward]
    with at("the header"):
        check_decoded(arms.name + reward_heading)
    data: Visits | Counts
    rewards = _Rewards(reward_heading, places.reward, None, reward_reader(sample, places.reward))
    if places.trials is None and places.failures is None:
        data = _visits(arms, rewards, sheet, sample, blocks)
    else:
        data = _counts(arms, rewards, sheet.header, places, chain([sample], blocks))
    if arms.width < 2:
        raise BanditError(f"Column {arms.name!r:.40} needs at least two different arms.")
    return ArmLog([*map(escaped, arms.values)], escaped(arms.name), escaped(reward_heading), data)


class _Arms(TextColumn):
    def take(self, block: RowBlock) -> None:
        super().take(block)
        if NO_CODE in (codes := self.codes[-len(block.lines) :]):
            message = "The arm is missing. Fill it in, or delete the row."
            raise self.mistake(block, codes.index(NO_CODE), message)
        if self.width > MAX_ARMS:
            raise BanditError(
                f"Column {self.name!r:.40} has over {MAX_ARMS:,} different values, and each would "
                "be an arm. Name the column of versions with the keyword arm."
            )
        if len(self.codes) > MAX_ROWS:
            raise BanditError(f"A log may have {MAX_ROWS:,} rows. Give its counts instead.")

    def drop_total(self) -> bool:
        """Forget a last row that alone is called Total or the like, and return whether it did."""
        named_so = self.width > 2 and SUMMARY.fullmatch(self.values[-1])
        if not named_so or self.codes.index(self.width - 1) < len(self.codes) - 1:
            return False
        del self.values[-1], self.codes[-1]
        return True


class _Rewards(NumberColumn):
    def outcome(self, cell: str) -> int:
        if (reward := self.read(cell, None)) not in (0, 1):
            raise BanditError(f"{cell!r:.40} should be 0 or 1. {PER_VISITOR}")
        return int(reward)

    def take(self, block: RowBlock) -> None:
        # Where few visitors spend, the first amount with decimals may be far down.
        self.mark = self.mark or decimal_mark(set(block.columns[self.place]))
        super().take(block)
        taken = self.numbers[-len(block.lines) :]
        if not sum(map(abs, taken)) <= MAX_AMOUNT:
            for row, number in enumerate(taken):
                if isnan(number):
                    message = "The reward is missing. Write 0 for nothing, or delete the row."
                    raise self.mistake(block, row, message)
                if abs(number) > MAX_AMOUNT:
                    raise self.mistake(block, row, f"{number:g} is too large.")


def _visits(
    arms: _Arms, rewards: _Rewards, sheet: Headed, first: RowBlock, rest: Iterable[RowBlock]
) -> Visits:
    for block in chain([first], rest):
        arms.take(block)
        rewards.take(block)
    if arms.drop_total():
        rewards.numbers.pop()
    if 1 < len(arms.codes) == arms.width:
        raise BanditError(
            f"Each value of {arms.name!r:.40} has only one row. If these are counts, name the "
            "column of successes with the keyword reward, and that of visitors with the keyword "
            "trials."
        )
    codes = array("q", [0]) * len(arms.codes)
    np.asarray(codes)[:] = arms.codes
    if is_newest_first(sheet, first, block):
        codes.reverse()
        rewards.numbers.reverse()
    return Visits(codes, rewards.numbers)


def _counts(
    arms: _Arms,
    wins: _Rewards,
    header: Sequence[str],
    places: Places,
    blocks: Iterable[RowBlock],
) -> Counts:
    """Add up each arm's rows, period by period."""
    other = places.failures if places.trials is None else places.trials
    assert other is not None
    others, successes, trials = Column(header[other], other), array("d"), array("d")
    dates = None if places.period is None else TextColumn(header[places.period], places.period)
    for block in blocks:
        arms.take(block)
        if dates:
            dates.take(block)
        rests = others.read_all(block, read_count)
        if places.grouped:
            outcomes = wins.read_all(block, wins.outcome)
            wons = [outcome * rest for outcome, rest in zip(outcomes, rests, strict=True)]
        else:
            wons = wins.read_all(block, _won)
        for row, (won, rest) in enumerate(zip(wons, rests, strict=True)):
            tried = won + rest if places.trials is None else rest
            if won > tried:
                message = f"{won:,} can't be more than {others.name!r:.40}, which is {tried:,}."
                raise wins.mistake(block, row, f"{message} {PER_VISITOR}")
            successes.append(min(won, MAX_AMOUNT))
            trials.append(min(tried, MAX_AMOUNT))
    if arms.drop_total():
        del successes[-1], trials[-1]
    for name, tried in zip(arms.values, map(int, np.bincount(arms.codes, trials)), strict=True):
        if not 1 <= tried <= MAX_TRIALS:
            raise BanditError(f"Arm {name!r:.40} needs 1 to {MAX_TRIALS:,} trials, not {tried:,}.")
    periods = np.array(_periods(arms, dates, places.grouped))
    periods = periods * min(periods.max() + 1, MAX_PERIODS) // (periods.max() + 1)
    tables = np.zeros((2, periods.max() + 1, arms.width), int)
    for table, counts in zip(tables, (trials, successes), strict=True):
        np.add.at(table, (periods, arms.codes), np.array(counts, int))
    return Counts(*tables.tolist())


def _periods(arms: _Arms, dates: TextColumn | None, grouped: bool) -> list[int]:
    """Number each row's period: by its date or, with no such column, by its turn in its arm."""
    rows = len(arms.codes)
    if rows == arms.width or (grouped and not dates):
        return [0] * rows
    if dates:
        return [code - NO_CODE for code in dates.codes[:rows]]
    turns = [count() for _ in arms.values]
    return [next(turns[arm]) for arm in arms.codes]


def _won(cell: str) -> int:
    try:
        return read_count(cell)
    except BanditError as error:
        if is_number(cell):
            raise BanditError(f"{error} {PER_VISITOR}") from None
        raise
