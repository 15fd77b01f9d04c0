"""What one blow can do: each aim against each position, for one attacker and one defender."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from rules.chainmail import CELLS, Chainmail
from rules.picks import Aim, Position
from rules.revisited import STARRED_CELL, Revisited, lance_can_break, strike
from rules.ruleset import Ruleset
from rules.sheet import Sheet
from rules.state import Side

D20 = range(1, 21)


class Blow(NamedTuple):
    unhorses: bool
    strikes_helm: bool
    breaks_lance: bool


@dataclass(frozen=True, slots=True)
class Prospect:
    """Chances from 0 to 1. The lance is the attacker's; the saddle and the helm are the defender's."""

    unhorse: float
    lance_break: float
    helm: float


def prospects(ruleset: Ruleset, attacker: Sheet, defender: Sheet) -> dict[Aim, dict[Position, Prospect]]:
    table: dict[Aim, dict[Position, Prospect]] = {}
    for (aim, against), ways in blows(ruleset, attacker, defender).items():
        table.setdefault(aim, {})[against] = Prospect(
            unhorse=sum(count for blow, count in ways.items() if blow.unhorses) / ways.total(),
            lance_break=sum(count for blow, count in ways.items() if blow.breaks_lance) / ways.total(),
            helm=sum(count for blow, count in ways.items() if blow.strikes_helm) / ways.total(),
        )
    return table


def blows(ruleset: Ruleset, attacker: Sheet, defender: Sheet) -> dict[tuple[Aim, Position], Counter[Blow]]:
    """For each aim against each position, how many of the equally likely rolls give each kind of blow."""
    if isinstance(ruleset, Revisited):
        return _rolled_blows(ruleset.with_abilities(attacker), ruleset.with_abilities(defender))
    if isinstance(ruleset, Chainmail):
        return {
            (aim, against): Counter([Blow("U" in letters, "H" in letters, "B" in letters)])
            for aim, row in CELLS.items()
            for against, letters in zip(Position, row, strict=True)
        }
    return {}


def _rolled_blows(attacker: Sheet, defender: Sheet) -> dict[tuple[Aim, Position], Counter[Blow]]:
    breakable = lance_can_break(attacker, defender)
    # Cells that add the same to the die roll alike, which spares most of the 960 strikes.
    alike: dict[tuple[int, bool], Counter[Blow]] = {}
    table = {}
    for aim in Aim:
        for against in Position:
            starred = (aim, against) == STARRED_CELL
            kind = (strike(Side.A, attacker, defender, aim, against, 0).total, starred)
            if kind not in alike:
                results = (strike(Side.A, attacker, defender, aim, against, die).result for die in D20)
                alike[kind] = Counter(
                    Blow("U" in result, starred and result != "M", breakable and "B" in result) for result in results
                )
            table[aim, against] = alike[kind]
    return table
