"""The live parts of a campaign's front page."""

from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet
from django.template.loader import render_to_string

from rules.state import Side
from tournaments.autopilot.show import as_shown
from tournaments.banners.regions import own_banner
from tournaments.bouts import herald
from tournaments.bouts.models import Bout
from tournaments.bouts.visibility import Seen, see_both
from tournaments.campaigns import topics
from tournaments.campaigns.access import Person
from tournaments.campaigns.models import Campaign
from tournaments.core.live import Moment, Region
from tournaments.screens.tourney import outlooks
from tournaments.tourneys.bracket import BracketLayout
from tournaments.tourneys.progress import TourneyState

RECENT_BOUTS = 6
RECENT_TOURNEYS = 3


@dataclass(frozen=True)
class Lists(Region):
    """What is being ridden, and what was ridden lately."""

    slot = "lists"
    watches = (topics.RESULTS,)
    campaign_id: int
    person: Person

    def render(self, moment: Moment) -> str:
        campaign, for_dm = Campaign.objects.get(pk=self.campaign_id), self.person.is_dm
        tournaments = campaign.tournaments.all() if for_dm else campaign.tournaments.exclude(opened_at=None)
        latest = tournaments.values_list("pk", flat=True)[:RECENT_TOURNEYS]
        stored = [TourneyState.shared(pk, moment) for pk in latest]
        tourneys = stored if for_dm else [as_shown(each) for each in stored]
        unshown = [
            meeting.pk
            for whole, shown in zip(stored, tourneys, strict=True)
            for key, meeting in whole.meetings.items()
            if key not in shown.meetings
        ]
        bouts = campaign.bouts.exclude(fixture__in=unshown)
        riding = self._listed(bouts.in_the_lists(moment.now).exclude(status=Bout.Status.INVITED))
        recent = bouts.told(moment.now).exclude(kind=Bout.Kind.PRACTICE).order_by("-over_at")[:RECENT_BOUTS]
        guest_id = self.person.guest_id
        context = {
            "campaign": campaign,
            "for_dm": for_dm,
            "brackets": [BracketLayout(tourney, for_dm=for_dm) for tourney in tourneys],
            "own_banners": [own_banner(each, guest_id) for each in tourneys if guest_id and not each.draw.finished],
            "outlooks": [each for tourney in tourneys for each in outlooks(tourney, guest_id)] if guest_id else [],
            "riding": [
                each for each in riding if not (each["bout"].is_in_the_yard or moment.is_past(each["bout"].over_at))
            ],
            "recent": [
                each | {"verdict": herald.verdict(each["bout"].outcome, each["riders"])}
                for each in self._listed(recent)
            ],
        }
        return render_to_string("screens/hall.html#lists", context)

    def _listed(self, bouts: QuerySet[Bout]) -> list[dict[str, Any]]:
        return [
            {"bout": bout, "riders": self._as_armed_today(bout)} for bout in bouts.prefetch_related("riders__knight")
        ]

    def _as_armed_today(self, bout: Bout) -> dict[Side, Seen]:
        """A finished bout keeps the arms that were borne in it, but the hall shows each knight in one coat."""
        for rider in bout.sides.values():
            rider.arms = rider.knight.arms if rider.knight else rider.arms
        return see_both(bout, for_dm=self.person.is_dm)


@dataclass(frozen=True)
class Company(Region):
    """For a guest, their knights or those free to claim. For the DM, who has arrived."""

    slot = "company"
    watches = (topics.GUESTS,)
    campaign_id: int
    person: Person

    def render(self, moment: Moment) -> str:
        campaign = Campaign.objects.get(pk=self.campaign_id)
        roster = campaign.knights.on_roster()
        context: dict[str, Any] = {"campaign": campaign}
        if self.person.is_dm:
            context |= {"guests": arrivals(campaign), "has_knights": roster.exists()}
            return render_to_string("screens/hall.html#arrivals", context)
        context |= {
            "own": roster.filter(guest=self.person.guest_id).select_related("lender"),
            "lent": roster.filter(lender=self.person.guest_id).select_related("guest"),
            "free": roster.free(),
        }
        return render_to_string("screens/hall.html#players", context)


def arrivals(campaign: Campaign) -> list[dict[str, Any]]:
    knights = campaign.knights.on_roster().exclude(guest=None)
    return [
        {"name": guest.name, "knights": [knight for knight in knights if knight.guest_id == guest.pk]}
        for guest in campaign.guests.filter(removed=False)
    ]
