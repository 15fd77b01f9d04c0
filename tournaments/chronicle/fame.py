"""Records, rivals and titles. Practice, voided and untold bouts never count; nor, for a player, does a masked ride."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet

from tournaments.bouts.models import Bout, Rider
from tournaments.bouts.visibility import Seen, seen_as
from tournaments.campaigns.access import Viewer
from tournaments.campaigns.models import Knight, PlayedBy
from tournaments.chronicle.summaries import bring_up_to_date
from tournaments.core.live import Moment
from tournaments.tourneys.models import Entrant, Tournament

RIVALS = 5
WON = Q(bout__winner=F("side"))
LOST = ~WON & ~Q(bout__winner="")
TALLY = {"bouts": Count("pk"), "wins": Count("pk", filter=WON), "losses": Count("pk", filter=LOST)}


@dataclass(frozen=True)
class Laurel:
    """A tourney, and whoever holds first place in it once it is over."""

    tournament: Tournament
    size: int
    victors: list[Seen]


def known_knights(viewer: Viewer) -> QuerySet[Knight]:
    """A player knows of the DM's knights only once they have shown their faces in the lists."""
    knights = Knight.objects.filter(campaign=viewer.campaign)
    if viewer.is_dm:
        return knights
    rode = Rider.objects.filter(knight=OuterRef("pk"), alias="").exclude(bout__kind=Bout.Kind.PRACTICE)
    entered = Entrant.objects.filter(knight=OuterRef("pk"), alias="", tournament__opened_at__isnull=False)
    return knights.filter(Q(played_by=PlayedBy.PLAYER) | Exists(rode) | Exists(entered))


def counted(viewer: Viewer, moment: Moment) -> QuerySet[Rider]:
    """Of every campaign. Narrowed by knight alone, the database starts from their few bouts instead of from all."""
    riders = Rider.objects.filter(
        bout__kind__in=[Bout.Kind.TOURNEY, Bout.Kind.SINGLE],
        bout__status=Bout.Status.FINISHED,
        bout__over_at__lte=moment.now,
    ).order_by()
    return riders if viewer.is_dm else riders.filter(alias="")


def records(viewer: Viewer, moment: Moment) -> QuerySet[Rider, Any]:
    """One row for each knight who has ridden, the most victorious first."""
    riders = counted(viewer, moment).filter(bout__campaign=viewer.campaign).exclude(knight=None)
    who = {"name_now": F("knight__name"), "arms_now": F("knight__arms"), "retired": F("knight__retired")}
    tallies = riders.values("knight", **who).annotate(**TALLY)
    return tallies.order_by(F("wins").desc(), F("losses").asc(), "knight__name", "knight")


def laurels(tournaments: Iterable[Tournament], viewer: Viewer) -> list[Laurel]:
    """Of tourneys that were read with their summaries."""
    found = {each.pk: Laurel(each, each.summary.size, []) for each in tournaments}
    victors = Entrant.objects.filter(tournament__in=list(found), placing__is_victor=True)
    for each in victors.select_related("knight"):
        seen = seen_as(each.name, each.knight.arms, each.alias, each.knight_id, for_dm=viewer.is_dm)
        found[each.tournament_id].victors.append(seen)
    return list(found.values())


def titles(knight: Knight, viewer: Viewer) -> QuerySet[Tournament]:
    entries = knight.entries.all() if viewer.is_dm else knight.entries.filter(alias="")
    bring_up_to_date(Tournament.objects.filter(pk__in=entries.values("tournament")))
    won = entries.filter(placing__is_victor=True).values("tournament")
    return Tournament.objects.filter(pk__in=won).select_related("summary")


def rivals(knight: Knight, viewer: Viewer, moment: Moment) -> list[dict[str, Any]]:
    """Those met most often. Each tally is the rival's own."""
    riders = counted(viewer, moment)
    met = riders.filter(bout__in=riders.filter(knight=knight).values("bout")).exclude(knight=knight)
    tallies = met.values("knight", "knight__name", "knight__arms").annotate(**TALLY)
    keenest = tallies.order_by(F("bouts").desc(), F("wins").desc(), "knight__name", "knight")
    return [dict(row) for row in keenest[:RIVALS]]
