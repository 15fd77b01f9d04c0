"""The action that stores a roster: all of it, or none."""

from collections.abc import Container
from dataclasses import dataclass

from django.template.defaultfilters import pluralize

from tournaments.campaigns import knights
from tournaments.campaigns.changes import changing
from tournaments.campaigns.models import Knight, PlayedBy
from tournaments.core.refusals import Refused
from tournaments.rosters.reading import faults_in, read_entries
from tournaments.rosters.tables import Table


@dataclass(frozen=True)
class Imported:
    added: int
    updated: int
    left: int

    def __str__(self) -> str:
        counts = {"added": self.added, "updated": self.updated, "left unchanged": self.left}
        return ", ".join(f"{count:,} knight{pluralize(count)} {what}" for what, count in counts.items() if count) + "."


def import_roster(
    campaign_id: int,
    table: Table,
    *,
    played_by: PlayedBy = PlayedBy.PLAYER,
    take_out_dexterity: bool = False,
    update: bool = True,
    offered: Container[int] | None = None,
) -> Imported:
    """`offered` holds the knights whom the preview showed as already there. No other is overwritten unseen."""
    with changing(campaign_id) as turn:
        entries = read_entries(table, turn.campaign.knights.on_roster())
        if faults := faults_in(table, entries):
            raise Refused(faults[0])
        for entry in entries:
            if take_out_dexterity:
                entry.take_out_dexterity()
            if entry.lacks_a_player:
                entry.knight.played_by = played_by
        changed = [entry.knight for entry in entries if update and entry.is_change]
        for knight in changed:
            if offered is not None and knight.pk not in offered:
                raise Refused(f"{knight.name} has joined the roster since the preview. Look it over again.")
            if knight.is_private and (knight.guest_id or knight.lender_id):
                knights.seat(knight, None)
        Knight.objects.bulk_update(changed, ["figures", "arms", "played_by", "temper"], batch_size=100)
        added = knights.enrol(turn.campaign, [entry.knight for entry in entries if not entry.before])
    return Imported(len(added), len(changed), len(entries) - len(added) - len(changed))
