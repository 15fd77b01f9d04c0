"""The action that stores a roster: all of it, or none."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from django.template.defaultfilters import pluralize

from tournaments.campaigns import knights
from tournaments.campaigns.changes import changing
from tournaments.campaigns.models import Campaign, Knight
from tournaments.core.refusals import Refused
from tournaments.rosters.choices import Choices, one_way_armour_classes, remembered
from tournaments.rosters.layout import Table
from tournaments.rosters.matching import knights_of, last_imported
from tournaments.rosters.models import ImportedRow, ImportSettings
from tournaments.rosters.reading import Entry, faults_in, read_entries

# For each row, by its number: whether the preview showed a stored knight, and the entry's `basis`.
Previewed = Mapping[int, tuple[bool, str]]


@dataclass(frozen=True)
class Imported:
    added: int
    updated: int
    left: int

    def __str__(self) -> str:
        counts = {"added": self.added, "updated": self.updated, "left unchanged": self.left}
        return ", ".join(f"{count:,} knight{pluralize(count)} {what}" for what, count in counts.items() if count) + "."


def import_roster(campaign_id: int, table: Table, *, previewed: Previewed | None = None, **chosen: Any) -> Imported:
    """`chosen` are fields of `Choices`. With `previewed`, no knight is stored otherwise than the preview showed."""
    with changing(campaign_id) as turn:
        usual = remembered(turn.campaign, table)
        choices = replace(usual, **chosen)
        entries = read_entries(table, knights_of(turn.campaign), choices)
        if faults := faults_in(table, entries):
            raise Refused(faults[0])
        changed = [entry for entry in entries if entry.is_change]
        new = [entry for entry in entries if not entry.before]
        if previewed is not None:
            for entry in changed + new:
                _check_is_as_previewed(entry, *previewed[entry.row.number])
        _update(changed)
        knights.enrol(turn.campaign, [entry.knight for entry in new])
        _remember_rows([entry for entry in entries if entry.is_change or not entry.could_update])
        _remember_choices(turn.campaign, table, entries, choices, usual)
    return Imported(len(new), len(changed), len(entries) - len(new) - len(changed))


def _check_is_as_previewed(entry: Entry, was_known: bool, basis: str) -> None:
    if entry.basis != basis:
        what = "has joined the roster" if entry.before and not was_known else "has changed"
        raise Refused(f"{entry.knight.name} {what} since the preview, so nothing was stored. Look it over again.")


def _update(entries: list[Entry]) -> None:
    fields = ["name", "figures", "arms", "played_by", "temper"]
    Knight.objects.bulk_update([entry.knight for entry in entries], fields, batch_size=100)
    for entry in entries:
        knight = entry.knight
        if knight.is_private and (knight.guest_id or knight.lender_id):
            knights.seat(knight, None)
        if entry.before and knight.arms != entry.before.arms:
            knights.arms_changed.send(Knight, knight=knight)


def _remember_rows(entries: list[Entry]) -> None:
    rows = []
    for entry in entries:
        last = last_imported(entry.before) if entry.before else {}
        if not entry.values.items() <= last.items():
            rows.append(ImportedRow(knight_id=entry.knight.pk, values={**last, **entry.values}))
    ImportedRow.objects.bulk_create(rows, update_conflicts=True, update_fields=["values"], unique_fields=["knight"])


def _remember_choices(campaign: Campaign, table: Table, entries: list[Entry], made: Choices, usual: Choices) -> None:
    """Only a choice that bore on this roster replaces the one before."""
    counted = made if one_way_armour_classes(table) else usual
    shared = made if any(entry.bare_armour_class is not None for entry in entries) else usual
    if counted is made or shared is made:
        settings = {"ascending_ac": counted.ascending_ac, "take_out_dexterity": shared.take_out_dexterity}
        ImportSettings.objects.update_or_create(campaign=campaign, defaults=settings)
