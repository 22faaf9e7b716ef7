"""Many people's games from a CSV file: a row for each toss, or one of our own exports."""

import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import chain, pairwise
from os import PathLike
from pathlib import Path

from bandit_engine.analysis.tosses import Played
from bandit_engine.core.errors import BanditError, at
from bandit_engine.core.text import check_text
from bandit_engine.environments.files.cells import caseless, own_mark, read_count, read_reward, tidy
from bandit_engine.environments.files.sheets import SheetStream, stream_sheet
from bandit_engine.environments.files.text_files import check_decoded, read_lines, user_path

MAX_CHARACTERS = 100_000_000
MAX_FILE_ARMS = 26
MAX_NUMBER = 999_999_999
USUAL_ARMS = 3
ENOUGH_GAMES = 5  # for a coin that nobody tossed to be taken as absent
# What each column may be called. The first name that the header has is taken.
COLUMNS = {
    "student": ["student", "(student )?name", "(student|subject|subj|participant|player) ?(id)?"],
    "round": ["round", "game", "block"],
    "toss": ["toss", "trial"],
    "coin": ["coin", "choice", "arm"],
    "outcome": ["outcome", "result", "reward"],
    "horizon": ["horizon"],
    "coins": ["coins"],
}
NEEDED = ("student", "round", "coin", "outcome")


@dataclass(slots=True)
class Noted:
    """A game as the file has it, which may not say how many coins or tosses it had."""

    line: int
    student: str
    round: str
    arms: int | None = None
    horizon: int | None = None
    choices: list[int] = field(default_factory=list)  # coins, as the file numbers them
    outcomes: list[int] = field(default_factory=list)
    numbers: "array[int]" = field(default_factory=partial(array, "I"))  # if tosses have them

    @property
    def place(self) -> str:
        return f"line {self.line}, {self.student}'s round {self.round}"


@dataclass(frozen=True)
class GameFile:
    people: dict[str, list[Played]]
    left_out: int  # games in an export that aren't plain coins, or that don't count


def read_games(path: str | Path, arms: int | None = None, tosses: int | None = None) -> GameFile:
    """Read a file of games. `arms` and `tosses` give their size, where the file doesn't."""
    if not isinstance(path, str | PathLike):
        raise BanditError(f"Give a file's path, not {path!r:.40}.")
    path = user_path(path)
    with at(path.name or str(path)), closing(read_lines(path, MAX_CHARACTERS)) as lines:
        sheet = stream_sheet(lines)
        check_decoded("".join(sheet.header))
        if sheet.columns("choices") and sheet.columns("counts"):
            games, left_out = _from_history(sheet)
        else:
            games, left_out = _from_tosses(sheet)
        if not games:
            raise BanditError("It has no games with plain coins.")
        # A class's rounds differ in size. Any other file is taken to hold games of one size.
        groups, by_round = defaultdict(list), bool(sheet.columns("position"))
        for game in games:
            groups[game.round if by_round else ""].append(game)
        people = defaultdict(list)
        for round, group in groups.items():
            for game, played in zip(group, _sized(group, arms, tosses, bool(round)), strict=True):
                people[game.student].append(played)
    return GameFile(dict(people), left_out)


def _column(sheet: SheetStream, name: str) -> int | None:
    for pattern in COLUMNS[name]:
        if found := sheet.columns(pattern):
            if len(found) > 1:
                raise BanditError(f"Two columns are called {sheet.header[found[0]]!r}.")
            return found[0]
    if name in NEEDED:
        raise BanditError(f"It has no {name} column. Head the columns {', '.join(NEEDED)}.")
    return None


def _from_tosses(sheet: SheetStream) -> tuple[list[Noted], int]:
    student, round, coin, outcome = (_column(sheet, name) or 0 for name in NEEDED)
    toss, horizon, arms = (_column(sheet, name) for name in ("toss", "horizon", "coins"))
    loss = sheet.columns("position") and sheet.columns("loss")  # only graded rounds have one
    whole, coin_of, outcome_of = cache(_whole), cache(_coin), cache(_outcome)
    name_of, round_of = _spelling(), cache(tidy)
    games: dict[tuple[str, str], Noted] = {}
    left_out = set()
    for row in sheet.rows:
        cells = row.cells
        try:
            key = name_of(cells[student]), round_of(cells[round])
            if loss and not cells[loss[0]]:
                left_out.add(key)
                continue
            if not (game := games.get(key)):
                if not key[1]:
                    raise BanditError("The round is empty. Fill it in on every row.")
                count, length = (None if i is None else whole(cells[i]) for i in (arms, horizon))
                game = games[key] = Noted(row.line, *key, count, length)
            if toss is not None:
                game.numbers.append(whole(cells[toss]))
            game.choices.append(coin_of(cells[coin]))
            game.outcomes.append(outcome_of(cells[outcome]))
        except BanditError as error:
            raise BanditError(f"line {row.line}: {error}") from None
    if toss is not None:
        for game in games.values():
            _put_in_order(game)
    return list(games.values()), len(left_out)


def _from_history(sheet: SheetStream) -> tuple[list[Noted], int]:
    games, left_out = [], 0
    coin_of, outcome_of = cache(_coin), cache(_outcome)
    for row in sheet.rows:
        cells = defaultdict(
            str, zip(map(str.lower, sheet.header), map(tidy, row.cells), strict=True)
        )
        if cells["counts"].lower() == "true" and cells["loss"]:
            with at(f"line {row.line}"):
                choices, outcomes = cells["choices"].split(), cells["outcomes"].split()
                if len(choices) != len(outcomes):
                    raise BanditError("Give one outcome for each choice.")
                tossed = [*map(coin_of, choices)], [*map(outcome_of, outcomes)]
                size = _whole(cells["coins"]), _whole(cells["horizon"])
                games.append(Noted(row.line, "you", cells["game"], *size, *tossed))
        else:
            left_out += 1
    return games, left_out


def _spelling() -> Callable[[str], str]:
    """Return a reader of names, which spells each as it first was, whatever its case."""
    firsts: dict[str, str] = {}

    @cache
    def spelled(cell: str) -> str:
        if not (cell := tidy(cell)):
            raise BanditError("The student is empty. Fill it in on every row.")
        check_decoded(cell)
        check_text("A name", cell, 200)
        name = re.sub(r"^'(?=[-=+@＝＋－＠])", "", cell)  # our exports' guard against formulas
        return firsts.setdefault(caseless(name), name)

    return spelled


def _whole(cell: str) -> int:
    if (number := read_count(tidy(cell))) > MAX_NUMBER:
        raise BanditError(f"{cell!r:.40} is too large.")
    return number


def _coin(cell: str) -> int:
    cell = re.sub(r"^(coin|arm) ?", "", tidy(cell).lower())
    cell = {"left": "a", "right": "b"}.get(cell, cell)
    if re.fullmatch("[a-z]", cell):
        return ord(cell) - ord("a") + 1
    with suppress(BanditError):
        if (coin := read_count(cell)) <= MAX_FILE_ARMS:
            return coin
    raise BanditError(f"A coin is a letter, or a number up to {MAX_FILE_ARMS}, not {cell!r:.40}.")


def _outcome(cell: str) -> int:
    with suppress(BanditError):
        if (outcome := read_reward(tidy(cell), own_mark(cell))) in (0, 1):
            return int(outcome)
    raise BanditError(f"An outcome is H or T (or 1 or 0), not {cell!r:.40}.")


def _sized(
    games: Sequence[Noted], arms: int | None, tosses: int | None, exported: bool
) -> Iterator[Played]:
    """Yield games of one size, working that out from their tosses if nothing gives it."""
    tossed = Counter(chain.from_iterable(game.choices for game in games))
    first = 0 if 0 in tossed else 1
    if arms is None and games[0].arms is None:
        arms = max(max(tossed) + 1 - first, 2 if len(games) >= ENOUGH_GAMES else USUAL_ARMS)
        if len(games) >= ENOUGH_GAMES and tossed[max(tossed)] == 1 and not exported:
            raise BanditError(
                f"Coin {max(tossed)} is tossed only once. If that is no slip, give --coins {arms}."
            )
    if tosses is None and games[0].horizon is None:
        tosses = max(len(game.choices) for game in games)
        if not exported:
            _check_lengths(games, tosses)
    for game in games:
        with at(game.place):
            yield _played(game, first, game.arms or arms or 0, game.horizon or tosses or 0)


def _check_lengths(games: Sequence[Noted], longest: int) -> None:
    """Refuse a game of one toss or one too long, which a slip in a name or a round makes."""
    lengths = Counter(len(game.choices) for game in games)
    usual = max(lengths, key=lambda length: (lengths[length], length))
    for game in games:
        if len(game.choices) > usual or len(game.choices) == 1 < usual:
            raise BanditError(
                f"line {game.line}: Most games have {usual} tosses, but {game.student}'s round "
                f"{game.round} has {len(game.choices)}. If that is no slip, give "
                f"--tosses {longest}, or add a horizon column with each game's full length."
            )


def _played(game: Noted, first: int, arms: int, horizon: int) -> Played:
    choices, outcomes = game.choices, game.outcomes
    if len(choices) > horizon:
        raise BanditError(f"It has {len(choices)} tosses, but the game has only {horizon}.")
    if max(choices, default=0) - first >= arms:
        raise BanditError(f"It has coin {max(choices)}, but there are only {arms} coins.")
    # The lists are changed in place, so that a large file's tosses aren't held twice.
    choices[:] = [coin - first for coin in choices]
    return Played(arms, choices, outcomes, horizon)


def _put_in_order(game: Noted) -> None:
    """Sort a game's tosses by their numbers, of which none may be repeated or missing."""
    order = sorted(range(len(game.numbers)), key=game.numbers.__getitem__)
    for before, after in pairwise(game.numbers[i] for i in order):
        if after != before + 1:
            fault = f"{before} is there twice" if after == before else f"{before + 1} is missing"
            raise BanditError(f"{game.place}: Toss {fault}.")
    game.choices = [game.choices[i] for i in order]
    game.outcomes = [game.outcomes[i] for i in order]
