"""The top of the replay: which pull it is, the truth at that pull, and whether it is playing."""

from bandit_engine.environments import Instance, Words
from bandit_tui.features.common.kinds.looks import look_of
from bandit_tui.features.common.kinds.truth import percent
from bandit_tui.features.replay.gauges import MOST_ROWS
from bandit_tui.features.replay.playback import Playback
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.palette import hue
from bandit_tui.ui.text import Span, fit, width_of
from bandit_tui.ui.wording import digits_for, short


def draw_status(
    canvas: Canvas, coins: Instance, playback: Playback, live: bool, clickable: bool
) -> None:
    """Draw the status on one row or two. Only a `live` replay has a speed."""
    t, words, narrow = max(playback.t, 1), coins.words, canvas.height > 1
    digits = len(f"{playback.horizon:,}")
    spans: list[Span] = [("Replay", "bold"), (f" · {words.pull} ", "muted")]
    spans += [(f"{t:>{digits},}", "bold"), (f" of {playback.horizon:,}", "muted")]
    state = _state(playback, words, narrow) if live else ""
    if width_of(*spans, state) >= canvas.width:
        spans[:2] = [(f"{words.pull} ", "muted")]
    end = canvas.write(0, 0, *spans, side="left")
    room = canvas.right(0, (fit(state, canvas.width - end - 1), "accent")) - 1
    if clickable:
        canvas.part(room, 0, None, 1).link("toggle_play", "Play or pause")
    if narrow:
        canvas.write(0, 1, *_truth(coins, t, canvas.width), side="left")
        return
    truth = _truth(coins, t, room - end - 3)
    end = canvas.part(0, 0, room).write(end, 0, (" · ", "muted"), *truth, side="left") + 3
    if look_of(coins).restless(coins):  # so that the track doesn't move with each pull
        end = max(end, canvas.width * 2 // 3)
    track = canvas.part(end, 0, room - end - 2 * live, 1)
    if track.width >= 20:
        track.stamp(_draw_track, round(track.width * t / playback.horizon), clickable)


def _draw_track(canvas: Canvas, done: int, clickable: bool) -> None:
    canvas.write(0, 0, ("━" * done, "accent"), ("─" * (canvas.width - done), "faint"))
    for x in range(0, canvas.width * clickable, 2):
        share = (x + 1) / canvas.width
        canvas.part(x, 0, 2).link(f"jump({share})", f"Jump to {share:.0%}")


def _state(playback: Playback, words: Words, brief: bool) -> str:
    pulls = "" if brief else f" {words.pull if playback.speed == 1 else words.pulls}"
    speed = f"{playback.speed:,g}{pulls}/s"
    if playback.traces and playback.t < int(playback.target) and not playback.playing:
        return "▶▶" if brief else "▶▶ catching up"
    if playback.asking:
        return "before it" if brief else f"before the {words.pull}"
    if playback.playing:
        return f"▶ {speed}"
    if playback.t == playback.end:
        return "the end"
    return "paused" if brief else f"paused · {speed}"


def _truth(coins: Instance, t: int, room: int) -> list[Span]:
    """Return every arm's mean or, short of room, the best arm's."""
    if own := look_of(coins).truth_at(coins, t):
        return [*own]
    means, best, context = coins.means_at(t), coins.best_at(t), coins.context_at(t)
    digits = digits_for(means)
    who: list[Span] = [(f"{context.name}:", "accent bold")] if context and context.name else []
    listed: list[Span] = [*who] or [("true chances" if coins.binary else "true means", "muted")]
    for arm, mean in enumerate(means[:MOST_ROWS]):
        shown = "−" if mean is None else percent(mean) if coins.binary else short(mean, digits)
        listed += [(f" {shown}", f"{hue(arm)} bold")]
        listed += [(f"×{coins.values[arm]:g}" * coins.valued, "muted")]
        listed += [("★" if arm in best else " ", "accent")]
    if coins.arms <= MOST_ROWS and width_of(*listed) <= room:
        return listed
    worth = short(coins.chances_at(t)[best[0]] * coins.values[best[0]], digits)
    words = f"{' ' * len(who)}{coins.words.arm} {best[0] + 1} is best, mean "
    return [*who, (words, "muted"), worth, ("★", "accent")]
