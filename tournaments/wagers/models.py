from django.db import models

from tournaments.bouts.models import Bout
from tournaments.campaigns.models import Guest
from tournaments.tourneys.models import Tournament


class Price(models.Model):
    """The DM's own price on a knight, in place of the odds."""

    bout = models.ForeignKey(Bout, models.CASCADE, related_name="prices")
    side = models.CharField(max_length=1)
    # What a winning stake of 1 brings back, the stake included.
    pays = models.DecimalField(max_digits=5, decimal_places=2)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["bout", "side"], name="one_price_a_side")]

    def __str__(self) -> str:
        return f"{self.side} pays {self.pays}"


class LatePurse(models.Model):
    """What a guest who joined in mid-tourney began with, where that is less than everyone else did."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="late_purses")
    guest = models.ForeignKey(Guest, models.CASCADE, related_name="late_purses")
    gold = models.PositiveSmallIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tournament", "guest"], name="one_late_purse_a_guest")]

    def __str__(self) -> str:
        return f"{self.gold} gold"


class Bet(models.Model):
    """It is never marked as won or lost. That is read from the bout, so it follows every undo."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="bets")
    bout = models.ForeignKey(Bout, models.CASCADE, related_name="bets")
    guest = models.ForeignKey(Guest, models.CASCADE, related_name="bets")
    side = models.CharField(max_length=1)
    stake = models.PositiveBigIntegerField()
    pays = models.DecimalField(max_digits=5, decimal_places=2)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.stake} on {self.side}"

    @property
    def prize(self) -> int:
        return int(self.stake * self.pays)
