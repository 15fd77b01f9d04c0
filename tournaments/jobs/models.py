from django.db import models
from django.utils import timezone

from tournaments.campaigns.models import Campaign


class Job(models.Model):
    """One thing that is due. The row is deleted when it is done, and a replacement is a new row."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="jobs")
    kind = models.CharField(max_length=40)
    key = models.CharField(max_length=80, blank=True)
    data = models.JSONField(default=dict)
    due_at = models.DateTimeField()
    # Nobody may take it before then, because a worker has it or because it has just failed.
    held_until = models.DateTimeField(null=True)
    failures = models.PositiveSmallIntegerField(default=0)
    # When the site last looked at the clock for it. A jump from this shows downtime, or a clock that was changed.
    checked_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["due_at", "pk"]
        constraints = [models.UniqueConstraint(fields=["campaign", "kind", "key"], name="one_job_a_key")]

    def __str__(self) -> str:
        return f"{self.kind}({self.key}) of campaign {self.campaign_id}"
