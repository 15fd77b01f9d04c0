from django.db import models
from django.utils import timezone


class Submission(models.Model):
    """A form that was sent lately, kept so that it acts only once if it is sent again."""

    digest = models.CharField(max_length=64, primary_key=True)
    # Where its answer led. Empty until it has been answered.
    location = models.TextField(blank=True)
    sent_at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return self.digest
