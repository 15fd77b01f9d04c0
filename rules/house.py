"""House rules: how they differ from the book, what they do, and the ready-made ones."""

from dataclasses import dataclass, fields, replace
from typing import Any, NamedTuple

from rules.picks import Aim, Position
from rules.ruleset import Ruleset
from rules.sheet import Sheet
from rules.state import BoutState, Side

# Options of Chainmail Revisited, by name.
READY_MADE: dict[str, dict[str, Any]] = {
    "For points": {"rides": 3},
    "Every aim counts": {"matrix": {"CP": [9, 12, 2, 4, 9, 0], "DF": [4, 9, 0, 8, 0, 4], "SF": [2, 10, 9, 2, 2, 2]}},
}
ORDINARY_KNIGHT = Sheet("", level=5, max_hp=40, hp=40, constitution=14, strength=16, dexterity=14)
# A bout that takes more rides than this, on average, is as good as endless.
MOST_RIDES = 100
# The share of best play's picks from which an aim or a position counts as worth picking.
WORTH_PICKING = 0.05
# The site's knights look no further ahead than this in a bout for points. Nine rides can take seconds to solve.
RIDES_FORESEEN = 3


class Difference(NamedTuple):
    """An option, or one cell of a table. Columns count from 1, so that the matrix's are positions."""

    option: str
    book: int
    house: int
    row: str = ""
    column: int = 0


def differences(ruleset: Ruleset) -> list[Difference]:
    found = []
    for option in fields(ruleset):
        value, usual = getattr(ruleset, option.name), getattr(type(ruleset), option.name)
        if book := option.metadata.get("book"):
            found += [
                Difference(option.name, *cell, name, column)
                for name, row in value
                for column, cell in enumerate(zip(book[name], row, strict=True), 1)
            ]
        elif option.compare:
            found.append(Difference(option.name, usual, value))
    return [each for each in found if each.book != each.house]


@dataclass(frozen=True)
class Appraisal:
    """Two equal knights at their best. `unhorses` is the chance that a blow of the first ride unhorses."""

    unhorses: float
    # The average length of a bout. It is infinite if no blow can decide one, or if best play would stall.
    rides: float
    # Each one's share of the first ride's picks. Empty where nothing is picked.
    aims: dict[Aim, float]
    positions: dict[Position, float]

    @property
    def can_end(self) -> bool:
        return self.rides <= MOST_RIDES

    @property
    def good_aims(self) -> int:
        return sum(share >= WORTH_PICKING for share in self.aims.values())

    @property
    def good_positions(self) -> int:
        return sum(share >= WORTH_PICKING for share in self.positions.values())


def as_foreseen(ruleset: Ruleset, state: BoutState) -> BoutState:
    """The state to pick by. Far from the end of a bout for points, that is a short bout which starts level."""
    ridden = ruleset.options.get("rides", 0) - RIDES_FORESEEN
    if state.joust_rides >= ridden:
        return state
    return replace(state, a=replace(state.a, points=0), b=replace(state.b, points=0), joust_rides=ridden)


def appraise(ruleset: Ruleset) -> Appraisal:
    # Imported late, so that listing the differences does not load numpy.
    from rules.odds import equilibrium, rides_left, unhorsing

    state = ruleset.start(ORDINARY_KNIGHT, ORDINARY_KNIGHT)
    mix = equilibrium(ruleset, state, Side.A).items()
    return Appraisal(
        sum(unhorsing(ruleset, state, {}).values()) / 2,
        rides_left(ruleset, state),
        {aim: sum(share for pick, share in mix if pick.aim == aim) for aim in Aim if mix},
        {seat: sum(share for pick, share in mix if pick.position == seat) for seat in Position if mix},
    )
