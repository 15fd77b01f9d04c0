from django.db import models

from tournaments.bouts.models import Ride
from tournaments.campaigns.models import Guest
from tournaments.core import limits
from tournaments.tourneys.models import Entrant, Intervention, Tournament


class Guess(models.Model):
    """Who a guest says will fall. It is never marked right or wrong: see judging.py."""

    class Choice(models.TextChoices):
        A = "a"
        NEITHER = "neither"
        B = "b"

    ride = models.ForeignKey(Ride, models.CASCADE, related_name="guesses")
    guest = models.ForeignKey(Guest, models.CASCADE, related_name="guesses")
    choice = models.CharField(max_length=7, choices=Choice)
    # What its button offered for each ride on which it is right. One from before guesses had prices pays by its streak.
    pays = models.PositiveSmallIntegerField(null=True)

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
    answered_at = models.DateTimeField(null=True)
    # For one in its sender's own words, what they are told of the boon that the DM gave.
    outcome = models.CharField(max_length=limits.NAME_LENGTH, blank=True)
    # The guest's character when they sent it, so that playing another rewrites no chronicle.
    character = models.CharField(max_length=limits.NAME_LENGTH, blank=True)
    # These two are for its sender alone: the DM's line, and the secret boons that a scout found, one to a line.
    reply = models.CharField(max_length=limits.LINE_LENGTH, blank=True)
    found = models.TextField(max_length=limits.NOTES_LENGTH, blank=True)
    # The gold that it cost. A guest's first in a round is free.
    paid = models.PositiveSmallIntegerField(default=0)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["tournament", "guest", "round", "paid"], name="one_scheme_at_each_price")
        ]

    def __str__(self) -> str:
        return f"{self.kind} in round {self.round}"

    @property
    def sender(self) -> str:
        return self.character or self.guest.story_title

    def has_found(self, boon: Intervention) -> bool:
        return boon.entrant_id == self.entrant_id and boon.as_boon.label in self.found.splitlines()
