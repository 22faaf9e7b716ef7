"""Playing against UCT."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial

from bandit_engine.algorithms import player
from bandit_engine.core import BanditError
from bandit_engine.tree import DEFAULT_PLAYOUTS, GAMES, MAX_PLAYOUTS, NODE_RULES, Position
from bandit_tui.features.common.app import GameApp
from bandit_tui.features.common.resuming import Wanted, from_entry, resumed, unfinished
from bandit_tui.features.common.saved_game import fresh_seed
from bandit_tui.features.tree.choice import ChoicePage, TreeOption
from bandit_tui.features.tree.duel import NOT_YOUR_TURN, Opponent
from bandit_tui.features.tree.saved_duel import SavedDuel
from bandit_tui.features.tree.thinking import think
from bandit_tui.features.tree.touch_view import TouchView
from bandit_tui.features.tree.view import DuelView
from bandit_tui.store.games import GameRecord
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.keys import Key, digit_keys, key, keymap
from bandit_tui.ui.page import Page
from bandit_tui.ui.wording import counted

STRENGTHS = {
    10: "Hardly one for each move: little better than chance.",
    100: "Enough to see some threats, and few enough to step through.",
    1_000: "A fair opponent, who can be led into a trap.",
    DEFAULT_PLAYOUTS: "The usual number.",
    50_000: "A deeper tree.",
    1_000_000: "Hard to beat, and a few seconds for each move.",
}


class TreePage(Page):
    app: GameApp
    LEAST_SIZE = 40, 20
    ARROWS = "Or choose with ← and →, and press Enter. ↓ lists every other command."
    ABOUT = (
        "Make a line before UCT does. It treats each position as a bandit whose arms are the "
        "moves. A playout goes down the tree by the rule, adds one position, and ends the game at "
        "random. The mean is what playouts paid the side that moves: 1 for a win, 0.5 for a draw. "
        "★ has the most playouts, and → gets the next."
    )
    GLOSSARY: Mapping[str, str] = {
        "UCT": "your opponent: UCB, or another bandit rule, applied to a tree",
        "index": "the number by which the rule chooses a playout's move",
    }
    KEYS = keymap(
        *digit_keys("choose"),
        key("right", "aim(1)", "", "Pick a move, then Enter", "←→"),
        key("left", "aim(-1)"),
        key("down", "aim_row(1)"),
        key("up", "aim_row(-1)"),
        key("enter", "choose_aimed"),
        key("space", "pause", "look", "Look inside, or go on"),
        key("s", "step", "step", "Show one more playout"),
        key("r", "rewind", "rewind", "Start this search again"),
        key("u", "undo", "undo", "Take back your move"),
        key("g", "other_game", "game", "Change to the other game", button="other game"),
        key("a", "pick_rule", "rule", "Choose the rule at the nodes"),
        key("p", "pick_playouts", "playouts", "Choose how many playouts"),
        key("n", "new_game", "new", "Start a new game"),
        key("v", "enlarge", "large view", "A large tree, to project", button=""),
        key("w", "swap_sides", "swap", "Swap sides: UCT moves now"),
    )

    def __init__(self, duel: SavedDuel, large: bool = False) -> None:
        self.duel, self.large = duel, large
        self.left: SavedDuel | None = None  # the game whose place an empty board has taken
        self.aimed: int | None = None  # there is no cursor until someone reaches for one

    @property
    def _most_playouts(self) -> int:
        return self.app.max_playouts or MAX_PLAYOUTS

    def allows(self, action: str) -> bool:
        if action in ("undo", "swap_sides", "new_game", "other_game"):
            return not self.duel.paused
        if action == "enlarge":
            return not (self.narrow or self.touch)
        return action != "rewind" or self.duel.paused

    def live_keys(self) -> list[Key]:
        duel = self.duel
        verb = "open" if duel.paused else "play"
        moves = key("", "", verb, f"{verb.title()} a move", f"1-{duel.position.game.width}")
        labels = {
            "pause": "go on" if duel.paused else "pause" if duel.its_turn else "look",
            "back": "up" if duel.opened else "back" if self.touch else "",
        }
        keys = [
            replace(each, label=labels[each.action], button=labels[each.action])
            if each.action in labels
            else each
            for each in super().live_keys()
        ]
        if duel.position.over:
            keys = [replace(each, main=each.action == "new_game") for each in keys]
        firsts = {"pause", "step", "back", *(["new_game"] if duel.position.over else [])}
        return [moves, *sorted(keys, key=lambda each: each.action not in firsts)]

    def draw(self, canvas: Canvas) -> None:
        self._view().draw(canvas)

    def announcement(self) -> str:
        return self._view().announcement()

    def _view(self) -> DuelView:
        view = TouchView if self.touch and not self.large else DuelView
        return view(self.duel, self.aimed, self.app.ascii, self.large)

    def on_open(self) -> None:
        self._think()

    def on_resume(self) -> None:
        self._think()

    def on_paste(self, text: str) -> None:
        """Ignore a paste, and aim at no move, so that its line break makes none."""
        self.aimed = None

    def _think(self) -> None:
        """Start the search that the duel now calls for, in place of any other."""
        duel, app = self.duel, self.app
        duel.save(app.history)
        if duel.search and duel.searching:
            playouts = duel.opponent.playouts
            work = partial(think, duel.search, playouts, app.motion, app.frame_turn, self.redraw)
            self.later(work, lambda _: self._answer())
        else:
            self.work.cancel()
            self._answer()

    def _answer(self) -> None:
        self.duel.answer()
        self.duel.save(self.app.history)
        if self.notice == NOT_YOUR_TURN and not self.duel.its_turn:
            self.notice = ""

    def action_choose(self, move: int) -> None:
        if move < self.duel.position.game.width:
            self.duel.choose(move)
            self._think()

    def action_aim(self, by: int) -> None:
        width = self.duel.position.game.width
        self.aimed = width // 2 if self.aimed is None else (self.aimed + by) % width

    def action_aim_row(self, by: int) -> None:
        """Move the cursor by rows. Down from the last row lists the commands, as on other pages."""
        game = self.duel.position.game
        aimed = game.width // 2 if self.aimed is None else self.aimed + by * game.columns
        if by > 0 and (game.falls or aimed >= game.width):
            self.app.action_commands()
        elif aimed >= 0:
            self.aimed = aimed

    def action_choose_aimed(self) -> None:
        if self.aimed is None:
            self.action_aim(0)
        else:
            self.action_choose(self.aimed)

    def action_open(self, *path: int) -> None:
        self.duel.open(*path)
        self._think()

    def action_pause(self) -> None:
        if self.duel.paused:
            self.duel.resume()
        else:
            self.duel.pause()
        self._think()

    def action_step(self) -> None:
        if self.duel.search and self.duel.search.playouts >= self._most_playouts:
            raise BanditError("This search is as large as it may be. Rewind it to step again.")
        self.duel.step()
        self._think()

    def action_enlarge(self) -> None:
        self.large = not self.large

    def action_rewind(self) -> None:
        self.duel.rewind()

    def action_back(self) -> None:
        if self.duel.opened:
            self.duel.open(*self.duel.opened[:-1])
        elif self.duel.paused:
            self.action_pause()
        else:
            self.app.back()

    def action_undo(self) -> None:
        if self.left and not self.duel.position.moves:
            self._show(self.left)
        else:
            self.duel.undo()
            self._think()

    def action_swap_sides(self) -> None:
        self.duel.swap_sides()
        self._think()

    def action_new_game(self) -> None:
        self._start(self.duel.position.game.name)

    def action_other_game(self) -> None:
        """Change to the other game. Each keeps its own board."""
        other = next(name for name in GAMES if name != self.duel.position.game.name)
        if record := unfinished(self.app.history, boards_of(other)):
            with suppress(BanditError):  # a damaged one makes way for a new one
                self._show(SavedDuel.reopen(self.app.history, record))
                return
        self._start(other)

    def _start(self, game: str) -> None:
        old, left = self.duel, self.duel if self.duel.position.moves else self.left
        self._show(SavedDuel(Position(game), replace(old.opponent, seed=fresh_seed())))
        self.left = left
        if left is old and not old.position.over:
            undo = "Tap undo" if self.touch else "Press u"
            self.notice = f"{undo} to go back to the game that you left."

    def _show(self, duel: SavedDuel) -> None:
        self.duel, self.left, self.aimed = duel, None, None
        if duel.key is not None:
            self.app.history.bring_forward(duel.key)
        self._think()

    def action_pick_rule(self) -> None:
        current, change = self.duel.opponent.player, self.duel.change_opponent
        players = {who.title: who for who in (*map(player, NODE_RULES), current)}.values()
        choices = [
            TreeOption(
                who.title, who.algorithm.summary, who is current, partial(change, player=who)
            )
            for who in players
        ]
        self.app.push(ChoicePage("The rule at the nodes", choices))

    def action_pick_playouts(self) -> None:
        current, change = self.duel.opponent.playouts, self.duel.change_opponent
        choices = [
            TreeOption(counted(n, "playout"), about, n == current, partial(change, playouts=n))
            for n, about in sorted(({current: "As you asked."} | STRENGTHS).items())
            if n <= self._most_playouts
        ]
        self.app.push(ChoicePage("Playouts for each move", choices))


def boards_of(game: str) -> Wanted:
    return lambda record: record.is_board and record.source == game


def resume_board(app: GameApp, record: GameRecord) -> Page:
    return TreePage(SavedDuel.reopen(app.history, record))


def open_tree(app: GameApp, large: bool = False) -> Page:
    """Return the board that was played last, if it is unfinished, or else a new one."""
    opponent = Opponent(player("ucb"), DEFAULT_PLAYOUTS, fresh_seed())
    page = resumed(app, from_entry("board"))
    if not isinstance(page, TreePage):
        page = TreePage(SavedDuel(Position(), opponent))
    page.large = large
    return page
