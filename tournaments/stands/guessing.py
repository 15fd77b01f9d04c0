"""Making a guess, and keeping it when its ride is undone."""

from tournaments.bouts.models import Bout, Ride
from tournaments.bouts.progress import BoutProgress
from tournaments.bouts.reading import read_bout_of
from tournaments.campaigns import topics
from tournaments.campaigns.changes import Action, changing
from tournaments.campaigns.models import Guest
from tournaments.core.refusals import Refused
from tournaments.stands.models import Guess
from tournaments.tourneys.models import Tournament

TOO_LATE = "Too late: that ride has closed or was undone, so your guess was not changed."


def tournament_with_stands(bout_id: int) -> Tournament | None:
    return Tournament.objects.filter(fixtures__bout=bout_id, stands=True).first()


def make_guess(guest: Guest, ride_id: int, choice: str) -> None:
    """It replaces any guess that the guest has made on this ride."""
    with changing(guest.campaign_id) as action:
        bout = read_bout_of(guest.campaign_id, ride_id)
        if not tournament_with_stands(bout.pk):
            raise Refused("The stands are not open for this bout.")
        if any(rider.guest_id == guest.pk for rider in bout.sides.values()):
            raise Refused("You are riding in this bout, so the guesses are for the others.")
        ride = BoutProgress.of(bout).open
        if not ride or (ride.pk, ride.status, bout.status) != (ride_id, Ride.Status.PICKING, Bout.Status.RIDING):
            raise Refused(TOO_LATE)
        if not Guess.objects.filter(ride=ride, guest=guest).update(choice=choice):
            Guess.objects.create(ride=ride, guest=guest, choice=choice)
        action.topics.add(topics.guesses_by(guest.pk))


def wake_guessers(action: Action, bout: Bout, **signal: object) -> None:
    """A ride can change the streak and the purse of whoever has guessed in its bout, on any page."""
    guessers = Guess.objects.filter(ride__bout=bout).order_by().values_list("guest", flat=True).distinct()
    action.topics.update(map(topics.guesses_by, guessers))


def carry_guesses(undone: Ride, again: Ride) -> None:
    """The new ride starts with the guesses of the undone one, which keeps its own in case it comes back."""
    Guess.objects.bulk_create(
        Guess(ride=again, guest_id=guess.guest_id, choice=guess.choice) for guess in undone.guesses.all()
    )
