from collections.abc import Sequence
from typing import Any

from django import forms

from rules.sheet import BOON_FIELDS, LARGEST_BOON, SHEET_FIELDS
from tournaments.core.fields import NameField
from tournaments.core.stale_forms import EditForm
from tournaments.tourneys.details import Boon
from tournaments.tourneys.models import Intervention, Tournament


class BoonForm(EditForm):
    """It shows the boon that is waiting, if there is one, and so edits it."""

    label = NameField(label="What it is")
    label.widget.attrs["placeholder"] = "A lady's favour, a cut girth"
    secret = forms.BooleanField(
        label="Keep it secret",
        required=False,
        help_text="Until you reveal it, players see only the bare dice.",
    )
    lasting = forms.BooleanField(
        label="It lasts until you end it", required=False, help_text="Otherwise, for one bout."
    )

    def __init__(self, data: Any, tournament: Tournament, waiting: Intervention | None) -> None:
        stored = waiting.as_boon.to_data() | waiting.as_boon.changes if waiting else {}
        super().__init__(data, prefix="boon", initial=stored)
        self.figures = [name for name in BOON_FIELDS if name in tournament.ruleset.fields_read]
        for name in self.figures:
            self.fields[name] = forms.IntegerField(
                label=SHEET_FIELDS[name].brief, min_value=-LARGEST_BOON, max_value=LARGEST_BOON, required=False
            )
            self.fields[name].widget.attrs["placeholder"] = "±0"

    @property
    def linked_fields(self) -> dict[str, list[str]]:  # type: ignore[override]
        return {"The waiting boon": ["label", "secret", "lasting", *self.figures]}

    def describe_stored(self, names: Sequence[str]) -> str:
        return f"“{self.initial['label']}”" if self.initial else "used or taken away"

    @property
    def figure_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.figures]

    @property
    def boon(self) -> Boon:
        data = self.cleaned_data
        changes = {name: data[name] for name in self.figures if data[name]}
        return Boon(data["label"], changes, data["secret"], lasting=data["lasting"])
