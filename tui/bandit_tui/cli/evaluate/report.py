"""A log's report in the terminal: the answer, then a table with the picture beside it."""

from collections.abc import Sequence

from rich.cells import cell_len

from bandit_engine.analysis import IntervalRow, Report
from bandit_engine.core import escaped
from bandit_tui.cli.lab.text import say
from bandit_tui.cli.output import console
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.chart import ticks
from bandit_tui.ui.labels import fit_apart
from bandit_tui.ui.palette import as_text
from bandit_tui.ui.text import fit

GAP = 2
NARROWEST_PICTURE, WIDEST_PICTURE = 18, 80
REPLAYED = "replayed"


def print_report(report: Report, file: str) -> None:
    say(report.verdict, "bold")
    say(report.reason)
    print()
    say(f"{escaped(file)} · {report.subject}", "dim")
    _print_table(report)
    say(report.key, "dim")
    for question, answer in report.questions:
        print()
        say(question, "bold")
        say(answer)


def _print_table(report: Report) -> None:
    """Put the picture beside the figures or, where there is no room, under them."""
    out = console()
    rows = [report.headings, *(bar.cells for bar in report.bars)]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    figures = sum(widths[1:]) + GAP * len(widths)
    widths[0] = max(min(widths[0], out.width // 4, out.width - figures), len(REPLAYED))
    lines = [*range(1, len(report.arms) + 1)]
    lines += [lines[-1] + 2 + place for place in range(len(report.replays))]
    table = Canvas(max(out.width, widths[0] + figures), lines[-1] + 2)
    _draw_names(table, report, lines, widths[0])
    inks = ["bold", *(_ink(bar) for bar in report.bars)]
    for y, cells, ink in zip([0, *lines], rows, inks, strict=True):
        end = widths[0]
        for cell, width in zip(cells[1:], widths[1:], strict=True):
            end += GAP + width
            table.write(end - cell_len(cell), y, (cell, ink))
    canvas, left = table, widths[0] + figures
    if out.width - left < NARROWEST_PICTURE:
        out.print(as_text(table), crop=False, overflow="ignore")
        canvas, left = Canvas(out.width, table.height), widths[0] + GAP
        _draw_names(canvas, report, lines, widths[0])
    _draw_picture(canvas.part(left, 0, min(out.width - left, WIDEST_PICTURE)), report, lines)
    out.print(as_text(canvas))


def _ink(bar: IntervalRow) -> str:
    return "good bold" if bar.wins else ""


def _draw_names(canvas: Canvas, report: Report, lines: Sequence[int], width: int) -> None:
    canvas.write(0, 0, (fit(report.headings[0], width), "bold"))
    if report.replays:
        canvas.write(0, len(report.arms) + 1, (REPLAYED, "bold"))
    names = fit_apart([bar.cells[0] for bar in report.bars], width)
    for y, name, bar in zip(lines, names, report.bars, strict=True):
        canvas.write(0, y, (name, _ink(bar)))


def _draw_picture(canvas: Canvas, report: Report, lines: Sequence[int]) -> None:
    """Draw each range as a bar with a dot at its mean, and a rule at the whole log's mean."""
    low, high = min(bar.low for bar in report.bars), max(bar.high for bar in report.bars)
    if high <= low or canvas.width < 2:
        return

    def column(figure: float) -> int:
        return round((figure - low) / (high - low) * (canvas.width - 1))

    def label(y: int, figure: float, text: str, start: int = 0) -> int:
        x = min(max(column(figure) - len(text) // 2, 0), canvas.width - len(text))
        return canvas.write(x, y, (text, "faint")) + 1 if x >= start else start

    label(0, report.mean, "whole log")
    for y in range(1, lines[-1] + 1):
        canvas.write(column(report.mean), y, ("│", "faint"))
    for place, (y, bar) in enumerate(zip(lines, report.bars, strict=True)):
        first, last = column(bar.low), column(bar.high)
        canvas.write(first, y, ("─" * (last - first + 1), _ink(bar)))
        if first <= column(report.mean) <= last:
            canvas.write(column(report.mean), y, ("┼", _ink(bar)))
        canvas.write(column(bar.mean), y, ("●" if place < len(report.arms) else "◆", _ink(bar)))
    start, (scale, unit) = 0, (100, "%") if report.binary else (1, "")
    for mark in ticks(low, high, max(canvas.width // 9, 4)):
        start = label(lines[-1] + 1, mark, f"{mark * scale:z,.10g}{unit}", start)
