"""Making a guess, and keeping it when its ride is undone."""

from tournaments.bouts.models import Bout, Ride
from tournaments.bouts.progress import BoutProgress
from tournaments.bouts.reading import read_bout_of
from tournaments.campaigns import topics
from tournaments.campaigns.changes import Action, changing
from tournaments.campaigns.models import Guest
from tournaments.campaigns.solving import solves_first
from tournaments.core.live import Moment
from tournaments.core.refusals import Refused
from tournaments.stands.judging import guessed_in
from tournaments.stands.models import Guess
from tournaments.stands.prices import prices
from tournaments.tourneys.models import Tournament

TOO_LATE = "Too late: that ride has closed or was undone, so your guess was not changed."


def has_stands(bout_id: int) -> bool:
    return Tournament.objects.filter(fixtures__bout=bout_id, stands=True).exists()


@solves_first
def make_guess(guest: Guest, ride_id: int, choice: str, offered: int | None = None) -> None:
    """It replaces any other guess of the guest's. The one that already stands keeps its price, as its button says."""
    with changing(guest.campaign_id) as action:
        bout = read_bout_of(guest.campaign_id, ride_id)
        bout.campaign = action.campaign
        if not has_stands(bout.pk):
            raise Refused("The stands are not open for this bout.")
        if any(rider.guest_id == guest.pk for rider in bout.sides.values()):
            raise Refused("You are riding in this bout, so the guesses are for the others.")
        progress = BoutProgress.of(bout)
        ride = progress.open
        if not ride or (ride.pk, ride.status, bout.status) != (ride_id, Ride.Status.PICKING, Bout.Status.RIDING):
            raise Refused(TOO_LATE)
        action.topics |= {topics.guesses_by(guest.pk), topics.guesses_on(bout.pk)}
        guessed = guessed_in(bout.pk, Moment(), guest.pk)
        standing = next((each.guesses.get(guest.pk) for each in guessed if each.pk == ride.pk), None)
        if standing and standing.choice == choice:
            return
        pays = prices(progress)[choice]
        if offered not in (None, pays):
            raise Refused(f"That guess now pays {pays} gold. Tap it again if you still want it.")
        if not Guess.objects.filter(ride=ride, guest=guest).update(choice=choice, pays=pays):
            Guess.objects.create(ride=ride, guest=guest, choice=choice, pays=pays)


def wake_guessers(action: Action, bout: Bout, **signal: object) -> None:
    """A ride can change the purse of whoever has guessed in its bout, on any page."""
    guessers = Guess.objects.filter(ride__bout=bout).order_by().values_list("guest", flat=True).distinct()
    action.topics.update(map(topics.guesses_by, guessers))


def carry_guesses(undone: Ride, again: Ride) -> None:
    """The new ride starts with the guesses of the undone one, which keeps its own in case it comes back."""
    Guess.objects.bulk_create(
        Guess(ride=again, guest_id=guess.guest_id, choice=guess.choice, pays=guess.pays)
        for guess in undone.guesses.all()
    )
