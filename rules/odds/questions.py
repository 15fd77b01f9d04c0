"""The questions, each put to the solver of the bout's ruleset."""

from functools import singledispatch

from rules.birthright import Birthright
from rules.chainmail import Chainmail
from rules.odds.birthright import forecast as solve_birthright
from rules.odds.chainmail import forecast as solve_chainmail
from rules.odds.forecast import Forecast, Risk
from rules.odds.revisited import forecast as solve_revisited
from rules.picks import Pick
from rules.revisited import Revisited
from rules.ruleset import Ruleset
from rules.state import BoutState, Side


@singledispatch
def solve(ruleset: Ruleset, state: BoutState) -> Forecast:
    """The forecast of an unfinished bout, from the solver that is registered for its ruleset."""
    raise NotImplementedError(f"{ruleset.title} has no odds")


solve.register(Revisited, solve_revisited)
solve.register(Birthright, solve_birthright)
solve.register(Chainmail, solve_chainmail)


def odds(ruleset: Ruleset, state: BoutState) -> dict[Side, float]:
    """Each side's chance of winning under best play. What is left over is the chance that nobody wins."""
    return dict(_forecast(ruleset, state).wins)


def equilibrium(ruleset: Ruleset, state: BoutState, side: Side) -> dict[Pick, float]:
    """The champion's chance of each pick on the next ride. Empty when there is nothing to pick."""
    return dict(_forecast(ruleset, state).mixes.get(side, {}))


def risks(ruleset: Ruleset, state: BoutState) -> dict[Side, Risk]:
    """What each knight risks in the rest of the bout, under best play."""
    return dict(_forecast(ruleset, state).risks)


def rides_left(ruleset: Ruleset, state: BoutState) -> float:
    """How many more rides the bout takes on average, under best play. Infinite if it may never end."""
    return _forecast(ruleset, state).rides


def _forecast(ruleset: Ruleset, state: BoutState) -> Forecast:
    if state.outcome:
        return Forecast(
            {side: float(side == state.outcome.winner) for side in Side}, dict.fromkeys(Side, Risk(0.0, 0.0))
        )
    return solve(ruleset, state)
