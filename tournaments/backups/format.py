"""What the writer and the readers agree on. docs/backup-format.md defines the format."""

import json
import zlib
from typing import Any

from rules.sheet import Sheet
from rules.state import BoutState, KnightState

FORMAT = "jousting-campaign"
VERSION = 3

# What every version holds. A figure or an option that is not named here takes its default when a file lacks it.
FIGURES = (
    *("level", "max_hp", "hp", "constitution", "lance_bonus", "shield_bonus", "helm"),
    *("warrior", "strength", "exceptional", "dexterity", "armor_class", "lance_skill"),
)
OPTIONS = {
    "revisited": ("falls_to_lose", "deadly", "max_lance_damage", "forced_seat"),
    "birthright": ("falls_to_lose", "modified_checks"),
}
# Who entered a pick, where it was not a guest.
BY_A_DM = "dm"


def key_of(name: str) -> str:
    """What the file calls a field."""
    return {"tournament": "tourney", "match_key": "match", "entered_sheet": "sheet"}.get(name, name)


def to_json(value: object) -> str:
    # Sorted, because PostgreSQL gives keys back in an order of its own.
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), sort_keys=True)


def blank_state(a: Sheet, b: Sheet) -> BoutState:
    """What a first ride's `changes` are counted from. No ruleset has a say in it."""
    return BoutState(KnightState(a), KnightState(b))


def checksum(ride: dict[str, Any]) -> str:
    """Shows that a ride's entry was damaged, which nothing else can without resolving it again."""
    covered = [ride.get(key) for key in ("picks", "dice", "events", "changes", "awaited")]
    return f"{zlib.crc32(to_json(covered).encode(errors='replace')):08x}"
