"""A feat as a player enters it with a pick or an order: what it does, and what they call it."""

from dataclasses import dataclass
from typing import Any, Self

from django import forms

from rules.feats import Feat
from tournaments.core.fields import LineField

# It is lettered across the scene on a phone.
LONGEST_NAME = 30


@dataclass(frozen=True)
class NamedFeat:
    kind: Feat
    name: str = ""

    def __str__(self) -> str:
        return f"{self.name} ({self.kind.words})" if self.name else self.kind.words

    @classmethod
    def among(cls, data: dict[str, Any]) -> Self | None:
        """The feat, if any, among the keys of a pick, of orders or of a form."""
        return cls(Feat(data["feat"]), data.get("feat_name", "")) if data.get("feat") else None

    def to_data(self) -> dict[str, str]:
        return {"feat": self.kind.value, "feat_name": self.name}


class FeatForm(forms.Form):
    feat = forms.ChoiceField(
        choices=[(each.value, each.words) for each in Feat],
        required=False,
        error_messages={"invalid_choice": "A feat is a mighty blow or a firm seat."},
    )
    feat_name = LineField(
        max_length=LONGEST_NAME,
        required=False,
        error_messages={"max_length": f"A feat's name can have at most {LONGEST_NAME} characters."},
    )
