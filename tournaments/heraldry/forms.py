from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

from django import forms

from tournaments.core.stale_forms import EditForm
from tournaments.heraldry.arms import Arms
from tournaments.heraldry.terms import DESIGNS, Charge, Division, Ordinary, Tincture

_IN_PLAIN_WORDS = {
    Tincture.OR: "gold",
    Tincture.ARGENT: "silver",
    Tincture.GULES: "red",
    Tincture.AZURE: "blue",
    Tincture.VERT: "green",
    Tincture.PURPURE: "purple",
    Tincture.SABLE: "black",
}
_TINCTURES = [(tincture.value, f"{tincture.label} ({word})") for tincture, word in _IN_PLAIN_WORDS.items()]
_DESIGNS = [
    ("", "Plain"),
    ("Divisions", [(division.value, division.label) for division in Division]),
    ("Ordinaries", [(ordinary.value, ordinary.label) for ordinary in Ordinary]),
]
_CHARGES = [("", "None"), *((charge.value, charge.label) for charge in sorted(Charge, key=lambda each: each.label))]


class ArmsForm(EditForm):
    """Once valid, `arms` holds what was chosen. If tinctures clash, it holds as much of that as would show."""

    linked_fields = {"The coat of arms": ("field", "design", "second", "charge", "charge_tincture")}

    field = forms.ChoiceField(choices=_TINCTURES)
    design = forms.ChoiceField(choices=_DESIGNS, required=False)
    second = forms.ChoiceField(label="Design's tincture", choices=_TINCTURES, required=False)
    charge = forms.ChoiceField(choices=_CHARGES, required=False)
    charge_tincture = forms.ChoiceField(label="Charge's tincture", choices=_TINCTURES, required=False)

    def __init__(self, data: Mapping[str, Any] | None = None, *, arms: Arms, **kwargs: Any) -> None:
        # The selects not yet in use start on tinctures that will show when a design or a charge is added.
        spare = [each for each in Tincture if each not in (arms.field, arms.second, arms.charge_tincture)]
        spare.sort(key=lambda each: each.is_metal == arms.field.is_metal)
        chosen = {name: term.value for name, term in asdict(arms).items() if term}
        super().__init__(data, initial={"second": spare[0].value, "charge_tincture": spare[1].value} | chosen, **kwargs)
        self.arms = self.borne = arms

    def describe_stored(self, names: Sequence[str]) -> str:
        return f"“{self.borne.blazon}”"

    def clean(self) -> None:
        if self.errors:
            return
        data = self.cleaned_data
        self.arms = Arms(Tincture(data["field"]))
        if data["design"]:
            self._add(design=DESIGNS[data["design"]], second=_tincture(data["second"]))
        if data["charge"]:
            self._add(charge=Charge(data["charge"]), charge_tincture=_tincture(data["charge_tincture"]))

    def _add(self, **terms: Any) -> None:
        try:
            self.arms = replace(self.arms, **terms)
        except ValueError as error:
            self.add_error(None, forms.ValidationError(f"Choose another tincture: {error}.", code="tincture"))


def _tincture(value: str) -> Tincture | None:
    return Tincture(value) if value else None
