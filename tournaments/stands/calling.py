"""Making a call, and keeping it when its ride is undone."""

from tournaments.bouts.models import Bout, Ride
from tournaments.campaigns import topics
from tournaments.campaigns.changes import changing
from tournaments.campaigns.models import Guest
from tournaments.core.refusals import Refused, get_or_not_found
from tournaments.stands.models import Call
from tournaments.tourneys.models import Tournament

TOO_LATE = "Too late: that ride has closed or was undone, so your call was not changed."


def tournament_with_stands(bout_id: int) -> Tournament | None:
    return Tournament.objects.filter(fixtures__bout=bout_id, stands=True).first()


def make_call(guest: Guest, ride_id: int, choice: str) -> None:
    """It replaces any call that the guest has made on this ride."""
    with changing(guest.campaign_id) as action:
        ride = get_or_not_found(Ride.objects.select_related("bout"), pk=ride_id, bout__campaign=action.campaign)
        if not tournament_with_stands(ride.bout_id):
            raise Refused("The stands are not open for this bout.")
        if ride.bout.riders.filter(guest=guest).exists():
            raise Refused("You are riding in this bout, so the calls are for the others.")
        if ride.status != Ride.Status.PICKING or ride.bout.status != Bout.Status.RIDING:
            raise Refused(TOO_LATE)
        ride.calls.update_or_create(guest=guest, defaults={"choice": choice})
        action.topics.add(topics.stands_of(guest.pk))


def carry_calls(undone: Ride, again: Ride, **signal: object) -> None:
    """The new ride starts with the calls of the undone one, which keeps its own in case it comes back."""
    Call.objects.bulk_create(
        Call(ride=again, guest_id=call.guest_id, choice=call.choice) for call in undone.calls.all()
    )
