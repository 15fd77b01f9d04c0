"""Which guess counts on each ride, whether it was right, and what it paid. All is derived, so it follows every undo."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Set
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.db.models.fields.json import KT, KeyTransform

from tournaments.bouts.models import Ride
from tournaments.campaigns.access import Person
from tournaments.core.live import Moment
from tournaments.stands.models import Guess

PAY_STEP, MOST_PAY = 5, 25

# The bout, the ride, the guest, their choice and its price.
Row = tuple[int, int, int, str, int | None]


class GuessedRide(NamedTuple):
    """A ride that stands, with the choice that counts on it for each guest, and its price."""

    pk: int
    bout_id: int
    number: int
    told_at: datetime | None
    right_choices: list[Guess.Choice]
    choices: dict[int, str]
    prices: dict[int, int | None]


class Judged(NamedTuple):
    ride: GuessedRide
    guest_id: int
    # The right guesses in a row that end with this one, which is none if it was wrong.
    streak: int

    @property
    def pay(self) -> int:
        return pay_for(self.ride.prices[self.guest_id], self.streak) if self.streak else 0


def pay_for(price: int | None, streak: int) -> int:
    """A streak counts only for a guess that was stored with no price, so that old purses stay as they were."""
    return price or min(PAY_STEP * streak, MOST_PAY)


def guessed_rides(tournament_id: int, moment: Moment, guest_id: int | None = None) -> list[GuessedRide]:
    """The rides of every bout in which a guess was made, open and untold ones included. With a guest, as if alone."""
    return moment.shared(_read, tournament_id, guest_id, moment.shared(_RidesRead))


def guessed_by_onlooker(tournament_id: int, bout_id: int, guest_id: int, moment: Moment) -> list[GuessedRide]:
    """As `guessed_rides` for one guest. All who have guessed in the bout that they watch share one query."""
    if own := moment.shared(_by_guest, tournament_id, bout_id).get(guest_id):
        return _counted(own, moment.shared(_RidesRead))
    return guessed_rides(tournament_id, moment, guest_id)


def judge(guessed: Iterable[GuessedRide], moment: Moment) -> list[Judged]:
    """Every guess on a ride that has been told, in the order of telling. A ride with no guess breaks no streak."""
    told = [ride for ride in guessed if moment.is_past(ride.told_at)]
    streaks, judged = dict[int, int](), []
    for ride in sorted(told, key=lambda ride: (ride.told_at, ride.bout_id, ride.number)):
        for guest_id, choice in ride.choices.items():
            streak = streaks[guest_id] = streaks.get(guest_id, 0) + 1 if choice in ride.right_choices else 0
            judged.append(Judged(ride, guest_id, streak))
    return judged


def earnings(tournament_id: int, moment: Moment, guest_id: int | None = None) -> Counter[int]:
    """The gold won by each guest who has had a guess judged, or by one of them."""
    gold = Counter[int]()
    for each in judge(guessed_rides(tournament_id, moment, guest_id), moment):
        gold[each.guest_id] += each.pay
    return gold


class _RidesRead:
    """Each bout's rides that stand, with no choices yet, and who picked in each. Its guessers share one reading."""

    def __init__(self) -> None:
        self._by_bout: dict[int, list[tuple[GuessedRide, set[str]]]] = {}

    def of(self, bout_ids: Set[int]) -> list[tuple[GuessedRide, set[str]]]:
        found: dict[int, list[tuple[GuessedRide, set[str]]]] = {pk: [] for pk in bout_ids if pk not in self._by_bout}
        if found:
            rides = _rides().filter(bout__in=list(found))
            for pk, bout_id, number, told_at, a_fell, b_fell, *pickers in rides:
                fallen = [side for side, fell in ((Guess.Choice.A, a_fell), (Guess.Choice.B, b_fell)) if fell]
                ride = GuessedRide(pk, bout_id, number, told_at, fallen or [Guess.Choice.NEITHER], {}, {})
                found[bout_id].append((ride, set(pickers)))
            self._by_bout.update(found)
        return [each for bout_id in bout_ids for each in self._by_bout[bout_id]]


def _rides() -> QuerySet[Ride, tuple[Any, ...]]:
    # Django finds a key that is named in a string by catching an error, whose traceback would keep all the readings.
    fell = (KeyTransform("unhorsed", KeyTransform(side, "state_after")) for side in "ab")
    rides = Ride.objects.exclude(status=Ride.Status.VOIDED).order_by("number")
    return rides.values_list("pk", "bout", "number", "told_at", *fell, KT("picks__a__by"), KT("picks__b__by"))


def _guesses(tournament_id: int, only: int | None) -> QuerySet[Guess, Row]:
    guesses = Guess.objects.filter(ride__bout__fixture__tournament=tournament_id, ride__bout__fixture__voided=False)
    if only:
        guesses = guesses.filter(guest=only)
    return guesses.values_list("ride__bout", "ride", "guest", "choice", "pays")


def _by_guest(tournament_id: int, bout_id: int) -> dict[int, list[Row]]:
    guessers, rows = Guess.objects.filter(ride__bout=bout_id).values("guest"), defaultdict(list)
    for row in _guesses(tournament_id, None).filter(guest__in=guessers):
        rows[row[2]].append(row)
    return rows


def _read(tournament_id: int, only: int | None, rides: _RidesRead) -> list[GuessedRide]:
    return _counted(_guesses(tournament_id, only), rides)


def _counted(guesses: Iterable[Row], rides: _RidesRead) -> list[GuessedRide]:
    """A guess stands for the later rides of its bout, at its price, until its guest makes another."""
    made: dict[int, dict[int, tuple[str, int | None]]] = defaultdict(dict)
    standing: dict[int, dict[int, tuple[str, int | None]]] = {}
    found = []
    for bout_id, ride_id, guest_id, choice, pays in guesses:
        made[ride_id][guest_id], standing[bout_id] = (choice, pays), {}
    guessers = {Person(guest_id=guest_id).key: guest_id for guest_id in set().union(*made.values())}
    for ride, pickers in rides.of(standing.keys()):
        counted = standing[ride.bout_id] = standing[ride.bout_id] | made[ride.pk]
        # Someone who is lent a knight after guessing must not gain by falling.
        for picker in pickers & guessers.keys():
            counted.pop(guessers[picker], None)
        choices = {guest_id: choice for guest_id, (choice, _) in counted.items()}
        found.append(GuessedRide(*ride[:-2], choices, {guest_id: pays for guest_id, (_, pays) in counted.items()}))
    return found
