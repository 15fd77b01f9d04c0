"""How one field of a sheet is described. The descriptions themselves are on `Sheet`."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from enum import Enum, auto
from typing import Any

from rules.errors import one_of, true_or_false, whole_number


class Spelling(Enum):
    """How people write a number."""

    PLAIN = auto()
    # An ability score, which may have its modifier beside it: 14 (+2).
    SCORE = auto()
    # Signed, and blank for 0.
    BONUS = auto()
    # A bonus that may be written with its gear: lance +2.
    MAGIC = auto()


@dataclass(frozen=True)
class SheetField:
    """All that forms, rosters, boons, backups and the rules pages know of a field: a number, a flag or an enum."""

    label: str
    limits: tuple[int, int] | None = None
    spelling: Spelling = Spelling.PLAIN
    _: KW_ONLY
    hint: str = ""
    # The label where there is little room.
    short_label: str = ""
    # Its heading in a roster, if that is not the label.
    column: str = ""
    # What else a roster's column may be headed, with commas between.
    headings: str = ""
    # How to spell those of an enum's values that are stored otherwise.
    words: Mapping[str, str] = field(default_factory=dict)
    # Whether a boon may add to it for one bout.
    boon: bool = False
    # The title under which the sheet's form folds it away. While at its default, it is neither stored nor shown.
    house_rule: str = ""
    # These two are filled in from the field's declaration.
    name: str = ""
    default: Any = None

    @property
    def brief(self) -> str:
        return self.short_label or self.label

    @property
    def is_flag(self) -> bool:
        return isinstance(self.default, bool)

    @property
    def is_signed(self) -> bool:
        return self.spelling in (Spelling.BONUS, Spelling.MAGIC)

    @property
    def choices(self) -> dict[Any, str]:
        """Each value of an enum, with its word."""
        values = type(self.default) if isinstance(self.default, Enum) else ()
        return {value: self.words.get(value.value, value.value) for value in values}

    def is_idle(self, value: object) -> bool:
        """Whether this is a house rule that the knight does not use."""
        return bool(self.house_rule) and value == self.default

    def checked(self, value: object) -> Any:
        if self.limits:
            return whole_number(value, self.name, *self.limits)
        return true_or_false(value, self.name) if self.is_flag else one_of(value, self.name, type(self.default))
