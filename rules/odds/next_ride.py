"""The odds of one ride, with any feats that are spent on it."""

from rules.birthright import Birthright
from rules.feats import Feats, with_feats
from rules.odds.birthright import pass_chances
from rules.odds.questions import equilibrium
from rules.prospects import prospects
from rules.ruleset import Ruleset
from rules.state import BoutState, Side


def unhorsing(ruleset: Ruleset, state: BoutState, feats: Feats) -> dict[Side, float]:
    """Each side's chance of unhorsing the other in the next ride. Both pick at their best, knowing of no feat."""
    riding = with_feats(state, feats)
    if isinstance(ruleset, Birthright):
        _, b_alone, a_alone, both = pass_chances(ruleset, riding)
        return {Side.A: b_alone + both, Side.B: a_alone + both}
    mixes = {side: equilibrium(ruleset, state, side) for side in Side}
    tables = {side: prospects(ruleset, riding[side].sheet, riding[side.other].sheet) for side in Side}
    return {
        side: sum(
            share * their_share * tables[side][own.aim][theirs.position].unhorse
            for own, share in mixes[side].items()
            for theirs, their_share in mixes[side.other].items()
        )
        for side in Side
    }
