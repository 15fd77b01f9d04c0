"""What only the DM can mend. It follows them from page to page, and everyone else is told that play waits for them."""

from dataclasses import dataclass

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.views.decorators.http import require_POST

from tournaments.bouts.models import Ride
from tournaments.bouts.progress import MOST_RIDES
from tournaments.campaigns.access import Viewer, for_dms
from tournaments.core.live import Lane, Moment, Region
from tournaments.core.responses import done
from tournaments.jobs import running
from tournaments.jobs.kinds import KINDS
from tournaments.notices import regions as notices


@dataclass(frozen=True)
class Troubles(Region):
    slot, lane = "troubles", Lane.LATER
    campaign_id: int
    for_dm: bool

    def render(self, moment: Moment) -> str:
        failing = [KINDS[job.kind] for job in running.failing(self.campaign_id) if job.kind in KINDS]
        rides = Ride.objects.filter(bout__campaign=self.campaign_id, bout__over_at=None, status__in=Ride.OPEN)
        endless = rides.filter(number__gt=MOST_RIDES, bout__is_in_the_yard=False).select_related("bout")
        context = {
            "campaign_id": self.campaign_id,
            "for_dm": self.for_dm,
            "has_fault": bool(failing),
            "stops_play": any(kind.countdown for kind in failing),
            "endless": [ride.bout for ride in endless if moment.is_past(ride.opened_at)],
            "most_rides": MOST_RIDES,
            "undelivered": notices.failing(self.campaign_id) if self.for_dm else [],
        }
        return render_to_string("screens/troubles.html", context).strip()


def troubles_for(viewer: Viewer) -> Troubles | None:
    return Troubles(viewer.campaign.pk, viewer.is_dm) if viewer.guest or viewer.dm else None


@for_dms
@require_POST
def try_again(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    running.try_again(viewer.campaign.pk)
    return done(request)
