"""A bout's rides. They are ridden again from their picks and dice, so none that the rules forbid can get in."""

from dataclasses import dataclass
from typing import Any

from rules.dice import Dice, DiceNeeded
from rules.errors import RuleError
from rules.picks import Pick
from rules.state import ENDED_BY_A_PERSON, BoutState, Outcome, Reason, Side
from tournaments.backups.format import BY_A_DM
from tournaments.backups.reading.part import Part
from tournaments.bouts.course import BY_THE_SITE
from tournaments.bouts.models import Bout, Ride
from tournaments.campaigns.access import Person
from tournaments.campaigns.models import Guest


@dataclass(frozen=True)
class Ridden:
    """Until there is an outcome, the last of the rides is open."""

    rides: list[Ride]
    state: BoutState
    outcome: Outcome | None


def read_course(part: Part, bout: Bout, state: BoutState, guests: list[Guest]) -> Ridden:
    rides: list[Ride] = []
    ride = Ride(bout=bout, number=1, opened_at=bout.called_at)
    for each in part["rides"].each("ride"):
        try:
            state = _ride_again(each, ride, state, guests)
        except DiceNeeded as needed:
            raise each.fault(needed) from needed
        ride.status, ride.told_at = Ride.Status.RESOLVED, each["told_at"].time()
        rides.append(ride)
        ride = Ride(bout=bout, number=ride.number + 1, opened_at=ride.told_at)
    outcome, rolling = _read_outcome(part["outcome"], state), part["rolling"]
    if not rolling.is_null:
        rolling.require(not outcome, "the bout is already over")
        try:
            _ride_again(rolling, ride, state, guests)
        except DiceNeeded as needed:
            ride.status = Ride.Status.ROLLING
            ride.awaited = [{"side": die.side, "purpose": die.purpose, "sides": die.sides} for die in needed.dice]
        rolling.require(ride.awaited, "it has all its dice, and so cannot be waiting for one")
    return Ridden(rides if outcome else [*rides, ride], state, outcome)


def _ride_again(part: Part, ride: Ride, state: BoutState, guests: list[Guest]) -> BoutState:
    ruleset, picks = ride.bout.ruleset, {}
    for side in Side:
        entry = part["picks"][side] if ruleset.has_picks or side in part["picks"].mapping() else None
        if entry:
            ride.picks[side] = _read_picker(entry, guests)
        if entry and ruleset.has_picks:
            picks[side] = entry.check(Pick.from_data, entry.value)
            ride.picks[side] |= picks[side].to_data()
    dice = Dice(part["dice"].mapping())
    try:
        after, events = ruleset.ride(state, picks, dice)
    except DiceNeeded:
        raise
    except RuleError as error:
        raise part.fault(error) from error
    finally:
        ride.dice = dice.faces
    ride.events, ride.state_after = [event.to_data() for event in events], after.to_data()
    return after


def _read_picker(entry: Part, guests: list[Guest]) -> dict[str, Any]:
    by = entry["by"]
    if isinstance(by.value, str):
        picker = by.choice([BY_THE_SITE, BY_A_DM])
    else:
        picker = Person(guest_id=by.among(guests, "guest").pk).key
    stands_in = "stand_in" in entry.value and entry["stand_in"].flag()
    return {"by": picker, "stand_in": True} if stands_in else {"by": picker}


def _read_outcome(part: Part, state: BoutState) -> Outcome | None:
    outcome = None
    if not part.is_null:
        winner = None if part["winner"].is_null else Side(part["winner"].choice(Side))
        outcome = Outcome(winner, Reason(part["reason"].choice(Reason)))
    by_a_person = outcome and outcome.reason in ENDED_BY_A_PERSON
    part.require(by_a_person or outcome == state.outcome, "it is not what the rides come to")
    return outcome
