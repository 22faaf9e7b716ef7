"""The lessons' claims: at every knob setting, and against figures from outside the project."""

from collections import Counter
from dataclasses import replace
from math import log, sqrt

import pytest
from scipy import integrate, special, stats

from bandit_engine.environments.instance import Instance
from bandit_engine.running.deal import Deal
from bandit_engine.running.game import Game
from bandit_tui.features.lessons import catalogue
from bandit_tui.features.lessons.attempt import Attempt
from bandit_tui.features.lessons.lesson import read_lesson
from bandit_tui.features.lessons.view import Phase, StepView
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.palette import ASCII

COURSE = {each.name: each for each in map(read_lesson, sorted(catalogue.COURSE.glob("*.toml")))}
# What the subject says should happen, for each step after the learner's own game.
RIGHT = {
    "explore": [None, "The mix", "In more than one game of ten"],
    "epsilon": ["Rule 2, which explores and then follows", "Nearly as much again", "α = 100"],
    "confidence": ["A few in 100", "From exploring", "About 9 times"],
    "optimism": [
        "The worst coin",
        "Under a third of what it lost in the first",
        "Less than a third as much",
    ],
    "beliefs": ["80%", "About one time in five", "Only the best coin's is narrow"],
    "limits": ["It doubles", "Under half of the floor", "About 4 times"],
    "race": ["Thompson", "Greedy", "It beats Thompson"],
    "assumptions": ["KL-UCB's", "Less than twice as much", "Thompson"],
}


def facts_at(step, setting):
    return step.facts(setting, step.experiments[setting].run())


def at_start(name, number):
    step = COURSE[name].steps[number - 1]
    return facts_at(step, step.start)


def at_every_setting(name, number):
    step = COURSE[name].steps[number - 1]
    return [facts_at(step, setting) for setting in step.experiments]


def drawn(view, width, height):
    view.draw(canvas := Canvas(width, height))
    return " ".join(" ".join("".join(row) for row, _ in canvas.rows).split())


def test_the_course_is_the_eight_lessons_in_order():
    assert [entry.name for entry in catalogue.entries()] == list(RIGHT)


@pytest.mark.parametrize("name", COURSE)
def test_every_claim_holds_and_every_word_shows_at_every_setting(name):
    for step, right in zip(COURSE[name].steps, RIGHT[name], strict=True):
        view = StepView(Attempt(step))
        for setting in [step.start, *step.experiments]:
            findings = step.experiments[setting].run()
            assert set(findings.facts) == set(step.experiments[setting].names)
            step.check_claims(step.facts(setting, findings))
            view.attempt.take(setting, findings)
            outcome = view.attempt.outcome
            for view.phase, words in zip(
                Phase, (step.text, outcome.look, outcome.answer), strict=True
            ):
                for size in (68, 18), (78, 22):  # the page's room in the least and the usual window
                    shown = drawn(view, *size)
                    assert " ".join(words.replace("*", "").split()) in shown
                    assert shown.translate(ASCII).isascii()
        assert right in (None, step.choices[view.attempt.right].text)


def test_no_position_gives_the_right_answers_away():
    positions = [
        [
            [choice.text for choice in step.choices].index(right)
            for step, right in zip(COURSE[name].steps, RIGHT[name], strict=True)
            if right
        ]
        for name in COURSE
    ]
    assert all(len(set(lesson)) > 1 for lesson in positions)
    counts = Counter(position for lesson in positions for position in lesson)
    assert all(0.25 < counts[position] / counts.total() < 0.4 for position in range(3))


def reseeded(experiment, seed):
    if hasattr(experiment, "deals"):
        return replace(experiment, deals=[replace(deal, seed=seed) for deal in experiment.deals])
    if hasattr(experiment, "deal"):
        return replace(experiment, deal=replace(experiment.deal, seed=seed))
    return replace(experiment, seed=seed)


@pytest.mark.parametrize("name", COURSE)
def test_no_marked_prediction_hangs_on_luck(name):
    for step, right in zip(COURSE[name].steps, RIGHT[name], strict=True):
        assert step.guess == (right is None)
        if not step.guess:
            facts = step.facts(step.start, reseeded(step.experiments[step.start], 1).run())
            assert step.choices[step.right_choice(facts)].text == right


@pytest.mark.parametrize("number", [1, 2])
def test_the_floor_is_drawn_where_it_is_spoken_of(number):
    step = COURSE["limits"].steps[number - 1]
    findings = step.experiments[step.start].run()
    (floor,) = (each for each in findings.figure.series if each.dashed)
    assert floor.ys[-1] == pytest.approx(findings.facts["lai_robbins"] * log(floor.xs[-1]))


@pytest.mark.parametrize("seed", range(5))
def test_the_learners_regret_is_the_best_coins_expectation_less_their_heads(seed):
    game = Game(Deal(Instance.uniform(3), 20, seed), [1] * 20)
    step, means = COURSE["explore"].steps[0], game.reveal().deal.coins.means
    facts = step.experiments[step.start].played(game.reveal()).run().facts
    assert facts["you.reward"] == sum(game.outcomes)
    assert facts["you.regret"] == pytest.approx(20 * max(means) - sum(game.outcomes))
    assert facts["you.pseudo_regret"] == pytest.approx(20 * (max(means) - means[1]))


def test_random_loses_the_mean_gap_at_every_toss():
    facts = at_start("explore", 2)
    assert facts["explorer.regret"] == pytest.approx(200, abs=4 * facts["explorer.error"])


def test_a_fixed_epsilon_pays_for_its_random_tosses_in_the_second_half():
    facts = at_start("epsilon", 2)
    second_half = facts["rule.pseudo_regret"] - facts["rule.halfway"]
    assert second_half == pytest.approx(0.1 * 0.2 * 25_000, rel=0.02)


def test_the_share_misled_is_the_binomial_tail():
    for facts in at_every_setting("confidence", 1):
        tosses, error = facts["tosses"], facts["error"]
        far = [k for k in range(tosses + 1) if abs(k / tosses - 0.5) > error + 1e-9]
        tail = stats.binom(tosses, 0.5).pmf(far).sum()
        assert facts["missed"] == pytest.approx(tail, abs=4 * sqrt(tail * (1 - tail) / 10_000))
    assert at_start("confidence", 1)["bound"] == pytest.approx(0.270671, abs=1e-6)  # 2 / e²


def test_explore_then_commit_errs_as_often_as_two_binomials_say():
    for facts in at_every_setting("confidence", 2):
        gap, heads = facts["gap"], range(101)
        best, poor = stats.binom(100, 0.5), stats.binom(100, 0.5 - gap)
        wrong = (best.pmf(heads) * (poor.sf(heads) + poor.pmf(heads) / 2)).sum()
        error = 800 * gap * sqrt(wrong * (1 - wrong) / facts["runs"])
        expected = 100 * gap + 800 * gap * wrong
        assert facts["etc.pseudo_regret"] == pytest.approx(expected, abs=4 * error)


def test_the_bonus_shown_is_the_formula_in_the_text():
    for facts in at_every_setting("optimism", 1):
        for coin in ("coin1", "coin2", "coin3"):
            bonus = sqrt(2 * log(facts["toss"]) / facts[f"{coin}.tosses"])
            assert facts[f"{coin}.index"] - facts[f"{coin}.seen"] == pytest.approx(bonus)


def test_a_beliefs_mean_and_variance_are_the_beta_distributions():
    for facts in at_every_setting("beliefs", 1):
        belief = stats.beta(facts["heads"] + 1, facts["tails"] + 1)
        assert (facts["coin1.mean"], facts["coin1.variance"]) == pytest.approx(belief.stats())


def test_thompson_picks_a_coin_as_often_as_it_is_likely_to_be_the_better():
    for facts in at_every_setting("beliefs", 2):
        other = stats.beta(facts["tosses"] / 3 + 1, 2 * facts["tosses"] / 3 + 1)
        chance, _ = integrate.quad(lambda p, b=other: b.pdf(p) * special.betainc(31, 21, p), 0, 1)
        assert facts["coin2.wins"] == pytest.approx(chance, abs=4 * sqrt(chance / 10_000))


def test_the_floors_constant_is_lai_and_robbins():
    divergence = stats.entropy([0.4, 0.6], [0.5, 0.5])
    assert at_start("limits", 1)["lai_robbins"] == pytest.approx(0.1 / divergence)
    assert at_start("limits", 2)["lai_robbins"] == pytest.approx(104.2404, abs=1e-4)


def test_the_hardest_coins_cost_a_fixed_share_of_the_minimax_scale():
    facts = at_start("limits", 3)
    assert facts["index.last"] / sqrt(5 * 6400) == pytest.approx(0.665, abs=0.05)
    assert facts["thompson.last"] / sqrt(5 * 6400) == pytest.approx(0.5, abs=0.08)


def test_the_long_race_agrees_with_an_independent_implementation():
    facts = at_start("race", 1)
    measured = {"eg": (852, 25), "ucb": (2908, 7), "kl_ucb": (746, 10), "thompson": (459, 6)}
    for name, (mean, error) in measured.items():
        both = sqrt(error**2 + facts[f"{name}.error"] ** 2)
        assert facts[f"{name}.pseudo_regret"] == pytest.approx(mean, abs=4 * both)


def test_the_sprint_agrees_with_the_exact_expected_heads():
    facts = at_start("race", 2)
    for name, heads in {"greedy": 13.055822, "thompson": 12.548908, "ucb": 11.777847}.items():
        error = facts[f"{name}.error"]
        assert facts[f"{name}.pseudo_regret"] == pytest.approx(15 - heads, abs=4 * error)


def test_nothing_is_learned_before_the_first_result_comes():
    step = COURSE["assumptions"].steps[0]
    facts = facts_at(step, (step.knobs["delay"].values.index(1000),))
    assert facts["late.halfway"] == pytest.approx(1000 * 0.2, rel=0.02)
