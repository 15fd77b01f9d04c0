from datetime import datetime, timedelta

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.functional import cached_property

from rules.events import Event
from rules.feats import Feat
from rules.picks import Pick
from rules.ruleset import Ruleset
from rules.rulesets import ruleset_for
from rules.state import BoutState, Condition, KnightState, Outcome, Reason, Side
from tournaments.bouts.orders_ahead import OrdersAhead, OrdersAheadField
from tournaments.bouts.pick_entries import PickEntriesField, PickEntry
from tournaments.campaigns import topics
from tournaments.campaigns.models import Campaign, Jouster, Knight, User
from tournaments.core import limits
from tournaments.core.live import Topic

SLOW_CLOCK = timedelta(hours=1)


class TableDice(models.TextChoices):
    NONE = "", "The site rolls every die"
    DECIDING = "deciding", "Players roll their own deciding dice"
    ALL = "all", "The table rolls every die"


class Backdrop(models.TextChoices):
    """Each is drawn in static/art/, under its value."""

    LISTS = "lists", "A jousting field"
    BRIDGE = "bridge", "A bridge"
    CROSSROADS = "crossroads", "A crossroads"


class UnderRules(models.Model):
    """The rules that a bout, or every bout of a tourney, is ridden under."""

    ruleset_key = models.CharField(max_length=20)
    options = models.JSONField(default=dict)
    table_dice = models.CharField(max_length=10, choices=TableDice, blank=True)
    # The seconds that a rider has for each ride, or None for no clock.
    clock = models.PositiveIntegerField(null=True)
    backdrop = models.CharField(max_length=12, choices=Backdrop, default=Backdrop.LISTS)

    class Meta:
        abstract = True

    @cached_property
    def ruleset(self) -> Ruleset:
        return ruleset_for(self.ruleset_key, self.options)

    @property
    def time_allowed(self) -> timedelta:
        return timedelta(seconds=self.clock or 0)

    @property
    def is_slow(self) -> bool:
        """Whether the players are apart, and so can leave orders ahead and are ridden for after one lapse."""
        return self.time_allowed >= SLOW_CLOCK


class BoutQuerySet(models.QuerySet["Bout"]):
    def in_the_lists(self, now: datetime) -> "BoutQuerySet":
        """Bouts that are not over as far as anyone has been told."""
        # Two searches of the index. Asked with OR, SQLite reads the campaign's whole history instead.
        ids = self.order_by().values("pk")
        return Bout.objects.filter(pk__in=ids.filter(over_at=None).union(ids.filter(over_at__gt=now), all=True))

    def told(self, now: datetime) -> "BoutQuerySet":
        return self.filter(status=Bout.Status.FINISHED, over_at__lte=now)


class Bout(UnderRules):
    class Kind(models.TextChoices):
        TOURNEY = "tourney"
        SINGLE = "single"
        PRACTICE = "practice"

    class Status(models.TextChoices):
        INVITED = "invited"
        RIDING = "riding"
        FINISHED = "finished"
        VOIDED = "voided"

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="bouts")
    kind = models.CharField(max_length=10, choices=Kind)
    # Practice is either in the yard or a friendly challenge.
    is_in_the_yard = models.BooleanField(default=False)
    title = models.CharField(max_length=120)
    # The ruleset's revision when the bout was called.
    rules_revision = models.PositiveSmallIntegerField(default=1)
    # The DM's device is passed between the riders.
    one_device = models.BooleanField(default=False)
    clock_paused = models.BooleanField(default=False)
    status = models.CharField(max_length=10, choices=Status, default=Status.RIDING)
    winner = models.CharField(max_length=1, blank=True)
    reason = models.CharField(max_length=12, blank=True)
    # Both first picks have been in. No undo clears it, so a closed book stays closed.
    begun = models.BooleanField(default=False)
    # The campaign's tick when the bout was called, and when play in it last moved on.
    called_tick = models.PositiveBigIntegerField()
    moved_tick = models.PositiveBigIntegerField()
    called_at = models.DateTimeField(default=timezone.now)
    # The DM whose bout in the yard this is. A guest's is known by its rider.
    called_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    # When its last ride has been told. Until then, nothing outside that ride's scene may show the result.
    over_at = models.DateTimeField(null=True)

    objects = BoutQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]
        indexes = [models.Index(fields=["campaign", "over_at"], name="bouts_by_end")]

    def __str__(self) -> str:
        return f"{self.title} ({self.pk})"

    def get_absolute_url(self) -> str:
        return reverse("bout", args=[self.campaign_id, self.pk])

    @cached_property
    def sides(self) -> dict[Side, "Rider"]:
        return {Side(rider.side): rider for rider in self.riders.all()}

    @property
    def void_notice(self) -> str:
        """What a voided bout's page says. A challenge that is never ridden ends with a remark that gives the cause."""
        cause = self.remarks.filter(is_heralds=False).last() if self.kind == self.Kind.PRACTICE else None
        return cause.text if cause else "This bout was called off, or voided by the DM. It counts for nothing."

    @property
    def outcome(self) -> Outcome | None:
        return Outcome(Side(self.winner) if self.winner else None, Reason(self.reason)) if self.reason else None

    @property
    def opening_state(self) -> BoutState:
        return self.ruleset.start(self.sides[Side.A].sheet, self.sides[Side.B].sheet)

    @property
    def topics(self) -> set[Topic]:
        """What to wake when this bout starts, ends or is changed by hand."""
        guests = {topics.summons_of(rider.guest_id) for rider in self.sides.values() if rider.guest_id}
        return {topics.RESULTS, topics.bout(self.pk), *guests}

    @property
    def turn_topics(self) -> set[Topic]:
        """What to wake when it may have become, or stopped being, a rider's turn."""
        return {topics.turns_of(rider.guest_id) for rider in self.sides.values() if rider.guest_id and self.is_slow}


class Rider(Jouster):
    """A knight as they rode in, so that editing a sheet never rewrites history. Who plays them follows the knight."""

    bout = models.ForeignKey(Bout, models.CASCADE, related_name="riders")
    side = models.CharField(max_length=1)
    knight = models.ForeignKey(Knight, models.RESTRICT, null=True, related_name="riders")
    # While this is set, only the DM may learn who the rider is.
    alias = models.CharField(max_length=limits.NAME_LENGTH, blank=True)
    boon = models.CharField(max_length=limits.NAME_LENGTH, blank=True)
    # The figures without the boon, kept for as long as the boon is secret.
    figures_unaided = models.JSONField(null=True)
    # What they were known to ride with, if `boon` was given in secret.
    open_boon = models.CharField(max_length=limits.NAME_LENGTH, blank=True)
    orders: OrdersAhead | None = OrdersAheadField(null=True)  # type: ignore[assignment]
    # They let a slow clock run out, so the site rides for them until they come back.
    lapsed = models.BooleanField(default=False)
    # They have one feat in this bout's tourney. Whether it is spent is derived: see feats.py.
    has_feat = models.BooleanField(default=False)
    # The site has no later bout to keep a feat for.
    is_last_bout = models.BooleanField(default=False)
    # In a bout with a clock, the last ride that their player has watched.
    rides_watched = models.PositiveIntegerField(default=0)
    # How the bout left them; set when it ends.
    hp_after = models.PositiveSmallIntegerField(null=True)
    died = models.BooleanField(default=False)
    lance_lost = models.BooleanField(default=False)
    helm_lost = models.BooleanField(default=False)

    class Meta:
        ordering = ["side"]
        constraints = [models.UniqueConstraint(fields=["bout", "side"], name="one_rider_a_side")]

    def __str__(self) -> str:
        return self.alias or self.name

    @property
    def is_away(self) -> bool:
        """Whether their next ride goes ahead without them, by their orders or by the site's pick."""
        return self.lapsed or self.orders is not None

    def leave_as(self, knight: KnightState) -> None:
        """Note how the bout has left them."""
        before, after = self.sheet, knight.sheet
        self.hp_after, self.died = after.hp, knight.condition == Condition.DEAD
        self.lance_lost, self.helm_lost = after.lance_bonus != before.lance_bonus, after.helm != before.helm


class Ride(models.Model):
    class Status(models.TextChoices):
        PICKING = "picking"
        ROLLING = "rolling"
        RESOLVED = "resolved"
        VOIDED = "voided"

    OPEN = (Status.PICKING, Status.ROLLING)

    bout = models.ForeignKey(Bout, models.CASCADE, related_name="rides")
    number = models.PositiveIntegerField()
    status = models.CharField(max_length=10, choices=Status, default=Status.PICKING)
    picks: dict[Side, PickEntry] = PickEntriesField(default=dict)  # type: ignore[assignment]
    dice = models.JSONField(default=dict)
    # While rolling, the real dice that the table is asked for.
    awaited = models.JSONField(default=list)
    events = models.JSONField(default=list)
    state_after = models.JSONField(null=True)
    opened_at = models.DateTimeField(default=timezone.now)
    told_at = models.DateTimeField(null=True)
    # What the clock will next start from: what was left at a pause, or all of it for a new player.
    time_left = models.DurationField(null=True)

    class Meta:
        ordering = ["number", "pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["bout", "number"], condition=~models.Q(status="voided"), name="a_ride_resolves_once"
            )
        ]

    def __str__(self) -> str:
        return f"Ride {self.number} of bout {self.bout_id}"

    @property
    def is_open(self) -> bool:
        return self.status in self.OPEN

    @property
    def picked(self) -> dict[Side, Pick]:
        """The picks alone, as the rules take them."""
        return {side: entry.pick for side, entry in self.picks.items() if entry.pick}

    @property
    def feats(self) -> dict[Side, Feat]:
        return {side: entry.feat.kind for side, entry in self.picks.items() if entry.feat}

    @cached_property
    def happenings(self) -> list[Event]:
        return [Event.from_data(event) for event in self.events]

    @cached_property
    def after(self) -> BoutState:
        return BoutState.from_data(self.state_after or {})


class Remark(models.Model):
    """A line in a bout's log that no ride made: the DM stepping in, or speaking as the herald."""

    bout = models.ForeignKey(Bout, models.CASCADE, related_name="remarks")
    after_ride = models.PositiveIntegerField()
    text = models.CharField(max_length=2 * limits.LINE_LENGTH)
    is_heralds = models.BooleanField(default=False)
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.text
