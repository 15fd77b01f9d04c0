from dataclasses import replace
from typing import Any

from django.db import models
from django.urls import reverse

from rules.ruleset import Ruleset
from rules.rulesets import ruleset_for
from tournaments.campaigns.models import Campaign
from tournaments.core import limits


def as_data(ruleset: Ruleset) -> dict[str, Any]:
    """Without its name."""
    return {"ruleset": ruleset.key, "options": replace(ruleset, house_name="").options}


class HouseRules(models.Model):
    """Nothing points here. A bout or a tourney copies the options, and the name among them, so an edit reaches none."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="house_rules")
    name = models.CharField(max_length=limits.NAME_LENGTH)
    # See `as_data`.
    rules = models.JSONField()

    class Meta:
        ordering = ["pk"]
        verbose_name = "set of house rules"

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("edit-house-rules", args=[self.campaign_id, self.pk])

    @property
    def key(self) -> str:
        return f"house_{self.pk}"

    @property
    def ruleset(self) -> Ruleset:
        return replace(ruleset_for(self.rules["ruleset"], self.rules["options"]), house_name=self.name)
