"""Which of their own rides a player has watched. It is kept only for bouts with a clock, which ride on without them."""

from datetime import datetime

from django.db.models import F, QuerySet

from tournaments.bouts.models import Bout, Ride, Rider
from tournaments.campaigns.changes import locked
from tournaments.campaigns.models import Guest


def unwatched(guest: Guest, now: datetime) -> QuerySet[Ride]:
    """Bout by bout, in the order of riding."""
    return Ride.objects.filter(
        bout__riders__guest=guest,
        number__gt=F("bout__riders__rides_watched"),
        bout__clock__isnull=False,
        bout__one_device=False,
        bout__status__in=[Bout.Status.RIDING, Bout.Status.FINISHED],
        status=Ride.Status.RESOLVED,
        told_at__range=(guest.joined_at, now),
    ).order_by("bout_id", "number")


def mark_watched(guest: Guest, rides: QuerySet[Ride]) -> None:
    """These, and all before them in their bouts. No live region shows it, so it is no action."""
    with locked(guest.campaign_id):
        latest = dict(rides.filter(status=Ride.Status.RESOLVED).order_by("number").values_list("bout", "number"))
        for bout_id, number in latest.items():
            Rider.objects.filter(bout=bout_id, guest=guest, rides_watched__lt=number).update(rides_watched=number)
