"""Which matches of a draw are its semi-finals and finals."""

from enum import Enum, auto

from rules.draws.draw import Stage
from rules.draws.plan import Format, Plan


class LastRound(Enum):
    SEMI_FINAL = auto()
    FINAL = auto()


def last_round(plan: Plan, stage: Stage, round: int) -> LastRound | None:
    """In a double elimination, the semi-finals are the two bouts that lead to the final. A league has neither.

    A challenge counts as a final.
    """
    if stage is Stage.CHALLENGE:
        return LastRound.FINAL
    if plan.knockout:
        rounds = (plan.knockout - 1).bit_length()
        last = {rounds: LastRound.FINAL, rounds - 1: LastRound.SEMI_FINAL}
        return last.get(round) if stage is Stage.KNOCKOUT else None
    rounds = ((len(plan.play_off) if stage is Stage.PLAY_OFF else plan.size) - 1).bit_length()
    if plan.format == Format.DOUBLE:
        if stage is Stage.FINAL:
            return LastRound.FINAL
        return LastRound.SEMI_FINAL if round == (rounds if stage is Stage.MAIN else 2 * rounds - 2) else None
    if stage is (Stage.MAIN if plan.format == Format.SINGLE else Stage.PLAY_OFF):
        return {rounds: LastRound.FINAL, rounds - 1: LastRound.SEMI_FINAL}.get(round)
    return None
