"""The campaign's settings, guests and knights, and the values that the other sections share with them."""

import re
from decimal import Decimal
from typing import Any

from rules.picks import Pick
from rules.rulesets import RULESETS, ruleset_for
from rules.sheet import Sheet
from rules.tempers import Temper
from tournaments.backups.format import FIGURES, OPTIONS
from tournaments.backups.reading.part import Part
from tournaments.bouts.models import TableDice
from tournaments.campaigns.models import Campaign, Guest, Knight, PlayedBy
from tournaments.core import limits
from tournaments.heraldry.arms import Arms
from tournaments.wagers.book import LONGEST, SHORTEST

ARMS_LENGTH = 64


def read_settings(part: Part) -> dict[str, Any]:
    last_rules = {}
    if not part["last_rules"].is_null:
        last_rules = read_rules(part["last_rules"])
        last_rules["ruleset"] = last_rules.pop("ruleset_key")
    return part.flags("joining_open", "sheets_locked", "show_odds", "show_hints") | {
        "name": part["name"].text(limits.NAME_LENGTH),
        "last_rules": last_rules,
        "created_at": part["created_at"].time(),
    }


def store_guests(listed: Part, campaign: Campaign) -> list[Guest]:
    """They have no device, and come back by “This is me”."""
    guests = [
        Guest(
            campaign=campaign,
            name=part["name"].text(limits.NAME_LENGTH),
            joined_at=part["joined_at"].time(),
            removed=part["removed"].flag(),
        )
        for part in listed.each("guest")
    ]
    present, most = sum(not guest.removed for guest in guests), limits.GUESTS_PER_CAMPAIGN
    listed.require(present <= most, f"there are {present:,}, and this site takes at most {most:,}")
    return Guest.objects.bulk_create(guests, batch_size=1000)


def store_knights(listed: Part, campaign: Campaign, guests: list[Guest]) -> list[Knight]:
    knights = [
        Knight(
            campaign=campaign,
            lender=part["lender"].among_or_none(guests, "guest"),
            **part.flags("on_roster", "retired"),
            **read_jouster(part, guests),
        )
        for part in listed.each("knight", limits.KNIGHTS_PER_CAMPAIGN)
    ]
    return Knight.objects.bulk_create(knights, batch_size=1000)


def read_jouster(part: Part, guests: list[Guest]) -> dict[str, Any]:
    arms, favourite = part["arms"], part["favourite"]
    return {
        "name": part["name"].text(limits.NAME_LENGTH),
        "figures": read_figures(part["figures"]),
        "arms": arms.check(Arms.from_code, arms.text(ARMS_LENGTH)).code,
        "played_by": part["played_by"].choice(PlayedBy),
        "guest": part["guest"].among_or_none(guests, "guest"),
        "temper": part["temper"].choice(Temper),
        "favourite": favourite.check(Pick.from_data, favourite.value).to_data(),
    }


def read_figures(part: Part) -> dict[str, Any]:
    given = {name: part[name].value for name in FIGURES}
    figures = part.check(Sheet.from_data, given | {"name": "unnamed"}).to_data()
    del figures["name"]
    return figures


def read_changed_figures(part: Part, names: tuple[str, ...], figures: dict[str, Any]) -> dict[str, Any]:
    """New values for some of a sheet's figures."""
    changes = {name: each.value for name, each in part.present(names).items()}
    part.check(Sheet.from_data, figures | changes | {"name": "unnamed"})
    return changes


def read_rules(part: Part) -> dict[str, Any]:
    key, options = part["ruleset"].choice(RULESETS), part["options"]
    given = options.mapping() | {name: options[name].value for name in OPTIONS.get(key, ())}
    return {
        "ruleset_key": key,
        "options": options.check(ruleset_for, key, given).options,
        "table_dice": part["table_dice"].choice(TableDice),
    }


def read_price(part: Part) -> Decimal:
    text = part.text(len(str(LONGEST)))
    is_price = re.fullmatch(r"[0-9]+\.[0-9]{2}", text) and SHORTEST <= Decimal(text) <= LONGEST
    part.require(is_price, f"a price runs from {SHORTEST} to {LONGEST}, with two decimals")
    return Decimal(text)
