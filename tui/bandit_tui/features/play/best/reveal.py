"""The end of Find the best coin: whether the answer was right, and how sure it could have been."""

from bandit_engine.analysis import chances_of_best
from bandit_tui.features.common.coin import reworded
from bandit_tui.features.common.goals.best import is_best, judged
from bandit_tui.features.common.saved_game import SavedGame
from bandit_tui.features.common.sections import PagePart
from bandit_tui.features.play.ranking import PLAYING, RIVALS
from bandit_tui.features.play.reveal import RevealPage
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.labels import fit_apart
from bandit_tui.ui.lettering import draw_large
from bandit_tui.ui.text import fit, width_of

CLOSE = 0.1  # sureness this near to the true chance counts as well judged


def as_percent(chance: float) -> str:
    """Return a chance in whole percent, but never as a certainty."""
    return "over 99%" if chance >= 0.995 else "under 1%" if chance < 0.005 else f"{chance:.0%}"


class BestRevealPage(RevealPage):
    ABOUT = (
        "How sure you could be is the chance that your coin is the best, for someone who has seen "
        "your tosses and nothing else. A well-founded answer can still be wrong. Every algorithm "
        "spent as many tosses, with the same luck."
    )

    def __init__(self, saved_game: SavedGame) -> None:
        super().__init__(saved_game)
        assert saved_game.answer
        self.answer, self.chances = saved_game.answer, chances_of_best(self.reveal)
        self.right = is_best(self.coins, self.answer.arm)
        self.ABOUT, self.GLOSSARY = reworded(self.ABOUT, self.coins.words), {}

    def on_open(self) -> None:
        super().on_open()
        if self.saved_game.command and not (self.touch or self.app.remote):
            self.ABOUT += f" A friend plays this very game with: {self.saved_game.command}"

    def allows(self, action: str) -> bool:
        return action not in ("review", "ranking", "luck") and super().allows(action)

    def _name(self, arm: int) -> str:
        name = self.truth.names[arm]
        return name if self.coins.names else name.lower()

    def _result(self) -> tuple[str, str]:
        """Return "Right" or "Wrong", and the rest of that sentence."""
        named, best = self._name(self.answer.arm), self._name(self.truth.best[0])
        if self.right:
            return "Right", f": {named} is the best."
        return "Wrong", f": {best} is the best, not {named}."

    def announcement(self) -> str:
        return f"{''.join(self._result())} {self.verdict()}"

    def draw_heading(self, canvas: Canvas) -> None:
        (word, rest), ink = self._result(), "accent" if self.right else "bad"
        if canvas.height >= 4:
            draw_large(canvas, 0, word.upper(), 1, ink)
        rest = fit(rest, canvas.width - len(word))
        canvas.centre(canvas.height - 1, (word, f"{ink} bold"), (rest, "bold"))

    def verdict(self) -> str:
        said, chance = self.answer.sure, self.chances[self.answer.arm]
        return (
            f"You were {said:.0%} sure. Your {self.coins.words.pulls} entitled you to be "
            f"{as_percent(chance)} sure."
        )

    def remarks(self) -> list[str]:
        each = (f"{as_percent(p)} for {self._name(arm)}" for arm, p in enumerate(self.chances))
        pulls = self.coins.words.pulls
        listed = f"Chance of being best, by your {pulls} alone: {', '.join(each)}."
        return [listed, self._moral(), *(self.ranking.notes if self.app.players else ())]

    def _moral(self) -> str:
        said, chance = self.answer.sure, self.chances[self.answer.arm]
        likeliest = max(range(self.coins.arms), key=self.chances.__getitem__)
        if self.chances[likeliest] > chance + CLOSE:
            return f"What you saw pointed to {self._name(likeliest)}."
        if said > chance + CLOSE:
            return "You were surer than the evidence allowed."
        if said < chance - CLOSE:
            return "The evidence was stronger than you thought."
        return "You judged the evidence well."

    def standings(self) -> PagePart:
        return PagePart(self._draw_answers, 2 * RIVALS + 2, 3 * RIVALS + 3, RIVALS)

    def _draw_answers(self, canvas: Canvas) -> None:
        inside = canvas.box(f"Algorithms, {self.look.standings}")
        traces = self.rivals.traces[1:]
        if not traces:
            inside.centre(inside.height // 2, (PLAYING * (not self.rivals.traces), "muted"))
            return
        pitch = 3 if inside.height >= 3 * len(traces) - 1 else 2
        inside = inside.middle(inside.width, pitch * len(traces) - pitch + 2)
        answers = [judged(self.coins, trace.verdict().arm) for trace in traces]
        room = inside.width - 1 - max(width_of(*answer) for answer in answers)
        titles = fit_apart([trace.title for trace in traces], room)
        for row, (trace, title, answer) in enumerate(zip(traces, titles, answers, strict=True)):
            inside.write(0, row * pitch, (title, "bold"))
            inside.right(row * pitch, *answer)
            inside.write(0, row * pitch + 1, (fit(trace.algorithm.gist, inside.width), "muted"))
