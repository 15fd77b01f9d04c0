"""Carries a secret pick across an intervention that rebuilds the ride which it was made for."""

from typing import NamedTuple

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
    for number, side, entry in waiting:
        is_open = ride and (ride.number, ride.status) == (number, Ride.Status.PICKING)
        if ride and is_open and (not entry.pick or entry.pick in bout.ruleset.legal_picks(progress.state, side)):
            ride.picks[side] = entry
            ride.save(update_fields=["picks"])
        else:
            what = "pick" if bout.ruleset.has_picks else "charge"
            # A rider's str is the alias while they are masked.
            whose = f"{bout.sides[side]}'s {what} for {bout.ruleset.ride_word} {number}"
            remark(progress, person, f"{whose} no longer stands{', and must be made again' if is_open else ''}.")
