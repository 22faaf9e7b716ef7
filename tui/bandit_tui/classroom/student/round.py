"""A round as a student meets it: the game, the wait, and the reveal."""

from time import monotonic

from bandit_engine.game import Reveal
from bandit_engine.traces import Trace
from bandit_tui.classroom.lettering import draw_large
from bandit_tui.classroom.results import Results
from bandit_tui.classroom.room import Room
from bandit_tui.classroom.rounds import Round, Student
from bandit_tui.screens.page import Page, draw_title, key, keymap
from bandit_tui.screens.play import PlayPage
from bandit_tui.screens.replay import ReplayPage, Seat
from bandit_tui.screens.reveal import RevealPage
from bandit_tui.screens.review import ReviewPage
from bandit_tui.sitting import Sitting
from bandit_tui.store.history import History
from bandit_tui.widgets.canvas import Canvas, Span
from bandit_tui.widgets.coin import arm_name, draw_ribbon, scored, symbol
from bandit_tui.widgets.marks import amount, counted, short
from bandit_tui.widgets.palette import hue
from bandit_tui.widgets.tables import draw_table

DEAF_SECONDS = 1.0


class RoundSitting(Sitting):
    """The game belongs to the room, so every connection under one name plays the same one."""

    def __init__(self, history: History, room: Room, round: Round, student: Student) -> None:
        self.room, self.round, self.student = room, round, student
        self.entry = room.entry(round, student)
        super().__init__(history, self.entry.deal, "class")
        self.game = self.entry.game

    def toss(self, arm: int) -> None:
        self.room.toss(self.round, self.student, arm)

    def save(self) -> None:
        """The room saves it. The student's own history would show its coins."""


def round_page(sitting: RoundSitting) -> Page:
    state, over = sitting.round.state, sitting.game.over
    if state == "open" and not over:
        return RoundPage(sitting)
    return RoundRevealPage(sitting) if state == "revealed" and over else TallyPage(sitting)


class RoundPage(PlayPage):
    ABOUT = (
        "The whole class has these coins and this luck, but each has them in another order, so a "
        "neighbour's coin 1 may not be yours. You get one try. If your connection drops, come back "
        "with your personal code and you are at the same toss."
    )
    sitting: RoundSitting
    _deaf_until = 0.0

    def ignore_keys_briefly(self) -> None:
        """A key meant for the game that the round interrupted mustn't cost a toss."""
        self._deaf_until = monotonic() + DEAF_SECONDS

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action not in ("new_game", "set_up", "hint")

    def heading(self) -> str:
        return f"Round {self.sitting.round.number} · {super().heading()}"

    def story(self) -> str:
        return f"{super().story()}Your personal code is {self.sitting.student.code}."

    def action_toss(self, arm: int) -> None:
        if monotonic() >= self._deaf_until:
            super().action_toss(arm)

    def ending(self) -> Page:
        return TallyPage(self.sitting)


class TallyPage(Page):
    """What the student saw. After the reveal, it serves one who didn't finish."""

    ABOUT = (
        "What you saw in this round. The true chances, the replay and the review come when your "
        "teacher reveals the round: they open by themselves, even if you are practising."
    )
    BINDINGS = keymap(
        key("enter", "replay", "replay", "Watch the algorithms replay it"),
        key("r", "review", "review", "Grade every toss"),
    )

    def __init__(self, sitting: RoundSitting) -> None:
        super().__init__()
        self.sitting, self.game = sitting, sitting.game
        self.revealed = sitting.round.state == "revealed"

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        needs = {"replay": self.revealed, "review": self.revealed and bool(self.game.choices)}
        return needs.get(action, True)

    def draw(self, canvas: Canvas) -> None:
        game, words, round = self.game, self.game.words, self.sitting.round
        scale = 2 if canvas.height >= game.arms + 26 else int(canvas.height >= game.arms + 16)
        height = 3 * scale + game.arms + 6 + bool(scale)
        canvas = canvas.middle(60 + 30 * max(scale, 1), height + 6)
        state = "revealed" if self.revealed else "finished" if game.over else "closed"
        code = ("your personal code ", "muted"), (self.sitting.student.code, "bold")
        draw_title(canvas, f"Round {round.number}", state, *code)
        inside = canvas.part(0, 1, None, height).box()
        score, length = scored(game.score, words), counted(game.horizon, words.pull, words.pulls)
        if scale:
            draw_large(inside, 1, score.upper(), scale, "accent")
        y = 3 * scale + bool(scale)
        length = length if game.over else f"{len(game.choices)} of {length}"
        inside.centre(y, ("You got ", "bold"), (score, "accent bold"), (f" in {length}.", "bold"))
        self._draw_coins(inside.middle(40 if game.names else 32).part(0, y + 2))
        symbols = [symbol(words, outcome, game.binary) for outcome in game.outcomes]
        draw_ribbon(canvas.part(0, canvas.height - 4), game.choices, symbols, game.horizon, words)
        due = len(game.choices) - len(symbols)
        waiting = f"{counted(due, 'result')} to come. " * bool(due)
        if not self.revealed:
            waiting += "Waiting for your teacher to reveal the round."
        canvas.centre(canvas.height - 1, (waiting, "accent"))

    def _draw_coins(self, canvas: Canvas) -> None:
        game, rows = self.game, []
        for arm in range(game.arms):
            seen = [o for c, o in zip(game.choices, game.outcomes, strict=False) if c == arm]
            row: list[Span] = [
                (arm_name(game.words, game.names, arm), f"{hue(arm)} bold"),
                f"{amount(sum(seen))} of {len(seen)}" if seen else ("untried", "muted"),
                short(sum(seen) / len(seen)) if seen else ("−", "muted"),
                (self._truth(arm), "bold" if self.revealed else "muted"),
            ]
            rows.append(row)
        draw_table(canvas, ["", "", "seen", "true"], rows)

    def _truth(self, arm: int) -> str:
        if not self.revealed:
            return "?"
        mean = self.sitting.entry.deal.coins.means_at(self.game.horizon)[arm]
        return short(mean) if mean >= 0 else "gone"

    def action_replay(self) -> None:
        seat = Seat(tuple(self.game.choices)) if self.game.choices else None
        self.app.push_screen(ReplayPage(self.sitting.entry.deal, (), seat))

    def action_review(self) -> None:
        deal, choices = self.sitting.entry.deal, tuple(self.game.choices)
        played = Trace.of_person(deal, choices).extend()
        totals = played.total_reward[-1], played.regret[-1], played.pseudo_regret[-1]
        opening = Reveal(deal, choices, played.outcomes.tolist(), *totals)
        self.app.push_screen(OpeningReviewPage(opening))


class OpeningReviewPage(ReviewPage):
    """The review of a game that stopped short."""

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "luck" and super().check_action(action, parameters)

    def action_step(self, by: int) -> None:
        super().action_step(min(by, len(self.reveal.choices) - 1 - self.cursor))


def ordinal(number: int) -> str:
    special = {1: "st", 2: "nd", 3: "rd"} if number % 100 not in (11, 12, 13) else {}
    return f"{number}{special.get(number % 10, 'th')}"


class RoundRevealPage(RevealPage):
    ABOUT = (
        f"{RevealPage.ABOUT} Here the algorithms have the coins in your order and so break ties "
        "differently: their scores may not match the teacher's screen."
    )
    sitting: RoundSitting
    _rank = ""

    def on_mount(self) -> None:
        self.later(lambda: self.sitting.room.results(self.sitting.round), self._place, "class")

    def _place(self, results: Results) -> None:
        words, count = self.coins.words, len(results.standings)
        for standing in results.standings:
            if standing.student is self.sitting.student:
                score, skill = (ordinal(results.place(standing, by)) for by in (False, True))
                mean = short(sum(results.scores) / len(results.scores), 1)
                self._rank = (
                    f"Round {results.round.number}: you are {score} of {count} by {words.score}, "
                    f"{skill} by skill. Class mean: {mean}."
                )

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "new_game" and bool(super().check_action(action, parameters))

    def footnote(self) -> str:
        return self._rank or f"Round {self.sitting.round.number}"
