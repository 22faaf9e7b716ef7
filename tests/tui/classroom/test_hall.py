"""What a hall full of neighbours may read, and what its screens say."""

from bandit_engine import Deal, Instance
from bandit_tui.classroom.activities.rounds.round import Round
from bandit_tui.classroom.room.class_list import Listing
from bandit_tui.classroom.student.app import StudentApp
from bandit_tui.store.history import History
from bandit_tui.terminal.options import TerminalOptions


class Painter:
    touch = False

    def paint(self, frame):
        self.text = "\n".join("".join(characters) for characters, _ in frame.canvas.rows)

    def forget(self):
        pass


async def screens_of_a_round(room, student):
    """The lobby, the game, the wait and the reveal."""
    app, screens = StudentApp(room, student, History(None), TerminalOptions(motion=False)), []
    deal = Deal(Instance([0.2, 0.7]), 5, seed=1)
    with app.attached(painter := Painter(), (80, 24)):
        for event in (
            lambda: None,
            lambda: room.rounds.start(Round(deal)),
            lambda: room.rounds.latest.close(),
            lambda: room.rounds.latest.reveal(),
        ):
            event()
            await app.settled()
            screens.append(painter.text)
    assert "Welcome" in screens[0] and all("Round 1" in screen for screen in screens[1:])
    return screens


async def test_a_code_that_was_handed_out_is_on_no_screen(lesson):
    roster = lesson.room.roster
    roster.take_list([Listing("Ada King")])
    ada = lesson.join("Ada King", roster.students[0].code)
    assert not any(ada.code in screen for screen in await screens_of_a_round(lesson.room, ada))


async def test_a_code_that_replaces_a_lost_one_is_shown(lesson):
    roster = lesson.room.roster
    roster.take_list([Listing("Ada King")])
    roster.reset_code(roster.students[0])
    ada = lesson.join("Ada King", roster.students[0].code)
    lobby, game, *_ = await screens_of_a_round(lesson.room, ada)
    assert ada.code in lobby and ada.code in game
