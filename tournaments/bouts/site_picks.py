"""How the site picks. It is given the state before the ride and nothing else, so it cannot see the other pick."""

from functools import lru_cache

from rules.house import as_foreseen
from rules.picks import ALL_PICKS, Pick
from rules.ruleset import Ruleset
from rules.state import BoutState, Side
from rules.tempers import Temper, mix
from tournaments.bouts.models import Rider
from tournaments.campaigns.solving import solved
from tournaments.core.chance import chance


def solve_ahead(ruleset: Ruleset, state: BoutState, rider: Rider) -> None:
    """Solve a champion's next ride while the player is still choosing, so that the reveal need not wait for it."""
    if ruleset.has_picks and rider.is_site:
        _mix_of(ruleset, state, rider)


def site_picks(ruleset: Ruleset, state: BoutState, riders: list[Rider]) -> dict[Side, Pick]:
    # Every mix is solved before any pick is drawn, since solving may start the action again.
    mixes = {Side(rider.side): _mix_of(ruleset, state, rider) for rider in riders}
    return {side: chance().choices(list(each), list(each.values()))[0] for side, each in mixes.items()}


def _mix_of(ruleset: Ruleset, state: BoutState, rider: Rider) -> dict[Pick, float]:
    # An absent player's knight gets the site's best play. So does a dealt one, whose habit is not to be learned.
    if rider.temper == Temper.CHAMPION or not rider.is_private or rider.is_dealt:
        return _best_mix(ruleset, as_foreseen(ruleset, state), Side(rider.side))
    return mix(ruleset, state, Side(rider.side), Temper(rider.temper), rider.habit)


@lru_cache(maxsize=512)
def _best_mix(ruleset: Ruleset, state: BoutState, side: Side) -> dict[Pick, float]:
    any_habit = ALL_PICKS[0]
    return solved(mix, ruleset, state, side, Temper.CHAMPION, any_habit)
