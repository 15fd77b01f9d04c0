"""What an onlooker sees each knight do and suffer in a ride. Nothing from a sheet gets past this module."""

from collections.abc import Iterable
from dataclasses import dataclass

from rules import events as ev
from rules.picks import Aim, Pick, Position
from rules.sheet import Helm
from rules.state import Side

_HELM_VERDICTS = {Helm.PROTECTIVE: "Helm struck off", Helm.FRAGILE: "Helm shattered", Helm.NONE: "Bare head struck"}
_BLOW_VERDICTS = {"hit": "Well struck", "glance": "Glancing blow", "miss": "A miss"}


@dataclass(slots=True)
class Part:
    """One knight's part. `blow` is the one dealt (hit, glance, miss or none), and `taken` is the opponent's."""

    pick: Pick | None = None
    blow: str = "none"
    taken: str = "none"
    lance_broke: bool = False
    struck_helm: Helm | None = None
    unhorsed: bool = False
    wounded: bool = False
    knocked_out: bool = False
    killed: bool = False
    triumphant: bool = False

    @property
    def verdict(self) -> str:
        """The gravest thing that happened, in a word or two."""
        if self.killed:
            return "Slain"
        if self.knocked_out:
            return "Knocked out"
        if self.unhorsed:
            return "Thrown and hurt" if self.wounded else "Unhorsed"
        if self.struck_helm:
            return _HELM_VERDICTS[self.struck_helm]
        if self.lance_broke and not self.triumphant:
            return "Lance broken"
        return _BLOW_VERDICTS.get(self.blow, "")


def parts_in(events: Iterable[ev.Event]) -> dict[Side, Part]:
    parts = {side: Part() for side in Side}
    for event in events:
        if side := getattr(event, "side", None):
            _note(event, parts[side])
    for side, part in parts.items():
        opponent = parts[side.other]
        part.taken = opponent.blow
        part.triumphant = opponent.unhorsed and not (part.unhorsed or part.knocked_out)
    return parts


def _note(event: ev.Event, part: Part) -> None:
    match event:
        case ev.Picked():
            part.pick = Pick(Aim(event.aim), Position(event.position))
        case ev.Strike() | ev.CellRead() | ev.Attack():
            part.blow = "hit"
        case ev.Missed():
            part.blow = "miss"
        case ev.Glanced():
            part.blow = "glance"
        case ev.LanceBroke():
            part.lance_broke = True
        case ev.HelmStruck():
            part.struck_helm = Helm(event.helm)
        case ev.Unhorsed():
            part.unhorsed = True
        case ev.Wounded() | ev.Injured():
            part.wounded = True
        case ev.KnockedOut():
            part.knocked_out = True
        case ev.Killed():
            part.killed = True
