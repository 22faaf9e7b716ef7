"""What may be shown of one player at one toss of a replay."""

import re
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from math import inf, isfinite, isnan, nan
from weakref import ref

import numpy as np

from bandit_engine.algorithms import PERSON, Moment, chance_text, written
from bandit_engine.environments import Words
from bandit_engine.running import Floats, Trace
from bandit_tui.features.common.coin import plural, reworded, successes, symbol
from bandit_tui.features.common.goals.looks import goal_look
from bandit_tui.features.common.kinds.looks import look_of
from bandit_tui.features.replay.gauges import MOST_ROWS, is_linear
from bandit_tui.ui.wording import sentence, short

STANDING_WIDTH = 30
NOBODY = -1  # the choice in a moment that shows none
WEIGHTS = ("w", "H")  # a rule's memory, which can't be worked out from the counts
KNOWN_BEFORE = (*WEIGHTS, "estimate", "width", "centre", "sd")  # terms that tell of no choice


class TossView:
    """One player at toss `t`. While `asking`, all that it gives was known before that toss."""

    def __init__(self, trace: Trace, t: int, asking: bool) -> None:
        self.trace, self.t, self.asking = trace, t, asking
        self.key = ref(trace), t, asking  # for a stamp, which must not keep the trace alive
        self.coins = coins = trace.deal.coins
        self.look, self.goal = look_of(coins), goal_look(trace.deal.goal)
        self.stopped = t > trace.played  # a person can stop short, and so can a formula
        self.decided = not (asking or self.stopped)
        self.made = min(t - asking, trace.played)  # the tosses that are in the score
        self.score = self.goal.score(trace, self.made)
        self.shows = "mean" if self.stopped else trace.algorithm.shows  # what its indices are
        self.marks = self.look.marks(trace, t) if self.decided else {}
        # The pulls that a person counts now, if they can tell some of them from the others.
        counting = trace.algorithm is PERSON and not self.stopped
        self._alike = self.look.pulls_like(trace, t) if counting else None

    @property
    def likeness(self) -> Hashable:
        """A value that two views share only if they show the same choice, made in the same way.

        Classmates have different coins, but their rules often come to the same counts.
        """
        coins = self.coins
        if not self.decided or coins.arms > MOST_ROWS or self.context:
            return self.key
        manner = self.trace.text, coins.words, coins.binary, coins.bounded
        return manner, self.score, self.outcome, *self.marks.items(), self._whole.contents

    @property
    def fault(self) -> str:
        """What stopped a formula, once the replay has come to it."""
        trace = self.trace
        return sentence(trace.fault.removeprefix(f"{trace.text} is ")) if self.stopped else ""

    @property
    def context(self) -> str:
        """The name of the context at this pull, if there is one."""
        context = self.coins.context_at(self.t)
        return "" if context is None else context.name or "this row"

    def _recounted(self, moment: Moment, pulls: slice | list[int]) -> Moment:
        """Return a person's moment, with the counts and means of just these pulls."""
        choices, arms = self.trace.choices[pulls], self.coins.arms
        successes = np.bincount(choices, self.trace.outcomes[pulls], arms).tolist()
        counts = np.bincount(choices, minlength=arms).tolist()
        moment = replace(moment, pulls=counts, successes=successes, present=[True] * arms)
        means = [value * moment.mean_of(arm) for arm, value in enumerate(moment.values)]
        return replace(moment, indices=means)

    @cached_property
    def _whole(self) -> Moment:
        moment = self.trace.moment(min(self.t, self.trace.played))
        if self._alike is None:
            return moment
        reported = round(sum(moment.pulls))
        return self._recounted(moment, [t for t in self._alike if t < reported])

    @cached_property
    def moment(self) -> Moment | None:
        """The choice that is shown, or None for a person who made no toss, and after a fault."""
        if not self.trace.played or self.fault:
            return None
        whole = self._whole
        if self.decided:
            return whole
        hidden = replace(whole, choice=NOBODY, indices=[nan] * len(whole.pulls))
        return self._recounted(hidden, slice(None)) if self.stopped else hidden

    @property
    def terms(self) -> Mapping[str, Sequence[float]]:
        terms = self.trace.algorithm.terms(self._whole)
        return {name: terms[name] for name in terms if self.decided or name in KNOWN_BEFORE}

    def record(self, arm: int) -> str:
        """Return what the choice began from: the counts or, for a linear rule, the fit's answer."""
        moment = self.moment
        assert moment
        if is_linear(moment):
            return "±".join(short(moment.terms[name][arm]) for name in ("estimate", "width"))
        return moment.record_of(arm)

    @property
    def working(self) -> str:
        return "" if self.stopped else self._worded(self.trace.algorithm.working(self._whole))

    @property
    def summary(self) -> str:
        return self._worded(self.trace.algorithm.summary)

    def _worded(self, text: str) -> str:
        """Put a rule's text in the problem's words, unless it quotes a formula that was typed."""
        words = self.coins.words
        return reworded(text if "formula" in self.trace.settings else _unarmed(text, words), words)

    @property
    def phase(self) -> str:
        if self.decided:
            return self.trace.algorithm.phase(self._whole)
        return "stopped" if self.stopped else ""

    @property
    def settings(self) -> list[str]:
        settings = self.trace.settings
        notable = self.trace.algorithm.notable(settings) if settings else {}
        return [
            f"{name} = {written(value)}" for name, value in notable.items() if name != "formula"
        ]

    @property
    def formula(self) -> str:
        """The rule's formula, with the value of each of its constants."""
        settings, deal = self.trace.settings, self.trace.deal
        formula = self._worded(self.trace.algorithm.formula_for(settings))
        formula = formula.replace("value of your formula", str(settings.get("formula")))
        sizes = {"t": self.t, "T": deal.horizon, "n": deal.instance.arms}
        sizes |= {"horizon": sizes["T"], "arms": sizes["n"]} if "formula" in settings else {}
        used = [name for name in sizes if re.search(rf"\b{name}\b", formula, re.ASCII)]
        given = [*self.settings, *(f"{name} = {sizes[name]}" for name in used)]
        return f"{formula}, with {', '.join(given)}" if given else formula

    @property
    def counted(self) -> str:
        """What the counts are."""
        coins = self.coins
        won = "won" if self.trace.algorithm.shows == "draw" and coins.bounded else "sum"
        if coins.binary:
            won = successes(2, coins.words, coins.valued).removeprefix("2 ")
        return f"{won}/{coins.words.pulls}"

    @property
    def count_headings(self) -> list[str]:
        """What a pane may write over its records, the fullest first."""
        memory, context = self.trace.algorithm.memory(self._whole), self.context
        if is_linear(self._whole):
            return [f"{context}: estimate±width", f"for {context}", context]
        if self._alike is not None:
            return [f"{context}: {self.counted}", f"for {context}", context]
        if context and not memory:
            memory = f"all {self.coins.words.context}s"
            return [f"{self.counted}, {memory}", memory]
        if memory:
            return [f"{self.counted} {memory}", memory]
        return [counted := self.counted, min(counted, f"won/{self.coins.words.pulls}", key=len)]

    @property
    def outcome(self) -> str:
        """The outcome as one character or, where a reward can be any number, that number."""
        if not self.decided:
            return ""
        coins, outcome = self.coins, self.trace.outcomes[self.t - 1]
        return symbol(coins.words, outcome, coins.binary) if coins.bounded else short(outcome)

    @property
    def aside(self) -> str:
        """What a row has no room for, such as a reward that is a number."""
        got = f"got {self.outcome}" if self.decided and not self.coins.bounded else ""
        return self.look.aside(self.trace, self.made) or got

    @property
    def commentary(self) -> str:
        return self.look.commentary(self.trace, self.made, self.decided)

    @property
    def reason(self) -> str:
        """Why it chose as it did."""
        trace, moment, words = self.trace, self.moment, self.coins.words
        conclusion = self.goal.conclusion(trace, self.made)
        if self.stopped or not moment or conclusion:
            return (
                f"{trace.title} stopped after {trace.played:,}. {self.fault or conclusion}".rstrip()
            )
        if self.asking:
            return f"{trace.title}: which {words.arm} next?"
        names = self.coins.names
        name = names[moment.choice] if names else f"{words.arm} {moment.choice + 1}"
        why = self._worded(trace.algorithm.explain(moment))
        if self._alike is not None or is_linear(moment):
            why = f"for {self.context}, {why.removeprefix('here ')}"
        return f"{trace.title} {words.chose} {name}: {why}"

    @property
    def standing(self) -> str:
        """How near it is to a goal that regret doesn't measure, as plain text; else empty."""
        spans = self.goal.standing(self.trace, self.made, STANDING_WIDTH)
        return "".join(span if isinstance(span, str) else span[0] for span in spans)

    def regrets(self, pseudo: bool) -> Floats:
        """Return the regret after each toss that is in the score."""
        return self.trace.regrets(pseudo)[: self.made]

    def regret(self, pseudo: bool) -> str:
        return short(self.trace.regrets(pseudo).item(self.made - 1) if self.made else 0, 1)

    def regret_with_unit(self, pseudo: bool) -> str:
        return f"{self.regret(pseudo)} {self.coins.words.score}"


@lru_cache(maxsize=4096)
def _unarmed(text: str, words: Words) -> str:
    """Replace the field's words, arm and pull, with a problem's own."""
    an_arm = f"{'an' if words.arm[0] in 'aeiou' else 'a'} {words.arm}"
    own = {"an arm": an_arm, "arm": words.arm, "arms": plural(words.arm)}
    own |= {"pull": words.pull, "pulls": words.pulls}
    return re.sub(r"\b(an arm|arms?|pulls?)\b", lambda match: own[match[0]], text)


def _keeps_estimates(moment: Moment) -> bool:
    """Return whether a rule that goes by the mean starts it somewhere, or moves it by steps."""
    return bool(moment.settings.get("initial") or moment.settings.get("step"))


def lacks_index(shows: str, moment: Moment, arm: int) -> bool:
    """Return whether an arm's number would be the mean of no results."""
    return shows == "mean" and not moment.pulls[arm] and not _keeps_estimates(moment)


def index_heading(shows: str, moment: Moment) -> str:
    name = "estimate" if shows == "mean" and _keeps_estimates(moment) else shows
    return f"pay×{name}" if moment.valued and shows in ("mean", "index", "draw") else name


def index_text(shows: str, moment: Moment, arm: int) -> str:
    index = moment.indices[arm]
    if not moment.present[arm]:
        return "away"
    if isnan(index) and moment.choice == NOBODY:
        return "?"
    if lacks_index(shows, moment, arm):
        return "−"
    if index == -inf:
        return "−∞"
    return chance_text(index) if shows == "chance" and isfinite(index) else short(index)
