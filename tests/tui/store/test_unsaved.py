"""A lone player plays on when the disk refuses, and is never led to think that games are saved."""

from contextlib import closing

from bandit_engine.environments import Instance, LabelledTable
from bandit_engine.running import Deal
from bandit_tui.store.history import History
from disks import full_disk
from driving import running
from terminal import BANDIT_TUI, Terminal


async def test_every_frame_that_shows_an_unsaved_toss_says_so():
    async with running(touch=True) as app:
        await app.press("1")
        painted = app.app._painter.frames
        painted.clear()
        with full_disk():
            await app.press("2")
            assert "disk is full" in app.prose
            await app.press("3")
            assert "Toss 4 of 20" in app.text
        assert all("not saving" in "".join(each.canvas.rows[-1][0]) for each in painted)
        await app.press("1")
        assert "Saving works again" in app.prose and "not saving" not in app.text
    with closing(History.of_user()) as later:
        assert later.games()[0].choices == "1231"


def test_a_table_that_the_disk_refused_is_saved_with_a_later_toss():
    table = LabelledTable([0.0, 0.5, 1.0] * 4, [0, 1] * 6, [(2, 5)])
    deal = Deal(Instance(table=table, feature_names=["height"], names=["Ash", "Elm"]), 5, 7)
    with closing(History.of_user()) as history:
        with full_disk():
            key = history.begin("game", "", deal)
            history.database.flush()
        assert "disk is full" in history.trouble
        history.update(key, [0], [1], 1, "")
    with closing(History.of_user()) as later:
        assert (history.trouble, later.deal_of(later.game(key))) == (None, deal)


def test_a_player_who_quits_is_told_that_their_games_were_not_saved(home):
    home.write_text("a file where the folder should be")
    with Terminal(BANDIT_TUI) as terminal:
        terminal.see("not saving")
        terminal.send("\x03")
        terminal.see("Your latest games are not saved")
