"""Numbers and lists as people type them, in a flag or in a form."""

import re
from dataclasses import replace

from bandit_engine.core import BanditError
from bandit_engine.environments import Instance

OUTCOMES = {"h": 1, "t": 0, "1": 1, "0": 0}
MEANS_SHOWN = 10


def words_in(text: str) -> list[str]:
    return re.findall(r"[^\s,;]+", text)


def read_whole(name: str, text: str) -> int:
    """Read a whole number, written like 100000, 100,000, 100_000 or 1e5."""
    text = text.strip()
    if re.fullmatch(r"-?(\d{1,30}|\d{1,3}([,_ ]\d{3}){1,9})", text):
        return int(re.sub(r"[,_ ]", "", text))
    if re.fullmatch(r"\d{1,9}(\.\d+)?[eE]\+?\d{1,2}", text) and float(text).is_integer():
        return int(float(text))
    raise BanditError(f"{name} must be a whole number, not {text!r:.40}.")


def read_means(text: str) -> list[float]:
    if re.search(r"(?<![\d.])0,\d*[2-9]\d*(?![\d.])", text):
        raise BanditError(
            f"Write means with a point, like 0.2,0.5: {text!r:.40} has a decimal comma."
        )
    try:
        return [float(word) for word in words_in(text)]
    except ValueError:
        raise BanditError(f"Means must be numbers, like 0.2,0.5,0.7, not {text!r:.40}.") from None


def read_prior(text: str) -> list[float]:
    try:
        return [float(word) for word in words_in(text)]
    except ValueError:
        raise BanditError(f"A prior is two numbers, like 1,50, not {text!r:.40}.") from None


def prior_of(instance: Instance) -> str:
    """Return the distribution that its coins are drawn from, or "" if none was chosen."""
    prior = instance.kind.told.get("prior")
    return "Beta({:g}, {:g})".format(*prior) if prior else ""


def means_read(instance: Instance) -> str:
    """List an instance's means, so that a person can see how their file was understood."""
    means = [f"{mean:.4g}" for mean in instance.means]
    if instance.names:
        means = [f"{name} {mean}" for name, mean in zip(instance.names, means, strict=True)]
    if len(means) > MEANS_SHOWN:
        means[MEANS_SHOWN - 2 :] = ["…", f"{means[-1]} ({instance.arms:,} arms)"]
    return ", ".join(means)


def with_waits(instance: Instance, delay: str, batch: str) -> Instance:
    """Return the instance with the delay and batch that were typed. Empty means unchanged."""
    return replace(
        instance,
        delay=read_whole("Delay", delay) if delay else instance.delay,
        batch=read_whole("Batch", batch) if batch else instance.batch,
    )


def read_choices(text: str, arms: int) -> list[int]:
    """Read choices counted from 1, and return them from 0. Under ten arms need no commas."""
    words = words_in(text)
    if arms < 10 and len(words) == 1:
        words = list(words[0])
    if not all(re.fullmatch(r"\d{1,5}", word) for word in words):
        raise BanditError(f"Choices must be coin numbers, like 1,2,2, not {text!r:.40}.")
    for t, number in enumerate(map(int, words), 1):
        if not 1 <= number <= arms:
            raise BanditError(f"Choice {t} is coin {number}, but the coins are 1 to {arms}.")
    return [int(word) - 1 for word in words]


def read_outcomes(text: str) -> list[int]:
    letters = "".join(words_in(re.sub(r"(h)eads?|(t)ails?", r"\1\2", text.lower())))
    if wrong := [letter for letter in letters if letter not in OUTCOMES]:
        raise BanditError(f"Outcomes must be H or T (or 1 or 0), not {wrong[0]!r}.")
    return [OUTCOMES[letter] for letter in letters]
