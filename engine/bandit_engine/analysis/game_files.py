"""Many people's games from a CSV file: a row for each toss, or one of our own exports."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from os import PathLike
from pathlib import Path
from unicodedata import normalize

from bandit_engine.analysis.tosses import Played
from bandit_engine.core.errors import BanditError, at
from bandit_engine.core.text import check_text
from bandit_engine.environments.files.sheets import Sheet, read_sheet
from bandit_engine.environments.files.text_files import check_decoded, read_text, user_path

MAX_BYTES = 100_000_000
MAX_COINS = 26
USUAL_COINS = 3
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
HEADS, TAILS = r"h|heads?|1([.,]0*)?|true|win|won", r"t|tails?|0([.,]0*)?|false|loss|lost|lose"


@dataclass
class Noted:
    """A game as the file has it. Its size may be left to work out."""

    line: int
    student: str
    round: str
    coins: int | None = None
    horizon: int | None = None
    tosses: dict[int, tuple[int, int]] = field(default_factory=dict)  # coin and outcome, by number


@dataclass(frozen=True)
class GameFile:
    people: dict[str, list[Played]]
    left_out: int  # games in an export that aren't plain coins, or that don't count


def read_games(path: str | Path, coins: int | None = None, tosses: int | None = None) -> GameFile:
    """`coins` and `tosses` are the size of every game, where the file doesn't settle it."""
    if not isinstance(path, str | PathLike):
        raise BanditError(f"Give a file's path, not {path!r:.40}.")
    path = user_path(path)
    with at(path.name or str(path)):
        text = read_text(path, MAX_BYTES)
        check_decoded(text)
        sheet = read_sheet(text)
        if sheet.columns("choices") and sheet.columns("counts"):
            games, left_out = _from_history(sheet)
        else:
            games, left_out = _from_tosses(sheet)
        if not games:
            raise BanditError("It has no games with plain coins.")
        # A class's rounds differ in size. Any other file is taken to hold one kind of game.
        groups = defaultdict(list)
        for game in games:
            groups[game.round if sheet.columns("position") else ""].append(game)
        people = defaultdict(list)
        for round, group in groups.items():
            for game, played in zip(group, _sized(group, coins, tosses, bool(round)), strict=True):
                people[game.student].append(played)
    return GameFile(dict(people), left_out)


def _column(sheet: Sheet, name: str) -> int | None:
    for pattern in COLUMNS[name]:
        if found := sheet.columns(pattern):
            if len(found) > 1:
                raise BanditError(f"Two columns are called {sheet.header[found[0]]!r}.")
            return found[0]
    if name in NEEDED:
        raise BanditError(f"It has no {name} column. Head the columns {', '.join(NEEDED)}.")
    return None


def _from_tosses(sheet: Sheet) -> tuple[list[Noted], int]:
    student, round, coin, outcome = (_column(sheet, name) or 0 for name in NEEDED)
    toss, horizon, coins = (_column(sheet, name) for name in ("toss", "horizon", "coins"))
    loss = sheet.columns("position") and sheet.columns("loss")  # only graded rounds have one
    whole, coin_of, outcome_of = cache(_whole), cache(_coin), cache(_outcome)
    name_of = _spelling()
    games: dict[tuple[str, str], Noted] = {}
    left_out = set()
    for row in sheet.rows:
        cells = row.cells
        try:
            key = name_of(cells[student]), cells[round]
            if loss and not cells[loss[0]]:
                left_out.add(key)
                continue
            if not (game := games.get(key)):
                if not cells[round]:
                    raise BanditError("The round is empty. Fill it in on every row.")
                arms, length = (None if i is None else whole(cells[i]) for i in (coins, horizon))
                game = games[key] = Noted(row.line, *key, arms, length)
            number = len(game.tosses) if toss is None else whole(cells[toss])
            if number in game.tosses:
                raise BanditError(f"{key[0]} already has a toss {number} in round {key[1]}.")
            game.tosses[number] = coin_of(cells[coin]), outcome_of(cells[outcome])
        except BanditError as error:
            raise BanditError(f"line {row.line}: {error}") from None
    return list(games.values()), len(left_out)


def _from_history(sheet: Sheet) -> tuple[list[Noted], int]:
    games = []
    for row in sheet.rows:
        cells = defaultdict(str, zip(map(str.lower, sheet.header), row.cells, strict=True))
        if cells["counts"].lower() == "true" and cells["loss"]:
            with at(f"line {row.line}"):
                choices, outcomes = cells["choices"].split(), cells["outcomes"].split()
                if len(choices) != len(outcomes):
                    raise BanditError("Give one outcome for each choice.")
                pairs = zip(map(_coin, choices), map(_outcome, outcomes), strict=True)
                size = _whole(cells["coins"]), _whole(cells["horizon"])
                games.append(Noted(row.line, "you", cells["game"], *size, dict(enumerate(pairs))))
    return games, len(sheet.rows) - len(games)


def _spelling() -> Callable[[str], str]:
    """Names that differ only in case are one person's, spelled as they first were."""
    firsts: dict[str, str] = {}

    @cache
    def spelled(cell: str) -> str:
        if not cell:
            raise BanditError("The student is empty. Fill it in on every row.")
        check_text("A name", cell, 200)
        name = re.sub(r"^'(?=[-=+@＝＋－＠])", "", cell)  # our exports' guard against formulas
        return firsts.setdefault(normalize("NFC", name).casefold(), name)

    return spelled


def _whole(cell: str) -> int:
    if not (found := re.fullmatch(r"(\d{1,9})([.,]0{1,2})?", cell)):
        raise BanditError(f"{cell!r:.40} should be a whole number.")
    return int(found[1])


def _coin(cell: str) -> int:
    cell = re.sub(r"^(coin|arm) ?", "", cell.lower())
    cell = {"left": "a", "right": "b"}.get(cell, cell)
    if re.fullmatch("[a-z]", cell):
        return ord(cell) - ord("a") + 1
    if not re.fullmatch(r"\d{1,9}([.,]0)?", cell) or _whole(cell) > MAX_COINS:
        raise BanditError(f"A coin is a letter, or a number up to {MAX_COINS}, not {cell!r:.40}.")
    return _whole(cell)


def _outcome(cell: str) -> int:
    if not re.fullmatch(f"{HEADS}|{TAILS}", cell, re.I):
        raise BanditError(f"An outcome is H or T (or 1 or 0), not {cell!r:.40}.")
    return 1 if re.fullmatch(HEADS, cell, re.I) else 0


def _sized(
    games: Sequence[Noted], coins: int | None, tosses: int | None, exported: bool
) -> Iterator[Played]:
    tossed = Counter(coin for game in games for coin, _ in game.tosses.values())
    first = 0 if 0 in tossed else 1
    if coins is None and games[0].coins is None:
        coins = max(max(tossed) + 1 - first, 2 if len(games) >= ENOUGH_GAMES else USUAL_COINS)
        if len(games) >= ENOUGH_GAMES and tossed[max(tossed)] == 1 and not exported:
            raise BanditError(
                f"Coin {max(tossed)} is tossed only once. If that is no slip, give --coins {coins}."
            )
    if tosses is None and games[0].horizon is None:
        tosses = max(len(game.tosses) for game in games)
        if not exported:
            _check_lengths(games, tosses)
    for game in games:
        with at(f"line {game.line}, {game.student}'s round {game.round}"):
            yield _played(game, first, game.coins or coins or 0, game.horizon or tosses or 0)


def _check_lengths(games: Sequence[Noted], longest: int) -> None:
    """A mistyped name or round makes a game of one toss, and a repeated one a game too long."""
    lengths = Counter(len(game.tosses) for game in games)
    usual = max(lengths, key=lambda length: (lengths[length], length))
    for game in games:
        if len(game.tosses) > usual or len(game.tosses) == 1 < usual:
            raise BanditError(
                f"line {game.line}: Most games have {usual} tosses, but {game.student}'s round "
                f"{game.round} has {len(game.tosses)}. If that is no slip, give "
                f"--tosses {longest}, or add a horizon column with each game's full length."
            )


def _played(game: Noted, first: int, coins: int, horizon: int) -> Played:
    numbers = sorted(game.tosses)
    if numbers[-1] - numbers[0] >= len(numbers):
        gap = next(n + 1 for n in numbers if n + 1 not in game.tosses)
        raise BanditError(f"Toss {gap} is missing.")
    if len(numbers) > horizon:
        raise BanditError(f"It has {len(numbers)} tosses, but the game has only {horizon}.")
    choices = [game.tosses[number][0] - first for number in numbers]
    if max(choices) >= coins:
        raise BanditError(f"It has coin {max(choices) + first}, but there are only {coins} coins.")
    return Played(coins, choices, [game.tosses[number][1] for number in numbers], horizon)
