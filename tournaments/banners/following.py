"""Keeps a deal true as guests come and go and knights change hands. Callers hold the campaign's lock."""

from rules.state import Side
from tournaments.banners.dealing import deal_draft
from tournaments.bouts.clock import keep_clock
from tournaments.bouts.models import Bout, Ride, Rider
from tournaments.bouts.progress import BoutProgress, advance
from tournaments.campaigns.changes import changing
from tournaments.campaigns.models import Guest, Knight, PlayedBy
from tournaments.campaigns.solving import solves_first
from tournaments.core.refusals import Refused, get_or_not_found
from tournaments.jobs.kinds import completing, job_kind
from tournaments.jobs.models import Job
from tournaments.tourneys.models import Tournament
from tournaments.tourneys.ordering_ahead import drop_strays
from tournaments.tourneys.progress import TourneyState


def deal_without(guest: Guest) -> None:
    guest.banners.update(handed_back=True)
    deal_drafts(guest.campaign_id)
    for tournament in Tournament.objects.filter(banners__guest=guest).exclude(opened_at=None):
        assign_riders(tournament)


def deal_again_for(knight: Knight) -> None:
    """After it has changed hands."""
    for tournament in Tournament.objects.filter(deal=True, entrants__knight=knight):
        if tournament.opened_at:
            assign_riders(tournament)
        else:
            deal_draft(tournament)


def deal_drafts(campaign_id: int) -> None:
    for tournament in Tournament.objects.filter(campaign=campaign_id, deal=True, opened_at=None):
        deal_draft(tournament)


def assign_riders(tournament: Tournament) -> None:
    """Give the site's knights to whoever now rides them. Finished bouts count too, since an undo can reopen any."""
    tourney = TourneyState.of(tournament)
    drop_strays(list(tourney.entrants.values()))
    riders = Rider.objects.filter(bout__fixture__tournament=tournament, played_by=PlayedBy.SITE)
    for rider in riders.select_related("bout__fixture"):
        fixture = rider.bout.fixture
        guest_id = tourney.guests_riding(fixture.a, fixture.b)[fixture.a if rider.side == Side.A else fixture.b]
        if guest_id != rider.guest_id:
            rider.guest_id, rider.orders, rider.lapsed = guest_id, None, False
            rider.save(update_fields=["guest", "orders", "lapsed"])
            if rider.bout.status == Bout.Status.RIDING:
                _change_hands(rider)


def _change_hands(rider: Rider) -> None:
    for ride in rider.bout.rides.filter(status=Ride.Status.PICKING):
        ride.picks.pop(Side(rider.side), None)
        ride.save(update_fields=["picks"])
    if rider.is_site:
        site_takes_over.schedule(rider.bout.campaign_id, rider.bout_id)


def ride_on_without(tournament: Tournament, guest: Guest) -> None:
    for bout in Bout.objects.filter(fixture__tournament=tournament, status=Bout.Status.RIDING, riders__guest=guest):
        site_takes_over.schedule(bout.campaign_id, bout.pk)


@job_kind("site-takes-over")
@solves_first
def site_takes_over(job: Job) -> None:
    """Resolve a ride that waited only for a guest who has gone. A job, because the pick may need solving."""
    with completing(job), changing(job.campaign_id) as action:
        progress = BoutProgress.of(get_or_not_found(action.campaign.bouts, pk=int(job.key)))
        ride = progress.open
        if not ride or not ride.picks or (ride.status == Ride.Status.PICKING and progress.waits):
            raise Refused("The ride does not wait for the site.")
        advance(action, progress)
        keep_clock(progress.bout)
