from django.db import models
from django.utils import timezone

from tournaments.bouts.models import Bout
from tournaments.campaigns.models import Campaign, Device, Guest
from tournaments.tourneys.models import Tournament

ADDRESS_LENGTH = 2000
# A Discord user's id. The empty alternative is for a guest who has given none.
DISCORD_ID = r"(?:[0-9]{17,20})?"


class ChannelQuerySet(models.QuerySet["Channel"]):
    def current(self) -> "ChannelQuerySet":
        """Without the push channels of devices that are no longer their guest's."""
        return self.filter(models.Q(guest=None) | models.Q(credential=models.F("guest__devices__credential")))

    def of(self, device: Device | None) -> "ChannelQuerySet":
        """That device's own or, with none, the webhook."""
        return self.filter(guest=device.guest_id, credential=device.credential) if device else self.filter(guest=None)

    def working(self) -> "ChannelQuerySet":
        return self.current().exclude(address="")


class Channel(models.Model):
    """Where notices go: the push subscription of a guest's device or, with no guest, the campaign's Discord webhook."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="channels")
    guest = models.ForeignKey(Guest, models.CASCADE, null=True, related_name="+")
    # A secret. It is emptied once the service says that it is gone.
    address = models.CharField(max_length=ADDRESS_LENGTH, blank=True)
    # For push: the browser's keys, and the credential of the device that subscribed.
    keys = models.JSONField(default=dict)
    credential = models.CharField(max_length=64, blank=True)
    made_at = models.DateTimeField(default=timezone.now)
    tried_at = models.DateTimeField(null=True)
    # What went wrong with the last message. Empty if it was delivered.
    trouble = models.CharField(max_length=200, blank=True)

    objects = ChannelQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["campaign"], condition=models.Q(guest=None), name="one_webhook_a_campaign"),
            models.UniqueConstraint(fields=["guest", "credential"], name="one_subscription_a_device"),
        ]

    def __str__(self) -> str:
        return f"Channel {self.pk}"


class Notice(models.Model):
    """Something that a channel has been told, kept so that it is told once, and can be corrected."""

    channel = models.ForeignKey(Channel, models.CASCADE, related_name="notices")
    key = models.CharField(max_length=80)
    bout = models.ForeignKey(Bout, models.CASCADE, null=True, related_name="+")
    tournament = models.ForeignKey(Tournament, models.CASCADE, null=True, related_name="+")
    claim = models.CharField(max_length=40, blank=True)
    # What a correction would quote. Empty if the channel never got these words.
    text = models.TextField(blank=True)
    sent_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["channel", "key"], name="a_notice_is_sent_once")]

    def __str__(self) -> str:
        return self.key


class Preference(models.Model):
    """What a guest wants to hear of. A guest with no row has the defaults."""

    guest = models.OneToOneField(Guest, models.CASCADE, related_name="+")
    turns = models.BooleanField(default=True)
    reminders = models.BooleanField(default=True)
    results = models.BooleanField(default=True)
    champions = models.BooleanField(default=True)
    discord_id = models.CharField(max_length=20, blank=True)

    def __str__(self) -> str:
        return f"Notices for guest {self.guest_id}"


class Presence(models.Model):
    """When someone last had one of the campaign's pages in view. See presence.py."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+")
    who = models.CharField(max_length=30)
    seen_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "who"], name="one_presence_each")]

    def __str__(self) -> str:
        return self.who
