"""The three questions, each put to the solver of the bout's ruleset."""

from collections.abc import Callable
from typing import Any

from rules.odds.forecast import Forecast, Risk
from rules.picks import Pick
from rules.ruleset import Ruleset
from rules.rulesets import RULESETS
from rules.state import BoutState, Side

# For those who import it. The questions ask the ruleset itself.
SOLVERS: dict[str, Callable[[Any, BoutState], Forecast]] = {key: kind.forecast for key, kind in RULESETS.items()}


def odds(ruleset: Ruleset, state: BoutState) -> dict[Side, float]:
    """Each side's chance of winning under best play. What is left over is the chance that nobody wins."""
    return dict(_forecast(ruleset, state).wins)


def equilibrium(ruleset: Ruleset, state: BoutState, side: Side) -> dict[Pick, float]:
    """The champion's chance of each pick on the next ride. Empty when there is nothing to pick."""
    return dict(_forecast(ruleset, state).mixes.get(side, {}))


def risks(ruleset: Ruleset, state: BoutState) -> dict[Side, Risk]:
    """What each knight risks in the rest of the bout, under best play."""
    return dict(_forecast(ruleset, state).risks)


def _forecast(ruleset: Ruleset, state: BoutState) -> Forecast:
    if state.outcome:
        return Forecast(
            {side: float(side == state.outcome.winner) for side in Side}, dict.fromkeys(Side, Risk(0.0, 0.0))
        )
    return ruleset.forecast(state)
