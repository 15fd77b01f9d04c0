"""What has been entered for each side of a ride. It is JSON in the database, and typed everywhere else."""

from dataclasses import dataclass
from typing import Any, Self

from rules.picks import Pick
from rules.state import Side
from tournaments.bouts.named_feats import NamedFeat
from tournaments.bouts.typed_json import TypedJSONField

BY_THE_SITE = "site"


@dataclass(frozen=True)
class PickEntry:
    # A person's key, or BY_THE_SITE.
    by: str
    # None where the rules have no picks, and until the site makes one that is left to it.
    pick: Pick | None = None
    # It was made for an absent player.
    stand_in: bool = False
    # It came from the player's orders ahead.
    ordered: bool = False
    feat: NamedFeat | None = None

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        pick = Pick.from_data(data) if "aim" in data else None
        return cls(data["by"], pick, data.get("stand_in", False), data.get("ordered", False), NamedFeat.among(data))

    def to_data(self) -> dict[str, Any]:
        marks = {name: True for name in ("stand_in", "ordered") if getattr(self, name)}
        feat = self.feat.to_data() if self.feat else {}
        return {"by": self.by} | marks | feat | (self.pick.to_data() if self.pick else {})


class PickEntriesField(TypedJSONField):
    def to_python(self, value: Any) -> Any:
        return value and {
            Side(side): entry if isinstance(entry, PickEntry) else PickEntry.from_data(entry)
            for side, entry in value.items()
        }

    def get_prep_value(self, value: Any) -> Any:
        return {side: entry.to_data() for side, entry in value.items()}
