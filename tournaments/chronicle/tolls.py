"""What a tourney or a bout cost each knight: wounds, lost gear, or their life."""

from dataclasses import dataclass, field, replace
from typing import Any

from django.template.defaultfilters import pluralize

from rules.sheet import Helm, Sheet
from rules.state import Side
from tournaments.bouts.models import Bout, Rider
from tournaments.bouts.visibility import Seen, see
from tournaments.campaigns.models import Knight
from tournaments.core.live import Moment
from tournaments.tourneys.progress import Aftermath, TourneyState


@dataclass(frozen=True)
class Toll:
    wounds: int = 0
    died: bool = False
    # By the sheet's field: what was lost, and what the knight was left with.
    gear: dict[str, list[Any]] = field(default_factory=dict)

    @classmethod
    def between(cls, before: Sheet, after: Sheet, *, died: bool, lost: set[str]) -> "Toll":
        was, now = before.to_data(), after.to_data()
        gear = {name: [was[name], now[name]] for name in sorted(lost) if was[name] != now[name]}
        return cls(max(before.hp - after.hp, 0), died, gear)

    def __bool__(self) -> bool:
        return bool(self.wounds or self.died or self.gear)

    def __str__(self) -> str:
        parts = ["slain"] if self.died else [f"{hit_points(self.wounds)} lost"] if self.wounds else []
        if lances := self.gear.get("lance_bonus"):
            parts.append(f"the {lances[0]:+} lance broken" + (f" and replaced by a {lances[1]:+}" if lances[1] else ""))
        if helms := self.gear.get("helm"):
            parts.append("the helm shattered" + ("" if helms[1] == Helm.NONE else f" and replaced by a {helms[1]} one"))
        return ", ".join(parts)

    def claim(self, name: str) -> object:
        """What it asks of one figure, or None. Two tolls with equal claims do the same to that figure."""
        if name == "hp":
            return "all" if self.died else self.wounds or None
        return self.gear.get(name)

    def leaves(self, name: str, found: Any) -> Any:
        """What is left of one figure, on a sheet that may have been edited since. Gear got since then is safe."""
        if name == "hp":
            return 0 if self.died else max(found - self.wounds, 0)
        lost, left = self.gear.get(name, (found, found))
        return left if found == lost else found


@dataclass(frozen=True)
class Casualty:
    knight: Knight
    # As the DM sees them.
    seen: Seen
    rode_in: Sheet
    toll: Toll

    @property
    def is_masked(self) -> bool:
        return bool(self.seen.true_name)


def hit_points(count: int) -> str:
    return f"{count} hit point{pluralize(count)}"


def casualties_of_tourney(tourney: TourneyState) -> list[Casualty]:
    lost: dict[int, set[str]] = {seed: set() for seed in tourney.entrants}
    for key, meeting in tourney.meetings.items():
        for seed, side in ((meeting.a, Side.A), (meeting.b, Side.B)):
            if key not in tourney.riding and (after := tourney.aftermaths.get((meeting.bout_id or 0, side))):
                lost[seed] |= _gear_lost(after)
    found = []
    for seed, seen in tourney.seen(for_dm=True).items():
        state = tourney.states[seed]
        rode_in = state.entrant.sheet
        # A boon can lend a plain lance a plus, and a DM can lend a helm. Losing those costs the sheet nothing.
        owned = {"lance_bonus": rode_in.lance_bonus != 0, "helm": rode_in.helm == Helm.FRAGILE}
        own_losses = {name for name in lost[seed] if owned[name]}
        if toll := Toll.between(rode_in, state.sheet, died=state.dead, lost=own_losses):
            found.append(Casualty(state.entrant.knight, seen, rode_in, toll))
    return found


def casualties_of_bout(bout: Bout) -> list[Casualty]:
    if bout.status != Bout.Status.FINISHED or not Moment().is_past(bout.over_at):
        return []
    found = []
    for rider in bout.riders.select_related("knight"):
        assert rider.knight
        assert rider.hp_after is not None
        left = replace(rider.sheet, hp=rider.hp_after, lance_bonus=0, helm=Helm.NONE)
        if toll := Toll.between(rider.sheet, left, died=rider.died, lost=_gear_lost(rider)):
            found.append(Casualty(rider.knight, see(rider, for_dm=True), rider.sheet, toll))
    return found


def _gear_lost(after: Aftermath | Rider) -> set[str]:
    return {name for name, lost in (("lance_bonus", after.lance_lost), ("helm", after.helm_lost)) if lost}
