"""A class as two tables. What would give a round's coins away is empty until it is revealed."""

import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from bandit_engine.core import BanditError
from bandit_tui.classroom.room.results import Standing, standing_of
from bandit_tui.classroom.room.rounds import Round
from bandit_tui.store.spreadsheet import write_csv

ExportRow = list[object]


def _tidy(number: float) -> float:
    return int(number) if number == int(number) else round(number, 6)


def _if_revealed(round: Round, *cells: object) -> ExportRow:
    return list(cells) if round.state == "revealed" else [None] * len(cells)


def _summary(round: Round, standing: Standing) -> Iterator[ExportRow]:
    tosses = len(standing.outcomes)
    yield [
        *(round.number, standing.student.name, tosses, int(standing.finished)),
        _tidy(standing.score),
        None if standing.losses is None else _tidy(standing.cost),
        *_if_revealed(round, _tidy(standing.regret), _tidy(standing.pseudo_regret)),
        *_if_revealed(round, _tidy(sum(standing.on_best) / tosses)),
    ]


def _tosses(round: Round, standing: Standing) -> Iterator[ExportRow]:
    entry, coins = standing.entry, standing.entry.deal.coins
    for t, position in enumerate(entry.positions[: len(standing.outcomes)]):
        coin = entry.order[position]
        yield [
            *(round.number, standing.student.name, t + 1, position + 1, coin + 1),
            *(_tidy(standing.outcomes[t]), _tidy(standing.rewards[t])),
            None if standing.losses is None else _tidy(standing.losses[t]),
            *_if_revealed(round, _tidy(coins.chances_at(t + 1)[coin]), int(standing.on_best[t])),
        ]


class ExportTable(NamedTuple):
    header: Sequence[str]
    rows_of: Callable[[Round, Standing], Iterator[ExportRow]]

    def rows(self, rounds: Sequence[Round]) -> Iterator[ExportRow]:
        for round in rounds:
            for student in round.players:
                yield from self.rows_of(round, standing_of(student, round.entries[student]))


TABLES = {
    "summary": ExportTable(
        "round student tosses finished reward loss regret pseudo_regret best_share".split(),  # noqa: SIM905
        _summary,
    ),
    "tosses": ExportTable(
        "round student toss position coin outcome reward loss mean best".split(),  # noqa: SIM905
        _tosses,
    ),
}


def write_tables(rounds: Sequence[Round], folder: Path) -> None:
    """The files are replaced only once all the new ones are on disk.

    They have a byte-order mark, without which Excel garbles names in other scripts.
    """
    try:
        with TemporaryDirectory(dir=folder) as drafts:
            for name, table in TABLES.items():
                with Path(drafts, f"{name}.csv").open(
                    "w", encoding="utf-8-sig", newline=""
                ) as file:
                    write_csv(file, table.header, table.rows(rounds))
                    file.flush()
                    os.fsync(file.fileno())
            for draft in list(Path(drafts).iterdir()):
                draft.replace(folder / draft.name)
    except OSError as error:
        raise BanditError(f"Can't export to {folder}: {error.strerror}.") from None
