"""The console's home: how to join, who is here, and a key for each activity."""

from bandit_tui.classroom.activities.rounds.teacher.results import ResultsPage
from bandit_tui.classroom.activities.table import TEACHER_ROUTES, Classroom
from bandit_tui.classroom.console.joining import draw_joining
from bandit_tui.classroom.console.page import HallPage
from bandit_tui.classroom.room.activity import Activity
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.keys import key, keymap
from bandit_tui.ui.page import draw_title


class OverviewPage(HallPage):
    ABOUT = (
        "This screen is safe to project. Without a class list, lock the door before a round, or a "
        "student could play it again under a new name."
    )
    KEYS = keymap(
        *(
            key(route.key, f"activity({number})", route.title, route.about)
            for number, route in enumerate(TEACHER_ROUTES.values())
        ),
        key("j,escape", "resume", "back to the round", "Show the round's progress"),
        key("enter", "results", "results", "Show the latest round's results"),
        key("v", "show('replay form')", "replay", "Show any replay"),
        key("g", "show('tree')", "tree", "Show a game tree"),
    )

    def __init__(self, classroom: Classroom) -> None:
        self.classroom = classroom
        self._met: set[Activity] = set()  # those that this console has opened

    def catch_up(self) -> None:
        """Open whatever holds the hall, even if another console or an earlier server began it."""
        for activity in self.room.current:
            if activity.holds_hall and activity not in self._met:
                self._met.add(activity)
                self._open(type(activity))

    def allows(self, action: str) -> bool:
        round = self.classroom.rounds.latest
        playing = round and not round.revealed
        needs = {
            "activity": not playing,
            "resume": playing,
            "results": round and round.revealed,
            "back": False,
        }
        return bool(needs.get(action, super().allows(action)))

    def draw(self, canvas: Canvas) -> None:
        how = "with your own code" if self.roster.listed else "it will ask for your name"
        design = self.classroom.designs.latest
        if design and design.open and self.allows("activity"):
            how = f"design round {design.number} is open: press f"
        draw_title(canvas, "Join the class", how, *self.attendance())
        draw_joining(canvas, self.app.address, self.roster, self.app.ascii)

    def action_activity(self, number: int) -> None:
        self._open(list(TEACHER_ROUTES)[number])

    def _open(self, kind: type[Activity]) -> None:
        self.app.push(TEACHER_ROUTES[kind].load()(self.room.series[kind]))

    def action_show(self, route: str) -> None:
        self.app.open(route)

    def action_resume(self) -> None:
        self._met.clear()

    def action_results(self) -> None:
        self.app.push(ResultsPage(self.classroom.rounds.all[-1]))
