"""The link by which an absent player reads a chronicle."""

from tournaments.campaigns.changes import changing
from tournaments.chronicle.models import SharedLink
from tournaments.core.refusals import get_or_not_found
from tournaments.tourneys.models import Tournament


def share(tournament: Tournament) -> None:
    """A second tap keeps the link that may already have been sent."""
    with changing(tournament.campaign_id) as action:
        SharedLink.objects.get_or_create(tournament=get_or_not_found(action.campaign.tournaments, pk=tournament.pk))


def revoke(tournament: Tournament) -> None:
    with changing(tournament.campaign_id):
        SharedLink.objects.filter(tournament=tournament).delete()
