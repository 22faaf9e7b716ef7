"""The lab's chart, with its table and its notes."""

from collections.abc import Sequence
from dataclasses import dataclass

from bandit_engine.analysis import SHARE_MEASURES, bounds_for
from bandit_engine.running import Result
from bandit_tui.features.common.formula import is_formula
from bandit_tui.features.common.goals.looks import goal_look
from bandit_tui.features.common.kinds.looks import look_of
from bandit_tui.features.common.reading import means_read
from bandit_tui.features.lab.setup import LabSetup
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.chart import Line, draw_chart
from bandit_tui.ui.labels import fit_apart
from bandit_tui.ui.palette import hue
from bandit_tui.ui.tables import draw_table
from bandit_tui.ui.text import Span, rows_for, width_of

HIGHER_IS_BETTER = "best_share", "step_reward", "step_best"


def measures_for(plan: LabSetup) -> dict[str, str]:
    """Return the measures that a set-up has, each with its heading."""
    return goal_look(plan.goal).headings(plan.instance)


@dataclass
class LabView:
    measure: str
    log_time: bool = False
    show_bounds: bool = False

    def draw(
        self, canvas: Canvas, plan: LabSetup, results: Sequence[Result], notes: Sequence[str]
    ) -> None:
        measure = self.measure
        overlays = bounds_for(results, measure) if self.show_bounds else []
        highest = max(result.curve(measure).means.max() for result in results)
        near = [each for each in overlays if each.in_reach(highest)]
        notes = [*notes] + [
            f"{each.label}{'' if each in near else ', off the chart'}: {each.meaning}"
            for each in overlays
        ]
        if plan.from_file and not look_of(plan.instance).size(plan.instance):
            notes.append(f"Means: {means_read(plan.instance)}")
        if footnote := goal_look(plan.goal).footnote(plan.instance):
            notes.append(footnote)
        notes = notes if canvas.height >= 30 else notes[:1]
        foot = min(sum(rows_for(note, canvas.width) for note in notes), canvas.height // 4)
        rows = min(len(results) + 1, max((canvas.height + 1) // 3, min(6, canvas.height - 10)))
        chart = canvas.part(0, 0, None, canvas.height - rows - foot)
        names = [
            str(who.settings["formula"]) if is_formula(who) else who.title
            for who in (result.player for result in results)
        ]
        series = [Line(o.label, o.times, o.values, "muted", dashed=True) for o in near]
        labels = fit_apart(names, (canvas.width - 4) // 3)
        series += [
            Line(labels[row], result.times, result.curve(measure).means, hue(row))
            for row, result in enumerate(results)
        ]
        heading = measures_for(plan)[measure]
        advice = f"{'higher' if measure in HIGHER_IS_BETTER else 'lower'} is better"
        inside = chart.box(heading, (advice * (len(heading + advice) + 8 < chart.width), "muted"))
        across = "pulls, log scale" if self.log_time else "pulls"
        margin = max(
            min(max(width_of(each.label) for each in series), inside.width // 3), len(across)
        )
        span, shares = (0, plan.horizon), measure in SHARE_MEASURES
        draw_chart(inside, series, span, log_x=self.log_time, label_width=margin, per_cent=shares)
        inside.write(inside.width - margin, inside.height - 1, (across, "muted"))
        _draw_table(canvas.part(2, chart.height, canvas.width - 4, rows), results, names)
        y = canvas.height - foot
        for note in notes:
            y = canvas.paragraph(y, note, "muted")


def _draw_table(canvas: Canvas, results: Sequence[Result], names: Sequence[str]) -> None:
    table = [goal_look(each.goal).figures(each, wide=canvas.width > 100) for each in results]
    used = sum(max(map(width_of, [key, *(row[key] for row in table)])) + 2 for key in table[0])
    titles = fit_apart(names, max(canvas.width - used, 8))
    losses = [result.curve(result.loss_measure).mean for result in results]
    rows: list[list[Span]] = [
        [(titles[row], f"{hue(row)} bold"), *table[row].values()]
        for row in sorted(range(len(results)), key=losses.__getitem__)
    ]
    corner = f"best {canvas.height - 1} of {len(rows)}" if len(rows) >= canvas.height else ""
    corner = corner or "mean ± standard error" * (canvas.width - used >= 21 and results[0].runs > 1)
    draw_table(canvas, [corner, *table[0]], rows)
