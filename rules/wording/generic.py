"""The wording of a ruleset that has none of its own, made from its options and the fields of its events."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Generic, TypeVar

from rules import events as ev
from rules.dice import Die
from rules.feats import FEAT_EDGE, Feat
from rules.picks import Aim, Pick, Position
from rules.ruleset import Ruleset
from rules.state import BoutState, Side

Kind = TypeVar("Kind", bound=ev.Event)
Rules = TypeVar("Rules", bound=Ruleset)

PLAIN_WORDS = {aim: aim.words for aim in Aim}
FELL = "{Foe} fell!"


@dataclass(frozen=True)
class Need:
    """What a die must show, known before it lands."""

    words: str
    # What each face would do, from 1 upward: miss, glance, break, hit, unhorse, pass or fail. Empty if none decides.
    faces: tuple[str, ...] = ()

    @property
    def bands(self) -> list[tuple[str, list[int]]]:
        """The faces in runs that do the same."""
        numbered = enumerate(self.faces, start=1)
        return [(kind, [face for face, _ in run]) for kind, run in groupby(numbered, key=lambda each: each[1])]


@dataclass(frozen=True)
class Bar:
    """One side of a contest of dice. `score` is None where the check failed, or the sums are withheld."""

    label: str
    die: int
    score: int | None = None
    note: str = ""


@dataclass(frozen=True)
class Account:
    """What is told of one knight's lance in a ride."""

    # In the past tense, with {knight} and {foe} for the names. {Knight} opens a sentence, and {knights} possesses.
    sentence: str
    # A d20, which lands on the strip of its need; or the die of the initiative.
    die: int | None = None
    need: Need | None = None
    # With no picks: what stands in their place, how the die ordered the blows, and the contest that followed.
    match: str = ""
    initiative: str = ""
    strikes_back: bool = False
    contest: list[Bar] = field(default_factory=list)


@dataclass(frozen=True)
class Wording(Generic[Rules]):
    """With `arithmetic` off, the words may give the dice but no figure of either sheet."""

    ruleset: Rules
    arithmetic: bool = True
    # Whether a sum lists what the sheets add one by one.
    itemised: bool = True

    def modified(self, first: str, **modifiers: int) -> str:
        """The one term is there even at 0, or its coming would tell of a secret."""
        if not self.itemised:
            return f"{first}, {sum(modifiers.values()):+} for skill and gear"
        named = (f"{value:+} for {name.replace('_', ' ')}" for name, value in modifiers.items() if value)
        return ", ".join([first, *named])

    @property
    def what_wins(self) -> str:
        if self.ruleset.counts_points:
            return "most points wins"
        falls = self.ruleset.options.get("falls_to_lose", 1)
        return "one fall decides" if falls == 1 else f"{falls} falls decide"

    def need(self, die: Die, state: BoutState, picks: Mapping[Side, Pick]) -> Need | None:
        """Asked only with the sums on. None where no face is better than another, or there is nothing to say."""
        return None

    def account(self, side: Side, events: Sequence[ev.Event], after: BoutState) -> Account:
        die = next((vars(each)["die"] for each in _of(side, events) if "die" in vars(each)), None)
        opening = "{Knight} charged" if die is None else f"{{Knight}} rolled {die}"
        if ev.Unhorsed(side.other) in events:
            return Account(f"{opening}, and unhorsed {{foe}}!")
        ending = "and missed" if ev.Missed(side) in events else "but {foe} stayed in the saddle"
        return Account(f"{opening}, {ending}.")

    def cost(self, event: ev.Event) -> str | None:
        """A sentence to follow the accounts. None leaves it to the site, which words wounds and broken lances."""
        return None

    def sum_of(self, event: ev.Event) -> str:
        """What follows the knight's name in the log, for an event that the herald has no saying for."""
        if isinstance(event, ev.FeatSpent):
            return f"Spends a feat on {Feat(event.feat).words}, worth {FEAT_EDGE} in this {self.ruleset.ride_word}"
        figures = {
            name: value for name, value in vars(event).items() if name != "side" and (self.arithmetic or name == "die")
        }
        said = ", ".join(f"{name} {value}" for name, value in figures.items())
        return f"{event.kind.capitalize()}: {said}".removesuffix(": ").replace("_", " ")


def find(kind: type[Kind], side: Side, events: Sequence[ev.Event]) -> Kind | None:
    return next((each for each in _of(side, events) if isinstance(each, kind)), None)


def aim_against(aim: str, against: int) -> str:
    return f"{Aim(aim).words.capitalize()} against {Position(against).label}"


def _of(side: Side, events: Sequence[ev.Event]) -> list[ev.Event]:
    return [each for each in events if vars(each).get("side") == side]
