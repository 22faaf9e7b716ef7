"""Starting a game other than the usual one: by its settings, or from a scenario."""

from functools import partial

from bandit_engine.core import check_whole
from bandit_engine.environments import SCENARIOS, Instance, named_instance
from bandit_tui.features.common.app import GameApp
from bandit_tui.features.common.coin import plural
from bandit_tui.features.common.reading import read_means, read_whole, with_waits
from bandit_tui.features.common.resuming import from_entry, resumed, welcome
from bandit_tui.features.common.saved_game import MAX_GAME_ARMS, TOSSES, SavedGame, usual_length
from bandit_tui.features.play.page import PlayPage
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.field import Field
from bandit_tui.ui.form import FormPage
from bandit_tui.ui.keys import key, keymap
from bandit_tui.ui.page import ListPage, Page, draw_title

ABSTRACT = "adversary", "testbed"
TWISTS = {
    "keywords": "unequal pay",
    "news": "tastes differ",
    "routes": "rewards from 0 to 1",
    "trial": "late results",
    "adversary": "it learns your habits",
    "testbed": "rewards of any size",
}


def set_up(app: GameApp) -> Page:
    """Return the game that was set up last, if it is unfinished, or else the form."""
    if page := resumed(app, from_entry("set up")):
        page.notice = welcome(app, "Press s to set up another.")
    return page or set_up_form(app)


def set_up_form(app: GameApp) -> Page:
    def start(count: str, tosses: str, means: str, seed: str, delay: str, batch: str) -> None:
        if means:
            instance = Instance(read_means(means))
        else:
            check_whole("Coins", arms := read_whole("Coins", count), 2, MAX_GAME_ARMS)
            instance = Instance.uniform(arms)
        instance = with_waits(instance, delay, batch)
        check_whole("Tosses", horizon := read_whole("Tosses", tosses), 1, app.max_tosses)
        number = read_whole("Seed", seed) if seed else None
        app.go(PlayPage(SavedGame.new(app.history, instance, horizon, number)))

    fields = [
        Field("Coins", "3", f"2 to {MAX_GAME_ARMS}"),
        Field("Tosses", str(TOSSES), f"1 to {app.max_tosses:,}"),
        Field("Means", "", "chances, like 0.2,0.5,0.7"),
        Field("Seed", "", "a friend's, for their game"),
        Field("Delay", "0", "tosses before a result shows"),
        Field("Batch", "1", "results that show at a time"),
    ]
    about = "Means and Seed may stay empty. A game with either is left out of your statistics."
    return FormPage("Set up a game", fields, start, about)


class ScenarioPage(ListPage):
    app: GameApp
    ABOUT = "The same dilemma as the coins, where it turns up in life. All the figures are made up."
    KEYS = keymap(key("enter", "open", "play", "Play this scenario", button=""))

    def __init__(self) -> None:
        self.scenarios = [(name, named_instance(name)) for name in (*SCENARIOS, *ABSTRACT)]

    @property
    def count(self) -> int:
        return len(self.scenarios)

    def draw(self, canvas: Canvas) -> None:
        """Draw the list, and its story unless a tap would start the game at once."""
        canvas = canvas.middle(92, None if self.touch else 2 * self.count + 11)
        draw_title(canvas, "Scenarios", "bandits in the wild")
        story = 0 if self.touch or canvas.height < self.count + 9 else 9 if self.narrow else 7
        rows = min(2 * self.count, canvas.height - 2 - story)
        self.draw_items(canvas.part(0, 2, None, rows))
        if story:
            instance = self.scenarios[self.cursor][1]
            inside = canvas.part(0, rows + 2, None, story).box(instance.words.title)
            end = inside.paragraph(0, instance.words.story)
            inside.paragraph(end + 1, " · ".join(instance.names), "muted")

    def draw_item(self, canvas: Canvas, item: int) -> None:
        name, instance = self.scenarios[item]
        words = instance.words
        canvas.write(0, 0, (words.title, "bold" if item == self.cursor or self.touch else ""))
        size = f"{instance.arms} {plural(words.arm)}, {usual_length(instance, name)} {words.pulls}"
        place = canvas.part(0, 1) if self.narrow else canvas.part(23, 0)
        twist = TWISTS.get(name)
        fits = twist and len(f"{size}, {twist}") <= place.width
        place.write(0, 0, (f"{size}, {twist}" if fits else size, "muted"))

    def action_open(self) -> None:
        self.app.go(scenario(self.app, self.scenarios[self.cursor][0]))


def scenario(app: GameApp, name: str) -> Page:
    """Return this named problem's unfinished game, or else a new one."""
    if page := resumed(app, from_entry(name)):
        return page
    instance = named_instance(name)
    horizon = min(usual_length(instance, name), app.max_tosses)
    return PlayPage(SavedGame.new(app.history, instance, horizon, source=name))


testbed, news, adversary = (
    partial(scenario, name=name) for name in ("testbed", "news", "adversary")
)
