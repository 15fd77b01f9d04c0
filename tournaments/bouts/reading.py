"""The rows of one bout, which every pick and every live region of its page starts from."""

from rules.state import Side
from tournaments.bouts.models import Bout, Ride, Rider
from tournaments.core.refusals import NotFound

# Unordered, because Django takes longer to order so wide a query than the database does to answer it.
RIDERS = Rider.objects.select_related("bout").order_by()
NEWEST_FIRST = Ride.objects.exclude(status=Ride.Status.VOIDED).order_by("-number")


def read_bout(bout_id: int) -> Bout:
    """With its riders, and their guests."""
    riders = list(RIDERS.filter(bout=bout_id).select_related("guest"))
    if not riders:
        raise Bout.DoesNotExist
    return _with_sides(riders)


def read_bout_of(campaign_id: int, ride_id: int) -> Bout:
    """For an action, which names the ride that it answers."""
    riders = list(RIDERS.filter(bout__campaign=campaign_id, bout__rides=ride_id))
    if not riders:
        raise NotFound
    return _with_sides(riders)


def latest_rides(bout_id: int, up_to: int | None = None) -> list[Ride]:
    """The last three that stand, newest first: enough for an open ride, the one on stage and the one before it."""
    rides = NEWEST_FIRST.filter(bout=bout_id)
    if up_to:
        rides = rides.filter(number__lte=up_to)
    return list(rides[:3])


def _with_sides(riders: list[Rider]) -> Bout:
    bout = riders[0].bout
    bout.sides = {Side(rider.side): rider for rider in sorted(riders, key=lambda rider: rider.side)}
    for rider in riders:
        rider.bout = bout
    return bout
