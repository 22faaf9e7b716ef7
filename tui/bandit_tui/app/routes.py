"""Every page that is opened by name. Those with a key make the menu, in this order."""

from bandit_tui.ui.routes import Route


def to(target: str, key: str = "", title: str = "", about: str = "") -> Route:
    return Route(f"bandit_tui.features.{target}", key, title, about)


# fmt: off
ROUTES = {
    "play": to("play.page:usual_game", "p", "Play", "Three hidden coins, 20 tosses"),
    "learn": to("lessons.contents:LearnPage", "l", "Learn", "The whole subject, in short lessons"),
    "practice": to("play.page:practice", "t", "Practice", "The same game, with hints when you ask"),
    "versus": to("versus.page:choose_opponent", "v", "Versus", "A match against an algorithm"),
    "scenarios": to("play.setup:ScenarioPage", "c", "Scenarios",
                    "Web pages, a trial, packets, adverts"),
    "set up": to("play.setup:set_up", "s", "Set up a game", "Choose coins, tosses, seed or delay"),
    "watch": to("replay.page:watch", "w", "Watch", "The algorithms play, side by side"),
    "lab": to("lab.page:open_lab", "x", "Lab", "Thousands of runs, with error bars"),
    "history": to("history.page:open_history", "h", "History",
                  "Your games, and whom you play like"),
    "menu": to("menu.page:MenuPage"),
    "resume": to("play.page:resume_or_deal"),
    "resume match": to("versus.page:resume_match"),
    "game": to("play.page:PlayPage"),
    "reveal": to("play.reveal:RevealPage"),
    "replay": to("replay.page:ReplayPage"),
    "review": to("review.page:ReviewPage"),
    "luck": to("review.luck:LuckPage"),
    "picker": to("picker.page:PickerPage"),
}
# fmt: on


def only(*names: str) -> dict[str, Route]:
    return {name: ROUTES[name] for name in names}
