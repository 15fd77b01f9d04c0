"""Who a ride is waiting for, for what, and from when until when. Nothing else works that out."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from rules.dice import Die
from rules.ruleset import Ruleset
from rules.state import Side
from tournaments.bouts.models import Ride, Rider
from tournaments.jobs.models import Job

# The kind of the job in clock.py.
CLOCK_JOB = "clock"


class Wanted(StrEnum):
    PICK = "pick"
    # Under rules with no picks, a rider only calls the charge.
    CHARGE = "charge"
    DICE = "dice"


@dataclass(frozen=True)
class Wait:
    rider: Rider
    wanted: Wanted
    # When the ride opened. While the ride before it is being told, this lies ahead, and the wait must not be shown.
    since: datetime

    @property
    def who(self) -> str:
        """The person, in words for any screen. To name a masked knight's player would unmask them."""
        rider = self.rider
        if rider.alias or rider.bout.one_device:
            return str(rider)
        return rider.guest.name if rider.guest else "the DM"

    @property
    def deadline(self) -> datetime | None:
        """None with no clock, or while it is paused. It is read from the clock's job, which downtime moves."""
        bout = self.rider.bout
        if not bout.clock:
            return None
        job = Job.objects.filter(campaign=bout.campaign_id, kind=CLOCK_JOB, key=bout.pk)
        return job.values_list("due_at", flat=True).first()


def waited_for(ruleset: Ruleset, ride: Ride | None, riders: Iterable[Rider]) -> dict[Side, Wait]:
    """Empty if the ride is not open, or if each knight is the site's, has left orders or has lapsed."""
    if not ride or not ride.is_open:
        return {}
    if ride.status == Ride.Status.ROLLING:
        # A die that belongs to neither knight can be entered by both.
        sides = {Die(**die).side for die in ride.awaited}
        wanted, owing = Wanted.DICE, [rider for rider in riders if sides & {rider.side, None}]
    else:
        wanted = Wanted.PICK if ruleset.has_picks else Wanted.CHARGE
        owing = [rider for rider in riders if not (rider.is_site or rider.is_away or rider.side in ride.picks)]
    return {Side(rider.side): Wait(rider, wanted, ride.opened_at) for rider in owing}
