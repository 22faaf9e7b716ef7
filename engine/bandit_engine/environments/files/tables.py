"""An instance from a table: of means, of counts, of single rewards, or of rewards' chances."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from statistics import fmean
from typing import TypeVar

from bandit_engine.core.errors import BanditError, at, checked
from bandit_engine.core.text import check_text
from bandit_engine.environments.files.cells import (
    decimal_mark,
    is_number,
    own_mark,
    read_count,
    read_number,
    read_reward,
)
from bandit_engine.environments.files.sheets import SUMMARY, Row, Sheet, read_sheet
from bandit_engine.environments.files.text_files import check_decoded, check_unfenced
from bandit_engine.environments.instance import Instance, Words
from bandit_engine.environments.limits import MAX_NAME
from bandit_engine.environments.shapes import Table

# What a header may call each sort of column.
NAME = (
    "name|label|(arm|coin|ad|action|choice|variant|variation|version|option|treatment|group|"
    "machine|page|keyword|campaign|item)( name| id| number| index)?"
)
MEAN = "(true )?mean( reward)?"
RATE = (
    "p|mu|μ|ctr|cvr|average|"
    "((true|click|click through|conversion|success|win) )?(rate|prob|probability|chance)"
)
SUCCESSES = "clicks|successes|conversions|heads|wins|sales|purchases|signups|opens"
TRIALS = "n|views|impressions|trials|visitors|visits|users|sessions|pulls|tosses|plays|sent|total"
FAILURES = "failures|tails|losses"
REWARD = "reward|outcome|result|click|clicked|converted|success|win"
VALUE = "value"
NOTES = "notes?|remarks?|comments?|description"
ORDER = "|unnamed 0|index|id|row|t|time|timestamp|date|day|step|round|trial|pull|toss|user( id)?"

HEADERS = "such as name,mean or name,clicks,views or arm,reward"
LABELLED = (
    "If each row is an example with a label, name that column with --label. "
    "If it is the log of an A/B test, give it to bandit-tui evaluate."
)
FROM_A_LOG = Words(story="The rates in a log are taken as true here, luck and all.")

Cell = TypeVar("Cell")


def instance_from_table(text: str) -> Instance:
    with at("line 1"):
        check_unfenced(text[:80].partition("\n")[0])
    if re.search(r"^[ \t]*(means[ \t]*=|\[\[arms)", text, re.M):
        raise BanditError("A TOML file's name must end in .toml.")
    text = _without_comments(text)
    sheet = read_sheet(text)
    if len(sheet.rows) > 2 and SUMMARY.fullmatch(sheet.rows[-1].cells[0]):
        sheet = Sheet(sheet.header, sheet.rows[:-1])
    if not sheet.rows:
        raise BanditError("It needs at least two means, and has none.")
    if len(sheet.rows[0].cells) > 1:
        return _with_header(sheet) if sheet.header else _without_header(sheet)
    paired = all(re.fullmatch(r"\d+,[01]", row.cells[0]) for row in sheet.rows)
    if paired and '"' not in text and not sheet.columns(f"{MEAN}|means|{RATE}"):
        first = sheet.rows[0]
        raise BanditError(
            f"line {first.line}: {first.cells[0]} could be two columns, or a mean with a decimal "
            "comma. A header settles it: make the first line arm,reward or mean."
        )
    return _listed(sheet, None, 0)


def _without_comments(text: str) -> str:
    """Drop comments. Any hash starts one among bare numbers, but Ad #1 is a name."""
    text = re.sub(r"\r\n?", "\n", text)
    bare = re.sub(r"#.*", "", text)
    if bare.strip() and re.fullmatch(r'[\d\s.,;%"eE+-]*', bare):
        return bare
    return re.sub(r"^[ \t]*#+( .*)?$|(?<=[\d%])[ \t]+# .*", "", text, flags=re.M)


def _without_header(sheet: Sheet) -> Instance:
    first, *others = sheet.rows
    if not others:
        with at(f"line {first.line}"):
            return _instance([], [_share(cell) for cell in first.cells])
    labels = [row.cells[0] for row in sheet.rows]
    numbered = _is_counting(labels) and labels[-1] != "1"
    if len(first.cells) == 2 and (numbered or not any(map(is_number, labels))):
        return _listed(sheet, 0, 1)
    cells = {cell for row in sheet.rows for cell in row.cells}
    if all(map(is_number, first.cells)) and not all(map(str.isdecimal, cells)):
        rewards = [_number(cell) for cell in first.cells]
        if len(others) > 1 and all(0 <= low < high <= 1 for low, high in pairwise(rewards)):
            return _reward_tables(rewards, others)
    raise BanditError(
        f"line {first.line}: These {len(first.cells)} columns could mean several things. Write "
        f"one mean a line, or add a header, {HEADERS}, or each arm's name."
    )


def _reward_tables(rewards: Sequence[float], rows: Sequence[Row]) -> Instance:
    tables = []
    for row in rows:
        with at(f"line {row.line}, read as the chances of the first row's rewards"):
            tables.append(Table(rewards, [_number(cell) for cell in row.cells]))
    return Instance([table.mean for table in tables], shapes=tables)


def _with_header(sheet: Sheet) -> Instance:
    def column(pattern: str) -> int | None:
        found = sheet.columns(pattern)
        if len(found) > 1:
            names = " and ".join(repr(sheet.header[i]) for i in found[:2])
            raise BanditError(f"The columns {names} could serve alike. Keep one of them.")
        return found[0] if found else None

    ordering = sheet.columns(ORDER)
    others = sorted({*range(len(sheet.header))} - {*ordering, *sheet.columns(NOTES)})
    numeric = [i for i in others if any(is_number(row.cells[i]) for row in sheet.rows)]
    texts = sorted({*others} - {*numeric, *sheet.columns(REWARD)})
    wordy = [i for i in ordering if re.match(r"[^\W\d]", sheet.rows[0].cells[i])]
    name = next(iter(sheet.columns(NAME) + texts + wordy), None)
    numeric = [i for i in numeric if i != name]

    if (mean := column(MEAN)) is not None:
        return _listed(sheet, name, mean)
    if sheet.columns(SUCCESSES) and sheet.columns(f"{TRIALS}|{FAILURES}"):
        successes, trials, failures = column(SUCCESSES), column(TRIALS), column(FAILURES)
        rest = failures if trials is None else trials
        assert successes is not None and rest is not None
        return _counted(sheet, name, successes, rest, failures=trials is None)
    if (rate := column(RATE)) is not None:
        return _listed(sheet, name, rate)
    if name is not None and (reward := column(REWARD)) is not None:
        return _logged(sheet, name, reward)
    try:
        if len(numeric) == 1 and not sheet.columns(f"{SUCCESSES}|{TRIALS}"):
            return _listed(sheet, name, numeric[0])
        if len(numeric) > 1 and (name is None or name in ordering):
            return _column_means(sheet, numeric)
    except BanditError as error:
        raise BanditError(f"{error} {LABELLED}") from None
    raise BanditError(
        f"The header {','.join(sheet.header)!r:.60} doesn't say which column gives the means. "
        f"Use names {HEADERS}. {LABELLED}"
    )


def _listed(sheet: Sheet, name: int | None, mean: int) -> Instance:
    """Read a table that has a row for each arm, with its mean."""
    names = [] if name is None else _column(sheet, name, _name)
    lines: dict[str, int] = {}
    for each, row in zip(names, sheet.rows, strict=False):
        if lines.setdefault(each, row.line) != row.line:
            raise BanditError(
                f"line {row.line}: {each!r} is on line {lines[each]} too. Give each arm one row, "
                "or head a log of pulls arm,reward."
            )
    mark = decimal_mark(cell for row in sheet.rows for cell in row.cells)
    valued = [i for i in sheet.columns(VALUE) if i != mean][:1]
    values = [_column(sheet, i, partial(read_number, mark=mark)) for i in valued]
    return _instance(names, _column(sheet, mean, _share_reader(sheet, mean)), *values)


def _counted(sheet: Sheet, name: int | None, wins: int, rest: int, failures: bool) -> Instance:
    """Read successes with their trials or failures, adding up the rows of one name."""
    names = [str(i) for i in range(len(sheet.rows))]
    names = names if name is None else _column(sheet, name, _name)
    won: dict[str, int] = defaultdict(int)
    tried: dict[str, int] = defaultdict(int)
    counts = _column(sheet, wins, read_count), _column(sheet, rest, read_count)
    for row, each, successes, other in zip(sheet.rows, names, *counts, strict=True):
        trials = successes + other if failures else other
        if successes > trials:
            raise BanditError(
                f"line {row.line}: {sheet.header[wins]} ({successes:,}) can't be more than "
                f"{sheet.header[rest]} ({trials:,})."
            )
        won[each] += successes
        tried[each] += trials
    for row, each in zip(sheet.rows, names, strict=True):
        if not tried[each]:
            raise BanditError(f"line {row.line}: An arm that was never tried has no mean.")
    return _instance(list(won), [won[each] / tried[each] for each in won]).changed(words=FROM_A_LOG)


def _logged(sheet: Sheet, name: int, reward: int) -> Instance:
    """Read a log that has a row for each pull."""
    seen = defaultdict(list)
    rewards = _column(sheet, reward, _reward)
    for each, outcome in zip(_column(sheet, name, _name), rewards, strict=True):
        seen[each].append(outcome)
    names = sorted(seen, key=_number) if all(map(is_number, seen)) else list(seen)
    return _instance(names, [fmean(seen[each]) for each in names]).changed(words=FROM_A_LOG)


def _column_means(sheet: Sheet, columns: Sequence[int]) -> Instance:
    """Read a table that has a column of rewards for each arm, perhaps of unequal lengths."""
    means = []
    for i in columns:
        filled = Sheet(sheet.header, [row for row in sheet.rows if row.cells[i]])
        with at(f"column {sheet.header[i]!r:.40}, read as an arm's rewards"):
            means.append(fmean(_column(filled, i, _share_reader(sheet, i, "A reward"))))
    with at("the header"):
        return _instance([_name(sheet.header[i]) for i in columns], means)


def _instance(
    names: Sequence[str], means: Sequence[float], values: Sequence[float] = ()
) -> Instance:
    if len(means) < 2:
        raise BanditError(f"It needs at least two means, and has {len(means)}.")
    return Instance(means, names=() if _is_counting(names) else names, values=values)


def _is_counting(names: Sequence[str]) -> bool:
    """Return whether the names only number the arms, from 0 or from 1."""
    return any(list(names) == [str(i + first) for i in range(len(names))] for first in (0, 1))


def _column(sheet: Sheet, column: int, read: Callable[[str], Cell]) -> list[Cell]:
    known: dict[str, Cell] = {}  # a log repeats a few cells many times
    for row in sheet.rows:
        if (cell := row.cells[column]) not in known:
            with at(f"line {row.line}"):
                known[cell] = read(cell)
    return [known[row.cells[column]] for row in sheet.rows]


def _name(cell: str) -> str:
    if not cell:
        raise BanditError("An arm's name is missing.")
    check_decoded(cell)
    check_text("An arm's name", cell, MAX_NAME)
    return cell


def _number(cell: str) -> float:
    """Read a number that is too small for its comma to group thousands."""
    if not is_number(cell) and re.search(r"\d[,; ]+\d", cell):
        raise BanditError(
            f"{cell!r:.40} is not a number. Write one mean a line, or give each row the same "
            "columns."
        )
    return read_number(cell, own_mark(cell))


def _share(cell: str, name: str = "A mean") -> float:
    if 1 < (number := _number(cell)) <= 100 and not cell.endswith("%"):
        raise BanditError(
            f"{name} must be a number from 0 to 1, not {cell}. For a percentage, write {cell}%; "
            f"for other columns, use a header {HEADERS}."
        )
    return checked(name, number)


def _share_reader(sheet: Sheet, column: int, name: str = "A mean") -> Callable[[str], float]:
    """Return a column's reader. Under a header such as `Rate (%)`, numbers are percentages."""
    heading = sheet.header[column] if sheet.header else ""
    unit = "%" if re.search(r"(?<![\d ]) *%|per ?cent", heading, re.I) else ""
    return lambda cell: _share(cell + unit if is_number(cell + unit) else cell, name)


def _reward(cell: str) -> float:
    return checked("A reward", read_reward(cell, own_mark(cell)))
