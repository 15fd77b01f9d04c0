"""Starting a bout outside a tourney. Challenges and the practice yard build on this."""

from dataclasses import replace

from rules.ruleset import Ruleset
from tournaments.bouts.clock import keep_clock
from tournaments.bouts.models import Bout, Rider
from tournaments.bouts.progress import bouts_changed, check_free, check_room, open_bout, rider_for
from tournaments.campaigns.changes import Action, changing
from tournaments.campaigns.knights import enrol
from tournaments.campaigns.models import Knight


def under(ruleset: Ruleset, table_dice: str = "", clock: int | None = None) -> Bout:
    return Bout(ruleset_key=ruleset.key, options=ruleset.options, table_dice=table_dice, clock=clock)


def remember_rules(action: Action, ruleset: Ruleset, table_dice: str) -> None:
    action.campaign.last_rules = {"ruleset": ruleset.key, "options": ruleset.options, "table_dice": table_dice}
    action.campaign.save(update_fields=["last_rules"])


def call_single(campaign_id: int, bout: Bout, a: Knight, b: Knight) -> Bout:
    """Either may be a stranger who is not stored yet."""
    with changing(campaign_id) as action:
        for knight in (a, b):
            if knight.pk:
                knight.refresh_from_db()
            else:
                enrol(action.campaign, [knight])
        riders = [rider_for(a), rider_for(b)]
        check_room(campaign_id, Bout.Kind.SINGLE)
        check_free(campaign_id, riders)
        bout.kind, bout.title = Bout.Kind.SINGLE, "A joust"
        remember_rules(action, bout.ruleset, bout.table_dice)
        open_bout(action, bout, *riders)
        keep_clock(bout)
        bouts_changed.send(Bout, bouts=[bout])
        return bout


def rested(knight: Knight) -> Rider:
    """A knight as they ride in practice, with all their hit points."""
    rider = rider_for(knight)
    rider.sheet = replace(rider.sheet, hp=rider.sheet.max_hp)
    return rider
