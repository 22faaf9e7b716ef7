"""A labelled table as a contextual problem: the rows are the contexts, and the labels the arms."""

import re
from array import array
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from bandit_engine.core.errors import BanditError, at, bare, unknown
from bandit_engine.core.text import escaped
from bandit_engine.environments.contexts import (
    MAX_FEATURES,
    MAX_LABELS,
    MAX_ROWS,
    MAX_TABLE_CELLS,
    LabelledTable,
)
from bandit_engine.environments.files.columns import (
    NumberColumn,
    TextColumn,
    decimal_mark,
    holds_numbers,
)
from bandit_engine.environments.files.sheets import Row, stream_sheet
from bandit_engine.environments.files.text_files import check_decoded
from bandit_engine.environments.instance import MAX_FEATURE_NAME, MAX_NAME, Instance, Words

STRETCH = 250  # rows. The first so many decide what each column holds.
ROW_NUMBERS = re.compile(r"|Unnamed: \d+")  # as pandas and R head them

Feature = NumberColumn | TextColumn


def instance_from_labelled(lines: Iterator[str], label: str) -> Instance:
    header, rows = stream_sheet(lines)
    if not (stretch := list(islice(rows, STRETCH))):
        raise BanditError("It needs a header, and rows under it.")
    with at("the header"):
        check_decoded("".join(header))
    place = _place_of(label, header)
    labels, columns = TextColumn(header[place], place), _columns(header, place, stretch)
    while stretch:
        cells = list(zip(*(row.cells for row in stretch), strict=True))
        numbers = [row.line for row in stretch]
        for column in (*columns, labels):
            column.take(cells[column.place], numbers)
        _check_size(labels, columns)
        stretch = list(islice(rows, STRETCH))
    return _instance(labels, columns)


def _place_of(label: str, header: Sequence[str]) -> int:
    exact = [place for place, name in enumerate(header) if name and name == label]
    near = [place for place, name in enumerate(header) if bare(name) and bare(name) == bare(label)]
    places = exact or near
    if len(places) > 1:
        raise BanditError(f"{len(places)} columns are called {label!r:.40}. Rename all but one.")
    if not places:
        names = [_cut(name, MAX_NAME) for name in header if name]
        error = unknown("column", label, names)
        if len(names) > 20:
            listing = ", ".join([*names[:10], "…", *names[-5:]])
            error = BanditError(str(error).replace(", ".join(names), listing))
        raise error
    return places[0]


def _columns(header: Sequence[str], label: int, sample: Sequence[Row]) -> list[Feature]:
    """Columns without a name are left out: row numbers would give a sorted table's labels away."""
    places = [i for i, name in enumerate(header) if i != label and not ROW_NUMBERS.fullmatch(name)]
    if not places:
        raise BanditError(f"It needs a named column of features, beside {header[label]!r:.40}.")
    if len(places) >= MAX_FEATURES:
        raise BanditError(
            f"It has {len(places):,} columns of features, and may have {MAX_FEATURES - 1}."
        )
    cells = {i: [row.cells[i] for row in sample] for i in places}
    numeric = [i for i in places if holds_numbers(cells[i])]
    marks = {i: decimal_mark(cells[i]) for i in numeric}
    usual = next(filter(None, marks.values()), None)
    return [
        NumberColumn(header[i], i, marks[i] or usual) if i in marks else TextColumn(header[i], i)
        for i in places
    ]


def _width(columns: Sequence[Feature]) -> int:
    return 1 + sum(column.width for column in columns)


def _check_size(labels: TextColumn, columns: Sequence[Feature]) -> None:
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


def _instance(labels: TextColumn, columns: list[Feature]) -> Instance:
    if labels.width < 2:
        raise BanditError(f"Column {labels.name!r:.40} needs at least two different labels.")
    features = array("d", [0.0]) * (len(labels.codes) * _width(columns))
    grid = np.asarray(features).reshape(len(labels.codes), -1)
    grid[:, 0] = 1
    names, ranges = ["constant"], [(0.0, 1.0)]
    for column in columns:
        if isinstance(column, TextColumn):
            values, codes = _sorted(column)
            grid[np.arange(len(grid)), len(names) + codes] = 1
            names += [f"{_cut(column.name, MAX_FEATURE_NAME // 2)}={value}" for value in values]
            ranges += [(0.0, 1.0)] * len(values)
        else:
            numbers = np.asarray(column.numbers)
            low, high = float(numbers.min()), float(numbers.max())
            if high > low:  # halves, so that no difference overflows
                grid[:, len(names)] = (numbers / 2 - low / 2) / (high / 2 - low / 2)
            names.append(column.name)
            ranges.append((low, high))
    arms, codes = _sorted(labels)
    story = "Each row shows its features. Name its label: the right one pays 1, and the rest 0."
    return Instance(
        table=LabelledTable(features, codes.tolist(), ranges),
        names=[_cut(arm, MAX_NAME) for arm in arms],
        feature_names=[_cut(name, MAX_FEATURE_NAME) for name in names],
        words=Words("", story, "label", "row", "rows", "chose", "right", "wrong", "points", "row"),
    )


def _sorted(column: TextColumn) -> tuple[list[str], "np.typing.NDArray[np.int64]"]:
    """Its values in order, with 2 before 10, and each row's place among them."""
    values = sorted(
        column.values, key=lambda value: (len(value) if value.isdecimal() else 0, value)
    )
    places = np.argsort([column.values[value] for value in values])
    return values, places[np.asarray(column.codes)]


def _cut(text: str, limit: int) -> str:
    """Fit to show. The middle goes, since long names often differ only at the end."""
    text, tail = escaped(text), limit // 3
    return text if len(text) <= limit else f"{text[: limit - tail - 1]}…{text[-tail:]}"
