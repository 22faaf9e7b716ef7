"""The lessons' claims: at every knob setting, and against figures from outside the project."""

import re
from collections import Counter
from dataclasses import replace
from functools import cache
from math import log, sqrt

import numpy as np
import pytest
from scipy import special, stats

from bandit_engine import ALGORITHMS, trace
from bandit_engine.algorithms import player
from bandit_engine.environments.instance import Instance
from bandit_engine.running.deal import Deal
from bandit_engine.running.game import Game
from bandit_tui.features.lessons import catalogue
from bandit_tui.features.lessons.attempt import Attempt
from bandit_tui.features.lessons.experiments.games import Games
from bandit_tui.features.lessons.experiments.worth import TossWorth
from bandit_tui.features.lessons.lesson import read_lesson
from bandit_tui.features.lessons.view import Phase, StepView
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.palette import ASCII

COURSE = {each.name: each for each in map(read_lesson, catalogue.COURSE.glob("*.toml"))}
# A step's room, under its title and over the keys: at 80×24, and on a phone of 390×664 pixels.
TERMINAL, PHONE = (78, 22), (38, 25)
SYMBOL = re.compile(r"(?<![\w'])(?:[b-zCTα-ω]|ln|exp|KL|I₁)(?![\w'-])")
# What the subject says should happen, for each step after the learner's own game.
RIGHT = {
    "explore": [None, "The mix", "In more than one game of ten"],
    "epsilon": ["Explore, then adapt", "Nearly as much again", "α = 100"],
    "confidence": ["A few in 100", "From exploring", "About 9 times"],
    "optimism": [
        "The worst coin",
        "Under a third of what it lost in the first",
        "Less than a third as much",
    ],
    "beliefs": ["80%", "About one time in five", "Only the best coin's is narrow"],
    "limits": ["It doubles", "Under half of the floor", "About 4 times"],
    "race": ["Thompson", "Greedy", "It beats Thompson"],
    "assumptions": ["KL-UCB's", "Less than twice as much", "Thompson", "UCB and Thompson"],
    "testbed": ["The one that starts high", "A step of 0.2", "Only the one with no baseline"],
    "perfect": [
        "About 56%",
        "Coin 2, the untouched",
        "Well over 0.5",
        "Under a twentieth of a head",
    ],
    "context": [
        None,
        "Nearly as much again",
        "Their best story's is much the smallest",
        "A quarter as much, or more",
        "More than any reader so far",
    ],
    "adversary": [
        None,
        "Random, by far",
        "Random's is several times Exp3's",
        "Worse even than Random",
    ],
    "trees": [
        "Most of them, but not all",
        "A corner, which loses",
        "Lower than the other two, but far from 0",
    ],
    "best": [
        "Round robin",
        "Hardly any",
        "Under half as many",
        "About one time in four",
        "About half the time",
    ],
}


@cache
def found(step, setting):
    return step.experiments[setting].run()


def facts_at(step, setting):
    return step.facts(setting, found(step, setting))


def at_start(name, number):
    step = COURSE[name].steps[number - 1]
    return facts_at(step, step.start)


def at_every_setting(name, number):
    step = COURSE[name].steps[number - 1]
    return [facts_at(step, setting) for setting in step.experiments]


def test_the_course_is_the_fourteen_lessons_in_order():
    assert [entry.name for entry in catalogue.entries()] == list(RIGHT)


@pytest.mark.parametrize("name", COURSE)
def test_every_claim_holds_and_every_page_fits_a_phone_at_every_setting(name):
    for step, right in zip(COURSE[name].steps, RIGHT[name], strict=True):
        view = StepView(Attempt(step))
        for setting in dict.fromkeys([step.start, *step.experiments]):
            findings = found(step, setting)
            assert set(findings.facts) == set(step.experiments[setting].names)
            step.check_claims(step.facts(setting, findings))
            view.attempt.take(setting, findings)
            outcome = view.attempt.result
            phases = zip(Phase, (step.text, outcome.look, outcome.answer), strict=True)
            for view.phase, words in list(phases)[setting != step.start :]:
                for view.touch, size in (False, TERMINAL), (True, PHONE):
                    last_scroll = view.draw(canvas := Canvas(*size), scroll=99)
                    assert last_scroll == 0, f"{step.place}: {view.phase} needs scrolling"
                    assert " ".join(words.replace("*", "").split()) in canvas.words()
                    assert canvas.words().translate(ASCII).isascii()
        assert right in (None, step.choices[view.attempt.right].text)


def words_of(step):
    choices = (choice.text for choice in step.choices)
    return " ".join([step.text, step.question, *choices, step.look, step.answer]).replace("*", "")


@pytest.mark.parametrize("name", COURSE)
def test_a_lesson_sets_each_symbol_in_bold_on_the_page_where_it_first_appears(name):
    """That is how a lesson marks a definition. A student may be set any one lesson alone."""
    lesson, defined = COURSE[name], {"x"}  # as in exp(x), where exp is defined
    assert not SYMBOL.findall(lesson.about)
    for step in lesson.steps:
        asked = " ".join([step.text, step.question, *(choice.text for choice in step.choices)])
        for page in asked, step.look, step.answer:
            words = re.sub(r"\{.*?\}", "", page)
            defined |= set(re.findall(r"\*(\w+)\*", words))
            assert set(SYMBOL.findall(words)) <= defined, step.place
            assert not re.search(r"\bln [^(]", words), step.place


def rules_in(experiment):
    """Each rule's title, and what the picture calls that player."""
    if hasattr(experiment, "entrants"):
        return [
            (player(each.algorithm).algorithm.title, each.label) for each in experiment.entrants
        ]
    if hasattr(experiment, "algorithm"):
        return [(player(experiment.algorithm).algorithm.title,) * 2]
    return []


def test_a_rule_has_the_same_name_in_the_lessons_as_in_its_pane_and_the_manual(request):
    docs = request.config.rootpath / "docs"
    table = (docs / "algorithms.md").read_text("utf-8")
    assert all(f"| `{name}` | {rule.title} |" in table for name, rule in ALGORITHMS.items())
    other_names = (
        r"(?i)\brules? [123]\b|index policy|explore-then|discounted thompson|sliding.window"
    )
    other_names += r"|ε-greedy [123]\b|UCB horizon|Disc\. Thompson"
    assert not re.search(other_names, (docs / "lessons.md").read_text("utf-8"))
    for lesson in COURSE.values():
        assert not re.search(other_names, " ".join([lesson.about, *lesson.reading]))
        for step in lesson.steps:
            assert not re.search(other_names, words_of(step)), step.place
            for rules in map(rules_in, step.experiments.values()):
                settings_of_one = len({title for title, _ in rules}) == 1
                for title, label in rules:
                    named = label.startswith(title) or (settings_of_one and title in words_of(step))
                    assert named or title == "Formula", f"{step.place}: {label} is {title}"


def test_every_lesson_ends_with_works_that_are_cited_as_the_registry_cites_them():
    sources = " ".join(rule.source for rule in ALGORITHMS.values())
    not_of_a_rule = {"Hoeffding (1963)", "Lai and Robbins (1985)", "Kocsis and Szepesvári (2006)"}
    not_of_a_rule |= {"Arora, Dekel and Tewari (2012)", "Slivkins (2019)"}
    not_of_a_rule |= {"Lattimore and Szepesvári (2020)", "Armitage, McPherson and Rowe (1969)"}
    cited = set()
    for lesson in COURSE.values():
        assert lesson.reading
        assert " ".join(lesson.reading).translate(ASCII).isascii()
        cited |= {work.split("*")[1] for work in lesson.reading}
    assert {work for work in cited if work not in sources} == not_of_a_rule


def test_the_teachers_plan_gives_each_question_its_number_and_title(request):
    plan = (request.config.rootpath / "docs/teaching.md").read_text("utf-8")
    asked, lessons = re.findall(r"(\d+)\.(\d) \*(.+?)\*", plan), catalogue.lessons()
    assert asked
    for lesson, step, title in asked:
        assert lessons[int(lesson) - 1].steps[int(step) - 1].title == title


def test_in_the_teachers_replay_greedy_sticks_to_a_poor_coin_and_epsilon_greedy_escapes():
    deal = Deal(Instance.uniform(3), 200, seed=12)
    best = np.argmax(deal.coins.means)
    assert trace(deal, "greedy").pulls(200)[best] == 1
    assert np.argmax(trace(deal, "eg3").pulls(200)) == best


def test_the_course_asks_for_no_key_that_a_phone_lacks():
    steps = [step for lesson in COURSE.values() for step in lesson.steps]
    assert [
        step.place for step in steps if re.search(r"(?i)[←→↑↓]|\bpress\b", words_of(step))
    ] == []


def test_the_first_picture_of_a_long_game_waits_for_no_long_game(monkeypatch):
    played, stream = [], Games.stream
    monkeypatch.setattr(Games, "stream", lambda games: played.append(games) or stream(games))
    step = COURSE["race"].steps[0]
    assert next(reseeded(step.experiments[step.start], 2).previews()).figure.bars
    assert 0 < sum(games.horizon * games.runs for games in played) < 10_000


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
        if not step.guess and not isinstance(step.experiments[step.start], TossWorth):
            facts = step.facts(step.start, reseeded(step.experiments[step.start], 1).run())
            assert step.choices[step.right_choice(facts)].text == right


@pytest.mark.parametrize("number", [1, 2])
def test_the_floor_is_drawn_where_it_is_spoken_of(number):
    step = COURSE["limits"].steps[number - 1]
    findings = found(step, step.start)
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
    chances = np.linspace(0, 1, 2001)
    for facts in at_every_setting("beliefs", 2):
        other = stats.beta(facts["tosses"] / 3 + 1, 2 * facts["tosses"] / 3 + 1)
        chance = np.average(special.betainc(31, 21, chances), weights=other.pdf(chances))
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


def test_the_testbed_agrees_with_an_independent_implementation():
    high, baseline = at_start("testbed", 1), at_start("testbed", 3)
    measured = {"high": (high, 0.864), "random": (high, 0.768)}
    measured |= {"with_it": (baseline, 0.856), "without": (baseline, 0.489)}
    for name, (facts, share) in measured.items():
        assert facts[f"{name}.step_best"] == pytest.approx(share, abs=4 * facts[f"{name}.error"])


def test_a_posterior_is_the_prior_times_the_chance_of_the_tosses():
    def weight(chance):
        return stats.beta.pdf(chance, 20, 20) * chance**8 * (1 - chance) ** 2

    chances = np.linspace(0, 1, 2001)
    mean = np.average(chances, weights=weight(chances))
    assert at_start("perfect", 1)["coin2.mean"] == pytest.approx(mean)


def test_what_a_toss_is_worth_agrees_with_an_independent_recursion():
    values = [at_start("perfect", 2)[f"coin{number}.value"] for number in (1, 2, 3)]
    assert values == pytest.approx([8.778139477, 8.839811535, 8.570436829])
    indices = {facts["left"]: facts["coin2.index"] for facts in at_every_setting("perfect", 3)}
    assert [indices[1], indices[2], indices[20]] == pytest.approx([0.5, 5 / 9, 0.757560], abs=1e-6)


def test_the_nearly_perfect_race_agrees_with_the_exact_expected_heads():
    facts = at_start("perfect", 4)
    for name, heads in {"optimal": 13.465831, "gittins": 13.464303}.items():
        error = facts[f"{name}.error"]
        assert facts[f"{name}.pseudo_regret"] == pytest.approx(15 - heads, abs=4 * error)


def test_regret_against_the_adversary_agrees_with_an_independent_implementation():
    facts = at_start("adversary", 3)
    for name, (mean, error) in {"random": (996, 66), "exp3": (128, 10)}.items():
        both = sqrt(error**2 + facts[f"{name}.error"] ** 2)
        assert facts[f"{name}.regret"] == pytest.approx(mean, abs=4 * both)


def test_the_editor_expects_the_best_single_story_on_the_readers_who_came():
    step = COURSE["context"].steps[0]
    coins, facts = step.experiments[step.start].deal.coins, at_start("context", 1)
    chances = np.array(
        [coins.kind.contexts[coins.context_at(t).number].means for t in range(1, 31)]
    )
    assert facts["blind"] == pytest.approx(chances.sum(axis=0).max())
    assert facts["informed"] == pytest.approx(chances.max(axis=1).sum())
