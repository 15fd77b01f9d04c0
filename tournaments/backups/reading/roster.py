"""The campaign's settings, guests and knights."""

from tournaments.backups.checking import values
from tournaments.backups.checking.nodes import Node
from tournaments.backups.reading.loader import Loader
from tournaments.campaigns.models import Campaign, Guest, Knight
from tournaments.core import limits


def read_campaign(loader: Loader, node: Node) -> Campaign:
    last_rules = {}
    if not node["last_rules"].is_null:
        last_rules = values.rules(node["last_rules"])
        last_rules["ruleset"] = last_rules.pop("ruleset_key")
    return loader.row(Campaign, node, pk=loader.campaign_id, last_rules=last_rules)


def store_roster(loader: Loader, backup: Node) -> None:
    """Guests have no device, and come back by “This is me”."""
    guests = [loader.row(Guest, node) for node in backup["guests"].each("guest")]
    present, most = sum(not guest.removed for guest in guests), limits.GUESTS_PER_CAMPAIGN
    backup["guests"].require(present <= most, f"there are {present:,}, and this site takes at most {most:,}")
    loader.store(guests)
    loader.store(loader.row(Knight, node) for node in backup["knights"].each("knight", limits.KNIGHTS_PER_CAMPAIGN))
