"""Each kind of intervention: what it stores, and the sentence that the log makes of that.

Kinds and the names of fields are stored, so none may change, and a new field needs a default. A sentence is never
stored, and can be reworded freely. Another knight is named as everyone knew them at the time, by their alias if masked.
"""

from dataclasses import asdict, dataclass
from typing import Any, ClassVar, Literal, Self, dataclass_transform

from django.template.defaultfilters import pluralize

from rules.draws.groups import group_name
from rules.sheet import Helm
from rules.state import Outcome

KINDS: dict[str, type["Details"]] = {}


@dataclass_transform(frozen_default=True)
@dataclass(frozen=True)
class Details:
    """Every subclass is a frozen dataclass, whose fields are what is stored."""

    kind: ClassVar[str]
    # Whether some of a bout was ridden or resolved anew. Merely giving a result leaves the rides standing.
    rides_again: ClassVar[bool] = False
    # Its sentence, with the names of fields in braces. A kind whose words vary overrides `sentence` instead.
    wording: ClassVar[str]

    def __init_subclass__(cls, kind: str = "") -> None:
        dataclass(frozen=True)(cls)
        if kind:
            cls.kind, KINDS[kind] = kind, cls

    @classmethod
    def kinds(cls) -> list[str]:
        """Those of this class and its subclasses, for a query."""
        return [kind for kind, each in KINDS.items() if issubclass(each, cls)]

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        return cls(**data)

    def to_data(self) -> dict[str, Any]:
        return asdict(self)

    @property
    def sentence(self) -> str:
        return self.wording.format_map(vars(self))


class AboutEntrant(Details):
    """Its sentence lacks the entrant's name, which may be masked. The log puts that before it."""


class Mended(AboutEntrant, kind="mend"):
    # New values for some fields of the sheet.
    values: dict[str, int | Helm]
    # Empty if only their gear changed.
    health: Literal["revived", "healed", "hurt", ""]

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        values = {name: Helm(value) if name == "helm" else value for name, value in data["values"].items()}
        return cls(values, data["health"])

    @property
    def sentence(self) -> str:
        gear = "re-equipped" if self.values.keys() - {"hp"} else ""
        return f"is {' and '.join(filter(None, [self.health, gear]))}."


class Boon(AboutEntrant, kind="boon"):
    label: str
    # What is added to each figure of the sheet.
    changes: dict[str, int]
    secret: bool
    # It adds to whatever else is waiting. Of those that are not extra, a knight has only the latest.
    extra: bool = False
    # For every bout until it is ended, and not only the next.
    lasting: bool = False
    # The campaign's tick when the DM ended it, if they have. The bouts that were called before keep it.
    ended_tick: int = 0
    exposed: bool = False

    @property
    def sentence(self) -> str:
        return f"will ride {'every bout ' if self.lasting else ''}with: {self.label}."

    @property
    def is_cheat(self) -> bool:
        """A secret that does them nothing but harm makes them a victim instead."""
        gains = [-change if name == "armor_class" else change for name, change in self.changes.items()]
        return self.secret and max(gains, default=0) >= 0


Penalty = Literal["", "restart", "forfeit", "disqualify"]


class Exposed(AboutEntrant, kind="expose"):
    label: str
    found_by: str = ""
    # For the herald. The penalty itself is the next intervention, and can be undone like any other.
    penalty: Penalty = ""

    @property
    def sentence(self) -> str:
        return f"is exposed as a cheat{self.found_by and f' by {self.found_by}'}: {self.label}!"


class StartsFairly(AboutEntrant, kind="start-fairly"):
    wording = "starts the bout without the cheat."


class Withdrew(AboutEntrant, kind="withdraw"):
    wording = "withdraws."


class Disqualified(Withdrew, kind="disqualify"):
    reason: str
    wording = "is disqualified: {reason}"


class Reinstated(AboutEntrant, kind="reinstate"):
    # What became of the bout that their withdrawal cut short. Empty if there was none.
    forfeit: Literal["resumed", "stands", ""] = ""
    rides_on: bool = True
    was_disqualified: bool = False
    voids_play_off: bool = False

    @property
    def sentence(self) -> str:
        if self.forfeit == "resumed":
            return "is reinstated, and the forfeited bout goes on."
        if self.rides_on:
            return "is reinstated. The forfeit stands." if self.forfeit else "is reinstated."
        was = "disqualified" if self.was_disqualified else "withdrawn"
        play_off = " The play-off is void." if self.voids_play_off else ""
        return f"is no longer {was}, but has no bout left to ride.{play_off}"


class Unmasked(AboutEntrant, kind="unmask"):
    alias: str
    wording = "is unmasked, having ridden as {alias}!"


class Substituted(AboutEntrant, kind="substitute"):
    replaced: str
    wording = "rides in place of {replaced}."


class Swapped(AboutEntrant, kind="swap"):
    other: str
    round_title: str
    wording = "changes places with {other} ({round_title})."


class Challenged(AboutEntrant, kind="challenge"):
    for_title: bool
    # Empty for the champion.
    against: str = ""

    @property
    def sentence(self) -> str:
        return f"challenges {self.against or 'the champion'}, for {'the title' if self.for_title else 'honour'}!"


class ChosenFromTie(AboutEntrant, kind="choose-from-tie"):
    wording = "goes through to the knockout from a tie, by the DM's choice."


class BoutIntervention(Details):
    """It can be taken back, so its row also holds a `BeforeIntervention`."""

    @property
    def name(self) -> str:
        """The intervention as a thing, such as "the undoing of ride 2"."""
        raise NotImplementedError


class RideUndone(BoutIntervention, kind="undo"):
    rides_again = True

    # What the bout's rules call a ride.
    ride_word: str
    number: int
    wording = "The DM undid {ride_word} {number}."

    @property
    def name(self) -> str:
        return f"the undoing of {self.ride_word} {self.number}"


class Reopened(BoutIntervention, kind="reopen"):
    rides_again = True

    afresh: bool = False

    @property
    def sentence(self) -> str:
        return f"The DM reopened {self._bout}."

    @property
    def name(self) -> str:
        return f"the reopening of {self._bout}"

    @property
    def _bout(self) -> str:
        return "the bout, to be ridden afresh" if self.afresh else "the bout"


class Declared(BoutIntervention, kind="declare"):
    # Whether the bout had a result already.
    changed: bool
    why: str = ""

    @property
    def sentence(self) -> str:
        ending = f": {self.why}" if self.why else "."
        return f"The DM {'changed' if self.changed else 'declared'} the result{ending}"

    @property
    def name(self) -> str:
        return "the change of result" if self.changed else "the declared result"


@dataclass(frozen=True)
class CorrectedDie:
    sides: int
    was: int
    now: int
    # Whose die it is, if anyone's.
    knight: str = ""


class DiceCorrected(BoutIntervention, kind="correct"):
    rides_again = True

    dice: list[CorrectedDie]

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        return cls([CorrectedDie(**each) for each in data["dice"]])

    @property
    def sentence(self) -> str:
        return f"The DM corrected {self._changes}."

    @property
    def name(self) -> str:
        return f"the correction of {self._changes}"

    @property
    def _changes(self) -> str:
        by_knight: dict[str, list[str]] = {}
        for die in self.dice:
            by_knight.setdefault(die.knight, []).append(f"d{die.sides} from {die.was} to {die.now}")
        return " and ".join(
            f"{knight}'s {', '.join(changes)}" if knight else " and ".join(f"a {each}" for each in changes)
            for knight, changes in by_knight.items()
        )


class TookBack(Details, kind="take-back"):
    """The intervention before it on the same bout was taken back."""

    # None in the oldest logs, which did not say what it was.
    order: BoutIntervention | None = None

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        if not (stored := data.get("order")):
            return cls()
        order = KINDS[stored["kind"]].from_data(stored["details"])
        assert isinstance(order, BoutIntervention)
        return cls(order)

    def to_data(self) -> dict[str, Any]:
        return {"order": self.order and {"kind": self.order.kind, "details": self.order.to_data()}}

    @property
    def sentence(self) -> str:
        return f"The DM took back {self.order.name}." if self.order else "The DM took that back."


PutBackCause = Literal["order", "redraw", "take-back"]


class PutBack(Details, kind="put-back"):
    cause: PutBackCause
    # Of its match in the draw.
    number: int
    title: str

    @property
    def sentence(self) -> str:
        bout = f"bout {self.number} ({self.title})"
        return {
            "order": f"The DM put back {bout}, to be called later.",
            "redraw": f"The draw has changed, so {bout} is put back.",
            "take-back": f"The DM took back the declared result of {bout}.",
        }[self.cause]


class RoundPaired(Details, kind="pair-round"):
    number: int
    wording = "Round {number} is paired."


class RoundsChanged(Details, kind="change-rounds"):
    now: int
    was: int

    @property
    def sentence(self) -> str:
        return f"The tourney now has {self.now} round{pluralize(self.now)}, not {self.was}."


class PlayOffSet(Details, kind="play-off"):
    by_dm: bool

    @property
    def sentence(self) -> str:
        return f"{'The DM orders' if self.by_dm else 'The heralds order'} a play-off for {self._stake}."

    @property
    def _stake(self) -> str:
        return "first place"


def places_in_the_knockout(places: int, group: int) -> str:
    """`group` is 0 for a tie between groups, or where there are none."""
    where = f" from {group_name(group)}" if group else ""
    return f"{'one place' if places == 1 else f'{places} places'} in the knockout{where}"


class TiePlayOffSet(PlayOffSet, kind="tie-play-off"):
    places: int
    group: int

    @property
    def _stake(self) -> str:
        return places_in_the_knockout(self.places, self.group)


class TieReopened(Details, kind="reopen-tie"):
    places: int
    group: int

    @property
    def sentence(self) -> str:
        return f"The DM reopens the tie for {places_in_the_knockout(self.places, self.group)}."


class ChallengeCalledOff(Details, kind="call-off"):
    wording = "The challenge is called off."


class Ended(Details, kind="end"):
    wording = "The heralds cry an end."


class GuestDealtIn(Details, kind="deal-in"):
    guest: str
    wording = "{guest} is dealt in."


class GuestLeft(Details, kind="leave"):
    guest: str
    wording = "{guest} has left, so the site rides for them."


class GuestCameBack(Details, kind="come-back"):
    guest: str
    wording = "{guest} is back."


class OldNote(Details, kind="note"):
    """A line of an earlier release that no kind says today. It changes nothing."""

    text: str
    wording = "{text}"


class Cry(Details):
    """The herald says it, and it changes nothing."""


class Proclaimed(Cry, kind="herald"):
    text: str
    wording = "{text}"


SchemeKind = Literal["scout", "favour", "meddle", "own"]


class SchemerCaught(Cry, kind="caught"):
    guest: str
    scheme: SchemeKind
    knight: str

    @property
    def sentence(self) -> str:
        deed = {
            "scout": "spying on",
            "favour": "giving unlawful aid to",
            "meddle": "meddling with the saddle of",
            "own": "in a plot that touches",
        }[self.scheme]
        return f"{self.guest} is caught {deed} {self.knight}!"


@dataclass(frozen=True)
class BeforeIntervention:
    """All that it takes to take back an intervention in a bout."""

    outcome: Outcome | None
    # The id and status of each ride that stood.
    rides: list[tuple[int, str]]
    # The ids of what the intervention voided.
    fixtures: list[int]
    interventions: list[int]
    play_off: list[int]

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        outcome = data["outcome"] and Outcome.from_data(data["outcome"])
        return cls(outcome, data["rides"], data["fixtures"], data["interventions"], data["play_off"])

    def to_data(self) -> dict[str, Any]:
        return asdict(self) | {"outcome": self.outcome and self.outcome.to_data()}
