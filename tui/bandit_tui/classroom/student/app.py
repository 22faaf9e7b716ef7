"""The app as a student gets it: a lobby for a menu, no lab, and the class's activities."""

from dataclasses import replace
from functools import partial

from bandit_tui.app.routes import only
from bandit_tui.classroom.activities.stage_page import StagePage
from bandit_tui.classroom.activities.table import STUDENT_ROUTES, Classroom
from bandit_tui.classroom.remote import RemoteApp
from bandit_tui.classroom.room.activity import Activity
from bandit_tui.classroom.room.student import Student
from bandit_tui.classroom.saving import ClassApp
from bandit_tui.classroom.student.lobby import LobbyPage
from bandit_tui.features.common.resuming import resumed
from bandit_tui.features.lessons import catalogue
from bandit_tui.features.lessons.page import LessonPage
from bandit_tui.store.history import History
from bandit_tui.terminal.options import TerminalOptions
from bandit_tui.ui.page import Page

PRACTICE_TOSSES = 100
PRACTICE_PLAYOUTS = 50_000
# A route that isn't named here stays closed. The lab reads files, and computes without bound.
OPEN_TO_STUDENTS = only(
    *("play", "learn", "practice", "versus", "scenarios", "set up", "watch", "history"),
    *("testbed", "news", "adversary", "tree", "best", "best game", "best reveal"),
    *("resume match", "resume lesson", "resume board", "set up form"),
    *("game", "reveal", "replay", "review", "luck", "picker"),
)


class StudentApp(ClassApp, RemoteApp):
    room: Classroom
    max_tosses = PRACTICE_TOSSES
    max_playouts = PRACTICE_PLAYOUTS

    def __init__(
        self,
        room: Classroom,
        student: Student,
        history: History,
        options: TerminalOptions,
    ) -> None:
        super().__init__(history, options, lambda _: self._first_page())
        self.room, self.student = room, student
        self._offer_routes()
        self._stages = {each.NOUN: each.stage for each in room.latest if not each.LIES_OVER}

    def _offer_routes(self) -> None:
        """Put the activities that are on at the end of the menu."""
        self.routes = OPEN_TO_STUDENTS | {
            each.NOUN: replace(
                STUDENT_ROUTES[type(each)], target=partial(StudentApp._page_of, activity=each)
            )
            for each in self.room.current
        }
        for lobby in self.pages:
            if isinstance(lobby, LobbyPage):
                lobby.action_move(0)  # the menu may have grown shorter under its cursor

    def _page_of(self, activity: Activity) -> Page:
        page: Page = STUDENT_ROUTES[type(activity)].load()(activity, self.student, self.history)
        return page

    def home(self) -> Page:
        return LobbyPage(self.room, self.student)

    def _first_page(self) -> Page:
        self.room.watchers.add(self._follow_soon)
        for activity in self.room.current:
            activity.add_to(self.history, self.student)
        waiting = [each for each in self.room.current if each.awaits(self.student)]
        if any(each.LIES_OVER for each in waiting):
            self._follow_soon()
        first = next((each for each in waiting if not each.LIES_OVER), None)
        return self._page_of(first) if first else resumed(self) or self.home()

    def stop(self) -> None:
        super().stop()
        self.room.watchers.discard(self._follow_soon)

    def before_frame(self) -> None:
        for page in self.pages:
            if isinstance(page, LessonPage) and (choice := page.attempt.prediction) is not None:
                done = page.number < len(catalogue.predictions(self.history, page.lesson))
                step = page.lesson, page.number
                self.room.homework.note(self.student, *step, choice, page.attempt.right, done)
        super().before_frame()

    def _follow_soon(self) -> None:
        self.work.start(self._follow, "activities")

    async def _follow(self) -> None:
        """Bring the screen up to date with the class, in turn with all the other students'."""
        await self.frame_turn()
        if not self.running:
            return
        with self.changing():
            self._offer_routes()
            for activity in self.room.latest:
                if activity.stage != self._stages.get(activity.NOUN):
                    self._stages[activity.NOUN] = activity.stage
                    self._enter_stage(activity)

    def _enter_stage(self, activity: Activity) -> None:
        """Take over the screen, if the activity calls the student or they are in it already."""
        activity.add_to(self.history, self.student)
        if activity.LIES_OVER:
            while self._is_in(activity):
                self.back()
            if activity.calls(self.student):
                self.push(self._page_of(activity))
        elif activity.calls(self.student) or self._is_in(activity):
            self.go(self._page_of(activity))

    def _is_in(self, activity: Activity) -> bool:
        pages = (page for page in self.pages if isinstance(page, StagePage))
        return any(isinstance(activity, page.ACTIVITY) for page in pages)
