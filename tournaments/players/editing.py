"""Changing a knight's sheet or arms."""

from rules.sheet import Sheet
from tournaments.bouts.progress import rearm_riders
from tournaments.campaigns.changes import changing
from tournaments.campaigns.knights import check_name_is_free
from tournaments.campaigns.models import Knight, PlayedBy
from tournaments.core.names import name_key
from tournaments.core.refusals import Refused
from tournaments.heraldry.arms import Arms
from tournaments.players.claiming import set_player


def edit_sheet(knight: Knight, sheet: Sheet, details: dict[str, str], *, as_dm: bool) -> None:
    """`details` are new values for the knight's other fields, such as `played_by` and `notes`."""
    with changing(knight.campaign_id) as action:
        knight.refresh_from_db()
        old_key, old_player = name_key(knight.name), knight.played_by
        knight.sheet = sheet
        for name, value in details.items():
            setattr(knight, name, value)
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
