"""The feats of one bout, and what came of each. No line may need a pronoun."""

from collections.abc import Iterator, Mapping

from rules import events as ev
from rules.feats import Feat
from rules.state import Side
from tournaments.bouts.models import Bout, Ride
from tournaments.bouts.visibility import Seen


def feats_told(bout: Bout, riders: Mapping[Side, Seen]) -> Iterator[str]:
    if any(rider.has_feat for rider in bout.sides.values()):
        for ride in bout.rides.filter(status=Ride.Status.RESOLVED):
            yield from (_told(ride, side, riders) for side in Side if side in ride.feats)


def _told(ride: Ride, side: Side, riders: Mapping[Side, Seen]) -> str:
    knight, foe = riders[side].name, riders[side.other].name
    fells, falls = (ev.Unhorsed(each) in ride.happenings for each in (side.other, side))
    if ride.feats[side] == Feat.BLOW:
        upshot = f"and {foe} falls" if fells else f"but {foe} stays in the saddle"
    else:
        upshot = "but falls all the same" if falls else "and stays in the saddle"
    return (
        f"In {ride.bout.ruleset.ride_word} {ride.number}, {knight} spends a feat on {ride.picks[side].feat}, {upshot}."
    )
