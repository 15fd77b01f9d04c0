"""How the site picks. It is given the state before the ride and nothing else, so it cannot see the other pick."""

from rules.picks import Pick
from rules.ruleset import Ruleset
from rules.state import BoutState, Side
from rules.tempers import Temper, choose_pick, mix
from tournaments.bouts.models import Rider
from tournaments.core.chance import chance
from tournaments.core.solver import solve

FORESIGHTS_KEPT = 500
_foreseen: dict[tuple[Ruleset, BoutState, Side], dict[Pick, float]] = {}


def foresee(ruleset: Ruleset, state: BoutState, rider: Rider) -> None:
    """Solve a champion's next ride while the player is still choosing, so that the reveal need not wait for it."""
    key = (ruleset, state, Side(rider.side))
    if ruleset.has_picks and rider.is_site and rider.temper == Temper.CHAMPION and key not in _foreseen:
        if len(_foreseen) >= FORESIGHTS_KEPT:
            _foreseen.clear()
        _foreseen[key] = solve(mix, *key, Temper.CHAMPION, rider.habit)


def site_pick(ruleset: Ruleset, state: BoutState, rider: Rider) -> Pick:
    # An absent player's knight gets the site's best play.
    temper, side = Temper(rider.temper) if rider.is_private else Temper.CHAMPION, Side(rider.side)
    if temper == Temper.CHAMPION and (best := _foreseen.get((ruleset, state, side))):
        return chance().choices(list(best), list(best.values()))[0]
    return choose_pick(ruleset, state, side, temper, rider.habit, chance())
