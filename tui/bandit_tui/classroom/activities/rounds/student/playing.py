"""A round as a student meets it: the game, and the wait for the reveal."""

from bandit_tui.classroom.activities.rounds.round import Round
from bandit_tui.classroom.activities.rounds.student.game import RoundGame
from bandit_tui.classroom.activities.rounds.student.reveal import RoundRevealPage
from bandit_tui.classroom.activities.rounds.student.tally import draw_tally
from bandit_tui.classroom.activities.stage_page import StagePage
from bandit_tui.classroom.room.student import Student
from bandit_tui.features.play.page import PlayPage
from bandit_tui.store.history import History
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.keys import key, keymap
from bandit_tui.ui.page import Page


def page_for(round: Round, student: Student, history: History) -> Page:
    saved_game = RoundGame(history, round, student)
    if round.needs(student):
        return RoundPage(saved_game)
    return RoundRevealPage(saved_game) if round.revealed else TallyPage(saved_game)


class RoundPage(PlayPage, StagePage):
    ABOUT = (
        "The whole class has these coins, but each has them in another order, so a "
        "neighbour's coin 1 may not be yours. You get one try. If your connection drops, come back "
        "with your personal code and you are at the same toss."
    )
    ACTIVITY = Round
    saved_game: RoundGame

    def allows(self, action: str) -> bool:
        return action not in ("new_game", "set_up") and super().allows(action)

    def heading(self) -> str:
        return f"Round {self.saved_game.round.number} · {super().heading()}"

    def story(self) -> str:
        story, code = super().story(), self.saved_game.code_to_note
        return f"{story} Your personal code is {code}.".strip() if code else story

    def ending(self) -> Page:
        return TallyPage(self.saved_game)


class TallyPage(StagePage):
    """The wait for the reveal, in a round that is closed or already played."""

    ABOUT = (
        "What you saw in this round. The true chances, the replay and the review come when your "
        "teacher reveals the round: they open by themselves, even if you are practising."
    )
    ACTIVITY = Round
    KEYS = keymap(
        key("m", "app.menu", "practise meanwhile", "Open the menu", button="practise", main=True)
    )

    def __init__(self, saved_game: RoundGame) -> None:
        self.saved_game = saved_game

    def draw(self, canvas: Canvas) -> None:
        draw_tally(canvas, self.saved_game)

    def announcement(self) -> str:
        return f"Round {self.saved_game.round.number} is over for you. The reveal comes next."
