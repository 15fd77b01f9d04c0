"""Changing a knight's sheet or arms."""

from rules.sheet import Sheet
from rules.tempers import Temper
from tournaments.bouts.progress import rearm_riders
from tournaments.campaigns.changes import changing
from tournaments.campaigns.knights import check_name_is_free
from tournaments.campaigns.models import Knight, PlayedBy
from tournaments.core.names import name_key
from tournaments.core.refusals import Refused
from tournaments.heraldry.arms import Arms
from tournaments.players.claiming import set_player


def edit_sheet(
    knight: Knight,
    sheet: Sheet,
    played_by: str | None = None,
    temper: Temper | None = None,
    *,
    as_dm: bool,
    **character: str,
) -> None:
    """`character` may hold `known_as` and `notes`."""
    with changing(knight.campaign_id) as action:
        knight.refresh_from_db()
        old_key, old_player = name_key(knight.name), knight.played_by
        knight.sheet, knight.played_by, knight.temper = sheet, played_by or knight.played_by, temper or knight.temper
        knight.known_as, knight.notes = character.get("known_as", knight.known_as), character.get("notes", knight.notes)
        if name_key(knight.name) != old_key:
            check_name_is_free(action.campaign, knight, as_dm=as_dm)
        elif knight.played_by != old_player and not knight.is_private:
            check_name_is_free(action.campaign, knight, as_dm=False)
        knight.save()
        if knight.played_by != old_player:
            set_player(knight, None)


def change_arms(knight: Knight, arms: Arms) -> None:
    with changing(knight.campaign_id) as action:
        # Only players' knights are asked about, so that a refusal cannot betray the arms of one who rides masked.
        if action.campaign.knights.on_roster().filter(arms=arms.code, played_by=PlayedBy.PLAYER).exclude(pk=knight.pk):
            raise Refused("Another knight already bears these arms.")
        knight.refresh_from_db()
        knight.arms = arms.code
        knight.save(update_fields=["arms"])
        rearm_riders([knight])
