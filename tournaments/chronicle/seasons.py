"""A season's tables of renown and of coin, and which tourneys it holds."""

from dataclasses import dataclass, replace
from itertools import starmap
from typing import Any

from django import forms
from django.db.models import Count, F, Max, Q, QuerySet, Sum
from django.utils.functional import cached_property

from tournaments.campaigns.access import Viewer
from tournaments.campaigns.changes import changing
from tournaments.campaigns.models import Campaign
from tournaments.chronicle.models import Placing
from tournaments.core.fields import NameField
from tournaments.core.names import free_name
from tournaments.core.stale_forms import EditForm
from tournaments.heraldry.arms import PLAIN_ARMS
from tournaments.stakes.forms import as_spelt_before, seasons_of
from tournaments.tourneys.models import Banner, Tournament

TOTALS = {"total": Sum("renown"), "spared": Sum("mercies")}
TOURNEYS_OFFERED = 40


@dataclass(frozen=True)
class Row:
    name: str
    arms: str
    renown: int
    mercies: int
    knight_id: int | None = None
    place: int = 0


@dataclass(frozen=True)
class Takings:
    name: str
    arms: str
    coin: str
    won: int
    owed: int
    knight_id: int | None


def names(viewer: Viewer) -> QuerySet[Tournament, str]:
    """The seasons in which a tourney has opened, newest first."""
    opened = viewer.campaign.tournaments.exclude(opened_at=None).exclude(season="")
    return opened.values("season").annotate(last=Max("pk")).order_by("-last").values_list("season", flat=True)


@dataclass
class Season:
    """Its tourneys' summaries must be up to date."""

    name: str
    viewer: Viewer

    @property
    def tournaments(self) -> QuerySet[Tournament]:
        return self.viewer.campaign.tournaments.filter(season=self.name).exclude(opened_at=None)

    @cached_property
    def counts(self) -> dict[str, int]:
        return self.tournaments.aggregate(opened=Count("pk"), under_way=Count("pk", filter=Q(summary__finished=False)))

    @property
    def _placings(self) -> QuerySet[Placing]:
        return Placing.objects.filter(summary__tournament__in=self.tournaments)

    def _by_knight(self, *apart: str, **totals: Sum) -> list[tuple[Any, ...]]:
        """Each is a name, arms, `apart`, the totals and an id. To a player, what a mask won belongs to the mask."""
        faces = self._placings if self.viewer.is_dm else self._placings.filter(entrant__alias="")
        named = faces.values_list("entrant__knight", "entrant__knight__name", "entrant__knight__arms", *apart)
        rows = [(*row, pk) for pk, *row in named.annotate(**totals)]
        if not self.viewer.is_dm:
            masked = self._placings.exclude(entrant__alias="").values_list("entrant__alias", *apart)
            rows += [(alias, PLAIN_ARMS.code, *row, None) for alias, *row in masked.annotate(**totals)]
        return rows

    @cached_property
    def knights(self) -> list[Row]:
        return _ranked([row for row in starmap(Row, self._by_knight(**TOTALS)) if row.renown])

    @property
    def takings(self) -> list[Takings]:
        """The richest first. Sums in different coins are never added together."""
        won, owed = ("won", "owed") if self.viewer.is_dm else ("won_openly", "owed_openly")
        totals = self._by_knight("summary__tournament__coin", all_won=Sum(won), all_owed=Sum(owed))
        rows = [row for row in starmap(Takings, totals) if row.won or row.owed]
        return sorted(rows, key=lambda row: (row.coin, row.owed - row.won, row.name.casefold()))

    @property
    def has_sealed_ransoms(self) -> bool:
        return not self.viewer.is_dm and self._placings.filter(owed__gt=F("owed_openly")).exists()

    @cached_property
    def banners(self) -> list[Row]:
        """A banner has its knights' renown. It is known again by its guest, or else by its name."""
        totals = {
            pk: (total, spared)
            for pk, total, spared in self._placings.values_list("entrant__banner").annotate(**TOTALS)
        }
        rows: dict[int | str, Row] = {}
        for banner in Banner.objects.filter(tournament__in=self.tournaments).select_related("guest"):
            if banner.pk in totals:
                key, (total, spared) = banner.guest_id or banner.name.casefold(), totals[banner.pk]
                before = rows.get(key, Row("", "", 0, 0))
                name = free_name(str(banner), (row.name for other, row in rows.items() if other != key))
                rows[key] = Row(name, banner.arms, before.renown + total, before.mercies + spared)
        return _ranked(list(rows.values())) if self.knights else []


def _ranked(rows: list[Row]) -> list[Row]:
    places: dict[int, int] = {}
    ordered = sorted(rows, key=lambda row: (-row.renown, row.name.casefold()))
    return [replace(row, place=places.setdefault(row.renown, place)) for place, row in enumerate(ordered, 1)]


class SeasonForm(EditForm):
    name = NameField(help_text="Under the name of another season, the tourneys join that one.")
    # Plain choices, because a model's field would ask the database about an id too large for it.
    tourneys = forms.MultipleChoiceField(
        required=False,
        widget=forms.CheckboxSelectMultiple,
        error_messages={"invalid_choice": "One of those tourneys is gone, or has joined another season. Look again."},
    )

    def __init__(self, data: Any, campaign: Campaign, season: str) -> None:
        own = list(campaign.tournaments.filter(season=season)) if season else []
        super().__init__(data, initial={"name": season, "tourneys": [str(each.pk) for each in own]})
        offered = [*own, *campaign.tournaments.filter(season="")[:TOURNEYS_OFFERED]]
        self.fields["tourneys"].choices = [(each.pk, each.name) for each in offered]  # type: ignore[attr-defined]

    def describe_stored(self, names: Any) -> str:
        return "another list" if "tourneys" in names else super().describe_stored(names)

    def clean_tourneys(self) -> list[str]:
        if not self.cleaned_data["tourneys"] and not self.initial["name"]:
            raise forms.ValidationError(
                "Tick at least one tourney. Later ones join by naming the season in their terms."
            )
        return list(self.cleaned_data["tourneys"])


def gather(campaign_id: int, was: str, name: str, tourneys: list[str]) -> str:
    """Put these tourneys, in place of those of the season `was`, in the season `name`. Returns it as it is spelt."""
    with changing(campaign_id) as action:
        action.campaign.tournaments.filter(season=was).update(season="")
        name = as_spelt_before(name, seasons_of(action.campaign))
        action.campaign.tournaments.filter(pk__in=tourneys).update(season=name)
        return name
