import hashlib
import re
import secrets
from datetime import timedelta
from typing import Any, Self

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.text import Truncator

from rules.picks import Pick
from rules.sheet import Sheet
from rules.tempers import Temper
from tournaments.campaigns.gear import Geared
from tournaments.core import limits

# Without the letters and digits that people mistake for each other across a table.
JOIN_CODE_ALPHABET = "ACDEFGHJKMNPQRTUVWXY34679"
JOIN_CODE_LENGTH = 6
# Longer than a join code, so that one box can take either.
PASS_LENGTH = 8
CALLING_LENGTH = 24
COOKIE_LASTS = timedelta(days=365)


def new_code(alphabet: str, length: int) -> str:
    return "".join(secrets.choice(alphabet) for _ in range(length))


def new_join_code() -> str:
    return new_code(JOIN_CODE_ALPHABET, JOIN_CODE_LENGTH)


def new_key() -> str:
    return secrets.token_urlsafe(16)


def fingerprint(secret: str) -> str:
    """What is stored of a credential, so that a copy of the database lets nobody in."""
    return hashlib.sha256(secret.encode()).hexdigest()


class User(AbstractUser):
    """A DM."""


class Campaign(models.Model):
    name = models.CharField(max_length=limits.NAME_LENGTH)
    dms = models.ManyToManyField(User, related_name="campaigns")
    join_code = models.CharField(max_length=JOIN_CODE_LENGTH, unique=True, default=new_join_code)
    # The QR code carries this key instead of the short code. It cannot be guessed, so it need never be throttled.
    join_key = models.CharField(max_length=32, unique=True, default=new_key)
    table_key = models.CharField(max_length=32, unique=True, default=new_key)
    joining_open = models.BooleanField(default=True)
    sheets_locked = models.BooleanField(default=False)
    show_odds = models.BooleanField(default=True)
    show_hints = models.BooleanField(default=False)
    last_rules = models.JSONField(default=dict)
    # Counts every action, and so puts bouts and interventions in one order.
    tick = models.PositiveBigIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("hall", args=[self.pk])

    @property
    def door_path(self) -> str:
        return reverse("door", args=[self.join_key])


class Invite(models.Model):
    """A one-time link that makes a DM: of `campaign`, or with none, of campaigns of their own."""

    credential = models.CharField(max_length=64, unique=True)
    campaign = models.ForeignKey(Campaign, models.CASCADE, null=True, related_name="invites")
    invited_by = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Invite {self.pk}"


class Guest(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="guests")
    name = models.CharField(max_length=limits.NAME_LENGTH)
    # Whom they play in the story, if not a knight: "Pip", a "thief".
    character = models.CharField(max_length=limits.NAME_LENGTH, blank=True)
    calling = models.CharField(max_length=CALLING_LENGTH, blank=True)
    joined_at = models.DateTimeField(default=timezone.now)
    # When they last read "Since you left".
    caught_up_at = models.DateTimeField(null=True)
    # A removed guest stays, so that the bets that they made still add up.
    removed = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name

    @property
    def story_name(self) -> str:
        return self.character or self.name

    @property
    def story_title(self) -> str:
        """Such as "Pip the thief"."""
        return Truncator(" the ".join(filter(None, [self.story_name, self.calling]))).chars(limits.NAME_LENGTH)


class Device(models.Model):
    """A browser that counts as this guest. It may count as one guest in each campaign."""

    guest = models.ForeignKey(Guest, models.CASCADE, related_name="devices")
    credential = models.CharField(max_length=64)
    admitted_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["credential", "guest"], name="a_device_is_admitted_once")]

    def __str__(self) -> str:
        return f"A device of {self.guest}"


class Pass(models.Model):
    """A code that lets one more device in: as a guest, as a DM or, with neither, as the table screen."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="passes")
    guest = models.OneToOneField(Guest, models.CASCADE, null=True, related_name="+")
    dm = models.ForeignKey(User, models.CASCADE, null=True, related_name="passes")
    code = models.CharField(max_length=PASS_LENGTH, unique=True)
    # A pass that expires works once. A guest's works until it is changed.
    expires_at = models.DateTimeField(null=True)

    class Meta:
        verbose_name_plural = "passes"

    def __str__(self) -> str:
        return f"Pass {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("join", query={"code": self.spelt})

    @property
    def spelt(self) -> str:
        return f"{self.code[:4]}-{self.code[4:]}"


class Claim(models.Model):
    """A new device says "This is me", and waits for the DM."""

    guest = models.ForeignKey(Guest, models.CASCADE, related_name="claims")
    credential = models.CharField(max_length=64)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Claim to be {self.guest}"

    @property
    def watchword(self) -> str:
        """Shown on both screens, so that the DM lets in the phone that is in front of them."""
        return f"{int(self.credential[:8], 16) % 1000:03}"


class WrongGuess(models.Model):
    address = models.CharField(max_length=64)
    device = models.CharField(max_length=64)
    made_at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return f"Wrong join code from {self.address}"


class PlayedBy(models.TextChoices):
    PLAYER = "player", "A player"
    DM = "dm", "The DM"
    SITE = "site", "The site"


class Jouster(Geared):
    """What it takes to ride: shared by a knight on the roster and the copy of them that rides in a bout."""

    name = models.CharField(max_length=limits.NAME_LENGTH)
    figures = models.JSONField()
    arms = models.CharField(max_length=64)
    played_by = models.CharField(max_length=8, choices=PlayedBy, default=PlayedBy.PLAYER)
    guest = models.ForeignKey(Guest, models.SET_NULL, null=True, related_name="%(class)ss")
    temper = models.CharField(max_length=10, default=Temper.SQUIRE.value)
    favourite = models.JSONField()

    class Meta:
        abstract = True

    @classmethod
    def with_sheet(cls, sheet: Sheet, **fields: Any) -> Self:
        jouster = cls(**fields)
        jouster.sheet = sheet
        return jouster

    @property
    def sheet(self) -> Sheet:
        return Sheet.from_data({**self.figures, "name": self.name})

    @sheet.setter
    def sheet(self, sheet: Sheet) -> None:
        self.figures = sheet.to_data()
        self.name = self.figures.pop("name")

    @property
    def habit(self) -> Pick:
        return Pick.from_data(self.favourite)

    @property
    def is_private(self) -> bool:
        return self.played_by != PlayedBy.PLAYER

    @property
    def is_site(self) -> bool:
        return self.played_by == PlayedBy.SITE and not self.guest_id

    @property
    def is_dealt(self) -> bool:
        """One of the site's knights, whom a guest rides in this bout."""
        return self.played_by == PlayedBy.SITE and bool(self.guest_id)


class KnightQuerySet(models.QuerySet["Knight"]):
    def on_roster(self) -> "KnightQuerySet":
        return self.filter(on_roster=True, retired=False)

    def free(self) -> "KnightQuerySet":
        return self.on_roster().filter(played_by=PlayedBy.PLAYER, guest=None)


class Knight(Jouster):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="knights")
    # While the knight is lent, whose it is.
    lender = models.ForeignKey(Guest, models.SET_NULL, null=True, related_name="+")
    # Generated foes and entrants stay off the roster unless the DM keeps them.
    on_roster = models.BooleanField(default=True)
    retired = models.BooleanField(default=False)
    # A public line, unless the knight rides masked.
    known_as = models.CharField(max_length=limits.KNOWN_AS_LENGTH, blank=True)
    # For the DM alone.
    notes = models.TextField(max_length=limits.NOTES_LENGTH, blank=True)

    objects = KnightQuerySet.as_manager()

    class Meta:
        ordering = ["name", "pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("knight", args=[self.campaign_id, self.pk])

    @property
    def taunt(self) -> str:
        """The rest of the line that follows "Taunt:" in the notes."""
        found = re.search(r"\btaunt:(.*)", self.notes, re.IGNORECASE)
        return found[1].strip(' "“”')[: limits.TAUNT_LENGTH] if found else ""
