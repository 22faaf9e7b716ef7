"""Design rounds as a table. A formula has no rank or loss until the race is run."""

from collections.abc import Sequence

from bandit_tui.classroom.activities.designs.design import Design, Placing
from bandit_tui.classroom.activities.designs.racing import RaceResult
from bandit_tui.classroom.room.export import ExportRows, columns, rounded


def design_rows(designs: Sequence[Design]) -> ExportRows:
    yield columns(
        "round problem horizon student formula handed_in_at baseline rank games loss se "
        "level_with_best fault"
    )
    for design in list(designs):
        about, hand_ins = (design.number, design.problem, design.final.horizon), design.hand_ins
        unraced = (Placing(hand_ins[each].player, RaceResult(), each) for each in design.entrants)
        for placing in design.ranking() or unraced:
            student, result = placing.student, placing.result
            who: Sequence[object] = [None, None, None, placing.who.text]
            if student:
                who = [student, hand_ins[student].formula, hand_ins[student].at, None]
            figures: Sequence[object] = [None] * 4
            if result.loss is not None:
                loss, se = rounded(result.loss), rounded(result.se or 0)
                figures = design.games, loss, se, int(result.level)
            yield [*about, *who, placing.rank, *figures, result.fault or None]
