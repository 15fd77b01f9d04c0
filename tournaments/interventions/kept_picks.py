"""Carries a secret pick across an intervention that rebuilds the ride which it was made for."""

from typing import NamedTuple

from rules.errors import RuleError
from rules.state import Side
from tournaments.bouts.models import Ride
from tournaments.bouts.pick_entries import PickEntry
from tournaments.bouts.progress import BoutProgress
from tournaments.bouts.riding import remark
from tournaments.campaigns.access import Person


class WaitingPick(NamedTuple):
    ride_number: int
    side: Side
    entry: PickEntry


def waiting_picks(progress: BoutProgress) -> list[WaitingPick]:
    ride = progress.open
    if not ride or ride.status != Ride.Status.PICKING:
        return []
    return [WaitingPick(ride.number, side, entry) for side, entry in ride.picks.items()]


def keep_picks(progress: BoutProgress, waiting: list[WaitingPick], person: Person) -> None:
    """Enter each pick again if its ride is the open one and it is still legal. The bout's log tells of any other."""
    ride, bout = progress.open, progress.bout
    for pick in waiting:
        is_open = ride and (ride.number, ride.status) == (pick.ride_number, Ride.Status.PICKING)
        if ride and is_open and _is_legal(progress, pick):
            ride.picks[pick.side] = pick.entry
            ride.save(update_fields=["picks"])
        else:
            what = "pick" if bout.ruleset.has_picks else "charge"
            # A rider's str is the alias while they are masked.
            whose = f"{bout.sides[pick.side]}'s {what} for {bout.ruleset.ride_word} {pick.ride_number}"
            remark(progress, person, f"{whose} no longer stands{', and must be made again' if is_open else ''}.")


def _is_legal(progress: BoutProgress, pick: WaitingPick) -> bool:
    try:
        if pick.entry.pick:
            pick.entry.pick.check(forced_seat=progress.state[pick.side].forced_seat)
    except RuleError:
        return False
    return True
