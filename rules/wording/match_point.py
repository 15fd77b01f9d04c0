"""What the next ride can decide, in a line. It reads only the score, which everyone sees."""

from collections.abc import Collection, Mapping

from rules.ruleset import Ruleset
from rules.state import BoutState, Side


def match_point(ruleset: Ruleset, state: BoutState, names: Mapping[Side, str], for_title: Collection[Side]) -> str:
    """`for_title` are those who would win the tourney with the bout. Empty where there is nothing to tell."""
    can_win = [side for side in Side if ruleset.can_lose(state, side.other)]
    is_for_title = all(side in for_title for side in can_win)
    # Where one fall or one ride always decides, the terms have said so.
    if not can_win or (ruleset.fewest_rides == 1 and not is_for_title and not state.joust_rides):
        return ""
    if ruleset.counts_points:
        lead = state.a.points - state.b.points
        standing = f"{names[Side.A if lead > 0 else Side.B]} leads by {abs(lead)}" if lead else "the points are level"
        return f"This {ruleset.ride_word} can decide the {'tourney' if is_for_title else 'bout'}: {standing}"
    if len(can_win) == 1:
        return f"{names[can_win[0]]} is one fall from winning the {'tourney' if is_for_title else 'bout'}"
    return f"The next fall wins the {'tourney' if is_for_title else 'bout'}"
