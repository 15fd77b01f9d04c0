"""Lances whose breaking is news: those with a name, and those whose magic the viewer may learn of."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from rules.events import Event, LanceBroke
from rules.state import Side
from tournaments.bouts.models import Bout, Ride
from tournaments.bouts.visibility import Seen


@dataclass(frozen=True)
class BrokenLance:
    knight: Seen
    is_magic: bool

    @property
    def sentence(self) -> str:
        """As `voiced` takes it."""
        name = ", {lance}," if self.knight.gear.lance_name else ""
        return f"{{Knights}} {'magic lance' if self.is_magic else 'lance'}{name} broke."


def broken_lances(events: Iterable[Event], riders: Mapping[Side, Seen], *, arithmetic: bool) -> list[BrokenLance]:
    lances = []
    for event in events:
        if isinstance(event, LanceBroke):
            knight = riders[event.side]
            is_magic = bool(event.bonus_lost) and arithmetic and not knight.secret_lance
            if is_magic or knight.gear.lance_name:
                lances.append(BrokenLance(knight, is_magic))
    return lances


def first_breaks(bout: Bout, riders: Mapping[Side, Seen]) -> dict[Side, int]:
    """The ride in which each named lance broke. It is read from the rides that stand, and so follows an undo."""
    named = [side for side, seen in riders.items() if seen.gear.lance_name]
    rides = bout.rides.filter(status=Ride.Status.RESOLVED).order_by("-number") if named else ()
    breaks = ((event, ride.number) for ride in rides for event in ride.happenings)
    return {event.side: number for event, number in breaks if isinstance(event, LanceBroke) and event.side in named}


def as_in_ride(riders: Mapping[Side, Seen], breaks: Mapping[Side, int], number: int) -> dict[Side, Seen]:
    """A knight whose named lance has broken rides on with a plain one."""
    gone = [side for side, broke_in in breaks.items() if broke_in < number]
    return {**riders} | {side: replace(riders[side], gear=replace(riders[side].gear, lance_name="")) for side in gone}
