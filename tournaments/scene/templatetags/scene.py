from collections.abc import Iterable, Mapping
from typing import Any, Protocol

from django import template

from rules.events import Event
from rules.sheet import Helm
from rules.state import Side
from tournaments.heraldry.arms import Arms
from tournaments.heraldry.drawing import livery
from tournaments.scene.parts import Part, parts_in

register = template.Library()

_HELM_DEBRIS = {Helm.PROTECTIVE: ["helm"], Helm.FRAGILE: ["crest", "shard-1", "shard-2", "shard-3"]}
_LANCE_DEBRIS = ["lance-head", "splinter-1", "splinter-2", "splinter-3", "splinter-4", "splinter-5"]


class Rider(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def arms(self) -> str: ...


@register.inclusion_tag("scene/scene.html")
def scene(events: Iterable[Event], riders: Mapping[Side, Rider]) -> dict[str, Any]:
    parts = parts_in(events)
    a, b = (_knight(side, riders[side], parts[side]) for side in Side)
    return {
        "knights": [a, b],
        "far_to_near": [b, a],
        "ridden": any(part.blow != "none" for part in parts.values()),
        "clash": any(part.blow == "hit" for part in parts.values()),
    }


def _knight(side: Side, rider: Rider, part: Part) -> dict[str, Any]:
    paint, trim = livery(Arms.from_code(rider.arms))
    states = {
        "unhorsed": part.unhorsed,
        "wounded": part.wounded,
        "senseless": part.knocked_out,
        "slain": part.killed,
        "triumphant": part.triumphant,
        "splintered": part.lance_broke,
    }
    classes = [f"rides-{side}", f"deals-{part.blow}", f"takes-{part.taken}"]
    classes += [f"is-{state}" for state, holds in states.items() if holds]
    if part.pick:
        classes += [f"aims-{part.pick.aim.lower()}", f"sits-{part.pick.position}"]
    debris = _LANCE_DEBRIS if part.lance_broke else ["lance"] if part.unhorsed else []
    return {
        "side": side.value,
        "name": rider.name,
        "arms": rider.arms,
        "paint": paint,
        "trim": trim,
        "part": part,
        "classes": " ".join(classes),
        "posture": f"art/posture-{part.pick.position}.svg" if part.pick else "",
        "debris": debris + (_HELM_DEBRIS.get(part.struck_helm, []) if part.struck_helm else []),
    }
