"""Weighing house rules up, and saving or deleting them."""

from functools import lru_cache

from rules.house import MOST_RIDES, Appraisal, appraise
from rules.ruleset import Ruleset
from tournaments.campaigns.changes import changing
from tournaments.core import limits
from tournaments.core.names import is_taken
from tournaments.core.refusals import Refused
from tournaments.core.solver import solve_aside
from tournaments.houserules.models import HouseRules, as_data
from tournaments.houserules.offered import offered

ENDLESS = (
    f"Under these rules two equal knights would need over {MOST_RIDES} rides to finish, or would never finish. "
    "Every seat must be open to a blow that can decide the bout."
)


@lru_cache(maxsize=256)
def appraisal(ruleset: Ruleset) -> Appraisal:
    return solve_aside(appraise, ruleset)


def save(house: HouseRules, ruleset: Ruleset) -> None:
    """`house` is new, or else the row as it was read."""
    if not appraisal(ruleset).can_end:
        raise Refused(ENDLESS)
    with changing(house.campaign_id) as action:
        kept, most = action.campaign.house_rules.all(), limits.HOUSE_RULES_PER_CAMPAIGN
        if house.pk and (house.name, house.rules) not in kept.filter(pk=house.pk).values_list("name", "rules"):
            raise Refused("These rules were changed or deleted just now. Nothing is saved yet.")
        if not house.pk and kept.count() >= most:
            raise Refused(f"A campaign keeps at most {most} sets of house rules. Delete one first.")
        others = [each.name for key, each in offered(action.campaign).items() if key != house.key]
        if is_taken(ruleset.name, others):
            raise Refused(f"There are already rules called “{ruleset.name}”. Give these another name.")
        house.name, house.rules = ruleset.name, as_data(ruleset)
        house.save()


def delete(house: HouseRules) -> None:
    with changing(house.campaign_id):
        house.delete()
