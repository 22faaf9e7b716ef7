"""Results as tidy rows, which `pandas.DataFrame` takes, and as a table for a notebook."""

from html import escape
from typing import Any, SupportsIndex, overload

from bandit_engine.core.goal import STEP_MEASURES
from bandit_engine.running.results import Curve, Result

Row = dict[str, Any]


class Results(list[Result]):
    """A list of results. A measure that a problem doesn't have gets no column."""

    @overload
    def __getitem__(self, place: SupportsIndex) -> Result: ...
    @overload
    def __getitem__(self, place: slice) -> "Results": ...
    def __getitem__(self, place: SupportsIndex | slice) -> "Result | Results":
        if isinstance(place, slice):
            return Results(super().__getitem__(place))
        return super().__getitem__(place)

    def __add__(self, others: list[Result]) -> "Results":  # type: ignore[override]
        return Results([*self, *others])

    def rows(self) -> list[Row]:
        """Return a row for each result, with each measure's final mean and standard error."""
        return [
            _names(result) | {"runs": result.runs} | _figures(_cumulative(result), -1)
            for result in self
        ]

    def curves(self) -> list[Row]:
        """Return a row for each result and each of its `times`."""
        return [
            _names(result) | {"t": t} | _figures(curves, point)
            for result in self
            for curves in [{measure: result.curve(measure) for measure in result.measures}]
            for point, t in enumerate(result.times)
        ]

    def finals(self) -> list[Row]:
        """Return a row for each result and each run that it kept."""
        rows = []
        for result in self:
            measures = [each for each in result.measures if len(result.totals.sums[each].finals)]
            columns = (result.finals(measure).tolist() for measure in measures)
            for run, figures in enumerate(zip(*columns, strict=True)):
                rows.append(
                    _names(result) | {"run": run} | dict(zip(measures, figures, strict=True))
                )
        return rows

    def _repr_html_(self) -> str:
        measures = dict.fromkeys(measure for result in self for measure in _cumulative(result))
        lines = [_line("th", ["Algorithm", "Horizon", "Runs", *map(_heading, measures)])]
        for result in self:
            curves = _cumulative(result)
            figures = [_with_error(curves[each]) if each in curves else "" for each in measures]
            lines.append(
                _line("td", [result.label, f"{result.horizon:,}", f"{result.runs:,}", *figures])
            )
        kinds = dict.fromkeys(type(result.instance.kind) for result in self)
        against = "".join(
            f". With {kind.phrase}, regret is against {kind.yardstick}"
            for kind in kinds
            if kind.yardstick
        )
        caption = f"<caption>Means at the horizon, ± their standard errors{against}</caption>"
        return (
            f"<table>{caption}<thead>{lines[0]}</thead><tbody>{''.join(lines[1:])}</tbody></table>"
        )


def _names(result: Result) -> Row:
    return {"algorithm": result.algorithm, "horizon": result.horizon}


def _cumulative(result: Result) -> dict[str, Curve]:
    """Return the curves of all the measures but those of single pulls."""
    return {each: result.curve(each) for each in result.measures if each not in STEP_MEASURES}


def _heading(measure: str) -> str:
    return measure.replace("pseudo_", "pseudo-").replace("_", " ").capitalize()


def _figures(curves: dict[str, Curve], point: int) -> Row:
    row: Row = {}
    for measure, curve in curves.items():
        row[measure] = float(curve.means[point])
        row[f"{measure}_se"] = None if curve.errors is None else float(curve.errors[point])
    return row


def _with_error(curve: Curve) -> str:
    decimals = 3 if abs(curve.mean) <= 1 else 2 if abs(curve.mean) < 100 else 1
    mean = f"{curve.mean:z,.{decimals}f}"
    return mean if curve.se is None else f"{mean} ± {curve.se:,.{decimals}f}"


def _line(tag: str, cells: list[str]) -> str:
    return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"
