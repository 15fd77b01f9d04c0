from django.db import models
from django.urls import reverse

from tournaments.bouts.models import Bout
from tournaments.campaigns.models import Knight, new_key
from tournaments.tourneys.models import Entrant, Tournament


class SharedLink(models.Model):
    """Lets anyone read one chronicle as a player would. Its key is a credential, which no backup may hold."""

    tournament = models.OneToOneField(Tournament, models.CASCADE, related_name="shared_link")
    key = models.CharField(max_length=32, unique=True, default=new_key)

    def __str__(self) -> str:
        return f"Link to tourney {self.tournament_id}"

    def get_absolute_url(self) -> str:
        return reverse("shared-chronicle", args=[self.key])


class SheetChange(models.Model):
    """What the DM carried back to one sheet, from a tourney or from a single bout. Undoing it deletes it."""

    knight = models.ForeignKey(Knight, models.CASCADE, related_name="sheet_changes")
    tournament = models.ForeignKey(Tournament, models.CASCADE, null=True, related_name="sheet_changes")
    bout = models.ForeignKey(Bout, models.CASCADE, null=True, related_name="sheet_changes")
    # The toll as it stood then, which shows whether a result has changed since.
    toll = models.JSONField()
    # Only the figures that were changed. Undoing an earlier change works them out again: see toll_arithmetic.py.
    before = models.JSONField()
    after = models.JSONField()

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["tournament", "knight"], name="a_tourney_is_carried_back_once"),
            models.UniqueConstraint(fields=["bout", "knight"], name="a_bout_is_carried_back_once"),
            models.CheckConstraint(
                condition=models.Q(tournament=None) ^ models.Q(bout=None), name="a_sheet_change_has_one_cause"
            ),
        ]

    def __str__(self) -> str:
        return f"Change to the sheet of knight {self.knight_id}"


class Summary(models.Model):
    """What was last derived of a tourney, for the hall of fame. It can be deleted at any time: see summaries.py."""

    tournament = models.OneToOneField(Tournament, models.CASCADE, primary_key=True, related_name="summary")
    size = models.PositiveSmallIntegerField()
    finished = models.BooleanField(default=False)
    # How many of its bouts had been called and not yet told.
    riding = models.PositiveSmallIntegerField()
    is_stale = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Summary of tourney {self.tournament_id}"


class Placing(models.Model):
    """One entrant's part of a summary."""

    summary = models.ForeignKey(Summary, models.CASCADE, related_name="placings")
    entrant = models.OneToOneField(Entrant, models.CASCADE, related_name="placing")
    # Champion, or one of those who share first place.
    is_victor = models.BooleanField()
    renown = models.PositiveSmallIntegerField()
    mercies = models.PositiveSmallIntegerField()
    # In the tourney's coin: prizes and ransoms won, and ransoms owed.
    won = models.PositiveBigIntegerField(default=0)
    owed = models.PositiveBigIntegerField(default=0)
    # The same as players see them, without the sums that would tell the level under a mask.
    won_openly = models.PositiveBigIntegerField(default=0)
    owed_openly = models.PositiveBigIntegerField(default=0)

    def __str__(self) -> str:
        return f"Placing of entrant {self.entrant_id}"


class Tally(models.Model):
    """A knight's bouts as they were last counted. It can be deleted at any time: see tallies.py."""

    knight = models.ForeignKey(Knight, models.CASCADE, related_name="tallies")
    # Only the DM's count holds the bouts that were ridden under a mask.
    for_dm = models.BooleanField()
    bouts = models.PositiveIntegerField(default=0)
    wins = models.PositiveIntegerField(default=0)
    losses = models.PositiveIntegerField(default=0)
    # Each is a knight's id with their tally against this one. None until the knight's page asks.
    rivals = models.JSONField(null=True)
    is_stale = models.BooleanField(default=False)

    class Meta:
        db_table = "chronicle_record"
        constraints = [models.UniqueConstraint(fields=["knight", "for_dm"], name="one_record_a_viewpoint")]

    def __str__(self) -> str:
        return f"Tally of knight {self.knight_id}"
