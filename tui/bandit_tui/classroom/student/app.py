"""The app as a student gets it: a lobby for a menu, no lab, and the class's rounds."""

from bandit_engine.core import BanditError
from bandit_tui.app.routes import only
from bandit_tui.classroom.remote import RemoteApp
from bandit_tui.classroom.room.room import Room
from bandit_tui.classroom.room.rounds import Round, Student
from bandit_tui.classroom.student.lobby import LobbyPage
from bandit_tui.classroom.student.round import RoundPage, TallyPage, round_page
from bandit_tui.classroom.student.round_game import RoundGame
from bandit_tui.features.common.saved_game import SavedGame
from bandit_tui.store.history import History
from bandit_tui.terminal.options import TerminalOptions
from bandit_tui.ui.page import Page
from bandit_tui.ui.routes import Route

PRACTICE_TOSSES = 100
PRACTICE_PLAYOUTS = 50_000
# A route that isn't named here stays closed. The lab reads files, and computes without bound.
OPEN_TO_STUDENTS = only(
    *("play", "learn", "practice", "versus", "scenarios", "set up", "watch", "history"),
    *("testbed", "news", "adversary", "tree"),
    *("resume", "resume match", "game", "reveal", "replay", "review", "luck", "picker"),
)


class StudentApp(RemoteApp):
    max_tosses = PRACTICE_TOSSES
    max_playouts = PRACTICE_PLAYOUTS

    def __init__(
        self,
        room: Room,
        student: Student,
        history: History,
        options: TerminalOptions,
    ) -> None:
        super().__init__(history, options, lambda _: self._first_page())
        self.room, self.student = room, student
        round = Route(StudentApp._round_page, "r", "Class round", "The same coins for everyone")
        self.routes = {"round": round, **OPEN_TO_STUDENTS}

    def home(self) -> Page:
        return LobbyPage(self.room, self.student)

    def _first_page(self) -> Page:
        self.hold_frame(self.room.records.synced())  # for a new personal code
        self.room.watchers.add(self._round_changed)
        round = self.room.round
        if round and round.state != "revealed" and self._takes_part(round):
            return self._round_page()
        self._file_rounds()
        return self.resume_or_deal() if self.history.interrupted() else self.home()

    def stop(self) -> None:
        super().stop()
        self.room.watchers.discard(self._round_changed)

    def _takes_part(self, round: Round) -> bool:
        return round.state == "open" or round.tosses_of(self.student) > 0

    def _round_page(self) -> Page:
        self.hold_frame(self.room.records.synced())  # a reveal mustn't be undone by a power cut
        if self.room.round is None:
            raise BanditError("No round has started. When one does, it opens here by itself.")
        self._file_rounds()
        return round_page(RoundGame(self.history, self.room, self.room.round, self.student))

    def _file_rounds(self) -> None:
        """A finished game goes into the student's own history once its coins are no secret."""
        history = self.history
        filed = int(history.recall("rounds filed", "0"))
        for round in self.room.rounds:
            if round.number > filed and round.state == "revealed":
                if round.finished(self.student):
                    entry = round.entries[self.student]
                    source, marks = round.scenario, ["class round"]
                    SavedGame(
                        history, entry.deal, "class", source, marks, entry.game.choices
                    ).save()
                history.remember("rounds filed", str(round.number))

    def _round_changed(self) -> None:
        self.work.start(self._follow_round, "round")

    async def _follow_round(self) -> None:
        """The whole class changes page, so each takes its turn."""
        await self.frame_turn()
        round = self.room.round
        if not (round and self.running):
            return
        pages = {type(page) for page in self.pages}
        called = round.state != "closed" and self._takes_part(round)
        if called or pages & {RoundPage, TallyPage}:
            page = self._round_page()
            if isinstance(page, RoundPage) and "1" in self.frame.keys:
                page.ignore_keys_briefly()
            self.go(page)
        else:
            self.redraw()
