"""Whole questions about a bout or a draw, each one call, so that a caller can hand them to another process.

numpy is loaded only when one is asked.
"""

from collections.abc import Sequence
from random import Random

from rules.draws import Plan, sensible_runs, title_chances
from rules.ruleset import Ruleset
from rules.sheet import Sheet
from rules.state import BoutState, Side


def win_chances(ruleset: Ruleset, state: BoutState) -> dict[Side, float]:
    from rules.odds import odds

    return odds(ruleset, state)


def match_up(ruleset: Ruleset, state: BoutState) -> dict[Side, dict[str, float]]:
    from rules.odds import odds, risks

    wins, dangers = odds(ruleset, state), risks(ruleset, state)
    return {side: {"win": wins[side], "injury": dangers[side].injury, "death": dangers[side].death} for side in Side}


def field_chances(plan: Plan, ruleset: Ruleset, sheets: Sequence[Sheet], random: Random) -> dict[int, float]:
    """Each seed's chance of the title."""

    def pair_chances(a: int, b: int) -> tuple[float, float]:
        chances = win_chances(ruleset, ruleset.start(sheets[a - 1], sheets[b - 1]))
        return chances[Side.A], chances[Side.B]

    return dict.fromkeys(plan.seeds, 0.0) | title_chances(plan, pair_chances, random, sensible_runs(plan))
