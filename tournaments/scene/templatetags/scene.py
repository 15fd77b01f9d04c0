from collections.abc import Container, Iterable, Mapping
from typing import Any, Protocol

from django import template

from rules.events import Event
from rules.picks import Aim, Position
from rules.sheet import Helm
from rules.state import Side
from tournaments.heraldry.arms import Arms
from tournaments.heraldry.drawing import livery
from tournaments.scene.parts import Part, parts_in

register = template.Library()

_USUAL_COATS = {Side.A: "white", Side.B: "bay"}
_HELM_DEBRIS = {Helm.PROTECTIVE: ["helm"], Helm.FRAGILE: ["crest", "shard-1", "shard-2", "shard-3"]}
_LANCE_DEBRIS = ["lance-head", "splinter-1", "splinter-2", "splinter-3", "splinter-4", "splinter-5"]
# In art/posture-N.svg: the lean in degrees, and how far down the helm and the shield are.
_POSITIONS = dict(
    zip(Position, [(0, 26, 46), (24, 15, 41), (-24, 15, 41), (0, 15, 41), (0, 12, 27), (0, 15, 50)], strict=True)
)
# From the middle of the shield.
_SPOTS = {
    **{Aim(aim): (across, -7) for aim, across in (("DC", -8), ("CP", 0), ("SC", 8))},
    **{Aim(aim): (across, 0) for aim, across in (("DF", -8), ("FP", 0), ("SF", 8))},
    Aim.BASE: (0, 8),
}


class Mounted(Protocol):
    @property
    def coat(self) -> str: ...
    @property
    def horse_name(self) -> str: ...


class Armed(Protocol):
    @property
    def arms(self) -> str: ...

    @property
    def gear(self) -> Mounted: ...


@register.inclusion_tag("scene/scene.html")
def scene(
    events: Iterable[Event], riders: Mapping[Side, Armed], bareheaded: Container[Side] = (), backdrop: str = "lists"
) -> dict[str, Any]:
    parts = parts_in(events)
    a, b = (_knight(side, riders[side], parts[side]) | {"bareheaded": side in bareheaded} for side in Side)
    return {
        "knights": [a, b],
        "backdrop": backdrop,
        "ground": f"art/{backdrop}.svg",
        "mirrors": ["matrix(-1 0 0 1 -98 0)", "matrix(-1 0 0 1 2098 0)", ""],
        "far_to_near": [b, a],
        "ridden": any(part.blow != "none" for part in parts.values()),
        "clash": any(part.blow == "hit" for part in parts.values()),
    }


@register.inclusion_tag("scene/aim_on_position.svg")
def aim_on_position(aim: Aim, position: Position) -> dict[str, Any]:
    """The foe as they sit, with a mark where the lance is pointed."""
    lean, helm, shield = _POSITIONS[position]
    across, down = _SPOTS.get(aim, (0, helm - shield))
    return {"picture": f"art/posture-{position.value}.svg", "lean": lean, "x": 32 + across, "y": shield + down}


def _knight(side: Side, rider: Armed, part: Part) -> dict[str, Any]:
    paint, trim = livery(Arms.from_code(rider.arms))
    # A horse with a name keeps one coat, whichever side it is on.
    coat = rider.gear.coat or _USUAL_COATS[Side.B if rider.gear.horse_name else side]
    states = {
        "unhorsed": part.unhorsed,
        "wounded": part.wounded,
        "senseless": part.knocked_out,
        "slain": part.killed,
        "triumphant": part.triumphant,
        "splintered": part.lance_broke,
    }
    classes = [f"rides-{side}", f"deals-{part.blow}", f"takes-{part.taken}", f"coat-{coat}"]
    classes += [f"is-{state}" for state, holds in states.items() if holds]
    if part.pick:
        classes += [f"aims-{part.pick.aim.lower()}", f"sits-{part.pick.position}"]
    debris = _LANCE_DEBRIS if part.lance_broke else ["lance"] if part.unhorsed else []
    return {
        "side": side.value,
        "arms": rider.arms,
        "paint": paint,
        "trim": trim,
        "part": part,
        "classes": " ".join(classes),
        "debris": debris + (_HELM_DEBRIS.get(part.struck_helm, []) if part.struck_helm else []),
    }
