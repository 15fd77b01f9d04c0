"""Champions, titles and rivals, as one viewer may know them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from tournaments.bouts.models import Bout, Rider
from tournaments.bouts.visibility import Seen, seen_as
from tournaments.campaigns.access import Viewer
from tournaments.campaigns.models import Knight, PlayedBy
from tournaments.chronicle.models import Tally
from tournaments.chronicle.summaries import bring_up_to_date
from tournaments.tourneys.models import Entrant, Tournament


@dataclass(frozen=True)
class Laurel:
    """A tourney, and whoever holds first place in it once it is over."""

    tournament: Tournament
    victors: list[Seen]


def known_knights(viewer: Viewer) -> QuerySet[Knight]:
    """A player knows of the DM's knights only once they have shown their faces in the lists."""
    knights = Knight.objects.filter(campaign=viewer.campaign)
    if viewer.is_dm:
        return knights
    rode = Rider.objects.filter(knight=OuterRef("pk"), alias="").exclude(bout__kind=Bout.Kind.PRACTICE)
    entered = Entrant.objects.filter(knight=OuterRef("pk"), alias="", tournament__opened_at__isnull=False)
    return knights.filter(Q(played_by=PlayedBy.PLAYER) | Exists(rode) | Exists(entered))


def laurels(tournaments: Iterable[Tournament], viewer: Viewer) -> list[Laurel]:
    """Of tourneys that were read with their summaries."""
    found = {each.pk: Laurel(each, []) for each in tournaments}
    victors = Entrant.objects.filter(tournament__in=list(found), placing__is_victor=True)
    for each in victors.select_related("knight"):
        seen = seen_as(each.name, each.knight.arms, each.alias, each.knight_id, for_dm=viewer.is_dm)
        found[each.tournament_id].victors.append(seen)
    return list(found.values())


def titles(knight: Knight, viewer: Viewer) -> list[int]:
    """The ids of the tourneys that a knight has won, newest first."""
    bring_up_to_date(viewer.campaign.tournaments.exclude(opened_at=None))
    entries = knight.entries.all() if viewer.is_dm else knight.entries.filter(alias="")
    return list(entries.filter(placing__is_victor=True).order_by("-tournament_id").values_list("tournament", flat=True))


def rivals(tally: Tally) -> list[dict[str, Any]]:
    """Under the names and arms that they bear today."""
    met = tally.rivals or []
    knights = Knight.objects.in_bulk([each["knight"] for each in met])
    return [each | {"knight": knights[each["knight"]]} for each in met if each["knight"] in knights]
