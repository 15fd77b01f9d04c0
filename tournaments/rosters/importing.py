"""The action that stores a roster: all of it, or none. It is planned and staged first, so that the lock is brief."""

from collections.abc import Mapping
from typing import Any

from django.db.models import TextField
from django.db.models.functions import Cast
from django.template.defaultfilters import pluralize

from tournaments.bouts.progress import rearm_riders
from tournaments.campaigns import knights
from tournaments.campaigns.changes import changing
from tournaments.campaigns.models import Campaign
from tournaments.core.refusals import Refused, get_or_not_found
from tournaments.players import claiming
from tournaments.rosters.choices import Choices, one_way_armour_classes
from tournaments.rosters.layout import RosterTable
from tournaments.rosters.matching import STORED_PLAIN, knights_of, last_imported
from tournaments.rosters.models import ImportedRow, ImportSettings
from tournaments.rosters.reading import Entry, faults_in, read_entries
from tournaments.rosters.staging import bring_in, staged

ATTEMPTS = 3
# For each row, by its number: whether the preview showed a stored knight, and the entry's `basis`.
Previewed = Mapping[int, tuple[bool, str]]


def import_roster(campaign_id: int, table: RosterTable, choices: Choices, previewed: Previewed | None = None) -> str:
    """Says what was stored, in a sentence. With `previewed`, no knight is stored otherwise than the preview showed."""
    for _ in range(ATTEMPTS):
        campaign = get_or_not_found(Campaign.objects, pk=campaign_id)
        planned_for = _snapshot(campaign)
        plan = _Plan(campaign, table, choices, previewed)
        with staged(campaign_id, plan.new + plan.changed) as key, changing(campaign_id):
            if _snapshot(campaign) == planned_for:
                return plan.store(key)
    raise Refused("The knights kept changing while this was read, so nothing was stored. Try again.")


class _Plan:
    """All the slow work of an import, done with no lock. Only `store` writes."""

    def __init__(self, campaign: Campaign, table: RosterTable, choices: Choices, previewed: Previewed | None) -> None:
        entries = read_entries(table, knights_of(campaign), choices)
        if faults := faults_in(table, entries):
            raise Refused(faults[0])
        if previewed is not None:
            if choices.take_out_dexterity is None and any(entry.has_dexterity_share for entry in entries):
                raise Refused("Say whether the armour classes include Dexterity. Nothing was stored.")
            for entry in entries:
                if entry.is_change or not entry.before:
                    _check_is_as_previewed(entry, *previewed[entry.row.number])
        self.campaign, self.settings = campaign, _choices_to_remember(table, entries, choices)
        self.new = [entry.knight for entry in entries if not entry.before]
        self.changed = [entry.knight for entry in entries if entry.is_change]
        self.rearmed = [entry.knight for entry in entries if entry.before and entry.knight.arms != entry.before.arms]
        self.left = len(entries) - len(self.new) - len(self.changed)
        knights.check_room_for_knights(campaign, len(self.new))
        knights.fit_out(campaign, self.new)
        self.rows = _rows_to_remember(entries)

    def store(self, key: str) -> str:
        # The new knights are counted already, and the copies of the others are about to go.
        knights.check_room_for_knights(self.campaign, -len(self.changed))
        bring_in(key, ["figures", *STORED_PLAIN], len(self.new) + len(self.changed))
        # This updates by inserting, because `bulk_update` would hold the lock for seconds over a large roster.
        ImportedRow.objects.bulk_create(
            self.rows, update_conflicts=True, unique_fields=["knight"], update_fields=["values"]
        )
        for knight in self.changed:
            if knight.is_private and (knight.guest_id or knight.lender_id):
                claiming.set_player(knight, None)
        if self.rearmed:
            rearm_riders(self.rearmed)
        if self.settings:
            ImportSettings.objects.update_or_create(campaign=self.campaign, defaults=self.settings)
        counts = {"added": len(self.new), "updated": len(self.changed), "left unchanged": self.left}
        return ", ".join(f"{count:,} knight{pluralize(count)} {what}" for what, count in counts.items() if count) + "."


def _snapshot(campaign: Campaign) -> list[Any]:
    """All that a plan depends on. JSON is left as text, since decoding it would take most of the time."""
    plain = ("pk", *STORED_PLAIN, "guest", "lender", "retired")
    as_text = (Cast(name, TextField()) for name in ("figures", "imported_row__values"))
    return list(knights_of(campaign).order_by("pk").values_list(*plain, *as_text))


def _check_is_as_previewed(entry: Entry, was_known: bool, basis: str) -> None:
    if entry.basis != basis:
        what = "has joined the roster" if entry.before and not was_known else "has changed"
        raise Refused(f"{entry.knight.name} {what} since the preview, so nothing was stored. Look it over again.")


def _rows_to_remember(entries: list[Entry]) -> list[ImportedRow]:
    rows = []
    for entry in entries:
        values = last_imported(entry.before) if entry.before else {}
        # An update that the DM declined is offered again next time.
        if (entry.is_change or not entry.could_update) and not entry.values.items() <= values.items():
            rows.append(ImportedRow(knight=entry.knight, values={**values, **entry.values}))
    return rows


def _choices_to_remember(table: RosterTable, entries: list[Entry], made: Choices) -> dict[str, bool]:
    """Only a choice that bore on this roster replaces the one before."""
    settings = {"ascending_ac": made.ascending_ac} if one_way_armour_classes(table) else {}
    if made.take_out_dexterity is not None and any(entry.has_dexterity_share for entry in entries):
        settings |= {"take_out_dexterity": made.take_out_dexterity, "dexterity_answered": True}
    return settings
