"""What other code may ask of a kind of problem. The defaults suit arms with fixed means."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence, Set
from typing import TYPE_CHECKING, Any, ClassVar, Self

from bandit_engine.core.environment import Environment
from bandit_engine.core.needs import Trait
from bandit_engine.environments.contexts import LabelledTable, SeenContext

if TYPE_CHECKING:
    from bandit_engine.environments.instance import Instance

Json = dict[str, Any]
Draw = Callable[[], Sequence[float]]
Remake = Callable[[Sequence[float]], Sequence[float]]

USUAL_TRAITS = frozenset(
    {Trait.SHARED_LUCK, Trait.MORE_LUCK, Trait.NO_CONTEXT, Trait.FIXED_MEANS}
    | {Trait.BOUNDED, Trait.BINARY}
)


class Kind(ABC):
    """How a problem's rewards come about.

    A kind is a frozen dataclass, and its fields are the keywords that `Instance` takes for it.
    """

    name: ClassVar[str]  # by which the app finds how to show it
    phrase: ClassVar[str]  # for a message, like "an adversary"
    needs: ClassVar[Sequence[Trait]] = ()  # what it requires of values, spans, delay and batch
    foreign: ClassVar[bool] = False  # it runs a user's code, and so in a process of its own
    loss: ClassVar[str] = "pseudo_regret"  # the measure by which players are ranked
    yardstick: ClassVar[str] = ""  # what regret is against, if not the best mean at each pull
    game_pulls: ClassVar[int | None] = None  # a person's usual game, if not the instance's horizon
    lab_pulls: ClassVar[int | None] = None  # an algorithm's usual run, if not that horizon

    means: Sequence[float]  # one for each arm; they may be only typical, or an average
    fresh: bool = False  # every run draws its own means
    feature_names: Sequence[str] = ()  # of a context

    @classmethod
    def claims(cls, keywords: Mapping[str, Any]) -> bool:
        """Return whether these keywords of `Instance` ask for this kind."""
        return False

    @abstractmethod
    def environment(self, instance: "Instance", horizon: int) -> Environment:
        """Return what pays the rewards of an instance of this kind."""

    @property
    def traits(self) -> Set[Trait]:
        return USUAL_TRAITS

    @property
    def uniform(self) -> bool:
        """Whether the means are drawn uniformly, as optimal play assumes."""
        return False

    @property
    def turns(self) -> Sequence[int]:
        """The pulls at which the means are set to change."""
        return ()

    @property
    def context_names(self) -> Sequence[str]:
        """The names of its contexts, if there are few enough to keep a tally for each."""
        return ()

    @property
    def told(self) -> Json:
        """What a person is told before playing: no secret. A list has an item for each arm."""
        return {}

    def line_ups(self) -> tuple[str, str]:
        """Return the usual algorithms for a game, and those for a chart of many runs."""
        moving = Trait.FIXED_MEANS not in self.traits
        if Trait.BOUNDED in self.traits:
            forgetful = "sw-ucb discounted-thompson" if moving else ""
            others = "greedy optimal eg3 kl-ucb softmax eg1 eg2 ucb-horizon etc random"
            return f"ucb thompson {forgetful} {others}", f"eg3 ucb kl-ucb thompson {forgetful}"
        if moving:
            few = "eg3 eg3:step=0.1 sw-ucb:c=2 normal-thompson"
            return f"{few} ucb gradient greedy random", few
        few = "ucb normal-thompson eg3 gradient"
        return f"{few} greedy etc random", few

    def drawn(self, seed: int, run: int) -> Self:
        """Return the problem that this run meets. Its other runs differ only in their luck."""
        return self

    def recorded(self, seed: int, run: int, horizon: int) -> "Kind":
        """Return a kind that plays this run in the same way, and runs no user's code."""
        return self

    @property
    def true_means(self) -> Sequence[float] | None:
        """The means to report, or None if each run has its own or there are none."""
        return None if self.fresh else self.means

    def means_at(self, t: int) -> Sequence[float | None]:
        """Return each arm's mean at pull `t` of a drawn problem, or None if it has no mean."""
        return self.means

    def context_at(self, t: int) -> SeenContext | None:
        """Return what the player sees before pull `t` of a drawn problem, if anything."""
        return None

    @property
    def rows_of_means(self) -> Sequence[Sequence[float]]:
        """The sets of means that it states, such as one for each context."""
        return [self.means]

    def with_means(self, remake: Remake) -> "Kind":
        """Return the same problem, with each of its rows of means put through `remake`."""
        return self

    def refigured(self, draw: Draw, order: Sequence[int]) -> "Kind":
        """Return the same story with new means, given ways to draw a row and to order the arms."""
        return self

    @property
    def about_regret(self) -> Json:
        """What exported results add, to say what their regret means."""
        return {"regret_against": self.yardstick} if self.yardstick else {}

    def details(self) -> Json:
        """Return its own settings, for the JSON that describes an experiment."""
        return {}

    @property
    def attachment(self) -> LabelledTable | None:
        """A part that is too large to be stored with every game."""
        return None

    def stored(self) -> Json:
        """Return its stored form. The keys are a format: add to them, but never rename one."""
        return {"kind": self.name, "arms": [{"kind": "coin", "mean": mean} for mean in self.means]}

    @classmethod
    def stores(cls, stored: Json) -> bool:
        """Return whether a stored form is this kind's."""
        return bool(stored["kind"] == cls.name)

    @classmethod
    @abstractmethod
    def restored(cls, stored: Json) -> "Kind":
        """Return the problem that `stored` wrote. It loads no code."""
