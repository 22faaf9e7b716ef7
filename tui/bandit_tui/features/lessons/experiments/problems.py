"""The problem that an experiment is run on: coins, or a named instance, with its twists."""

from functools import lru_cache

from bandit_engine.core import BanditError, checked
from bandit_engine.environments import Change, Context, Instance, Span, hard, named_instance
from bandit_tui.features.common.coin import arm_name
from bandit_tui.features.common.kinds.looks import look_of
from bandit_tui.features.lessons.section import LessonSection

MAX_LESSON_ARMS = 20
MAX_HORIZON = 1_000_000
MAX_CONTEXTS = MAX_FEATURES = 8

SOURCES = ("means", "coins", "instance", "contexts")
INSTANCE_KEYS = (*SOURCES, "delay", "batch", "changes", "spans", "seed")

_named = lru_cache(maxsize=64)(named_instance)  # a scenario is read from its file


def read_instance(section: LessonSection, horizon: int) -> Instance:
    instance = _read_source(section, horizon)
    if instance.arms > MAX_LESSON_ARMS:
        raise BanditError(f"instance: It may have {MAX_LESSON_ARMS} arms, not {instance.arms:,}.")
    spans = dict(section.each("spans", lambda table: _read_span(table, instance.arms), 0, 20))
    return instance.changed(
        delay=section.whole("delay", 0, MAX_HORIZON, instance.delay),
        batch=section.whole("batch", 1, MAX_HORIZON, instance.batch),
        changes=section.each("changes", _read_change, 0, 10),
        spans=[spans.get(arm, Span()) for arm in range(instance.arms)],
    )


def _read_source(section: LessonSection, horizon: int) -> Instance:
    name = section.text("instance", 80) if "instance" in section else ""
    if name == "hard":
        return hard(horizon, section.whole("coins", 2, MAX_LESSON_ARMS, 5))
    if "contexts" in section and "means" not in section and "coins" not in section:
        contexts = section.each("contexts", _read_context, 1, MAX_CONTEXTS)
        if name:  # its story, with other figures
            return _named(name).changed(contexts=contexts, feature_names=())
        return Instance(contexts=contexts)
    if sum(key in section for key in SOURCES) != 1:
        raise BanditError("Give one of means, coins, instance or contexts.")
    if name:
        return _named(name)
    if "coins" in section:
        return Instance.uniform(section.whole("coins", 2, MAX_LESSON_ARMS))
    return Instance(_read_means(section))


def _read_means(section: LessonSection) -> list[float]:
    return section.each("means", lambda mean: checked("It", mean), 2, MAX_LESSON_ARMS)


def _read_change(table: object) -> Change:
    change = LessonSection(table, ["at", "means"])
    return Change(change.whole("at", 2, MAX_HORIZON), _read_means(change))


def _read_span(table: object, arms: int) -> tuple[int, Span]:
    span = LessonSection(table, ["coin", "arrives", "leaves"])
    times = {key: span.whole(key, 1, MAX_HORIZON) for key in ("arrives", "leaves") if key in span}
    return span.whole("coin", 1, arms) - 1, Span(**times)


def _read_context(table: object) -> Context:
    context = LessonSection(table, ["name", "features", "probability", "means"])
    return Context(
        name=context.text("name", 24),
        features=context.each(
            "features", lambda each: checked("It", each, -1e3, 1e3), 1, MAX_FEATURES
        ),
        probability=context.share("probability") if "probability" in context else None,
        means=_read_means(context),
    )


def arm_names(instance: Instance) -> list[str]:
    return [arm_name(instance.words, instance.names, arm) for arm in range(instance.arms)]


def described(instance: Instance) -> str:
    """Return a few words on an instance, for the corner of a picture."""
    if title := instance.words.title:
        return title[:1].lower() + title[1:]
    if size := look_of(instance).size(instance):
        return f"{instance.arms} coins, {size}"
    if instance.fresh:
        return f"{instance.arms} random coins"
    if instance.kind.turns:
        return f"{instance.arms} coins that change"
    if instance.arms > 5:
        return f"{instance.arms} coins"
    return "coins " + " ".join(f"{mean:.3g}" for mean in instance.means)
