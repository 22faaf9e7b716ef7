"""Starting a game other than the usual one: by its settings, or from a scenario."""

from bandit_engine.core import check_whole
from bandit_engine.environments import SCENARIOS, Instance, named_instance
from bandit_tui.features.common.app import GameApp
from bandit_tui.features.common.reading import read_means, read_whole, with_waits
from bandit_tui.features.common.saved_game import MAX_COINS, TOSSES, SavedGame
from bandit_tui.features.play.page import PlayPage
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.field import Field
from bandit_tui.ui.form import FormPage
from bandit_tui.ui.keys import key, keymap
from bandit_tui.ui.page import ListPage, Page, draw_title


def set_up(app: GameApp) -> Page:
    def start(coins: str, tosses: str, means: str, seed: str, delay: str, batch: str) -> None:
        if means:
            instance = Instance(read_means(means))
        else:
            check_whole("Coins", arms := read_whole("Coins", coins), 2, MAX_COINS)
            instance = Instance.uniform(arms)
        instance = with_waits(instance, delay, batch)
        check_whole("Tosses", horizon := read_whole("Tosses", tosses), 1, app.max_tosses)
        number = read_whole("Seed", seed) if seed else None
        app.go(PlayPage(SavedGame.new(app.history, instance, horizon, number)))

    fields = [
        Field("Coins", "3", f"2 to {MAX_COINS}"),
        Field("Tosses", str(TOSSES), f"1 to {app.max_tosses:,}"),
        Field("Means", "", "like 0.2,0.5,0.7; empty to draw them"),
        Field("Seed", "", "a friend's game; empty for new luck"),
        Field("Delay", "0", "results come this many tosses late"),
        Field("Batch", "1", "results come this many at a time"),
    ]
    about = "A game with chosen means or a chosen seed is saved, but left out of your statistics."
    return FormPage("Set up a game", fields, start, about)


class ScenarioPage(ListPage):
    app: GameApp
    ABOUT = "The same dilemma as the coins, where it turns up in life. All the figures are made up."
    KEYS = keymap(key("enter", "open", "play", "Play this scenario", button=""))

    def __init__(self) -> None:
        self.scenarios = [(name, named_instance(name)) for name in SCENARIOS]

    @property
    def count(self) -> int:
        return len(self.scenarios)

    def draw(self, canvas: Canvas) -> None:
        canvas = canvas.middle(92, 23)
        draw_title(canvas, "Scenarios", "bandits in the wild")
        self.draw_items(canvas.part(0, 2, None, 2 * self.count))
        instance = self.scenarios[self.cursor][1]
        inside = canvas.part(0, 2 * self.count + 3, None, 8).box(instance.words.title)
        end = inside.paragraph(1, instance.words.story)
        inside.paragraph(end + 1, " · ".join(instance.names), "muted")

    def draw_item(self, canvas: Canvas, item: int) -> None:
        instance = self.scenarios[item][1]
        words = instance.words
        canvas.write(0, 0, (words.title, "bold" * (item == self.cursor)))
        size = f"{instance.arms} {words.arm}s, {instance.horizon} {words.pulls}"
        canvas.write(22, 0, (size + (f", {instance.twist}" if instance.twist else ""), "muted"))

    def action_open(self) -> None:
        name, instance = self.scenarios[self.cursor]
        self.app.go(PlayPage(SavedGame.new(self.app.history, instance, source=name)))
