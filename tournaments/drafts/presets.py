"""The choices that a new tourney starts from. Each is a bundle of values for the form's own fields."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from tournaments.bouts.clock_field import DAY
from tournaments.tourneys.models import Pace


@dataclass(frozen=True)
class Preset:
    title: str
    in_short: str
    # A field that is not named keeps the form's default.
    terms: Mapping[str, Any] = field(default_factory=dict)
    # Generated knights fill the field to this size, or to the next power of two if more are entered.
    field_size: int = 0
    # Whether the campaign's next bouts and tourneys start from the rules that it was drafted with.
    sets_the_rules: bool = False

    def knights_to_generate(self, entered: int) -> int | None:
        if not self.field_size:
            return None
        return max(self.field_size, 1 << (entered - 1).bit_length()) - entered


# The first is chosen when the form opens. A format with an app of its own can add one when that app is ready.
PRESETS = {
    "game-night": Preset(
        "Game night",
        "Everyone rides or guesses, and it runs itself. Two falls, three in the final, and nobody dies.",
        {
            "ruleset": "revisited",
            "revisited_falls_to_lose": 2,
            "final_falls": 3,
            # Nothing may stop the night for the DM: no death, no wound that lasts, and no die to type in.
            "revisited_deadly": False,
            "wounds_carry": False,
            "table_dice": "",
            "stands": True,
            "deal": True,
            "feats": True,
            "show": True,
            "pace": Pace.ONE.value,
        },
        field_size=16,
    ),
    "by-the-book": Preset(
        "By the book",
        "The published rules, or those that you last used. You choose the field, and start each bout. Knights can die.",
        {"revisited_deadly": True},
        sets_the_rules=True,
    ),
    "over-a-week": Preset(
        "Over a week",
        "Everyone plays from home, with a day for each ride, and can leave orders ahead. Two falls, and nobody dies.",
        {
            "ruleset": "revisited",
            "revisited_falls_to_lose": 2,
            "revisited_deadly": False,
            "wounds_carry": False,
            "table_dice": "",
            "deal": True,
            "feats": True,
            "pace": Pace.ALL.value,
            "clock": DAY,
        },
        field_size=16,
    ),
}
