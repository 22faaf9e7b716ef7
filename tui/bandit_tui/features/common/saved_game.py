"""A game at the keyboard, saved toss by toss."""

import secrets
import shlex
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import replace
from functools import cached_property

from bandit_engine.core import MOST_REWARD, BanditError, Goal, Trait
from bandit_engine.environments import Instance, is_named, named_instance, names_a_class
from bandit_engine.running import Deal, Game
from bandit_tui.features.common.goals.look import GoalLook
from bandit_tui.features.common.goals.looks import goal_look
from bandit_tui.features.common.reading import prior_of
from bandit_tui.store.games import GOALS, Answer, GameRecord
from bandit_tui.store.history import History
from bandit_tui.store.instances import instance_to_json

MAX_GAME_ARMS = 10  # a key each
MAX_TOSSES = 1_000
TOSSES = GoalLook.tosses
PULLS = 50  # for a person, where the problem was made for a computer
HINTS, CHOSEN_SEED, CHOSEN_COINS = "hints", "chosen seed", "chosen coins"
SET_PROBLEM = "set problem"  # a scenario or a file, whose figures the player didn't choose
GIVEN_UP = "given up"  # until the game is opened again


def fresh_seed() -> int:
    return secrets.randbelow(10**9)


def usual_length(instance: Instance, source: str, goal: Goal = MOST_REWARD) -> int:
    """Return how long a person's game is, unless they say."""
    if source.lower().partition(":")[0] == "testbed":
        return PULLS
    return instance.kind.game_pulls or instance.horizon or goal_look(goal).tosses


def ungradable(deal: Deal) -> str | None:
    """Return why a game can't be graded, as a phrase, or None if it can."""
    from bandit_engine.algorithms import unsolvable

    instance = deal.instance
    if reason := goal_look(deal.goal).unreviewed:
        return reason
    if not instance.traits >= {Trait.SHARED_LUCK, Trait.NO_CONTEXT, Trait.BOUNDED}:
        return f"it needs plain coins, not {instance.twist}"
    if prior := prior_of(instance):
        return f"it needs coins that are drawn uniformly, not from {prior}"
    return unsolvable(instance, deal.horizon)


def source_of(name_or_file: str, label: str | None) -> str:
    """Return the note of where a game's instance came from, as `--instance` would take it."""
    return name_or_file if label is None else shlex.join([name_or_file, f"--label={label}"])


def take_over(history: History, game: GameRecord) -> GameRecord:
    """Claim a game for this process, make it the one to resume, and return it as it now stands."""
    current = history.claim(game)
    if current is None:
        raise BanditError("Another copy of bandit-tui is playing that game.")
    history.bring_forward(current.key)
    return current


class SavedGame:
    """A `Game` that is written to the history at each toss. Its deal stays secret until the end."""

    def __init__(
        self,
        history: History,
        deal: Deal,
        mode: str = "game",
        source: str = "",
        marks: Sequence[str] = (),
        choices: Sequence[int] = (),
    ) -> None:
        self.history, self.mode, self.source, self.marks = history, mode, source, list(marks)
        self.game = Game(deal, choices)
        self.key: int | None = None  # in the history, once it is saved
        self.details: dict[str, object] = {}  # saved with its first toss; see `History.note`
        self.answer: Answer | None = None
        self._deal, self.goal = deal, deal.goal
        self._original = deal.instance  # from which `again` deals

    @classmethod
    def new(
        cls,
        history: History,
        instance: Instance | None = None,
        horizon: int | None = None,
        seed: int | None = None,
        mode: str = "game",
        source: str = "",
        goal: Goal = MOST_REWARD,
    ) -> "SavedGame":
        """Begin a game, with three uniform coins and a secret seed unless told otherwise."""
        instance = instance or Instance.uniform(3)
        horizon = usual_length(instance, source, goal) if horizon is None else horizon
        if instance.arms > MAX_GAME_ARMS:
            raise BanditError(
                f"A game has 2 to {MAX_GAME_ARMS} coins, not {instance.arms:,}. "
                "For more, use replay or simulate."
            )
        if horizon == instance.horizon and horizon > MAX_TOSSES:
            raise BanditError(
                f"This instance is {horizon:,} pulls long, and a game has at most {MAX_TOSSES:,}. "
                "Add --tosses 100, or use replay."
            )
        instance.check_horizon(horizon, MAX_TOSSES)
        marks = [] if seed is None else [CHOSEN_SEED]
        if not instance.kind.uniform:
            marks.append(SET_PROBLEM if source else CHOSEN_COINS)
        deal = Deal(instance, horizon, fresh_seed() if seed is None else seed, goal=goal)
        goal_look(goal).check_game(instance)
        return cls(history, deal, goal.name if goal.name in GOALS else mode, source, marks)

    @classmethod
    def reopen(cls, history: History, saved: GameRecord) -> "SavedGame":
        """Open a past game. An unfinished one is taken over, to be played on."""
        current = saved if saved.finished else take_over(history, saved)
        marks = [mark for mark in current.marks.split(", ") if mark not in ("", GIVEN_UP)]
        saved_game = cls(
            history, history.deal_of(current), current.mode, current.source, marks, current.tossed
        )
        saved_game.key, saved_game.answer = current.key, current.answer
        if current.answer:
            saved_game.game.name_best(current.answer.arm)
        if GIVEN_UP in current.marks:
            saved_game.save()
        return saved_game

    def is_like(self, saved: GameRecord) -> bool:
        """Return whether a saved game is on the same problem, whatever its luck."""
        return self._began_like(saved) and saved.instance == self._stored_instance

    def _began_like(self, saved: GameRecord) -> bool:
        ours = self.mode, self.source, self._deal.horizon
        return ours == (saved.mode, saved.source, saved.horizon)

    @cached_property
    def _stored_instance(self) -> str:
        """The instance as a like game has it stored.

        A user's class is stored as one seed's rewards, so it is run on its waiting game's seed.
        """
        deal = self._deal
        last = self.history.latest(self._began_like) if deal.instance.kind.foreign else None
        if last and not last.finished:
            deal = replace(deal, seed=last.seed).recorded
        return instance_to_json(deal.instance)

    def resume_like(self, saved: GameRecord) -> "SavedGame":
        """Reopen a like game. It takes this one's instance, so that a user's class deals again."""
        resumed = SavedGame.reopen(self.history, saved)
        resumed._original = self._original
        return resumed

    def again(self, max_tosses: int = MAX_TOSSES) -> "SavedGame":
        """Begin the same kind of game with new luck. Coins chosen by hand are drawn anew."""
        instance = self._original
        if Trait.MORE_LUCK not in instance.traits:
            command = shlex.join(["bandit-tui", "--instance", self.source])
            raise BanditError(f"A saved game loads no code. For another, run {command}")
        if not (self.source or instance.fresh):
            drawn = [0.5] * instance.arms
            instance = Instance(drawn, delay=instance.delay, batch=instance.batch, fresh=True)
        mode = "practice" if self.mode == "practice" else "game"
        horizon = min(self._deal.horizon, max_tosses)
        return SavedGame.new(self.history, instance, horizon, None, mode, self.source, self.goal)

    def toss(self, arm: int) -> None:
        self.game.toss(arm)
        self.save()

    def name_best(self, answer: Answer) -> None:
        """Give and save the answer that follows the last toss."""
        assert self.key is not None
        self.game.name_best(answer.arm)
        self.answer = answer
        self.history.note(self.key, answer=answer)

    def mark(self, reason: str) -> None:
        if reason not in self.marks:
            self.marks.append(reason)
            self.save()

    def ungradable(self) -> str | None:
        """Return why a game can't be graded, as a phrase, or None if it can."""
        return ungradable(self._deal)

    def save(self) -> None:
        game = self.game
        if self.key is None:
            self.key = self.history.begin(self.mode, self.source, self._deal.recorded)
            self.history.note(self.key, **self.details)
        reveal = game.reveal() if game.over else None
        outcomes, score = (
            (reveal.outcomes, reveal.reward) if reveal else (game.outcomes, game.score)
        )
        self.history.update(self.key, game.choices, outcomes, score, ", ".join(self.marks))

    def synced(self) -> Future[None]:
        """Return a future that is done once its tosses are on disk, and so may be shown."""
        return self.history.database.synced()

    @property
    def command(self) -> str:
        """The command that deals this finished game again, or "" if no command can."""
        deal = self.game.reveal().deal
        instance = deal.instance
        beyond_flags = not self.source and replace(instance, delay=0, batch=1).twist
        if self.mode == "class" or deal.run or beyond_flags:
            return ""
        words = ["bandit-tui", "--seed", str(deal.seed)]
        if deal.goal.name in GOALS:
            words += ["--goal", deal.goal.name]
        if self.source:
            labelled = instance.kind.attachment  # see `source_of`
            words += ["--instance", *(shlex.split(self.source) if labelled else [self.source])]
        elif not instance.fresh:
            words += ["--means", ",".join(map(str, instance.means))]
        elif prior := self._deal.instance.kind.told.get("prior"):
            words += ["--prior", ",".join(str(each).removesuffix(".0") for each in prior)]
        own_file = bool(self.source) and not is_named(self.source)
        named = bool(self.source) and not own_file
        usual = named_instance(self.source.lower()) if named else Instance.uniform(3)
        if instance.arms != usual.arms and (named or (instance.fresh and not own_file)):
            words += ["--coins", str(instance.arms)]
        made_to_length = self.source.lower() == "hard"
        if made_to_length or deal.horizon != usual_length(instance, self.source, deal.goal):
            words += ["--tosses", str(deal.horizon)]
        has_waits = own_file and not names_a_class(self.source)  # which may have been edited
        if has_waits or instance.delay != usual.delay:
            words += ["--delay", str(instance.delay)]
        if has_waits or instance.batch != usual.batch:
            words += ["--batch", str(instance.batch)]
        return shlex.join(words)
