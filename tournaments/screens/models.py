from django.db import models

from tournaments.bouts.models import Bout
from tournaments.campaigns.models import Campaign


class TableReplay(models.Model):
    """A finished bout that the DM has asked the table screen to show again."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="+")
    bout = models.ForeignKey(Bout, models.CASCADE, related_name="+")
    started_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Replay of bout {self.bout_id}"
