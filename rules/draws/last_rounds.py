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
    knights = plan.knockout or (len(plan.play_off) if stage is Stage.PLAY_OFF else plan.size)
    rounds = (knights - 1).bit_length()
    if plan.format == Format.DOUBLE:
        if stage is Stage.FINAL:
            return LastRound.FINAL
        return LastRound.SEMI_FINAL if round == (rounds if stage is Stage.MAIN else 2 * rounds - 2) else None
    deciding = Stage.KNOCKOUT if plan.knockout else Stage.MAIN if plan.format == Format.SINGLE else Stage.PLAY_OFF
    return {rounds: LastRound.FINAL, rounds - 1: LastRound.SEMI_FINAL}.get(round) if stage is deciding else None
