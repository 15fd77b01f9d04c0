"""Version 1 held a ride's picks and dice but not what came of them, so its rides are resolved again."""

from rules.dice import Dice, DiceNeeded
from rules.errors import RuleError
from rules.ruleset import Ruleset
from rules.state import BoutState
from tournaments.backups.checking.nodes import Node
from tournaments.bouts.models import Ride


def resolve_again(node: Node, ride: Ride, state: BoutState) -> BoutState:
    """Fill in the ride's dice, and then its events, or the dice that it waits for."""
    ruleset, dice = _first_revision(ride.bout.ruleset), Dice(node["dice"].mapping())
    try:
        state, events = ruleset.ride(state, ride.picked, dice)
        ride.events = [event.to_data() for event in events]
    except DiceNeeded as needed:
        if ride.status == Ride.Status.RESOLVED:
            raise node.fault(needed) from needed
        ride.awaited = [{"side": die.side, "purpose": die.purpose, "sides": die.sides} for die in needed.dice]
    except RuleError as error:
        raise node.fault(error) from error
    ride.dice = dice.faces
    return state


def _first_revision(ruleset: Ruleset) -> Ruleset:
    """A mend is a subclass of the rules that it mends, so the rules that these files were ridden under remain."""
    first = next(each for each in type(ruleset).__mro__ if issubclass(each, Ruleset) and each.revision == 1)
    return first.with_options(ruleset.options)
