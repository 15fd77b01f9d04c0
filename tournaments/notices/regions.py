from dataclasses import dataclass

from django.template.loader import render_to_string

from tournaments.campaigns import topics
from tournaments.campaigns.models import Device, Guest
from tournaments.core.live import Moment, Region
from tournaments.notices import push
from tournaments.notices.models import Channel, Preference
from tournaments.notices.sending import send_test


def failing(campaign_id: int) -> list[str]:
    """Why Discord's last notice failed, if it did. A guest's push is that guest's to mend, and they are told of it."""
    webhook = Channel.objects.filter(campaign=campaign_id).of(None).exclude(trouble="")
    return list(webhook.values_list("trouble", flat=True))


@dataclass(frozen=True)
class Deliveries(Region):
    """How the last message fared: on a guest's device or, for the DM, on every one."""

    slot = "deliveries"
    watches = (topics.NOTICES, topics.GUESTS)
    campaign_id: int
    device: Device | None

    def render(self, moment: Moment) -> str:
        channels = Channel.objects.filter(campaign=self.campaign_id).current()
        context = {"campaign_id": self.campaign_id, "has_push": push.is_available()}
        state = self._state(own) if (own := channels.of(self.device).first()) else None
        if self.device:
            return render_to_string("notices/guest.html#device", context | {"state": state})
        chosen = Preference.objects.filter(guest__campaign=self.campaign_id).exclude(discord_id="")
        pinged = set(chosen.values_list("guest", flat=True))
        guests = [
            {
                "guest": guest,
                "states": [self._state(each) for each in channels if each.guest_id == guest.pk],
                "has_push": any(each.address for each in channels if each.guest_id == guest.pk),
                "is_pinged": guest.pk in pinged,
            }
            for guest in Guest.objects.filter(campaign=self.campaign_id, removed=False)
        ]
        return render_to_string("notices/dm.html#deliveries", context | {"state": state, "guests": guests})

    def _state(self, channel: Channel) -> dict[str, object]:
        return {"channel": channel, "testing": send_test.pending(self.campaign_id, channel.pk).exists()}
