from django.db import models
from django.utils import timezone

from tournaments.campaigns.models import Campaign


class Restoration(models.Model):
    """Marks a campaign that is still being read in, so that one left half-made by a crash can be cleared away."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="+")
    started_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Restoration of campaign {self.campaign_id}"
