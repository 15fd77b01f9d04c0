"""What the site remembers of earlier imports, so that importing the same roster again changes nothing."""

from django.db import models

from tournaments.campaigns.models import Campaign, Knight


class ImportSettings(models.Model):
    """How a campaign's rosters write armour class."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="import_settings")
    take_out_dexterity = models.BooleanField(default=False)
    # Without it, the field above is only a default that nobody chose.
    dexterity_answered = models.BooleanField(default=False)
    ascending_ac = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Import settings of {self.campaign}"


class ImportedRow(models.Model):
    """What a knight's row said when it was last imported. It is only ever compared with the next import."""

    knight = models.OneToOneField(Knight, models.CASCADE, related_name="imported_row")
    values = models.JSONField()

    def __str__(self) -> str:
        return f"Imported row of {self.knight}"


class Staged(models.Model):
    """Marks a knight whom an import under way has stored off the roster: a new one, or a changed copy."""

    key = models.CharField(max_length=32)
    knight = models.OneToOneField(Knight, models.CASCADE, related_name="staged")
    replaces = models.ForeignKey(Knight, models.SET_NULL, null=True, related_name="replacements")

    def __str__(self) -> str:
        return f"Staged {self.knight}"
