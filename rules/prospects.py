"""What one blow can do: each aim against each position, for one attacker and one defender."""

from dataclasses import dataclass

from rules.picks import Aim, Position
from rules.ruleset import Ruleset
from rules.sheet import Sheet

D20 = range(1, 21)


@dataclass(frozen=True, slots=True)
class Prospect:
    """Chances from 0 to 1. The lance is the attacker's; the saddle and the helm are the defender's."""

    unhorse: float
    lance_break: float
    helm: float


def prospects(ruleset: Ruleset, attacker: Sheet, defender: Sheet) -> dict[Aim, dict[Position, Prospect]]:
    table: dict[Aim, dict[Position, Prospect]] = {}
    for (aim, against), ways in ruleset.blows(attacker, defender).items():
        table.setdefault(aim, {})[against] = Prospect(
            unhorse=sum(count for blow, count in ways.items() if blow.unhorses) / ways.total(),
            lance_break=sum(count for blow, count in ways.items() if blow.breaks_lance) / ways.total(),
            helm=sum(count for blow, count in ways.items() if blow.strikes_helm) / ways.total(),
        )
    return table
