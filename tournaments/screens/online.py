"""Play online: the button in the hall of a laptop's own DM."""

from dataclasses import dataclass

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.views.decorators.http import require_POST

from tournaments.campaigns import topics
from tournaments.campaigns.access import Viewer, for_dms
from tournaments.campaigns.models import Campaign
from tournaments.core.addresses import is_at_the_laptop
from tournaments.core.live import Moment, Region
from tournaments.core.refusals import NotFound
from tournaments.core.responses import done
from tournaments.core.tunnel import program, running, state
from tournaments.screens.controlling import show_online


@dataclass(frozen=True)
class Online(Region):
    slot = "online"
    watches = (topics.ONLINE, topics.ACCESS)
    campaign_id: int

    def render(self, moment: Moment) -> str:
        campaign = Campaign.objects.get(pk=self.campaign_id)
        context = {"campaign": campaign, "tunnel": state.current, "must_download": not program.find()}
        return render_to_string("screens/online.html", context)


def online_regions(request: HttpRequest, viewer: Viewer) -> list[Region]:
    return [Online(viewer.campaign.pk)] if viewer.is_dm and is_at_the_laptop(request) and state.listening_port() else []


@for_dms
@require_POST
def play_online(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    if not is_at_the_laptop(request):
        raise NotFound
    if "close" in request.POST:
        running.close_tunnel()
    else:
        running.open_tunnel(show_online, may_download="download" in request.POST)
    return done(request)
