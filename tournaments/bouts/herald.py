"""The herald: a ride's events as lines of the log."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django.template.defaultfilters import pluralize

from rules import events as ev
from rules.feats import FEAT_EDGE
from rules.picks import Aim, Position
from rules.state import Outcome, Reason, Side
from rules.wording.generic import Wording
from tournaments.bouts.models import Ride
from tournaments.bouts.pick_entries import BY_THE_SITE
from tournaments.bouts.visibility import Seen

# {knight} is the one whom the event concerns. No line may need a pronoun.
SAYINGS = {
    "missed": ("{knight}'s lance goes wide.", "{knight} strikes only air.", "{knight} thunders past, and misses."),
    "glanced": (
        "{knight}'s lance glances off.",
        "{knight}'s point skids across {other}'s shield.",
        "{other} turns {knight}'s blow aside.",
    ),
    "lance_broke": (
        "{knight}'s lance breaks.",
        "{knight}'s lance bursts into splinters.",
        "With a crack, {knight}'s lance is in pieces.",
    ),
    "magic_lance_broke": (
        "{knight}'s magic lance breaks, and its power is gone.",
        "{knight}'s enchanted lance splinters. A plain one must serve from now on.",
    ),
    "lance_held": ("{knight} strikes hard, and the lance holds.", "{knight}'s lance bends, but does not break."),
    "protective": (
        "{knight}'s helm is knocked clean off.",
        "{knight}'s helm goes spinning into the dust.",
        "A ringing blow sends {knight}'s helm flying.",
    ),
    "fragile": ("{knight}'s helm shatters, and is lost.", "{knight}'s fine helm flies to pieces for good."),
    "none": ("The lance finds {knight}'s bare head.", "{knight} has no helm, and takes the lance full in the face."),
    "unhorsed": (
        "{knight} is unhorsed!",
        "{knight} is hurled from the saddle!",
        "{other} sends {knight} crashing to the ground!",
        "Down goes {knight}!",
    ),
    "injured": ("{knight} is injured.", "{knight} lands badly, and is hurt."),
    "wounded": ("{knight} is wounded.", "{knight} is hurt.", "{knight} bleeds."),
    "bruised": ("{knight} is shaken.", "{knight} feels the shock.", "{knight} is bruised."),
    "knocked_out": ("{knight} lies senseless.", "{knight} is knocked out cold.", "{knight} is carried off, senseless."),
    "killed": ("{knight} is dead.", "{knight} will never rise again.", "{knight} is slain in the lists."),
}
# These take the place of the above, where what they need has a name. {shield} is the other knight's.
NAMING = {
    "missed": ("horse", "{horse} carries {knight} past, and the lance goes wide."),
    "glanced": ("shield", "{knight}'s point skids across {shield}, {other}'s shield."),
    "lance_broke": ("lance", "{lance}, {knight}'s lance, bursts into splinters."),
    "magic_lance_broke": ("lance", "{lance}, {knight}'s magic lance, breaks, and its power is gone."),
    "lance_held": ("lance", "{knight} strikes hard, and {lance} holds."),
    "unhorsed": ("horse", "{knight} is unhorsed, and {horse} gallops on alone!"),
}
WON_BY = {
    Reason.DEATH: "{winner} wins, and {loser} is slain.",
    Reason.FALLS: "{winner} unhorses {loser}, and wins.",
    Reason.UNCONSCIOUS: "{winner} wins, for {loser} can ride no more.",
    Reason.POINTS: "{winner} wins on points.",
    Reason.LOT: "{winner} wins by lot.",
    Reason.YIELD: "{loser} yields, and {winner} wins.",
    Reason.FORFEIT: "{loser} forfeits, and {winner} wins.",
    Reason.DECLARED: "The DM declares {winner} the winner.",
}
WON_BY_NOBODY = {
    Reason.DEATH: "Both knights are slain. Nobody wins.",
    Reason.UNCONSCIOUS: "Neither knight can ride on. Nobody wins.",
}


@dataclass(frozen=True)
class Line:
    # pick, sum or deed
    style: str
    text: str
    event: ev.Event
    # The knight whose sum it is.
    name: str = ""


def verdict(outcome: Outcome, riders: Mapping[Side, Seen]) -> str:
    if not outcome.winner:
        return WON_BY_NOBODY.get(outcome.reason, "The DM declares that nobody wins.")
    return WON_BY[outcome.reason].format(winner=riders[outcome.winner].name, loser=riders[outcome.winner.other].name)


def tell(ride: Ride, riders: Mapping[Side, Seen], wording: Wording[Any]) -> list[Line]:
    # The wording turns on what was picked and rolled, so a ride is told the same way wherever it is copied.
    turn = ride.number + sum(ride.dice.values()) + sum(pick.position for pick in ride.picked.values())
    return [_line(event, ride, riders, wording, turn + index) for index, event in enumerate(ride.happenings)]


def best_line(side: Side, lines: list[Line]) -> str:
    """The most telling thing that one knight's lance did."""
    deeds = {(line.event.kind, vars(line.event).get("side")): line.text for line in lines}
    dealt = [(kind, side.other) for kind in ("unhorsed", "helm_struck")]
    own = [(kind, side) for kind in ("missed", "lance_broke", "lance_held", "glanced")]
    return next((deeds[deed] for deed in dealt + own if deed in deeds), "")


def _line(event: ev.Event, ride: Ride, riders: Mapping[Side, Seen], wording: Wording[Any], turn: int) -> Line:
    if isinstance(event, ev.JoustLevel):
        return Line("deed", f"Joust {event.joust} ends level, at {event.points} points each.", event)
    if not (side := vars(event).get("side")):
        return Line("sum", wording.sum_of(event), event)
    knight = riders[side]
    match event:
        case ev.Picked():
            text = f"{knight.name} aims at the {Aim(event.aim).words}, and takes {Position(event.position).label}"
            return Line("pick", f"{text}{stand_in(ride, side)}.", event)
        case ev.FeatSpent():
            return Line("deed", f"{knight.name} spends a feat on {ride.picks[side].feat}: +{FEAT_EDGE}.", event)
        case ev.LotCast():
            return Line("deed", f"The heralds cast a lot (d2 {event.die}), and it falls to {knight.name}.", event)
    saying = _saying(event, wording.arithmetic and not knight.secret_lance)
    if not (sayings := SAYINGS.get(saying)):
        return Line("sum", wording.sum_of(event), event, knight.name)
    other = riders[side.other]
    names = {"horse": knight.gear.horse_name, "lance": knight.gear.lance_name, "shield": other.gear.shield_name}
    needs, named = NAMING.get(saying, ("", ""))
    text = named if names.get(needs) else sayings[turn % len(sayings)]
    text = text.format(knight=knight.name, other=other.name, **names)
    if isinstance(event, ev.Wounded) and knight.open_sheet:
        text = f"{text[:-1]}: {event.damage} hit point{pluralize(event.damage)} lost, {event.hp} left."
    return Line("deed", text, event)


def _saying(event: ev.Event, tells_of_magic: bool) -> str:
    match event:
        case ev.HelmStruck():
            return event.helm
        case ev.LanceBroke() if event.bonus_lost and tells_of_magic:
            return "magic_lance_broke"
        case ev.Wounded(cause="lance"):
            return "bruised"
    return event.kind


def stand_in(ride: Ride, side: Side) -> str:
    """Says so where someone else picked for an absent player."""
    entry = ride.picks[side]
    if not entry.stand_in:
        return ""
    return " (picked by the site)" if entry.by == BY_THE_SITE else " (picked by the DM)"
