"""Ways to open a replay, and to read its screen."""

import re

from bandit_engine import Deal, Instance
from bandit_engine.algorithms.classes import load_players
from bandit_tui.features.replay.page import ReplayPage
from bandit_tui.features.replay.playback import Playback
from bandit_tui.features.replay.view import ReplayView
from bandit_tui.ui.canvas import Canvas

SURE = Deal(Instance([0, 1, 0]), 20, 7)


def replaying(deal=SURE, *texts, seat=None):
    players = [who for text in texts for who in load_players(text)]
    return lambda app: ReplayPage(deal, players, seat)


def panes(app):
    titles = re.findall(r"[╭╔] (.+?) [─═]* ?-?[\d.]+(?: \w+)? [╮╗]", app.text)
    return [title.strip() for title in titles]


def drawn(played, t, asking=False, zoomed=False, size=(78, 23), large=False):
    """One trace's replay at toss `t`. Drawing it must change nothing."""
    playback = Playback(played.deal.horizon, playing=False)
    playback.show([played])
    playback.seek(t, asking)
    replay_view, canvas = (
        ReplayView(played.deal.coins, playback, pinned=False, zoomed=zoomed, presenting=large),
        Canvas(*size),
    )
    before = dict(vars(replay_view)), dict(vars(playback))
    replay_view.draw(canvas)
    assert (vars(replay_view), vars(playback)) == before
    return canvas


def text_of(canvas):
    return "\n".join("".join(characters) for characters, _ in canvas.rows)
