"""How a knight played by the site picks. The state holds no pending pick, so no temper can see one."""

from enum import StrEnum
from random import Random

from rules.errors import RuleError
from rules.feats import Feat
from rules.picks import Pick
from rules.ruleset import Ruleset
from rules.state import BoutState, Side

# How often the knight of habit keeps to the favourite aim, and to the favourite seat where the aim allows it.
FAITHFULNESS = 0.7


class Temper(StrEnum):
    SQUIRE = "squire"
    HABIT = "habit"
    CHAMPION = "champion"


def choose_pick(ruleset: Ruleset, state: BoutState, side: Side, temper: Temper, habit: Pick, random: Random) -> Pick:
    chances = mix(ruleset, state, side, temper, habit)
    return random.choices(list(chances), list(chances.values()))[0]


def choose_feat(ruleset: Ruleset, state: BoutState, side: Side, *, last_bout: bool) -> Feat | None:
    """A knight's one feat goes on a ride that can decide the bout. Before the last bout, only to stave off defeat."""
    own, foe = state[side], state[side.other]
    can_lose, can_win = ruleset.can_lose(state, side), ruleset.can_lose(state, side.other)
    in_trouble = can_lose and (not can_win or (own.points, own.sheet.level) < (foe.points, foe.sheet.level))
    if not (ruleset.has_feats and (in_trouble or (last_bout and (can_lose or can_win)))):
        return None
    if own.points > foe.points:
        return Feat.SEAT if can_lose else None
    return Feat.BLOW if can_win or ruleset.counts_points else Feat.SEAT


def mix(ruleset: Ruleset, state: BoutState, side: Side, temper: Temper, habit: Pick) -> dict[Pick, float]:
    """The chance of each pick on the next ride."""
    if not ruleset.has_picks:
        raise RuleError(f"nothing is picked under {ruleset.title}")
    if state.outcome:
        raise RuleError("the bout is already over")
    legal = ruleset.legal_picks(state, side)
    if temper == Temper.SQUIRE:
        return dict.fromkeys(legal, 1 / len(legal))
    if temper == Temper.HABIT:
        return _habitual(legal, habit)
    # Imported late, so that naming a temper does not load numpy.
    from rules.odds import equilibrium

    return equilibrium(ruleset, state, side)


def _habitual(legal: tuple[Pick, ...], habit: Pick) -> dict[Pick, float]:
    aims = {pick.aim for pick in legal}
    return {
        pick: _leaning(pick.aim, habit.aim, set(aims))
        * _leaning(pick.position, habit.position, {other.position for other in legal if other.aim == pick.aim})
        for pick in legal
    }


def _leaning(choice: object, favourite: object, choices: set[object]) -> float:
    faithful = FAITHFULNESS if favourite in choices else 0
    return faithful * (choice == favourite) + (1 - faithful) / len(choices)
