from django.shortcuts import get_object_or_404

from tournaments.campaigns.access import Viewer
from tournaments.tourneys.models import Tournament


def tournament_of(viewer: Viewer, tournament_id: int) -> Tournament:
    """A draft is the DM's alone."""
    tournaments = viewer.campaign.tournaments.all()
    return get_object_or_404(tournaments if viewer.is_dm else tournaments.exclude(opened_at=None), pk=tournament_id)
