"""Keeps what the hall of fame needs of each tourney, so that reading it derives only those that have changed."""

from typing import Any

from django.db.models import Count, Q, QuerySet

from tournaments.bouts.models import Bout
from tournaments.campaigns.changes import locked
from tournaments.chronicle.models import Placing, Summary
from tournaments.core.live import Moment
from tournaments.stakes.spoils import Spoils
from tournaments.tourneys.models import Tournament
from tournaments.tourneys.progress import TourneyState

# After an upgrade or a restore every tourney is due, and play must not wait for them all.
TOURNEYS_AT_A_TIME = 5


def mark_stale(tournament: Tournament, **_: Any) -> None:
    Summary.objects.filter(tournament=tournament).update(is_stale=True)


def bring_up_to_date(tournaments: QuerySet[Tournament]) -> None:
    """Call this before reading the summaries or placings of these tourneys, which are of one campaign."""
    doubtful = tournaments.filter(Q(summary=None) | Q(summary__is_stale=True) | Q(summary__riding__gt=0))
    rows = list(doubtful.values_list("campaign", "pk", "summary__is_stale", "summary__riding"))
    # A bout ends with no action on its tourney, and is told with no action at all.
    untold = Bout.objects.filter(fixture__tournament__in=[pk for _, pk, _, riding in rows if riding])
    untold = untold.filter(fixture__voided=False).exclude(over_at__lte=Moment().now).order_by()
    still_riding = dict(untold.values_list("fixture__tournament").annotate(Count("pk")))
    due = [pk for _, pk, is_stale, riding in rows if is_stale or riding != still_riding.get(pk, 0)]
    for start in range(0, len(due), TOURNEYS_AT_A_TIME):
        # Under the lock, no action can fall between deriving a tourney and storing what was found.
        with locked(rows[0][0]):
            some = Tournament.objects.filter(pk__in=due[start : start + TOURNEYS_AT_A_TIME])
            _store(TourneyState.of_each(some, Moment()))


def _store(tourneys: list[TourneyState]) -> None:
    Summary.objects.filter(tournament__in=[each.tournament for each in tourneys]).delete()
    made = [summarise(each) for each in tourneys]
    Summary.objects.bulk_create(summary for summary, _ in made)
    Placing.objects.bulk_create(placing for _, placings in made for placing in placings)


def summarise(tourney: TourneyState) -> tuple[Summary, list[Placing]]:
    """Nothing is saved. A draft has no placings."""
    summary = Summary(tournament=tourney.tournament, size=len(tourney.entrants), riding=len(tourney.riding))
    if not tourney.tournament.opened_at:
        return summary, []
    draw, spoils = tourney.draw, Spoils(tourney, for_dm=True)
    accounts, open_accounts = spoils.by_seed, Spoils(tourney, for_dm=False).by_seed
    summary.finished = draw.finished
    first = ((draw.champion,) if draw.champion else draw.play_off_offer) if draw.finished else ()
    return summary, [
        Placing(
            summary=summary,
            entrant=entrant,
            is_victor=seed in first,
            renown=spoils.renown[seed],
            mercies=accounts[seed].mercies,
            won=accounts[seed].prize + accounts[seed].won,
            owed=accounts[seed].lost,
            won_openly=open_accounts[seed].prize + open_accounts[seed].won,
            owed_openly=open_accounts[seed].lost,
        )
        for seed, entrant in tourney.entrants.items()
    ]
