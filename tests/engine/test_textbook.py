"""Sutton and Barto's figures, and the verdicts on what they say of them."""

import pytest
from pytest import approx

from bandit_engine import simulate, testbed
from bandit_engine.analysis import textbook as book
from bandit_engine.analysis.statements import Estimate, Statement, statements_on
from bandit_engine.analysis.textbook import BOOK_FIGURES, STUDY, Setup
from bandit_engine.running.pace import Pace

FIGURES = list(BOOK_FIGURES.values())
EPSILONS, CS = STUDY["ε-greedy (ε)"], STUDY["UCB (c)"]
SHIFTED, UNCENTRED = book.WITH_BASELINE[0.1], book.NO_BASELINE[0.1]

# For each statement, runs that lack its cause are put in place of those that have it.
CAUSES = {
    "Greedy levels off": {book.GREEDY: book.OFTEN},
    "Greedy finds": {book.GREEDY: book.RARELY},
    "Both ε-greedy": {book.RARELY: book.OFTEN, book.OFTEN: book.RARELY},
    "The optimist does worse": {book.OPTIMIST: book.OFTEN},
    "The optimist's curve": {book.OPTIMIST: book.REALIST},
    "UCB generally": {book.UCB: book.GREEDY},
    "UCB's reward": {book.UCB: book.OFTEN},
    "With a baseline": {SHIFTED: UNCENTRED},
    "Without a baseline": {UNCENTRED: SHIFTED},
    "Each method": {EPSILONS[1 / 4]: CS[1]},
    "UCB does best": dict.fromkeys(CS.values(), book.OFTEN),
}


def verdicts(outcomes):
    return {
        each.text: each.verdict for name in BOOK_FIGURES for each in statements_on(name, outcomes)
    }


def test_each_statement_holds_at_the_books_size_and_not_without_its_cause():
    results = [result for each in book.book_experiments(FIGURES) for result in each.run()]
    outcomes = book.outcomes_of(results)
    assert list(verdicts(outcomes).values()) == ["holds"] * 12

    def verdict(start, replaced):
        found = verdicts({**outcomes, **replaced})
        return next(found[text] for text in found if text.startswith(start))

    for start, swaps in CAUSES.items():
        replaced = {setup: outcomes[other] for setup, other in swaps.items()}
        # A smooth curve is too level from one pull to the next to be sure that it has no spike.
        smooth = start in ("The optimist's curve", "UCB's reward")
        assert verdict(start, replaced) in (("fails", "unclear") if smooth else ("fails",)), start

    # The ceiling of 91% is 1 − ε + ε / 10, so a smaller ε passes it where rewards have no noise.
    plain = simulate(testbed(sd=1e-6), "eg3:epsilon=0.01,initial=9", 1000, 2000, steps=True)
    assert verdict("ε = 0.1 never", {book.OFTEN: plain[0]}) == "fails"

    (study,) = BOOK_FIGURES["2.6"].charts(outcomes)
    peaks = [line.curve.means.max() for line in study.lines]
    assert peaks == approx([1.31, 1.40, 1.50, 1.45], abs=0.04)  # read from the book's figure


def test_no_setting_is_run_twice():
    rows = [
        (deal.instance.means, who.name, *who.settings.values())
        for experiment in book.book_experiments(FIGURES)
        for who, deal in experiment.rows
    ]
    assert len(rows) == len(set(rows)) == 36


def test_no_plain_python_competes_with_the_compilers_when_nobody_watches():
    for experiment in book.book_experiments(FIGURES):
        assert {job.pace for job in experiment.jobs(previews=False)} == {Pace.WAIT}


def test_the_books_ucb_constant_is_the_root_of_ours():
    assert CS[2] == book.UCB == Setup("ucb:c=4")


@pytest.mark.parametrize(
    ("gaps", "verdict"),
    [([3, 9], "holds"), ([1, 9], "unclear"), ([-1, 9], "unclear"), ([-3, 1], "fails")],
)
def test_a_verdict_takes_two_standard_errors(gaps, verdict):
    assert Statement("", "", [Estimate(gap, 1) for gap in gaps]).verdict == verdict
