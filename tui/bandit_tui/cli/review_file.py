"""`bandit-tui review --file`."""

from collections import Counter

from bandit_engine.analysis import PersonGrade, read_games, review_people
from bandit_engine.analysis.resemblance import Resemblance
from bandit_tui.cli.output import print_long_table, print_records
from bandit_tui.cli.streams import note
from bandit_tui.ui.wording import counted

FIELDS = ("games", "loss", "most_like", "unfinished")
LIKENESS = ("verdict", "likeliest", "probability", "runner_up")
SIZES_SHOWN = 4


def review_file(path: str, arms: int | None, tosses: int | None, format: str) -> None:
    found = read_games(path, arms, tosses)
    verdicts = review_people(found.people)
    sizes = Counter(game.size for games in found.people.values() for game in games)
    read = [
        f"{counted(count, 'game')} of {size[0]} coins and {size[1]} tosses"
        for size, count in sizes.most_common(SIZES_SHOWN)
    ]
    note(f"Read {', '.join(read)}{', and others' if len(sizes) > SIZES_SHOWN else ''}.")
    if found.left_out:
        note(f"Left out {counted(found.left_out, 'game')} that the export has no grade for.")
    if format != "table":
        rows = (_record(name, verdict) for name, verdict in verdicts.items())
        print_records(format, "students", ["student", *FIELDS, *LIKENESS], rows)
    else:
        ranked = sorted(verdicts.items(), key=lambda item: (item[1].loss is None, item[1].loss))
        header = ["student", "games", "loss", "plays most like"]
        print_long_table(header, [[name, *_cells(each)] for name, each in ranked], left=(0, 3))
        print("\nLoss is the expected heads a game that their choices gave up to perfect play.")
        if any(each.loss is None for each in verdicts.values()):
            print("It is blank where the games are too large to solve exactly.")


def _record(name: str, verdict: PersonGrade) -> list[object]:
    """Return a person's row of CSV or JSON. Rules are named only where one of them fits."""
    found = verdict.resemblance
    rules: list[object] = [None] * 3
    if found and found.fits:
        rules = [found.player.name, found.probability, found.runner_up.name]
    return [name, *(getattr(verdict, key) for key in FIELDS), _likeness(found), *rules]


def _cells(verdict: PersonGrade) -> list[str]:
    unfinished = f" ({verdict.unfinished} unfinished)" if verdict.unfinished else ""
    loss = "" if verdict.loss is None else f"{verdict.loss:.2f}"
    return [f"{verdict.games}{unfinished}", loss, _likeness(verdict.resemblance)]


def _likeness(found: Resemblance | None) -> str:
    if found is None:
        return "too few games to tell"
    if not found.fits:
        return "none of the usual rules"
    return found.player.title if found.sure else f"{found.player.title} or {found.runner_up.title}"
