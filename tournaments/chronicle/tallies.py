"""Keeps each knight's count of bouts, so that reading it counts again only for those whose bouts have changed.

Practice, voided and untold bouts never count; nor, for a player, does a masked ride.
"""

from collections.abc import Iterable
from typing import Any

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet

from tournaments.bouts.models import Bout, Rider
from tournaments.campaigns.access import Viewer
from tournaments.campaigns.changes import locked
from tournaments.campaigns.models import Knight
from tournaments.chronicle import summaries
from tournaments.chronicle.models import Tally
from tournaments.core.live import Moment
from tournaments.core.refusals import NotFound
from tournaments.tourneys.models import Intervention

RIVALS = 5
# After an upgrade or a restore every knight is due, and play must not wait for them all.
KNIGHTS_AT_A_TIME = 16
WON = Q(bout__winner=F("side"))
LOST = ~WON & ~Q(bout__winner="")
COUNTS = {"bouts": Count("pk"), "wins": Count("pk", filter=WON), "losses": Count("pk", filter=LOST)}


def counted(viewer: Viewer, moment: Moment) -> QuerySet[Rider]:
    """Of every campaign. Narrowed by knight alone, the database starts from their few bouts instead of from all."""
    riders = Rider.objects.filter(
        bout__kind__in=[Bout.Kind.TOURNEY, Bout.Kind.SINGLE],
        bout__status=Bout.Status.FINISHED,
        bout__over_at__lte=moment.now,
    ).order_by()
    return riders if viewer.is_dm else riders.filter(alias="")


def tallies(viewer: Viewer) -> QuerySet[Tally]:
    """Those of the knights who have ridden, the most victorious first."""
    seen = Tally.objects.filter(for_dm=viewer.is_dm)
    own, rode = seen.filter(knight=OuterRef("pk")), Rider.objects.filter(knight=OuterRef("pk"))
    doubtful = viewer.campaign.knights.filter(Exists(own.filter(is_stale=True)) | (~Exists(own) & Exists(rode)))
    due = list(doubtful.order_by().values_list("pk", flat=True))
    for start in range(0, len(due), KNIGHTS_AT_A_TIME):
        with locked(viewer.campaign.pk):
            _store(_count(due[start : start + KNIGHTS_AT_A_TIME], viewer, Moment()))
    ridden = seen.filter(knight__campaign=viewer.campaign, bouts__gt=0)
    return ridden.order_by("-wins", "losses", "knight__name", "knight_id")


def tally_of(knight: Knight, viewer: Viewer) -> Tally:
    """With its rivals."""
    tally = knight.tallies.filter(for_dm=viewer.is_dm, is_stale=False, rivals__isnull=False).first()
    if tally:
        return tally
    with locked(knight.campaign_id):
        moment = Moment()
        counts = _count([knight.pk], viewer, moment)
        if not counts:
            raise NotFound
        counts[0].rivals = _rivals(knight, viewer, moment)
        _store(counts)
        return counts[0]


def _count(knight_ids: list[int], viewer: Viewer, moment: Moment) -> list[Tally]:
    """Of those who are not deleted. The caller holds the lock, so that no action falls between this and storing."""
    by_knight = {row.pop("knight"): row for row in _tallies(counted(viewer, moment).filter(knight__in=knight_ids))}
    # A bout is told with no action at all, so until then its knights are counted at every reading.
    untold = Bout.objects.filter(campaign=viewer.campaign, over_at__gt=moment.now).order_by()
    waiting = set(untold.values_list("riders__knight", flat=True))
    return [
        Tally(knight_id=pk, for_dm=viewer.is_dm, is_stale=pk in waiting, **by_knight.get(pk, {}))
        for pk in Knight.objects.filter(pk__in=knight_ids).values_list("pk", flat=True)
    ]


def _rivals(knight: Knight, viewer: Viewer, moment: Moment) -> list[dict[str, int]]:
    """Those met most often. Each tally is the rival's own."""
    riders = counted(viewer, moment)
    met = riders.filter(bout__in=riders.filter(knight=knight).values("bout")).exclude(knight=knight)
    return list(_tallies(met).order_by(F("bouts").desc(), F("wins").desc(), "knight__name", "knight_id")[:RIVALS])


def _tallies(riders: QuerySet[Rider]) -> QuerySet[Rider, Any]:
    return riders.values("knight").annotate(**COUNTS)


def _store(counts: list[Tally]) -> None:
    renewed = [*COUNTS, "rivals", "is_stale"]
    Tally.objects.bulk_create(counts, update_conflicts=True, unique_fields=["knight", "for_dm"], update_fields=renewed)


def follow_results(bouts: Iterable[Bout], **signal: object) -> None:
    riders = (rider for bout in bouts for rider in bout.sides.values())
    Tally.objects.filter(knight__in=[rider.knight_id for rider in riders]).update(is_stale=True)


def follow_intervention(intervention: Intervention, **signal: object) -> None:
    """In a tourney, an intervention may void any bout, bring one back or lift a mask."""
    if tournament := intervention.tournament:
        mark_field_stale(tournament.pk)
        summaries.mark_stale(tournament)
    else:
        Tally.objects.filter(knight__riders__bout=intervention.bout_id).update(is_stale=True)


def mark_field_stale(tournament_id: int) -> None:
    Tally.objects.filter(knight__entries__tournament=tournament_id).update(is_stale=True)
