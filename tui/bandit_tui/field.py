"""Who takes part in a ranking or a replay."""

from collections.abc import Sequence

from bandit_engine.errors import BanditError
from bandit_engine.game import Deal
from bandit_engine.isolation import Halt
from bandit_engine.players import Player, line_up
from bandit_engine.traces import Trace, check_size

MAX_PANES = 24
MAX_REPLAY_CELLS = 12_000_000  # algorithms × arms × horizon: about 300 MB


def field_for(deal: Deal, chosen: Sequence[Player] = ()) -> tuple[list[Player], list[str]]:
    """The chosen players or else the usual ones, and a sentence on each that can't play here."""
    if not chosen:
        return line_up(deal.instance, deal.horizon)
    reasons = [who.objection(deal.instance, deal.horizon) for who in chosen]
    pairs = list(zip(chosen, reasons, strict=True))
    notes = [f"{who.title} is left out: {reason}." for who, reason in pairs if reason]
    return [who for who, reason in pairs if not reason], notes


def check_room(deal: Deal, players: int) -> None:
    check_size(deal)
    if players > MAX_PANES:
        raise BanditError(f"A replay shows at most {MAX_PANES} algorithms, not {players}.")
    if players * deal.instance.arms * deal.horizon > MAX_REPLAY_CELLS:
        raise BanditError(
            f"A replay keeps every index, so algorithms × arms × horizon may be at most "
            f"{MAX_REPLAY_CELLS:,}. Choose fewer algorithms or a shorter horizon."
        )


def whole_traces(deal: Deal, players: Sequence[Player], halt: Halt | None = None) -> list[Trace]:
    return [Trace.of(deal, who, halt).extend() for who in players]
