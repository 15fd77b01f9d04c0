"""The real dice of a ride that is being rolled: which are asked for together, what each needs, which can be changed."""

from contextlib import suppress
from dataclasses import dataclass

from rules.dice import Dice, DiceNeeded, Die
from rules.feats import with_feats
from rules.rulesets import wording_of
from rules.wording.generic import Need
from tournaments.bouts import visibility
from tournaments.bouts.models import Ride
from tournaments.bouts.progress import BoutProgress, is_the_tables


@dataclass(frozen=True)
class Throw:
    """Each die with its face. Only dice that people roll are here."""

    # The dice that are rolled together now, by side. One that is in can be changed until all of them are.
    current: dict[Die, int | None]
    settled: dict[Die, int]


class _RecordingDice(Dice):
    last_asked: tuple[Die, ...] = ()

    def roll_together(self, *dice: Die) -> list[int]:
        self.last_asked = dice
        return super().roll_together(*dice)


def throw_of(progress: BoutProgress) -> Throw:
    bout, ride = progress.bout, progress.open
    if not ride or ride.status != Ride.Status.ROLLING:
        return Throw({}, {})
    dice = _RecordingDice(ride.dice)
    with suppress(DiceNeeded):
        bout.ruleset.ride(progress.state, ride.picked, dice, ride.feats)
    asked = sorted(dice.last_asked, key=lambda die: die.name)
    return Throw(
        {die: dice.rolled.get(die) for die in asked if is_the_tables(bout, die)},
        {die: face for die, face in dice.rolled.items() if die not in asked and is_the_tables(bout, die)},
    )


def need_of(progress: BoutProgress, die: Die, *, for_dm: bool) -> Need | None:
    """The need of a die that the table is about to roll. None where sums are withheld, or no face is better."""
    bout, ride = progress.bout, progress.open
    if not ride or not visibility.shows_arithmetic(bout, for_dm=for_dm):
        return None
    return wording_of(bout.ruleset).need(die, with_feats(progress.state, ride.feats), ride.picked)
