"""Deleting a campaign or a tourney, and counting what would go with it."""

from datetime import timedelta

from django.db.models import Exists, OuterRef
from django.utils import timezone

from tournaments.backups import hidden
from tournaments.bouts.models import Bout, BoutQuerySet, Rider
from tournaments.campaigns.changes import changing
from tournaments.campaigns.guests import unused_join_code
from tournaments.campaigns.knights import forget_strangers
from tournaments.campaigns.models import Campaign, Knight
from tournaments.chronicle.tallies import mark_field_stale
from tournaments.core.refusals import get_or_not_found
from tournaments.screens.models import TableReplay
from tournaments.tourneys.clocks import keep_clocks_and_pace
from tournaments.tourneys.models import Entrant, Tournament
from tournaments.wagers.models import Bet

LEFT_TO_THE_WORKER_AFTER = timedelta(minutes=1)

# How many there are, and what to call one and several.
Loss = tuple[int, str, str]


def lost_with_campaign(campaign: Campaign) -> list[str]:
    return _in_words(
        (campaign.knights.count(), "knight, with sheet and arms", "knights, with their sheets and arms"),
        (campaign.guests.filter(removed=False).count(), "player", "players"),
        (campaign.tournaments.count(), "tourney, with its chronicle", "tourneys, with their chronicles"),
        *_bouts(Bout.objects.filter(campaign=campaign)),
        (Bet.objects.filter(tournament__campaign=campaign).count(), "bet", "bets"),
    )


def lost_with_tourney(tournament: Tournament) -> list[str]:
    entered_elsewhere = Entrant.objects.filter(knight=OuterRef("pk")).exclude(tournament=tournament)
    rode_elsewhere = Rider.objects.filter(knight=OuterRef("pk")).exclude(bout__fixture__tournament=tournament)
    strangers = Knight.objects.filter(
        ~Exists(entered_elsewhere), ~Exists(rode_elsewhere), entries__tournament=tournament, on_roster=False
    )
    return _in_words(
        (tournament.entrants.count(), "entrant's place in the draw", "entrants' places in the draw"),
        *_bouts(Bout.objects.filter(fixture__tournament=tournament)),
        (tournament.bets.count(), "bet", "bets"),
        (strangers.count(), "generated knight who appears nowhere else", "generated knights who appear nowhere else"),
    )


def delete_campaign(campaign_id: int) -> None:
    with changing(campaign_id) as action:
        hidden.hide(action.campaign, for_at_most=LEFT_TO_THE_WORKER_AFTER)
    hidden.clear(campaign_id)


def delete_tourney(tournament: Tournament) -> None:
    """Its bouts are the bulk of it. They move to a hidden campaign, which is then cleared in short steps."""
    with changing(tournament.campaign_id) as action:
        tournament = get_or_not_found(action.campaign.tournaments, pk=tournament.pk)
        knights = list(tournament.entrants.values_list("knight", flat=True))
        remains = Campaign.objects.create(name="Being deleted", join_code=unused_join_code())
        hidden.hide(remains, for_at_most=LEFT_TO_THE_WORKER_AFTER)
        Bout.objects.filter(fixture__tournament=tournament).update(campaign=remains)
        Rider.objects.filter(bout__campaign=remains).update(knight=None, guest=None)
        TableReplay.objects.filter(bout__campaign=remains).delete()
        mark_field_stale(tournament.pk)
        tournament.delete()
        forget_strangers(knights)
        keep_clocks_and_pace(action.campaign.pk)
    hidden.clear(remains.pk)


def _bouts(bouts: BoutQuerySet) -> list[Loss]:
    now = timezone.now()
    return [
        (bouts.told(now).count(), "finished bout", "finished bouts"),
        (bouts.in_the_lists(now).count(), "bout that is still being ridden", "bouts that are still being ridden"),
    ]


def _in_words(*losses: Loss) -> list[str]:
    return [f"{number:,} {one if number == 1 else many}" for number, one, many in losses if number]
