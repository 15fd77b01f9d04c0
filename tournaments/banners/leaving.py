"""A guest leaves a tourney, and the site rides their own knights until they are back."""

from tournaments.bouts import clock
from tournaments.bouts.models import Rider
from tournaments.campaigns.access import Person
from tournaments.campaigns.models import Guest
from tournaments.tourneys.changes import changing_tourney, log
from tournaments.tourneys.details import GuestCameBack
from tournaments.tourneys.models import Tournament


def set_away(tournament: Tournament, guest: Guest, *, away: bool) -> None:
    """Finished bouts count too, since an undo can reopen any. The caller holds the lock."""
    tournament.entrants.filter(knight__guest=guest).update(away=away)
    Rider.objects.filter(bout__fixture__tournament=tournament, knight__guest=guest).update(lapsed=away)


def come_back(guest: Guest) -> None:
    """The site stops riding for a guest, whether they left or let a clock run out."""
    clock.come_back(guest.campaign_id, guest.pk)
    for tournament in Tournament.objects.filter(entrants__knight__guest=guest, entrants__away=True).distinct():
        with changing_tourney(tournament) as (action, tourney):
            set_away(tournament, guest, away=False)
            if not tourney.is_over:
                log(action, tournament, Person(guest_id=guest.pk), GuestCameBack(guest.name))
