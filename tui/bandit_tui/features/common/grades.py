"""A review in words, for the screen and the command alike."""

from bandit_engine.analysis import MARKS, Review
from bandit_tui.ui.wording import counted

SIGNS = dict(zip(MARKS, ("★", "·", "?!", "?", "??"), strict=True))
ASSUMPTION = "The grades assume that you began knowing nothing about the coins."


def printed_luck(graded: Review) -> float:
    """Return a game's luck, adjusted so that the rounded figures add up as they are printed."""
    rest = round(graded.to_come, 2) - round(graded.expected, 2) + round(graded.total_loss, 2)
    return round(graded.heads + rest, 2)


def account(graded: Review) -> str:
    """Return sentences that split a score into perfect play, the choices and luck."""
    luck = printed_luck(graded)
    return (
        f"Perfect play expects {graded.expected:.2f} heads. Your choices cost "
        f"{graded.total_loss:.2f} and luck {'took' if luck < 0 else 'gave'} {abs(luck):.2f}, so "
        f"you got {graded.heads}"
        + (f", with {graded.to_come:.2f} still to expect." if graded.next.left else ".")
    )


def headline(graded: Review) -> str:
    """Return the same split as `account`, written as one sum."""
    expected, loss, to_come = (
        round(x, 2) for x in (graded.expected, graded.total_loss, graded.to_come)
    )
    luck = printed_luck(graded)
    total = counted(graded.heads, "head")
    if graded.next.left:
        total += f" + {to_come:.2f} still to expect"
    sign = "−" if luck < 0 else "+"
    terms = f"{expected:.2f} − your choices {loss:.2f} {sign} luck {abs(luck):.2f}"
    return f"Perfect play expects {terms} = {total}"
