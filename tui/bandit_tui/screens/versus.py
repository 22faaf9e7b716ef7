"""A match against an algorithm, over several games on shared tapes."""

from dataclasses import dataclass, field

from bandit_engine.game import Reveal
from bandit_engine.grading import review
from bandit_engine.instance import Instance
from bandit_engine.margins import FEWEST_GAMES, is_real
from bandit_engine.players import Player, line_up, player
from bandit_engine.traces import trace
from bandit_tui.screens.app import BanditApp
from bandit_tui.screens.page import ListPage, Page, draw_title, key, keymap
from bandit_tui.screens.picker import draw_about
from bandit_tui.screens.play import PlayPage
from bandit_tui.screens.replay import ReplayPage, Seat
from bandit_tui.screens.reveal import RevealPage
from bandit_tui.sitting import TOSSES, Sitting
from bandit_tui.widgets.canvas import Canvas, Span, fit
from bandit_tui.widgets.marks import counted
from bandit_tui.widgets.tables import draw_table

MAX_GAMES = 20
# Weakest first, by expected heads in the usual game.
LADDER = "random ucb eg1 eg3 ucb-horizon wsls eg2 thompson softmax kl-ucb greedy optimal"


@dataclass(frozen=True)
class Side:
    """How one side did in one game."""

    heads: int
    loss: float


@dataclass
class Match:
    opponent: Player
    games: int
    yours: list[Side] = field(default_factory=list)
    theirs: list[Side] = field(default_factory=list)

    @property
    def over(self) -> bool:
        return len(self.yours) == self.games

    def record(self, reveal: Reveal) -> None:
        deal, played = reveal.deal, trace(reveal.deal, self.opponent)
        for side, choices, outcomes in (
            (self.yours, reveal.choices, reveal.outcomes),
            (self.theirs, played.choices.tolist(), played.outcomes.tolist()),
        ):
            graded = review(choices, outcomes, deal.instance.arms, deal.horizon)
            side.append(Side(graded.heads, graded.total_loss))

    def totals(self) -> list[Side]:
        sides = (self.yours, self.theirs)
        return [Side(sum(s.heads for s in side), sum(s.loss for s in side)) for side in sides]

    def verdict(self) -> str:
        pairs = list(zip(self.yours, self.theirs, strict=True))
        heads = [yours.heads - theirs.heads for yours, theirs in pairs]
        skill = [theirs.loss - yours.loss for yours, theirs in pairs]
        title = self.opponent.title

        def weight(margins: list[float]) -> str:
            return (
                "more than chance explains"
                if is_real(margins)
                else "too small a margin to mean anything"
            )

        winner = "You win" if sum(heads) > 0 else f"{title} wins"
        by_heads = f"{winner} by {counted(abs(sum(heads)), 'head')}: {weight([*heads])}."
        better = "You" if sum(skill) > 0 else title
        by_skill = (
            f"{better} chose better by {abs(sum(skill)):.2f} expected heads: {weight(skill)}."
        )
        return " ".join(
            [
                by_heads if sum(heads) else "A draw on heads.",
                by_skill if abs(sum(skill)) >= 0.005 else "You chose equally well.",
            ]
        )


class MatchGamePage(PlayPage):
    def __init__(self, app: BanditApp, match: Match) -> None:
        super().__init__(Sitting.new(app.history, mode="versus"))
        self.match = match

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action not in ("new_game", "set_up", "hint")

    def heading(self) -> str:
        match = self.match
        return f"Game {len(match.yours) + 1} of {match.games} against {match.opponent.title}"

    def story(self) -> str:
        yours, theirs = self.match.totals()
        score = f"So far: you {yours.heads}, {self.match.opponent.title} {theirs.heads}. "
        return score * bool(self.match.yours) + "Its tosses stay hidden until the reveal."

    def ending(self) -> Page:
        self.match.record(self.game.reveal())
        return MatchRevealPage(self.sitting, self.match)


class MatchRevealPage(RevealPage):
    BINDINGS = keymap(key("n", "new_game", "next", "Play the next game, or a new match"))

    def __init__(self, sitting: Sitting, match: Match) -> None:
        super().__init__(sitting)
        self.match = match

    def footnote(self) -> str:
        match = self.match
        left = counted(match.games - len(match.yours), "game")
        return match.verdict() if match.over else f"{left} to go. Press n for the next."

    def draw_standings(self, canvas: Canvas) -> None:
        match = self.match
        inside = canvas.box(f"Against {match.opponent.title}", "final" * match.over)
        pairs = list(enumerate(zip(match.yours, match.theirs, strict=True), 1))

        def row(label: str, yours: Side, theirs: Side, ink: str = "") -> list[Span]:
            cells = (label, yours.heads, theirs.heads, f"{yours.loss:.2f}", f"{theirs.loss:.2f}")
            return [(f"{cell:>3}", ink) for cell in cells]

        rows = [row(str(game), *sides) for game, sides in pairs[-max(inside.height - 3, 1) :]]
        to_play = range(len(pairs) + 1, match.games + 1)[: inside.height - 3 - len(rows)]
        rows += [[(str(game), "faint"), *[("·", "faint")] * 4] for game in to_play]
        yours, theirs = match.totals()
        rows.append(row("all", yours, theirs, "accent bold"))
        table = inside.middle(34, len(rows) + 2)
        table.write(0, 0, ("         heads     expected lost", "muted"))
        draw_table(table.part(0, 1), ["game", "you", "it", " you", "  it"], rows, left=())

    def action_replay(self) -> None:
        self.app.push_screen(
            ReplayPage(self.deal, [self.match.opponent], Seat(self.reveal.choices))
        )

    def action_new_game(self) -> None:
        self.app.go(OpponentPage() if self.match.over else MatchGamePage(self.app, self.match))


class OpponentPage(ListPage):
    ABOUT = (
        "You and the algorithm play the same coins with the same luck, game after game. The "
        "verdict gives heads, which are mostly luck, and expected heads lost, which are skill. A "
        "margin counts as real if a paired t-test passes at the 5% level."
    )
    BINDINGS = keymap(
        key("enter", "open", "start", "Start the match"),
        key("right,plus", "lengthen(1)", "games", "Fewer or more games", "←→"),
        key("left,minus", "lengthen(-1)"),
    )

    def __init__(self) -> None:
        super().__init__()
        usual = {who.name: who for who in line_up(Instance.uniform(3), TOSSES)[0]}
        self.opponents = [usual.get(name) or player(name) for name in LADDER.split()]
        self.games = 5

    @property
    def count(self) -> int:
        return len(self.opponents)

    def draw(self, canvas: Canvas) -> None:
        canvas = canvas.middle(110, self.count + 10)
        draw_title(
            canvas,
            "Versus",
            "choose an opponent; the weakest come first",
            (f"{self.games} games", "accent bold"),
        )
        self.draw_items(canvas.part(0, 2, None, canvas.height - 8))
        draw_about(canvas.part(0, canvas.height - 6), self.opponents[self.cursor])

    def draw_item(self, canvas: Canvas, item: int) -> None:
        who = self.opponents[item]
        canvas.write(0, 0, (who.title, "bold" * (item == self.cursor)))
        canvas.write(19, 0, (fit(who.algorithm.summary, canvas.width - 19), "muted"))

    def action_lengthen(self, by: int) -> None:
        self.games = min(max(self.games + by, FEWEST_GAMES), MAX_GAMES)

    def action_open(self) -> None:
        self.app.go(MatchGamePage(self.app, Match(self.opponents[self.cursor], self.games)))


def choose_opponent(app: BanditApp) -> Page:
    return OpponentPage()
