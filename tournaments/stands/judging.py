"""Which call counts on each ride, whether it was right, and what it paid. All is derived, so it follows every undo."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from rules.state import Side
from tournaments.bouts.models import Ride
from tournaments.campaigns.access import Person
from tournaments.core.live import Moment
from tournaments.stands.models import Call

PAY_STEP, MOST_PAY = 5, 25


class CalledRide(NamedTuple):
    """A ride that stands, with the choice that counts on it for each guest."""

    pk: int
    bout_id: int
    number: int
    told_at: datetime | None
    right_choices: list[str]
    choices: dict[int, str]


@dataclass(frozen=True)
class Judged:
    ride: CalledRide
    guest_id: int
    # The right calls in a row that end with this one, which is none if it was wrong.
    streak: int

    @property
    def choice(self) -> str:
        return self.ride.choices[self.guest_id]

    @property
    def pay(self) -> int:
        return pay_for(self.streak)


def pay_for(streak: int) -> int:
    return min(PAY_STEP * streak, MOST_PAY)


def called_rides(tournament_id: int, moment: Moment) -> list[CalledRide]:
    """The rides of every bout in which a call was made, open ones and untold ones included."""
    return moment.shared(_read, tournament_id)


def judge(tournament_id: int, moment: Moment) -> list[Judged]:
    """Every call on a ride that has been told, in the order of telling. A ride with no call breaks no streak."""
    told = [ride for ride in called_rides(tournament_id, moment) if moment.is_past(ride.told_at)]
    streaks, judged = Counter[int](), []
    for ride in sorted(told, key=lambda ride: (ride.told_at, ride.bout_id, ride.number)):
        for guest_id, choice in ride.choices.items():
            streaks[guest_id] = streaks[guest_id] + 1 if choice in ride.right_choices else 0
            judged.append(Judged(ride, guest_id, streaks[guest_id]))
    return judged


def earnings(tournament_id: int, moment: Moment) -> Counter[int]:
    """The gold won by each guest who has had a call judged."""
    gold = Counter[int]()
    for each in judge(tournament_id, moment):
        gold[each.guest_id] += each.pay
    return gold


def _read(tournament_id: int) -> list[CalledRide]:
    """A call stands for the later rides of its bout, until its guest makes another."""
    calls = Call.objects.filter(ride__bout__fixture__tournament=tournament_id, ride__bout__fixture__voided=False)
    made: dict[int, dict[int, str]] = defaultdict(dict)
    standing: dict[int, dict[int, str]] = {}
    for bout_id, ride_id, guest_id, choice in calls.values_list("ride__bout", "ride", "guest", "choice"):
        made[ride_id][guest_id], standing[bout_id] = choice, {}
    rides, found = Ride.objects.filter(bout__in=list(standing)).exclude(status=Ride.Status.VOIDED), []
    for pk, bout_id, number, told_at, a_fell, b_fell, picks in rides.order_by("number").values_list(
        "pk", "bout", "number", "told_at", "state_after__a__unhorsed", "state_after__b__unhorsed", "picks"
    ):
        pickers = {entry.by for entry in picks.values()}
        # Someone who is lent a seat after calling must not gain by falling.
        choices = standing[bout_id] = {
            guest_id: choice
            for guest_id, choice in (standing[bout_id] | made[pk]).items()
            if Person(guest_id=guest_id).key not in pickers
        }
        fallen = [side.value for side, fell in zip(Side, (a_fell, b_fell), strict=True) if fell]
        found.append(CalledRide(pk, bout_id, number, told_at, fallen or [Call.Choice.NEITHER], choices))
    return found
