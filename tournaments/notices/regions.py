from dataclasses import dataclass

from django.template.loader import render_to_string

from tournaments.campaigns import topics
from tournaments.campaigns.models import Guest
from tournaments.core.live import Moment, Region
from tournaments.notices import push
from tournaments.notices.models import Channel, Preference
from tournaments.notices.sending import send_test


@dataclass(frozen=True)
class Deliveries(Region):
    """How the last message fared: on a guest's own channel or, for the DM, on every one."""

    slot = "deliveries"
    watches = (topics.NOTICES, topics.GUESTS)
    campaign_id: int
    guest_id: int | None

    def render(self, moment: Moment) -> str:
        channels = {each.guest_id: each for each in Channel.objects.filter(campaign=self.campaign_id).current()}
        states = {
            guest_id: {"channel": channel, "testing": send_test.pending(self.campaign_id, channel.pk).exists()}
            for guest_id, channel in channels.items()
        }
        context = {"campaign_id": self.campaign_id, "has_push": push.is_available()}
        if self.guest_id:
            return render_to_string("notices/guest.html#device", context | {"state": states.get(self.guest_id)})
        chosen = Preference.objects.filter(guest__campaign=self.campaign_id).exclude(discord_id="")
        pinged = set(chosen.values_list("guest", flat=True)) if None in channels else set()
        guests = [
            {"guest": guest, "state": states.get(guest.pk), "is_pinged": guest.pk in pinged}
            for guest in Guest.objects.filter(campaign=self.campaign_id, removed=False)
        ]
        return render_to_string("notices/dm.html#deliveries", context | {"state": states.get(None), "guests": guests})
