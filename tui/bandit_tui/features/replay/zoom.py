"""One pane, zoomed: its formula, a close-up of its arms and, for a linear rule, its weights."""

from bandit_engine.algorithms import Moment, features_of, weights_of
from bandit_tui.features.common.coin import arm_name
from bandit_tui.features.replay.closeup import draw_closeup
from bandit_tui.features.replay.gauges import arm_ink, is_linear
from bandit_tui.features.replay.pane import draw_footing
from bandit_tui.features.replay.toss_view import TossView
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.tables import draw_table
from bandit_tui.ui.text import Span, fit, rows_for, width_of
from bandit_tui.ui.wording import short

NARROW = 60


def wanted_rows(view: TossView) -> int | None:
    """Return how high a zoom is at its best, or None if it can use any height."""
    arms, moment = view.coins.arms, view.moment
    if view.shows == "draw":
        return None
    return 4 * arms + 8 + (arms + 3 if moment and is_linear(moment) else 0)


def draw_zoom(frame: Canvas, view: TossView) -> None:
    trace, coins, moment = view.trace, view.coins, view.moment
    title = " · ".join(filter(None, [trace.title, trace.algorithm.known_as]))
    inside = frame.box((title, "accent bold"), view.score, "accent", bold=True)
    narrow = inside.width < NARROW
    top = inside.paragraph(0, view.formula, "bold") if inside.height >= coins.arms + 7 else 0
    linear = bool(moment and is_linear(moment))
    summary = view.commentary or view.summary
    needed = (3 if narrow else 1) * min(coins.arms, 5) + 3 + linear * (coins.arms + 2)
    if inside.height - top - rows_for(summary, inside.width) >= needed:
        top = inside.paragraph(top, summary, "muted")
    regrets = f"regret {view.regret_with_unit(False)}"
    if coins.has("pseudo_regret"):
        regrets += f" · {'pseudo' if narrow else 'pseudo-regret'} {view.regret(True)}"
    regrets = view.standing or regrets
    draw_footing(frame, [" · ".join(filter(None, [view.working, view.phase]))], regrets, ink="")
    if view.fault:
        inside.paragraph(top + 1, view.fault, "bad")
    elif moment:
        names = [arm_name(coins.words, coins.names, arm) for arm in range(coins.arms)]
        body = inside.part(0, top)
        rows = _draw_weights(body, view, moment, names) if linear else 0
        draw_closeup(
            body.part(0, 0, None, body.height - rows),
            view.shows,
            moment,
            names,
            coins.means_at(view.t),
            trace.pulls(view.t - 1),
            view.count_headings[-1] if narrow else view.counted,
            view.terms,
            view.outcome,
            coins.bounded,
        )


def _draw_weights(canvas: Canvas, view: TossView, moment: Moment, names: list[str]) -> int:
    """Draw the weights at the foot, the heaviest if room is short, and return the rows used."""
    arms, features = list(range(len(names))), features_of(moment)
    if canvas.height < 2 * len(arms) + 5:
        arms = [max(moment.choice, 0)]
    if canvas.height < len(arms) + min(len(names), 3) + 5:
        return 0
    weights = [weights_of(moment, arm) for arm in arms]
    headings = [fit(name, 14) for name in view.coins.feature_names]
    narrow = canvas.width < NARROW
    labels = [fit(names[arm], 8 if narrow else 24) for arm in arms]
    context = fit(view.context, 8 if narrow else 24)
    room, kept = canvas.width - max(8 if narrow else 16, *map(width_of, [context, *labels])), []
    for feature in sorted(range(len(features)), key=lambda f: -max(abs(w[f]) for w in weights)):
        room -= max(width_of(headings[feature]), 5) + (1 if narrow else 3)
        if room < 0:
            break
        kept.append(feature)
    kept.sort()
    title = "weights" if narrow else "weights learned"
    if len(kept) < len(features):
        title = f"{len(kept)} of {len(features)}" + ("" if narrow else " weights")
    rows: list[list[Span]] = [
        [(label, arm_ink(arm, len(names))), *(short(own[feature]) for feature in kept)]
        for arm, label, own in zip(arms, labels, weights, strict=True)
    ]
    rows.append([(text, "accent") for text in (context, *(f"×{features[f]:.2g}" for f in kept))])
    header = [title, *(headings[feature] for feature in kept)]
    widths = [max(map(width_of, column)) + 3 for column in zip(header, *rows, strict=True)]
    used = len(rows) + 1
    draw_table(canvas.part(0, canvas.height - used).middle(sum(widths)), header, rows)
    return used + (canvas.height > 3 * len(names) + 6)
