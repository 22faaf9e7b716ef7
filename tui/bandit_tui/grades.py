"""A review in words, for the screen and the command alike."""

from bandit_engine.grading import MARKS, Review

SIGNS = dict(zip(MARKS, ("★", "·", "?!", "?", "??"), strict=True))
ASSUMPTION = "These coins were set by hand; the grades assume no knowledge of them."


def headline(graded: Review) -> str:
    """A sum that adds up as printed: luck takes up the rounding."""
    expected, loss, to_come = (
        round(x, 2) for x in (graded.expected, graded.total_loss, graded.to_come)
    )
    luck = round(graded.heads + to_come - expected + loss, 2)
    total = f"{graded.heads} head{'s' * (graded.heads != 1)}"
    if graded.next.left:
        total += f" + {to_come:.2f} still to expect"
    sign = "−" if luck < 0 else "+"
    terms = f"{expected:.2f} − your choices {loss:.2f} {sign} luck {abs(luck):.2f}"
    return f"Perfect play expects {terms} = {total}"
