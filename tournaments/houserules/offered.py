"""All the rules that a campaign can ride under, by the key that a form sends."""

from typing import Any

from rules.house import READY_MADE
from rules.revisited import Revisited
from rules.ruleset import Ruleset
from rules.rulesets import DEFAULT_RULESET, RULESETS, ruleset_for
from tournaments.campaigns.models import Campaign

# Stands for house rules that a tourney has, and that have since been edited or deleted.
KEPT = "kept"


def built_in() -> dict[str, Ruleset]:
    published = {key: kind() for key, kind in RULESETS.items()}
    return published | {
        name.lower().replace(" ", "_"): Revisited.with_options(options | {"house_name": name})
        for name, options in READY_MADE.items()
    }


def offered(campaign: Campaign) -> dict[str, Ruleset]:
    return built_in() | {each.key: each.ruleset for each in campaign.house_rules.all()}


def offered_after(
    campaign: Campaign, stored: dict[str, Any], *, exactly: bool = False
) -> tuple[dict[str, Ruleset], str]:
    """What is offered, and the key of the `stored` rules. Unless `exactly`, house rules are taken as they are now."""
    choices = offered(campaign)
    last = ruleset_for(stored.get("ruleset", DEFAULT_RULESET), stored.get("options", {}))
    if not last.house_name:
        return choices | {last.key: last}, last.key
    for key, each in choices.items():
        if each.house_name == last.house_name and (not exactly or last in (each, each.bloodless())):
            return choices, key
    return (choices | {KEPT: last}, KEPT) if exactly else (choices, DEFAULT_RULESET)
