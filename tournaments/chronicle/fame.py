"""Records, rivals and titles. Practice, voided and untold bouts never count; nor, for a player, does a masked ride."""

from dataclasses import dataclass
from itertools import islice
from typing import Any

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet

from rules.draws import Format
from tournaments.bouts.models import Bout, Rider
from tournaments.bouts.visibility import Seen, seen_as
from tournaments.campaigns.access import Viewer
from tournaments.campaigns.models import Knight, PlayedBy
from tournaments.core.live import Moment
from tournaments.tourneys.models import Entrant, Intervention, Tournament
from tournaments.tourneys.progress import TourneyState

RIVALS = 5
WON = Q(bout__winner=F("side"))
LOST = ~WON & ~Q(bout__winner="")
TALLY = {"bouts": Count("pk"), "wins": Count("pk", filter=WON), "losses": Count("pk", filter=LOST)}


@dataclass(frozen=True)
class Laurel:
    """A tourney, and whoever holds first place in it once it is over."""

    tournament: Tournament
    size: int
    finished: bool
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


def records(viewer: Viewer, moment: Moment) -> list[dict[str, Any]]:
    """One row for each knight who has ridden, the most victorious first."""
    riders = counted(viewer, moment).filter(bout__campaign=viewer.campaign)
    tallies = {row["knight"]: row for row in riders.values("knight").annotate(**TALLY)}
    knights = viewer.campaign.knights.values("pk", "name", "arms", "retired")
    rows = [{**knight, **tallies[knight["pk"]]} for knight in knights if knight["pk"] in tallies]
    return sorted(rows, key=lambda row: (-row["wins"], row["losses"]))


def laurels(tournaments: list[Tournament], viewer: Viewer, moment: Moment) -> list[Laurel]:
    found = []
    for tourney in TourneyState.of_each(tournaments, moment):
        finished = bool(tourney.tournament.opened_at) and tourney.draw.finished
        first = [tourney.entrants[seed] for seed in _first_placed(tourney)] if finished else []
        victors = [seen_as(e.name, e.knight.arms, e.alias, e.knight_id, for_dm=viewer.is_dm) for e in first]
        found.append(Laurel(tourney.tournament, len(tourney.entrants), finished, victors))
    return found


def newest_laurels(tournaments: QuerySet[Tournament], champions: int, viewer: Viewer, moment: Moment) -> list[Laurel]:
    """Of the newest tourneys, back to where this many are finished. Only deriving one tells, so no more are derived."""
    found: list[Laurel] = []
    rest = iter(tournaments)
    while (wanted := champions - sum(laurel.finished for laurel in found)) and (some := list(islice(rest, wanted))):
        found += laurels(some, viewer, moment)
    return found


def _first_placed(tourney: TourneyState) -> tuple[int, ...]:
    return (tourney.draw.champion,) if tourney.draw.champion else tourney.draw.play_off_offer


def titles(knight: Knight, viewer: Viewer, moment: Moment) -> list[Laurel]:
    # Deriving a tourney is the slow part, so the eliminations that the knight was plainly put out of are passed over.
    defeats = counted(viewer, moment).filter(LOST, knight=knight).values("bout__fixture__tournament")
    losses = dict(defeats.annotate(count=Count("pk")).values_list("bout__fixture__tournament", "count"))
    lives: dict[str, int] = {Format.SINGLE: 1, Format.DOUBLE: 2}
    entered = Tournament.objects.filter(entrants__knight=knight, opened_at__isnull=False)
    # A disqualification or a challenge can hand the title to a knight who was beaten.
    upset = set(entered.filter(interventions__kind=Intervention.Kind.WITHDRAW).values_list("pk", flat=True))
    hopeful = [
        each
        for each in entered
        if each.pk in upset
        or each.rulings.get("challenges")
        or each.format not in lives
        or losses.get(each.pk, 0) < lives[each.format]
    ]
    return [
        laurel
        for laurel in laurels(hopeful, viewer, moment)
        if any(victor.knight_id == knight.pk for victor in laurel.victors)
    ]


def rivals(knight: Knight, viewer: Viewer, moment: Moment) -> list[dict[str, Any]]:
    """Those met most often. Each tally is the rival's own."""
    riders = counted(viewer, moment)
    met = riders.filter(bout__in=riders.filter(knight=knight).values("bout")).exclude(knight=knight)
    tallies = met.values("knight", "knight__name", "knight__arms").annotate(**TALLY)
    keenest = tallies.order_by(F("bouts").desc(), F("wins").desc(), "knight__name", "knight")
    return [dict(row) for row in keenest[:RIVALS]]
