"""Chainmail: hidden picks and no dice, three rides for points."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace

from rules import events as ev
from rules.dice import Dice
from rules.picks import Aim, Pick, Position
from rules.ruleset import Blow, Blows, Ruleset
from rules.sheet import Helm, Sheet
from rules.state import BoutState, KnightState, Outcome, Reason, Side

# fmt: off
CELLS = {
    # position     1      2     3     4     5      6
    Aim("HELM"): ("M",   "M",  "M",  "H",  "U",   "M"),
    Aim("DC"):   ("U",   "B",  "M",  "B",  "B",   "M"),
    Aim("CP"):   ("BUI", "U",  "G",  "B",  "BU",  "UI"),
    Aim("SC"):   ("G",   "M",  "B",  "G",  "G",   "U"),
    Aim("DF"):   ("B",   "BU", "M",  "B",  "M",   "B"),
    Aim("FP"):   ("BU",  "G",  "B",  "BU", "BUI", "B"),
    Aim("SF"):   ("G",   "M",  "BU", "G",  "G",   "G"),
    Aim("BASE"): ("B",   "G",  "U",  "B",  "BUI", "B"),
}
# fmt: on


@dataclass(frozen=True)
class Chainmail(Ruleset):
    key = "chainmail"
    title = "Chainmail"
    credit = "Gary Gygax and Jeff Perren (1971)"
    in_short = "Secret picks and no dice. Three rides for points."
    counts_points = True
    # Play, the odds, the wording and the rulebook all read these here, so any of them can become an option.
    rides_in_a_joust = 3
    jousts_before_the_lot = 3
    attacker_points = {"B": -1, "H": 3, "U": 20}
    defender_points = {"I": -10}

    def can_lose(self, state: BoutState, side: Side) -> bool:
        """A fall can end any ride, but only a joust's last is sure to be counted up."""
        return state.joust_rides + 1 >= self.rides_in_a_joust

    def blows(self, attacker: Sheet, defender: Sheet) -> Blows:
        return {
            (aim, against): Counter([Blow("U" in letters, "H" in letters, "B" in letters)])
            for aim, row in CELLS.items()
            for against, letters in zip(Position, row, strict=True)
        }

    def _resolve(self, state: BoutState, picks: Mapping[Side, Pick], dice: Dice, events: list[ev.Event]) -> BoutState:
        # A level joust keeps its points on show until the next ride opens a new one.
        knights = {
            side: replace(state[side].remounted(), points=state[side].points if state.joust_rides else 0)
            for side in Side
        }
        for side in Side:
            aim, against = picks[side].aim, picks[side.other].position
            letters = CELLS[aim][against - 1]
            events.append(ev.CellRead(side, aim.value, against.value, letters))
            for letter in letters:
                _apply(letter, side, knights, events)
                self._score(letter, side, knights, events)
        a, b = knights[Side.A], knights[Side.B]
        rides = state.joust_rides + 1
        if rides < self.rides_in_a_joust and not (a.unhorsed or b.unhorsed):
            a, b = (replace(knight, forced_seat=knight.lance_broken or knight.helm_struck) for knight in (a, b))
            return BoutState(a, b, None, state.joust, rides)
        if a.points != b.points:
            return BoutState(
                a, b, Outcome(Side.A if a.points > b.points else Side.B, Reason.POINTS), state.joust, rides
            )
        events.append(ev.JoustLevel(state.joust, a.points))
        if state.joust < self.jousts_before_the_lot:
            return BoutState(a, b, None, state.joust + 1, 0)
        lot = dice.roll(None, "lot", 2)
        winner = Side.A if lot == 1 else Side.B
        events.append(ev.LotCast(winner, lot))
        return BoutState(a, b, Outcome(winner, Reason.LOT), state.joust, rides)

    def _score(self, letter: str, side: Side, knights: dict[Side, KnightState], events: list[ev.Event]) -> None:
        for scorer, table in ((side, self.attacker_points), (side.other, self.defender_points)):
            if change := table.get(letter):
                knights[scorer] = replace(knights[scorer], points=knights[scorer].points + change)
                events.append(ev.Scored(scorer, letter, change, knights[scorer].points))


def _apply(letter: str, side: Side, knights: dict[Side, KnightState], events: list[ev.Event]) -> None:
    defender = side.other
    match letter:
        case "M":
            events.append(ev.Missed(side))
        case "G":
            events.append(ev.Glanced(side))
        case "B":
            events.append(ev.LanceBroke(side))
            knights[side] = replace(knights[side], lance_broken=True)
        case "H":
            events.append(ev.HelmStruck(defender, Helm.PROTECTIVE.value))
            knights[defender] = replace(knights[defender], helm_struck=True)
        case "U":
            events.append(ev.Unhorsed(defender))
            knights[defender] = knights[defender].thrown()
        case "I":
            events.append(ev.Injured(defender))
