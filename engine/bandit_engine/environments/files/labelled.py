"""A labelled table as a contextual problem: the rows are the contexts, and the labels the arms."""

import re
from array import array
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, pairwise

import numpy as np
from numpy.typing import NDArray

from bandit_engine.core.errors import BanditError, at
from bandit_engine.core.text import escaped
from bandit_engine.environments.contexts import (
    MAX_FEATURES,
    MAX_LABELS,
    MAX_ROWS,
    MAX_TABLE_CELLS,
    LabelledTable,
)
from bandit_engine.environments.files.cells import caseless, decimal_mark, holds_numbers, tidy
from bandit_engine.environments.files.columns import NO_CODE, NumberColumn, TextColumn
from bandit_engine.environments.files.sheets import RowBlock, stream_sheet
from bandit_engine.environments.files.text_files import check_decoded
from bandit_engine.environments.instance import Instance, Words
from bandit_engine.environments.limits import MAX_FEATURE_NAME, MAX_NAME

STORY = "Each row shows its features. Name its label: the right one pays 1, and the rest 0."
UNNAMED = re.compile(r"|Unnamed: \d+")  # as pandas and R head their row numbers
ID_NAME = re.compile(
    r"(?i:(.*[\W_])?(id|uuid|guid)([\W_].*)?|index|row[\W_]?(number)?|n[or]\.?|#)|.*[a-z]I[dD]"
)
ENOUGH_ROWS = 20  # to know a column of ids by its cells alone

FeatureColumn = NumberColumn | TextColumn
Mask = NDArray[np.bool_]


def instance_from_labelled(
    lines: Iterator[str], label: str, tell: Callable[[str], None]
) -> Instance:
    """Read a labelled table, and `tell` which of its rows and columns were left out."""
    sheet = stream_sheet(lines, needs_header=not label.isdecimal())
    blocks = sheet.blocks()
    if not (sample := next(blocks, None)):
        raise BanditError("It needs a header, and rows under it.")
    with at("the header"):
        check_decoded("".join(sheet.header))
    place = sheet.place_of(label)
    labels = TextColumn(sheet.header[place], place)
    columns, ids = _columns(sheet.header, place, sample)
    for block in chain([sample], blocks):
        for column in (*columns, labels):
            column.take(block)
        _check_size(labels, columns)
    kept = _complete_rows([*columns, labels])
    left_out = _left_out(kept, ids)
    instance = _instance(labels, columns, kept, f"{STORY} {left_out}".strip())
    if left_out:
        tell(left_out)
    return instance


def _columns(
    header: Sequence[str], label: int, sample: RowBlock
) -> tuple[list[FeatureColumn], list[str]]:
    """Return the columns of features, and the names of those that hold ids.

    Ids are left out, since they would give a sorted table's labels away.
    """
    places = [i for i, name in enumerate(header) if i != label and not UNNAMED.fullmatch(name)]
    ids = [i for i in places if _holds_ids(header[i], sample.columns[i], i == 0)]
    if (count := len(places) - len(ids)) >= MAX_FEATURES:
        raise BanditError(f"It has {count:,} columns of features, and may have {MAX_FEATURES - 1}.")
    if not count:
        raise BanditError(
            f"It needs a named column of features, beside {header[label]!r:.40}."
            + (f" Column {header[ids[0]]!r:.40} holds ids." if ids else "")
        )
    cells = {i: sample.columns[i] for i in places if i not in ids}
    marks = {i: decimal_mark(cells[i]) for i in cells if holds_numbers(cells[i])}
    usual = next(filter(None, marks.values()), None)
    columns = [
        NumberColumn(header[i], i, marks[i] or usual) if i in marks else TextColumn(header[i], i)
        for i in cells
    ]
    return columns, [header[i] for i in ids]


def _holds_ids(name: str, sample: Sequence[str], is_first: bool) -> bool:
    """Return whether nearly every row has its own cell, which names it rather than measures it."""
    cells = [cell.removesuffix(".0") for cell in map(tidy, sample) if cell]
    if not cells or len(set(cells)) < 0.9 * len(cells):
        return False
    named, enough = bool(ID_NAME.fullmatch(name)), len(cells) >= ENOUGH_ROWS
    if all(cell.isdecimal() for cell in cells):
        steps = (float(after) - float(before) for before, after in pairwise(cells))
        return named or (enough and is_first and set(steps) == {1})
    return (named or enough) and not holds_numbers(cells)


def _width(columns: Sequence[FeatureColumn]) -> int:
    return 1 + sum(column.width for column in columns)


def _check_size(labels: TextColumn, columns: Sequence[FeatureColumn]) -> None:
    if labels.width > MAX_LABELS:
        raise BanditError(
            f"Column {labels.name!r:.40} has over {MAX_LABELS:,} different labels, and each would "
            "be an arm. Name a column of classes."
        )
    if _width(columns) > MAX_FEATURES:
        widest = max(columns, key=lambda column: column.width)
        raise BanditError(
            f"A table may have {MAX_FEATURES} features, and each value of a text column is one. "
            f"Column {widest.name!r:.40} has {widest.width:,} or more. Delete it."
        )
    if (rows := len(labels.codes)) > MAX_ROWS or rows * _width(columns) > MAX_TABLE_CELLS:
        raise BanditError(
            f"A table may have {MAX_ROWS:,} rows, and rows × features of {MAX_TABLE_CELLS:,}. "
            "Keep a sample of its rows."
        )


def _gaps(column: FeatureColumn) -> Mask:
    if isinstance(column, TextColumn):
        return np.asarray(np.asarray(column.codes) == NO_CODE)
    return np.asarray(np.isnan(column.numbers))


def _complete_rows(columns: Sequence[FeatureColumn]) -> Mask:
    """Mark the rows that have no empty cell, and refuse a table that would lose most of them."""
    kept = ~_gaps(columns[0])
    for column in columns[1:]:
        kept &= ~_gaps(column)
    if kept.sum() < len(kept) / 2:
        worst = max(columns, key=lambda column: _gaps(column).sum())
        raise BanditError(
            f"Most rows have an empty cell, and would be left out. Column {worst.name!r:.40} is "
            f"empty in {_gaps(worst).sum():,} of {len(kept):,}. Fill it in, or delete it."
        )
    return kept


def _left_out(kept: Mask, ids: Sequence[str]) -> str:
    """Say what was left out, or return nothing if all was kept."""
    sentences = []
    if lost := len(kept) - int(kept.sum()):
        sentences.append(f"Left out {lost:,} of {len(kept):,} rows, for an empty cell.")
    if ids:
        names = ", ".join(f"'{_cut(name, MAX_NAME)}'" for name in ids[:3])
        more = f" and {len(ids) - 3:,} more" if ids[3:] else ""
        sentences.append(f"Left out the ids in {names}{more}.")
    return " ".join(sentences)


def _instance(labels: TextColumn, columns: list[FeatureColumn], kept: Mask, story: str) -> Instance:
    arms, answers = _sorted(labels, kept)
    if len(arms) < 2:
        raise BanditError(f"Column {labels.name!r:.40} needs at least two different labels.")
    for column in columns:
        if isinstance(column, TextColumn):
            column.values, codes = _sorted(column, kept)
            column.codes = array("i", codes.tobytes())
    features = array("d", [0.0]) * (len(answers) * _width(columns))
    grid = np.asarray(features).reshape(len(answers), -1)
    grid[:, 0] = 1
    names, ranges = ["constant"], [(0.0, 1.0)]
    for column in columns:
        if isinstance(column, TextColumn):
            grid[np.arange(len(grid)), len(names) + np.asarray(column.codes)] = 1
            heading = _cut(column.name, MAX_FEATURE_NAME // 2)
            names += [f"{heading}={value}" for value in column.values]
            ranges += [(0.0, 1.0)] * column.width
        else:
            numbers = np.asarray(column.numbers)[kept]
            low, high = float(numbers.min()), float(numbers.max())
            if high > low:  # each number is halved, so that no difference overflows
                grid[:, len(names)] = (numbers / 2 - low / 2) / (high / 2 - low / 2)
            names.append(column.name)
            ranges.append((low, high))
    return Instance(
        table=LabelledTable(features, answers.tolist(), ranges),
        names=[_cut(arm, MAX_NAME) for arm in arms],
        feature_names=[_cut(name, MAX_FEATURE_NAME) for name in names],
        words=Words("", story, "label", "row", "rows", "chose", "right", "wrong", "points", "row"),
    )


def _sorted(column: TextColumn, kept: Mask) -> tuple[list[str], NDArray[np.intc]]:
    """Return the kept rows' values in order, with 2 before 10, and each row's place among them."""

    def rank(code: int) -> tuple[int, str]:
        value = column.values[code]
        return len(value) if value.isdecimal() else 0, caseless(value)

    codes = np.asarray(column.codes)[kept]
    order = sorted(np.unique(codes).tolist(), key=rank)
    places = np.zeros(column.width, np.intc)
    places[order] = range(len(order))
    return [column.values[code] for code in order], places[codes]


def _cut(text: str, limit: int) -> str:
    """Shorten a name in its middle, since long names often differ only at the end."""
    text, tail = escaped(text), limit // 3
    return text if len(text) <= limit else f"{text[: limit - tail - 1]}…{text[-tail:]}"
