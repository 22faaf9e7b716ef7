"""Games that the tests share, and ways to open the app on them."""

from bandit_engine import Deal, Instance, trace
from bandit_tui.features.common.saved_game import SavedGame
from bandit_tui.features.play.page import PlayPage
from bandit_tui.features.play.reveal import RevealPage

CHOICES = "12311233332233313333"


def saved_game(history, choices="", means=None, tosses=None, seed=7, instance=None, **options):
    made = SavedGame.new(history, instance or (means and Instance(means)), tosses, seed, **options)
    for choice in choices:
        made.toss(int(choice) - 1)
    return made


def playing(choices="", **options):
    return lambda app: PlayPage(saved_game(app.history, choices, **options))


def revealed(choices=CHOICES, **options):
    return lambda app: RevealPage(saved_game(app.history, choices, **options))


def save_games(history, algorithm, games):
    """Games that count, tossed as an algorithm would toss them."""
    for seed in range(games):
        deal = Deal(Instance.uniform(3), 20, seed)
        made = SavedGame(history, deal)
        for choice in trace(deal, algorithm).choices.tolist():
            made.toss(choice)
