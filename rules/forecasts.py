"""Whole questions about a bout or a draw, each one call, so that a caller can hand them to another process.

numpy is loaded only when one is asked.
"""

from collections.abc import Mapping, Sequence
from functools import partial
from random import Random

from rules.draws import Plan, sensible_runs, title_chances
from rules.draws.last_rounds import LastRound
from rules.ruleset import Ruleset
from rules.sheet import Sheet
from rules.state import BoutState, Side


def win_chances(ruleset: Ruleset, state: BoutState) -> dict[Side, float]:
    from rules.odds import odds

    return odds(ruleset, state)


def fall_chances(ruleset: Ruleset, state: BoutState) -> dict[Side, float]:
    """Each side's chance of being unhorsed in the next ride."""
    from rules.odds import unhorsing

    return {side.other: chance for side, chance in unhorsing(ruleset, state, {}).items()}


def match_up(ruleset: Ruleset, state: BoutState) -> dict[Side, dict[str, float]]:
    from rules.odds import odds, risks

    wins, dangers = odds(ruleset, state), risks(ruleset, state)
    return {side: {"win": wins[side], "injury": dangers[side].injury, "death": dangers[side].death} for side in Side}


def field_chances(
    plan: Plan,
    ruleset: Ruleset,
    sheets: Sequence[Sheet],
    random: Random,
    longer: Mapping[LastRound, Ruleset] | None = None,
) -> dict[int, float]:
    """Each seed's chance of the title. `longer` holds the rules of those last rounds that have their own."""

    def pair_chances(rules: Ruleset, a: int, b: int) -> tuple[float, float]:
        chances = win_chances(rules, rules.start(sheets[a - 1], sheets[b - 1]))
        return chances[Side.A], chances[Side.B]

    in_last_rounds = {last: partial(pair_chances, rules) for last, rules in (longer or {}).items()}
    return title_chances(plan, partial(pair_chances, ruleset), random, sensible_runs(plan), in_last_rounds)
