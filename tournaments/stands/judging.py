"""Which guess counts on each ride, whether it was right, and what it paid. All is derived, so it follows every undo."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models.fields.json import KT

from tournaments.bouts.models import Ride
from tournaments.campaigns import topics
from tournaments.campaigns.access import Person
from tournaments.core.live import Moment
from tournaments.stands.models import Guess
from tournaments.tourneys.models import Fixture

PAY_STEP, MOST_PAY = 5, 25

GUESSES = Guess.objects.filter(ride__bout__fixture__voided=False).order_by()
# Only what judging needs of each ride that stands: who fell, and who picked.
RIDES = (
    Ride.objects.exclude(status=Ride.Status.VOIDED)
    .order_by()
    .values_list(
        *("number", "pk", "bout", "told_at"),
        *("state_after__a__unhorsed", "state_after__b__unhorsed", KT("picks__a__by"), KT("picks__b__by")),
    )
)


class Row(NamedTuple):
    bout_id: int
    ride_id: int
    guest_id: int
    choice: str
    pays: int | None


class GuessedRide(NamedTuple):
    """A ride that stands, with the guess that counts on it for each guest."""

    pk: int
    bout_id: int
    number: int
    told_at: datetime | None
    right_choices: list[Guess.Choice]
    guesses: dict[int, Row]


class Judged(NamedTuple):
    ride: GuessedRide
    guest_id: int
    # The right guesses in a row that end with this one, which is none if it was wrong.
    streak: int

    @property
    def pay(self) -> int:
        return pay_for(self.ride.guesses[self.guest_id].pays, self.streak) if self.streak else 0


def pay_for(price: int | None, streak: int) -> int:
    """A streak counts only for a guess that was stored with no price, so that old purses stay as they were."""
    return price or min(PAY_STEP * streak, MOST_PAY)


def guessed_in(bout_id: int, moment: Moment, guest_id: int | None = None) -> list[GuessedRide]:
    """A bout's rides, open and untold ones included, from two queries that its onlookers share."""
    made = moment.shared(_guesses_in, bout_id, watches=(topics.guesses_on(bout_id), topics.RESULTS))
    guesses = [row for row in made if guest_id in (None, row.guest_id)]
    if any(row.pays is None for row in guesses):
        # Such a guess pays by a streak, which runs from bout to bout.
        return moment.shared(_guessed_rides, Fixture.objects.get(bout=bout_id).tournament_id, guest_id)
    if not guesses:
        return []
    return _counted(guesses, moment.shared(_rides_in, bout_id, watches=topics.rides_of(bout_id)))


def judge(guessed: Iterable[GuessedRide], moment: Moment) -> Iterator[Judged]:
    """Every guess on a ride that has been told, in the order of telling. A ride with no guess breaks no streak."""
    told = [ride for ride in guessed if moment.is_past(ride.told_at)]
    streaks: dict[int, int] = {}
    for ride in sorted(told, key=lambda ride: (ride.told_at, ride.bout_id, ride.number)):
        for guest_id, guess in ride.guesses.items():
            streak = streaks[guest_id] = streaks.get(guest_id, 0) + 1 if guess.choice in ride.right_choices else 0
            yield Judged(ride, guest_id, streak)


def earnings(tournament_id: int, moment: Moment, guest_id: int | None = None) -> Counter[int]:
    """The gold won by each guest who has had a guess judged, or by one of them."""
    gold = Counter[int]()
    for each in judge(moment.shared(_guessed_rides, tournament_id, guest_id), moment):
        gold[each.guest_id] += each.pay
    return gold


def _guessed_rides(tournament_id: int, guest_id: int | None) -> list[GuessedRide]:
    """The rides of every bout in which a guess was made. With a guest, as if alone."""
    of_the_guest = {"guest": guest_id} if guest_id else {}
    guesses = _guesses(ride__bout__fixture__tournament=tournament_id, **of_the_guest)
    return _counted(guesses, _rides_in(*{row.bout_id for row in guesses}))


def _guesses_in(bout_id: int) -> list[Row]:
    return _guesses(ride__bout=bout_id)


def _guesses(**where: int) -> list[Row]:
    return list(map(Row._make, GUESSES.filter(**where).values_list("ride__bout", "ride", "guest", "choice", "pays")))


def _rides_in(*bout_ids: int) -> list[tuple[Any, ...]]:
    return sorted(RIDES.filter(bout__in=bout_ids))


def _counted(guesses: list[Row], rides: list[tuple[Any, ...]]) -> list[GuessedRide]:
    """A guess stands for the later rides of its bout, at its price, until its guest makes another."""
    made: dict[int, dict[int, Row]] = defaultdict(dict)
    standing: dict[int, dict[int, Row]] = defaultdict(dict)
    for row in guesses:
        made[row.ride_id][row.guest_id] = row
    guessers = {Person(guest_id=guest_id).key: guest_id for guest_id in {row.guest_id for row in guesses}}
    found = []
    for number, pk, bout_id, told_at, a_fell, b_fell, *pickers in rides:
        counted = standing[bout_id]
        counted |= made[pk]
        # Someone who is lent a knight after guessing must not gain by falling.
        for picker in guessers.keys() & pickers:
            counted.pop(guessers[picker], None)
        fallen = [side for side, fell in ((Guess.Choice.A, a_fell), (Guess.Choice.B, b_fell)) if fell]
        found.append(GuessedRide(pk, bout_id, number, told_at, fallen or [Guess.Choice.NEITHER], counted.copy()))
    return found
