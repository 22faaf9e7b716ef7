"""A design round on the projector: starting it, waiting for formulas, and the race."""

from bandit_tui.classroom.activities.designs.design import MOST_DESIGN_ARMS, Design
from bandit_tui.classroom.activities.designs.ranking import RacePage, baseline_spans
from bandit_tui.classroom.console.joining import draw_names, draw_way_in
from bandit_tui.classroom.console.page import HIDE_NAMES, TALL, ConfirmPage, ConsolePage
from bandit_tui.classroom.room.activity import ActivitySeries
from bandit_tui.features.common.reading import read_whole
from bandit_tui.features.common.saved_game import MAX_TOSSES, TOSSES
from bandit_tui.ui.bars import bar
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.field import Field
from bandit_tui.ui.form import FormPage
from bandit_tui.ui.keys import Key, key, keymap
from bandit_tui.ui.lettering import draw_large
from bandit_tui.ui.page import Page, draw_title
from bandit_tui.ui.wording import counted, sentence

ABOUT = (
    "Each student writes a formula that scores a coin, tries it, and hands it in. The problem is "
    f"2 to {MOST_DESIGN_ARMS} random coins, new in every game; or means, like 0.4,0.5,0.6; or a "
    "name, like testbed or routes. Students are told it."
)
VARIABLES = "mean, pulls, successes, failures, variance, t, horizon, arms"


def page_for(designs: ActivitySeries[Design]) -> Page:
    design = designs.latest
    if design is None:
        return DesignForm(designs)
    return (HandingInPage if design.open else ProjectedRacePage)(design)


class DesignForm(FormPage):
    def __init__(self, designs: ActivitySeries[Design]) -> None:
        self.designs = designs
        fields = [
            Field("Problem", "3", "how many coins, their means, or a name", limit=120),
            Field("Tosses", str(TOSSES), f"in each game, to {MAX_TOSSES:,}"),
        ]
        super().__init__("A design round", fields, self._start, ABOUT)

    def _start(self, problem: str, tosses: str) -> None:
        design = self.designs.start(Design(problem, read_whole("Tosses", tosses)))
        self.app.switch(HandingInPage(design))


class HandingInPage(ConsolePage):
    ABOUT = (
        "This screen is safe to project: it shows no formula. Students can hand in again until "
        "you reveal the round. It can stay open for days, through other rounds and restarts."
    )
    KEYS = keymap(
        key("r", "reveal", "race them", "Close the round, and race the formulas"),
        HIDE_NAMES,
    )

    def __init__(self, design: Design) -> None:
        self.design = design

    def on_open(self) -> None:
        self.later(self.design.prepare, lambda _: None)

    @property
    def _waited_for(self) -> int:
        return sum(map(self.design.needs, self.roster.present))

    def draw(self, canvas: Canvas) -> None:
        design, entrants = self.design, self.design.entrants
        here = f"{len(self.roster.present)} here", "accent bold"
        draw_title(canvas, f"Design round {design.number}", design.description, here)
        scale = 1 + (canvas.height >= TALL)
        count = f"{len(entrants)} OF {len(entrants) + self._waited_for} IN"
        draw_large(canvas, 2, count, scale, "accent")
        y = 2 + 3 * scale + 1
        arm = design.final.instance.words.arm
        canvas.centre(
            y, (f"Write a formula that scores each {arm}. The highest is chosen.", "bold")
        )
        canvas.centre(y + 1, ("It can use ", "muted"), (VARIABLES, "accent"))
        if to_beat := baseline_spans(design, design.tried):
            canvas.centre(y + 2, (f"{sentence(design.unit)} lost in a game:  ", "muted"), *to_beat)
        latest = sorted(entrants, key=lambda each: design.hand_ins[each].at, reverse=True)
        names = [self.roster.shown_name(student) for student in latest]
        board = canvas.part(0, y + 4, None, canvas.height - y - 5)
        draw_names(board, "Handed in", names, "No formula has come yet.")
        draw_way_in(canvas, self.app.address, self.roster)

    def action_reveal(self) -> None:
        def reveal() -> None:
            self.design.reveal()
            self.app.switch(ProjectedRacePage(self.design))

        if left := self._waited_for:
            detail = f"{counted(left, 'student')} here can't hand in a formula after this."
            self.app.push(ConfirmPage("Race them now?", detail, reveal))
        else:
            reveal()


class ProjectedRacePage(ConsolePage, RacePage):
    ABOUT = RacePage.ABOUT
    KEYS = keymap(
        HIDE_NAMES,
        key("n", "new", "new design round", "Start a design round"),
        key("left_square_bracket", "other(-1)", "round", "Previous or next design round", "[]"),
        key("right_square_bracket", "other(1)"),
    )

    def allows(self, action: str) -> bool:
        needs = {"app.menu": False, "other": len(self.design.series.all) > 1}
        return needs.get(action, RacePage.allows(self, action))

    def live_keys(self) -> list[Key]:
        return sorted(super().live_keys(), key=lambda each: not each.main)

    def announcement(self) -> str:
        return ""

    def _rank(self) -> None:
        super()._rank()
        self.cursor = next((at for at, placing in enumerate(self.placings) if placing.rank), 0)

    def draw_wait(self, canvas: Canvas) -> None:
        middle, scale = canvas.height // 2, 1 + (canvas.height >= TALL)
        draw_large(canvas, middle - 3 * scale - 1, "THE RACE IS ON", scale, "accent")
        track = canvas.middle(canvas.width - 8)
        share = self.design.raced / len(self.design.players)
        track.write(0, middle + 1, ("─" * track.width, "faint"))
        track.write(0, middle + 1, (bar(share, track.width).rstrip(), "accent"))
        formulas = counted(len(self.design.entrants), "formula")
        size = f" · {formulas}, {self.design.games:,} games each", "muted"
        canvas.centre(middle + 3, (f"{share:.0%} done", "bold"), size)

    def draw_banner(self, canvas: Canvas) -> int:
        winners = [placing for placing in self.placings if placing.rank == 1]
        if not winners:
            canvas.centre(2, ("No formula ran.", "muted"))
            return 4
        scale = 1 + (canvas.height >= TALL)
        news = f"{len(winners)} TIE" if winners[1:] else f"{self.name_of(winners[0])} WINS"
        draw_large(canvas, 2, news.upper(), scale, "accent")
        canvas.centre(2 + 3 * scale, (str(winners[0].who.settings["formula"]), "bold"))
        return 3 * scale + 2 + scale

    def action_new(self) -> None:
        self.app.switch(DesignForm(self.design.series))

    def action_other(self, by: int) -> None:
        self.app.switch(ProjectedRacePage(self.design.series.beside(self.design, by)))
