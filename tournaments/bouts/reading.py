"""The rows of one bout, which every pick and every live region of its page starts from."""

from django.db.models import QuerySet

from rules.state import Side
from tournaments.bouts.models import Bout, Ride, Rider
from tournaments.core.prepared import prepared
from tournaments.core.refusals import NotFound

# More rides than any bout has.
ANY_RIDE = 2**31 - 1


def read_bout(bout_id: int) -> Bout:
    """With its riders, and their guests."""
    if not (riders := _riders_in(bout_id)):
        raise Bout.DoesNotExist
    return _with_sides(riders)


def read_bout_of(campaign_id: int, ride_id: int) -> Bout:
    """For an action, which names the ride that it answers."""
    if not (riders := _riders_of(campaign_id, ride_id)):
        raise NotFound
    return _with_sides(riders)


def latest_rides(bout_id: int, up_to: int | None = None) -> list[Ride]:
    """The last three that stand, newest first: enough for an open ride, the one on stage and the one before it."""
    return _latest_rides(bout_id, up_to or ANY_RIDE)


def _with_sides(riders: list[Rider]) -> Bout:
    bout = riders[0].bout
    bout.sides = {Side(rider.side): rider for rider in riders}
    for rider in riders:
        rider.bout = bout
    return bout


@prepared
def _riders_in(bout_id: int) -> QuerySet[Rider]:
    return Rider.objects.filter(bout=bout_id).select_related("bout", "guest")


@prepared
def _riders_of(campaign_id: int, ride_id: int) -> QuerySet[Rider]:
    return Rider.objects.filter(bout__campaign=campaign_id, bout__rides=ride_id).select_related("bout")


@prepared
def _latest_rides(bout_id: int, up_to: int) -> QuerySet[Ride]:
    rides = Ride.objects.filter(bout=bout_id, number__lte=up_to).exclude(status=Ride.Status.VOIDED)
    return rides.order_by("-number")[:3]
