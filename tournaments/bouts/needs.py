"""What a die must show, known before it lands. The telling and the pads for table dice both ask here."""

from dataclasses import dataclass
from itertools import groupby

from rules import birthright, revisited
from rules import events as ev
from rules.dice import Die
from rules.picks import Pick
from rules.state import BoutState, Side
from tournaments.bouts import sight
from tournaments.bouts.models import Bout, Ride

D20 = range(1, 21)
# Best first, as a strike's `needs` lists them.
BLOWS = {"UB": "unhorse", "B": "break", "G": "glance"}


@dataclass(frozen=True)
class Need:
    words: str
    # What each face would do, from 1 upward: miss, glance, break, unhorse, pass or fail. Empty where no face decides.
    faces: tuple[str, ...] = ()

    @property
    def bands(self) -> list[tuple[str, list[int]]]:
        """The faces in runs that do the same."""
        numbered = enumerate(self.faces, start=1)
        return [(kind, [face for face, _ in run]) for kind, run in groupby(numbered, key=lambda each: each[1])]


def least_to_unhorse(blow: ev.Strike) -> int:
    """Below 2 any face will do, and above 20 none."""
    return blow.needs["UB"] - (blow.total - blow.die)


def strike_need(blow: ev.Strike) -> Need:
    added, least = blow.total - blow.die, least_to_unhorse(blow)
    faces = [next((kind for key, kind in BLOWS.items() if face + added >= blow.needs[key]), "miss") for face in D20]
    if least > 20:
        return Need("No roll can unhorse", tuple(faces))
    return Need(f"Needs {least} to unhorse" if least > 1 else "Any roll unhorses", tuple(faces))


def attack_need(strength: int) -> Need:
    return Need(f"Strength {strength} or under, and then the higher score", _passing(20, strength))


def need_of(bout: Bout, state: BoutState, ride: Ride, die: Die, *, for_dm: bool) -> Need | None:
    """The need of a die that the table is about to roll. None where sums are withheld, or no face is better."""
    if not die.side or not sight.shows_sums(bout, for_dm=for_dm):
        return None
    side, ruleset = Side(die.side), bout.ruleset
    own, foe = state[side].sheet, state[side.other].sheet
    match die.purpose:
        case "strike":
            aim, against = Pick.from_data(ride.picks[side]).aim, Pick.from_data(ride.picks[side.other]).position
            return strike_need(revisited.strike(side, own, foe, aim, against, 0))
        case "initiative":
            added = birthright.initiative(side, own, foe, 0).total
            return Need(f"Adds {added:+}, and the higher total strikes first")
        case "strength":
            return attack_need(own.strength)
        case "dexterity" if isinstance(ruleset, birthright.Birthright):
            highest = sum(ruleset.defence(side, own, foe, face).succeeded for face in D20)
            return Need(f"{highest} or under to hold on, and then the higher score", _passing(20, highest))
        case "injury_chance":
            return Need(f"Over {revisited.INJURED_ON} to land unhurt")
        case "injury":
            return Need("The lower, the lighter the wound")
        case "constitution":
            return Need(f"{revisited.survival_chance(own.constitution)} or under to stay conscious")
        case "lance_snap":
            snaps_on = birthright.LANCE_SNAPS_ON
            faces = tuple("fail" if face <= snaps_on else "pass" for face in range(1, die.sides + 1))
            return Need(f"Over {snaps_on} to keep the lance whole", faces)
    return None


def _passing(sides: int, highest: int) -> tuple[str, ...]:
    return tuple("pass" if face <= highest else "fail" for face in range(1, sides + 1))
