from django.db import models

from tournaments.bouts.models import Ride
from tournaments.campaigns.models import Guest
from tournaments.core import limits
from tournaments.tourneys.models import Entrant, Tournament


class Guess(models.Model):
    """Who a guest says will fall. It is never marked right or wrong: see judging.py."""

    class Choice(models.TextChoices):
        A = "a"
        NEITHER = "neither"
        B = "b"

    ride = models.ForeignKey(Ride, models.CASCADE, related_name="guesses")
    guest = models.ForeignKey(Guest, models.CASCADE, related_name="guesses")
    choice = models.CharField(max_length=7, choices=Choice)

    class Meta:
        db_table = "stands_call"
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["ride", "guest"], name="one_call_a_ride")]

    def __str__(self) -> str:
        return f"Guess on ride {self.ride_id}"


class Scheme(models.Model):
    """A guest's plot on an entrant. That it has lapsed is derived from the draw, so an undo can revive it."""

    class Kind(models.TextChoices):
        SCOUT = "scout", "Scout"
        FAVOUR = "favour", "Favour"
        MEDDLE = "meddle", "Meddle"
        OWN = "own", "In your own words"

    class Answer(models.TextChoices):
        WORKS = "works", "It works"
        FAILS = "fails", "It fails"
        CAUGHT = "caught", "Caught"

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="schemes")
    guest = models.ForeignKey(Guest, models.CASCADE, related_name="schemes")
    entrant = models.ForeignKey(Entrant, models.CASCADE, related_name="+")
    # The stage and number of the round in which it was sent, such as `main-2`.
    round = models.CharField(max_length=24)
    kind = models.CharField(max_length=6, choices=Kind)
    words = models.CharField(max_length=limits.LINE_LENGTH, blank=True)
    answer = models.CharField(max_length=6, choices=Answer, blank=True)
    # For one in its sender's own words, what they are told of the boon that the DM gave.
    outcome = models.CharField(max_length=limits.NAME_LENGTH, blank=True)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["tournament", "guest", "round"], name="one_scheme_a_round")]

    def __str__(self) -> str:
        return f"{self.kind} in round {self.round}"
