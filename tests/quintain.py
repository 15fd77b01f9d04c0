"""A fourth ruleset, which only the tests register. It has picks, dice, options and an event, and no wording."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import product

from rules import events as ev
from rules.odds.forecast import Forecast, Risk
from rules.odds.questions import solve
from rules.picks import ALL_PICKS, Aim, Position
from rules.ruleset import Blow, Ruleset
from rules.state import BoutState, Outcome, Reason, Side

D6 = range(1, 7)


@dataclass(frozen=True)
class Thrust(ev.Event, kind="thrust"):
    side: Side
    die: int
    to_beat: int


@dataclass(frozen=True)
class Quintain(Ruleset):
    key = "quintain"
    title = "Quintain"
    credit = "the tests"
    in_short = "Secret picks and a d6. A high level is hard to shift."
    sheet_fields = ("level",)
    deciding_dice = ("thrust",)

    guard: int = field(default=3, metadata={"range": (2, 4), "help": "What a thrust must beat."})

    def to_beat(self, defender, position):
        return self.guard + (defender.level >= 10) - (position != Position.STEADY_SEAT)

    def _resolve(self, state, picks, dice, events):
        knights = {side: state[side].remounted() for side in Side}
        for side, die in dice.roll_for_both("thrust", 6).items():
            to_beat = self.to_beat(state[side.other].sheet, picks[side.other].position)
            events += [Thrust(side, die, to_beat), ev.Unhorsed(side.other) if die > to_beat else ev.Missed(side)]
            if die > to_beat:
                knights[side.other] = knights[side.other].thrown()
        seated = [side for side in Side if not knights[side].unhorsed]
        return BoutState(*knights.values(), Outcome(seated[0], Reason.FALLS) if len(seated) == 1 else None)

    def blows(self, attacker, defender):
        return {
            (aim, against): Counter(Blow(die > self.to_beat(defender, against), False, False) for die in D6)
            for aim, against in product(Aim, Position)
        }


@solve.register(Quintain)
def forecast(ruleset, state):
    stays = {side: ruleset.to_beat(state[side].sheet, Position.STEADY_SEAT) / 6 for side in Side}
    wins = {side: stays[side] * (1 - stays[side.other]) for side in Side}
    steady = [pick for pick in ALL_PICKS if pick.position == Position.STEADY_SEAT]
    return Forecast(
        {side: chance / sum(wins.values()) for side, chance in wins.items()},
        dict.fromkeys(Side, Risk(0, 0)),
        dict.fromkeys(Side, dict.fromkeys(steady, 1 / len(steady))),
    )
