"""What `reproduce best-arm` prints."""

from collections.abc import Sequence
from itertools import groupby

from bandit_engine.analysis import until_sure
from bandit_engine.running import Result, Results
from bandit_tui.cli.lab.text import estimates, say
from bandit_tui.cli.output import Row, print_json, print_rows, print_table

NOTE = (
    "Pulls are mean ± standard error. The quoted figures are recalled from Table 1 of Garivier and "
    "Kaufmann (2016), and have not been checked against its text. The paper's other rules are not "
    "ours: its KL-LUCB has a stopping rule of its own."
)


def print_best_arm(results: Sequence[Result], format: str, made: Row) -> None:
    rows = [until_sure.SureRow(result) for result in results]
    records = [
        {"means": " ".join(map(str, row.means))}
        | Results([row.result]).rows()[0]
        | {"fewest": row.fewest, "published": row.quoted, "verdict": row.verdict}
        for row in rows
    ]
    if format == "json":
        print_json({"experiment": "best-arm", **made, "results": records, "notes": [NOTE]})
    elif format == "csv":
        print_rows(record | made for record in records)
    else:
        runs = f"{made['runs']:,} runs · seed {made['seed']}"
        say(f"Pulls until sure · δ = {until_sure.DELTA}, heuristic threshold · {runs}", "bold")
        for _, problem in groupby(rows, lambda row: row.means):
            print()
            _print_problem(list(problem))
        print()
        say(NOTE)


def _print_problem(rows: Sequence[until_sure.SureRow]) -> None:
    means, fewest = ", ".join(map(str, rows[0].means)), rows[0].fewest
    say(f"Coins {means}: no rule can expect to need under {fewest:,.0f}.")
    stops = [row.result.curve("stopped_at") for row in rows]
    lines = [
        [
            row.result.label,
            pulls,
            f"{row.result.curve('wrong').mean:.1%}",
            f"{row.result.curve('unfinished').mean:.1%}",
            f"{row.quoted:,}" if row.quoted else "",
            row.verdict or "",
        ]
        for row, pulls in zip(rows, estimates([(s.mean, s.se) for s in stops]), strict=True)
    ]
    print_table(["algorithm", "pulls", "wrong", "unfinished", "quoted", ""], lines, left=(0, 5))
