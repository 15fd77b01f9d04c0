from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from typing import Any

from django.contrib.humanize.templatetags.humanize import ordinal
from django.db import models
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.utils import timezone
from django.utils.functional import cached_property

from rules.draws import Format, Match, Plan, check_field
from rules.draws.last_rounds import LastRound, last_round
from rules.ruleset import Ruleset
from rules.sheet import Sheet
from rules.state import Side
from tournaments.bouts.models import Bout, UnderRules
from tournaments.bouts.orders_ahead import OrdersAhead, OrdersAheadField
from tournaments.campaigns.models import Campaign, Guest, Knight, User
from tournaments.core import limits
from tournaments.core.names import free_name, name_key
from tournaments.tourneys.details import KINDS, BeforeIntervention, Boon, Details
from tournaments.tourneys.rulings import Rulings

FORMAT_LABELS = {
    Format.SINGLE.value: "Single elimination",
    Format.DOUBLE.value: "Double elimination",
    Format.ROUND_ROBIN.value: "Round robin",
    Format.SWISS.value: "Swiss",
    Format.BRIDGE.value: "Hold the bridge",
}
# The option of a ruleset that the last rounds can raise.
FALLS, MOST_FALLS = "falls_to_lose", 9
USUAL_COIN = "gp"


class Pace(models.TextChoices):
    HAND = "hand", "By hand: you start each bout"
    ONE = "one", "One bout at a time, by itself"
    ALL = "all", "All at once, by itself"


class TournamentQuerySet(models.QuerySet["Tournament"]):
    def self_running(self) -> "TournamentQuerySet":
        return self.exclude(opened_at=None).exclude(pace=Pace.HAND)


class Tournament(UnderRules):
    """Only what people decided is stored. The bracket and the standings are derived: see progress.py."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="tournaments")
    name = models.CharField(max_length=limits.NAME_LENGTH)
    format = models.CharField(max_length=12, choices=FORMAT_LABELS)
    third_place = models.BooleanField(default=False)
    swiss_rounds = models.PositiveSmallIntegerField(null=True)
    groups = models.PositiveSmallIntegerField(default=1)
    # How many of a league go through to a knockout. 0 for no knockout.
    knockout = models.PositiveSmallIntegerField(default=0)
    prize = models.CharField(max_length=limits.LINE_LENGTH, blank=True)
    wounds_carry = models.BooleanField(default=False)
    wagers = models.BooleanField(default=False)
    stands = models.BooleanField(default=False)
    # Introductions, highlights and great moments on the table screen.
    show = models.BooleanField(default=False)
    # The site's knights are dealt among the guests.
    deal = models.BooleanField(default=False)
    # Each player's own knight has one feat, as has any other that the DM gives one.
    feats = models.BooleanField(default=False)
    # The falls that lose an elimination's last rounds. None for as many as in the round before.
    semi_final_falls = models.PositiveSmallIntegerField(null=True)
    final_falls = models.PositiveSmallIntegerField(null=True)
    pace = models.CharField(max_length=4, choices=Pace, default=Pace.HAND)
    random_seeds = models.BooleanField(default=False)
    paused = models.BooleanField(default=False)
    # How many knights lay dead when the DM last had it carry on. One more stops it.
    deaths_seen = models.PositiveSmallIntegerField(default=0)
    # The campaign's tick at that time. No intervention from before it is the cause of a later pause.
    carried_on_tick = models.PositiveBigIntegerField(default=0)
    # The sums for first place, second, and so on down.
    prizes = models.JSONField(default=list)
    # What a loser owes the victor, or 0 for nothing.
    ransom = models.PositiveIntegerField(default=0)
    ransom_by_level = models.BooleanField(default=False)
    coin = models.CharField(max_length=limits.COIN_LENGTH, default=USUAL_COIN)
    # A season is the tourneys of a campaign that share this name.
    season = models.CharField(max_length=limits.NAME_LENGTH, blank=True, default="")
    # The Swiss rounds that have been announced, each a list of [a, b, rematch] by seed.
    pairings = models.JSONField(default=list)
    # The seeds that the DM ordered into a play-off.
    play_off = models.JSONField(default=list)
    # See `Rulings`.
    rulings = models.JSONField(default=dict)
    # Of Hold the bridge: whether a victor takes the place over, the seeds as they came, and when the DM ended it.
    takes_over = models.BooleanField(default=False)
    comers = models.JSONField(default=list)
    ended_at = models.DateTimeField(null=True)
    # One of the DM's knights, and the player's knight whose rival they are. See `Rivalry`.
    nemesis = models.ForeignKey(Knight, models.SET_NULL, null=True, related_name="+")
    nemesis_of = models.ForeignKey(Knight, models.SET_NULL, null=True, related_name="+")
    # Whether the nemesis stays out of the draw, and the mask in which they will then come.
    nemesis_waits = models.BooleanField(default=False)
    nemesis_alias = models.CharField(max_length=limits.NAME_LENGTH, blank=True, default="")
    # When the DM chose to go on without them. A later defeat stops the tourney again.
    nemesis_answered_at = models.DateTimeField(null=True)
    # None while the draw is a draft, which only the DM sees.
    opened_at = models.DateTimeField(null=True)

    objects = TournamentQuerySet.as_manager()

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("tourney", args=[self.campaign_id, self.pk])

    @property
    def console_url(self) -> str:
        return reverse("console", args=[self.campaign_id, self.pk])

    @property
    def can_pause(self) -> bool:
        return self.pace != Pace.HAND or self.clock is not None

    @property
    def has_purses(self) -> bool:
        return self.wagers or self.stands

    @property
    def spoils_url(self) -> str:
        return reverse("spoils", args=[self.campaign_id, self.pk])

    @property
    def has_spoils(self) -> bool:
        return bool(self.prizes or self.ransom)

    @property
    def stakes_in_words(self) -> str:
        prizes = ", ".join(f"{ordinal(place)} {prize:,} {self.coin}" for place, prize in enumerate(self.prizes, 1))
        by_level = " for each of the loser's levels" if self.ransom_by_level else ""
        ransom = f"{self.ransom:,} {self.coin}{by_level}"
        sentences = [(prizes, f"Prizes: {prizes}."), (self.ransom, f"Ransom: {ransom}.")]
        return " ".join(sentence for applies, sentence in sentences if applies)

    @cached_property
    def longer_rules(self) -> dict[LastRound, Ruleset]:
        """The rules of those last rounds that take more falls."""
        falls = {
            LastRound.SEMI_FINAL: self.semi_final_falls,
            LastRound.FINAL: self.final_falls or self.semi_final_falls,
        }
        rules = self.ruleset
        return {
            last: rules.with_options(rules.options | {FALLS: count})
            for last, count in falls.items()
            if count and FALLS in rules.options
        }

    @property
    def falls_in_words(self) -> str:
        """Empty unless the last rounds are longer."""
        counts = {"in a semi-final": self.semi_final_falls, "in the final": self.final_falls}
        if self.semi_final_falls and not self.final_falls:
            counts = {"from the semi-finals": self.semi_final_falls}
        said = [f"{count} {where}" for where, count in counts.items() if count] if self.longer_rules else []
        falls = self.ruleset.options.get(FALLS)
        return ", ".join([f"{falls} fall{pluralize(falls)} to lose", *said]) if said else ""

    def rules_for(self, plan: Plan, match: Match) -> Ruleset:
        last = last_round(plan, match.stage, match.round)
        return self.longer_rules.get(last, self.ruleset) if last else self.ruleset

    @property
    def knockout_in_words(self) -> str:
        """What follows the name of its format. Empty without a knockout."""
        groups = f" in {self.groups} groups" if self.groups > 1 else ""
        return f"{groups}, then a knockout of the top {self.knockout}" if self.knockout else ""

    def check_field(self, size: int) -> None:
        check_field(Format(self.format), size, self.swiss_rounds, self.groups, self.knockout)

    def ruled(self, **changes: Any) -> dict[str, Any]:
        """What to store as `rulings` after these changes."""
        return replace(Rulings.from_data(self.rulings), **changes).to_data()


class Banner(models.Model):
    """A team of entrants. A guest's banner was dealt to them, and they ride the site's knights in it."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="banners")
    # A guest's banner needs none: it goes by their name.
    name = models.CharField(max_length=limits.NAME_LENGTH, blank=True)
    arms = models.CharField(max_length=64)
    guest = models.ForeignKey(Guest, models.CASCADE, null=True, related_name="banners")
    # The guest rides none of the site's knights. Those already dealt keep the banner, and the site rides them.
    handed_back = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["tournament", "guest"], name="one_banner_a_guest")]

    def __str__(self) -> str:
        return self.name or f"{self.guest and self.guest.story_name}'s banner"


def named_apart(banners: Iterable[Banner]) -> list[Banner]:
    """For showing, not for saving. A guest can take a name that a banner has, so the later one is numbered."""
    named: dict[str, Banner] = {}
    for banner in banners:
        if name_key(str(banner)) in named:
            banner.name = free_name(str(banner), named)
        named[name_key(str(banner))] = banner
    return list(named.values())


class Entrant(models.Model):
    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="entrants")
    knight = models.ForeignKey(Knight, models.RESTRICT, related_name="entries")
    seed = models.PositiveSmallIntegerField()
    # The sheet as it stood when the tourney opened. Until then, the roster's own is read.
    entered_sheet = models.JSONField(null=True)
    # For their next bout. When that is called, they pass to its rider.
    orders: OrdersAhead | None = OrdersAheadField(null=True)  # type: ignore[assignment]
    alias = models.CharField(max_length=limits.NAME_LENGTH, blank=True)
    banner = models.ForeignKey(Banner, models.SET_NULL, null=True, related_name="entrants")
    # The DM keeps this knight out of the deal.
    kept_out = models.BooleanField(default=False)
    # The knight's own player has left, so the site rides for them until they are back.
    away = models.BooleanField(default=False)
    given_feat = models.BooleanField(default=False)

    class Meta:
        ordering = ["seed"]
        constraints = [models.UniqueConstraint(fields=["tournament", "knight"], name="a_knight_enters_once")]

    def __str__(self) -> str:
        return self.alias or self.name

    def get_absolute_url(self) -> str:
        return reverse("entrant", args=[self.tournament.campaign_id, self.tournament_id, self.pk])

    @property
    def name(self) -> str:
        return str(self.entered_sheet["name"]) if self.entered_sheet else self.knight.name

    @property
    def max_hp(self) -> int:
        return int((self.entered_sheet or self.knight.figures)["max_hp"])

    @property
    def can_be_dealt(self) -> bool:
        return self.knight.is_site and not (self.alias or self.kept_out)

    @property
    def dealt_to(self) -> int | None:
        """The id of the guest who rides this knight in the site's place."""
        return self.banner.guest_id if self.banner and self.can_be_dealt and not self.banner.handed_back else None

    @property
    def guest_id(self) -> int | None:
        """The guest who picks for this knight, as their own or as dealt."""
        return self.knight.guest_id or self.dealt_to

    @cached_property
    def sheet(self) -> Sheet:
        return _checked_sheet(tuple(self.entered_sheet.items())) if self.entered_sheet else self.knight.sheet


@lru_cache(maxsize=512)  # Every reading of a tourney asks for the whole field's.
def _checked_sheet(entered: tuple[tuple[str, Any], ...]) -> Sheet:
    return Sheet.from_data(dict(entered))


class Fixture(models.Model):
    """Ties a match of the draw to its bout. With no bout, it is a walkover that later play was built on."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="fixtures")
    match_key = models.CharField(max_length=24)
    a = models.PositiveSmallIntegerField()
    b = models.PositiveSmallIntegerField()
    bout = models.OneToOneField(Bout, models.CASCADE, null=True, related_name="fixture")
    walkover_winner = models.PositiveSmallIntegerField(null=True)
    # The banners that the knights rode under, which keep the point if a knight is later dealt to another.
    banner_a = models.ForeignKey(Banner, models.SET_NULL, null=True, related_name="+")
    banner_b = models.ForeignKey(Banner, models.SET_NULL, null=True, related_name="+")
    voided = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["tournament", "match_key"], condition=models.Q(voided=False), name="a_match_is_ridden_once"
            )
        ]

    def __str__(self) -> str:
        return self.match_key


class KeptPoint(models.Model):
    """A bye or a walkover that an entrant won before they changed banners. No fixture need record those."""

    entrant = models.ForeignKey(Entrant, models.CASCADE, related_name="kept_points")
    match_key = models.CharField(max_length=24)
    banner = models.ForeignKey(Banner, models.SET_NULL, null=True, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["entrant", "match_key"], name="a_point_is_kept_once")]

    def __str__(self) -> str:
        return self.match_key


class RansomChoice(models.Model):
    """What one side of a bout does with the ransom. It counts only while that side is the winner."""

    bout = models.ForeignKey(Bout, models.CASCADE, related_name="ransom_choices")
    side = models.CharField(max_length=1, choices=[(side.value, side.value) for side in Side])
    mercy = models.BooleanField()
    made_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["bout", "side"], name="one_choice_of_ransom_a_side")]

    def __str__(self) -> str:
        return "Mercy" if self.mercy else "Ransom"


class Skip(models.Model):
    """The DM cut the table screen's highlights short."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="skips")
    made_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Highlights skipped at {self.made_at}"


class Intervention(models.Model):
    """Something that a DM did by hand, in a tourney or to a single bout."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="interventions")
    tournament = models.ForeignKey(Tournament, models.CASCADE, null=True, related_name="interventions")
    entrant = models.ForeignKey(Entrant, models.CASCADE, null=True, related_name="+")
    bout = models.ForeignKey(Bout, models.CASCADE, null=True, related_name="interventions")
    # These two are written by `changes.log`, and read through `what`. details.py has every kind.
    kind = models.CharField(max_length=24)
    details = models.JSONField(default=dict)
    # Only for an intervention in a bout. It is read through `before`.
    before_order = models.JSONField(null=True)
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    tick = models.PositiveBigIntegerField()
    made_at = models.DateTimeField(default=timezone.now)
    voided = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.text

    @cached_property
    def what(self) -> Details:
        return KINDS[self.kind].from_data(self.details)

    @property
    def text(self) -> str:
        return self.what.sentence

    @property
    def as_boon(self) -> Boon:
        assert isinstance(self.what, Boon)
        return self.what

    @property
    def before(self) -> BeforeIntervention:
        assert self.before_order
        return BeforeIntervention.from_data(self.before_order)
