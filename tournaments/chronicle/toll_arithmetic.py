"""The arithmetic of changing one toll among all those that were taken from a sheet.

The sheet ends as if the toll had always been the new one. Later tolls are taken again from what they would then have
found, so a wound that was cut short at 0 hit points, or a death, still holds. An edit in between counts as a difference
in hit points, and as a replacement of gear.
"""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from tournaments.chronicle.tolls import Toll

FIGURES = {"hp": "hit points", "lance_bonus": "lance", "helm": "helm"}


@dataclass(frozen=True)
class Step:
    """One toll as it was taken. `before` and `after` hold only the figures that it changed."""

    toll: Toll = field(default_factory=Toll)
    before: dict[str, Any] = field(default_factory=dict)
    after: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def from_stored(cls, toll: Toll, before: dict[str, Any], after: dict[str, Any], figures: dict[str, Any]) -> "Step":
        """A knight at 0 gains nothing when their maximum rises, so the toll that put them there has taken that too."""
        after = dict(after)
        gained = figures["max_hp"] - after.pop("max_hp", figures["max_hp"])
        if gained > 0 and not figures["hp"]:
            before = before | {"hp": before["hp"] + gained}
        return cls(toll, before, after)

    def to_stored(self, figures: dict[str, Any]) -> dict[str, Any]:
        maximum = {"max_hp": figures["max_hp"]} if self.after.get("hp") == 0 else {}
        return asdict(self) | {"after": self.after | maximum}

    def found(self, name: str, otherwise: Any) -> Any:
        # A wound that changed nothing found no hit points to take.
        return self.before.get(name, 0 if name == "hp" and self.toll.claim(name) else otherwise)

    def finding(self, name: str, found: Any) -> "Step":
        """The same toll, taken from another value of one figure."""
        before, after = self.before | {name: found}, self.after | {name: self.toll.leaves(name, found)}
        changed = [each for each in before if before[each] != after[each]]
        return Step(self.toll, {each: before[each] for each in changed}, {each: after[each] for each in changed})


@dataclass(frozen=True)
class Revised:
    figures: dict[str, Any]
    step: Step
    later: list[Step]
    # The gear that would have changed, had it not been replaced since.
    kept: list[str]
    # Whether the step now comes after the later ones.
    is_moved: bool = False


def revise(figures: dict[str, Any], step: Step, later: Sequence[Step], toll: Toll) -> Revised:
    """Put `toll` in the place of `step`'s. An empty step is a first application, and an empty toll is an undo."""
    if not toll.died or step.toll.died:
        return _in_place(figures, step, later, toll)
    # In its old place, a new death would be undone by any rest taken since.
    unhurt = _in_place(figures, step, later, Toll(gear=toll.gear))
    slain = _in_place(unhurt.figures, unhurt.step, [], toll)
    return replace(unhurt, figures=slain.figures, step=slain.step, is_moved=True)


def _in_place(figures: dict[str, Any], old: Step, later: Sequence[Step], toll: Toll) -> Revised:
    figures, step, later, kept = dict(figures), replace(old, toll=toll), list(later), []
    for name in FIGURES:
        if old.toll.claim(name) == toll.claim(name):
            continue
        claiming = [place for place, each in enumerate(later) if each.toll.claim(name)]
        found = old.found(name, later[claiming[0]].found(name, figures[name]) if claiming else figures[name])
        step = step.finding(name, found)
        was, now = old.after.get(name, found), step.after.get(name, found)
        for place in claiming:
            each = later[place]
            found = each.found(name, was)
            if (instead := _shifted(name, found, was, now, figures["max_hp"])) == found:
                break
            later[place] = each.finding(name, instead)
            was, now = each.after.get(name, found), later[place].after.get(name, instead)
        else:
            if name != "hp" and was != now and figures[name] not in (was, now):
                kept.append(name)
            figures[name] = _shifted(name, figures[name], was, now, figures["max_hp"])
    return Revised(figures, step, later, kept)


def _shifted(name: str, value: Any, was: Any, now: Any, max_hp: int) -> Any:
    """What `value` would be, had the toll before it left `now` in place of `was`."""
    if name != "hp":
        return now if value == was else value
    # An old value may be above a maximum that has since been lowered.
    return max(0, min(value + now - was, max(max_hp, value)))
