"""How naming the best arm is shown: after a fixed number of pulls, or once a rule is sure."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from bandit_engine.core import COIN_TOSSES, BanditError, Threshold, refusal
from bandit_engine.environments import Instance
from bandit_tui.features.common.coin import arm_name, reworded
from bandit_tui.features.common.goals.look import (
    HEADINGS,
    Caption,
    GoalLook,
    Points,
    share_with_error,
    with_error,
)
from bandit_tui.store.games import GameRecord
from bandit_tui.ui.palette import hue
from bandit_tui.ui.text import Span, width_of
from bandit_tui.ui.wording import counted

if TYPE_CHECKING:  # they need NumPy, which the first frame does not
    from bandit_engine.running import Result, Trace
    from bandit_tui.features.common.goals.look import Times

CURVE_POINTS = 256
USUAL_CAP = 2_000
FIRST_SPAN = 50


def is_best(coins: Instance, arm: int) -> bool:
    return arm in coins.best_at(1)


def judged(coins: Instance, arm: int, brief: bool = False) -> list[Span]:
    """Return an answer and its mark, like "coin 2 ✓ right"."""
    mark, ink = (" ✓ right", "bold") if is_best(coins, arm) else (" × wrong", "bad bold")
    return [_named(coins, arm), (mark[:2] if brief else mark, ink)]


def _named(coins: Instance, arm: int) -> Span:
    return f"{coins.words.arm} {arm + 1}", f"{hue(arm)} bold"


def _fullest(width: int, *forms: Sequence[Span]) -> Sequence[Span]:
    """Return the first of the forms that fits, or else the last."""
    return next((form for form in forms if width_of(*form) <= width), forms[-1])


def _steady_times(last: int) -> list[int]:
    """Return pulls up to the last that stay the same as it grows, so that verdicts are reused."""
    stride = 1 << (last // CURVE_POINTS).bit_length()
    return [*range(stride, last, stride), last] if last else []


class NamingLook(GoalLook):
    """How runs are shown that all make the same number of pulls, and then name an arm."""

    game_route, reveal_route = "best game", "best reveal"
    tosses = 30
    unreviewed = "its aim is to find the best coin, and the grades count heads"
    about_replay = (
        "Here heads don't count: the aim is to name the best coin at the end. A pane's last line "
        "is the coin that it would name now."
    )
    shows_regret = False

    def check_game(self, instance: Instance) -> None:
        if reason := refusal(COIN_TOSSES, instance.traits):
            raise BanditError(f"Find the best coin can't be played here: {reason}. Try replay.")

    def played(self, problem: str) -> str:
        return f"find the best: {problem}"

    def outcome(self, game: GameRecord) -> str:
        if not (answer := game.answer):
            return "yet to answer"
        right = is_best(game.outline.drawn(game.seed, game.run), answer.arm)
        return f"{'right' if right else 'wrong'}, {answer.sure:.0%} sure"

    def score(self, trace: "Trace", made: int) -> str:
        words = trace.deal.coins.words
        return counted(made, words.pull, words.pulls)

    def standing(self, trace: "Trace", made: int, width: int) -> Sequence[Span]:
        if not made:
            return [("no guess yet", "muted")]
        coins, arm = trace.deal.coins, trace.verdict(made).arm
        if made < trace.length:
            named = _named(coins, arm)
            return _fullest(width, [("leans to ", "muted"), named], [named])
        return _fullest(width, ["names ", *judged(coins, arm)], judged(coins, arm))

    def conclusion(self, trace: "Trace", made: int) -> str:
        return f"The answer is {self._answer(trace)}." if made == trace.length else ""

    def _answer(self, trace: "Trace") -> str:
        coins, arm = trace.deal.coins, trace.verdict().arm
        name = arm_name(coins.words, coins.names, arm)
        mark = "right" if is_best(coins, arm) else "wrong"
        return f"{name if coins.names else name.lower()}, which is {mark}"

    def tour_card(self, trace: "Trace", made: int) -> tuple[str, str]:
        text = (
            "Heads don't count here. Each player leans to the coin that looks best so far, and "
            "names one after its last toss."
        )
        return "Its answer", reworded(text, trace.deal.coins.words)

    def caption(self, coins: Instance, pseudo: bool) -> Caption:
        title = f"guess: how far below the best {coins.words.arm}"
        return Caption(
            title, ("guess's gap to the best", "gap"), "0 is right", digits=2, least_top=0.2
        )

    def curve(self, trace: "Trace", times: "Times", pseudo: bool) -> Points:
        coins, pulls = trace.deal.coins, _steady_times(int(times[-1]))
        worths = [mean * value for mean, value in zip(coins.means, coins.values, strict=True)]
        best = max(worths)
        gaps = [best - worths[verdict.arm] for verdict in trace.verdicts(pulls)]
        return (pulls, gaps) if pulls else ([0], [0.0])

    def exported(self, trace: "Trace") -> Mapping[str, object]:
        return {"named": trace.verdict().arm + 1}

    def headings(self, instance: Instance) -> dict[str, str]:
        return {
            "wrong": "Share of runs that would name a wrong arm",
            "simple_regret": "Mean simple regret: how much worse the named arm is",
            "pseudo_regret": HEADINGS["pseudo_regret"].format(score=instance.words.score),
        }

    def figures(self, result: "Result", wide: bool) -> dict[str, str]:
        simple = result.curve("simple_regret")
        error = "" if simple.se is None else f" ± {simple.se:.4f}"
        cells = {"wrong": share_with_error(result.curve("wrong"))}
        cells |= {"simple regret": f"{simple.mean:.4f}{error}", "runs": f"{result.runs:,}"}
        if wide:
            cells["pseudo-regret"] = with_error(result.curve("pseudo_regret"))
        return cells

    def footnote(self, instance: Instance) -> str:
        return "Each run names an arm at the end. Simple regret is its gap to the best arm."


class UntilSureLook(NamingLook):
    """How runs are shown that stop once their evidence passes the threshold."""

    about_replay = (
        "Here heads don't count: the aim is to be sure of the best coin, in few tosses. A pane's "
        "last line is its evidence that the leading coin beats every other. It stops when that "
        "passes the line, which rises slowly to allow for looking after every toss."
    )
    slowing = 2  # most runs stop long before the cap

    def __init__(self, delta: float) -> None:
        self.delta = delta

    def replay_length(self, own: int | None) -> int:
        return max(own or 0, USUAL_CAP)

    def standing(self, trace: "Trace", made: int, width: int) -> Sequence[Span]:
        if not made:
            return [("no evidence yet", "muted")]
        verdict, coins = trace.verdict(made), trace.deal.coins
        if made == trace.length:
            state = ("sure: ", "accent bold") if verdict.sure else ("not sure: ", "")
            answer, brief = judged(coins, verdict.arm), judged(coins, verdict.arm, brief=True)
            return _fullest(width, [state, *answer], [state, *brief])
        evidence, line = verdict.evidence or 0.0, verdict.threshold or 1.0
        figures = f"{evidence:4.1f}" + (f" of {line:.1f}".ljust(8) if width >= 27 else "")
        room = min(width - len(figures) - 10, 30)
        done = min(round(room * evidence / line), room)
        gauge: list[Span] = [("━" * done, "accent"), ("─" * (room - done), "faint"), "┤"]
        return [("evidence ", "muted"), *(gauge if room >= 3 else ()), figures]

    def conclusion(self, trace: "Trace", made: int) -> str:
        if made < trace.length:
            return ""
        if trace.verdict().sure:
            return f"The evidence has passed the line for {self._answer(trace)}."
        return f"The evidence never passed the line. The guess is {self._answer(trace)}."

    def tour_card(self, trace: "Trace", made: int) -> tuple[str, str]:
        text = (
            "Heads don't count here. Evidence grows as one coin proves better than every other. "
            "When it passes the line, the player is sure, and stops."
        )
        return "Its evidence", reworded(text, trace.deal.coins.words)

    def caption(self, coins: Instance, pseudo: bool) -> Caption:
        title = f"evidence for a best {coins.words.arm}"
        return Caption(title, ("evidence",), "it stops at the line")

    def curve(self, trace: "Trace", times: "Times", pseudo: bool) -> Points:
        pulls = _steady_times(int(times[-1]))
        return [0, *pulls], [0.0, *(verdict.evidence or 0.0 for verdict in trace.verdicts(pulls))]

    def target(self, trace: "Trace", t: int) -> tuple[str, Points]:
        times, threshold = _steady_times(t), Threshold(trace.deal.problem)
        return "sure", (times, [threshold.at(each) for each in times])

    def span(self, horizon: int, t: int) -> int:
        """Return a span that doubles as it is outgrown, since the cap may be far past any stop."""
        return min(FIRST_SPAN << (max(t - 1, 0) // FIRST_SPAN).bit_length(), horizon)

    def exported(self, trace: "Trace") -> Mapping[str, object]:
        return {**super().exported(trace), "sure": trace.verdict().sure, "stopped_at": trace.length}

    def headings(self, instance: Instance) -> dict[str, str]:
        return {
            "unfinished": f"Share of runs that are not yet sure, at δ = {self.delta:g}",
            "stopped_at": f"Mean pulls made until sure, at δ = {self.delta:g}",
            **super().headings(instance),
        }

    def figures(self, result: "Result", wide: bool) -> dict[str, str]:
        return {
            "pulls until sure": with_error(result.curve("stopped_at")),
            "never sure": f"{result.curve('unfinished').mean:.0%}",
            "wrong": f"{result.curve('wrong').mean:.1%}",
            "runs": f"{result.runs:,}",
        }

    def footnote(self, instance: Instance) -> str:
        return "A run that is never sure counts with the horizon as its pulls, and guesses."
