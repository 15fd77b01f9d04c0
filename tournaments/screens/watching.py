"""What a player can do beneath the table screen, when it is on their own device."""

from dataclasses import dataclass

from django.template.loader import render_to_string

from tournaments.autopilot.show import ShowSchedule
from tournaments.banners.regions import DealOffer
from tournaments.campaigns.models import Campaign
from tournaments.core.live import Moment, Region
from tournaments.screens.table import featured_bout
from tournaments.stands.regions import Guesses
from tournaments.tourneys.models import Tournament


@dataclass(frozen=True)
class OwnPart(Region):
    """A guest's guess on the bout that the screen shows, and the way to its page for everything else."""

    slot = "own_part"
    campaign_id: int
    guest_id: int

    def render(self, moment: Moment) -> str:
        schedule = ShowSchedule(self.campaign_id, moment)
        bout_id = None if schedule.playing else featured_bout(Campaign.objects.get(pk=self.campaign_id), schedule)
        if not bout_id or not (tournament := Tournament.objects.filter(fixtures__bout=bout_id).first()):
            return ""
        context = {
            "tournament": tournament,
            "bout_id": bout_id,
            "guesses": tournament.stands and Guesses(tournament.pk, bout_id, self.guest_id).render(moment),
            "offer": tournament.deal and DealOffer(tournament.pk, self.guest_id).render(moment),
        }
        return render_to_string("screens/watch.html#own_part", context)
