"""Running a lesson's experiment in a child process, once for all the learners who ask for it."""

from collections.abc import Callable, Generator

from bandit_tui.features.common.children import CHILDREN
from bandit_tui.features.lessons.experiments.base import Findings, LessonExperiment


def known_findings(experiment: LessonExperiment) -> Findings | None:
    """Return what the experiment found, if someone has run it lately."""
    findings: Findings | None = CHILDREN.known(experiment)
    return findings


async def run_experiment(
    experiment: LessonExperiment, on_preview: Callable[[Findings], object]
) -> Findings:
    """Return the findings. Meanwhile, `on_preview` gets pictures of the games so far."""
    key = experiment if experiment.SHARED else None
    findings: Findings = await CHILDREN.run(_stages, experiment, key=key, on_news=on_preview)
    return findings


def _stages(experiment: LessonExperiment) -> Generator[Findings, None, Findings]:
    yield from experiment.previews()
    return experiment.run()
