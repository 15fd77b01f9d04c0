"""Word of a tourney that has opened, which follows a guest from page to page."""

from dataclasses import dataclass

from django.template.loader import render_to_string

from tournaments.autopilot.show import as_shown
from tournaments.campaigns import topics
from tournaments.campaigns.access import Viewer
from tournaments.core.live import Lane, Moment, Region
from tournaments.tourneys.models import Tournament
from tournaments.tourneys.progress import TourneyState


@dataclass(frozen=True)
class News(Region):
    """The tourney that opened last, until it is finished. It is the same for all: news.js hides what has been read."""

    slot, lane = "news", Lane.LATER
    watches = (topics.RESULTS,)
    campaign_id: int

    def render(self, moment: Moment) -> str:
        opened = Tournament.objects.filter(campaign=self.campaign_id).exclude(opened_at=None)
        latest = opened.order_by("-opened_at", "-pk").first()
        if not latest or as_shown(TourneyState.shared(latest.pk, moment)).draw.finished:
            return ""
        return render_to_string("screens/news.html", {"tournament": latest})


def news_for(viewer: Viewer) -> News | None:
    return News(viewer.campaign.pk) if viewer.guest else None
