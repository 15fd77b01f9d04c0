"""The editor's form, with a field for every option of a ruleset and every cell of its tables."""

from dataclasses import Field, fields
from itertools import pairwise
from typing import Any

from django import forms

from rules.picks import Aim, Position
from rules.ruleset import Ruleset
from tournaments.core.fields import NameField
from tournaments.core.stale_forms import EditForm
from tournaments.houserules.words import LEVEL_GAPS, cell_label, label_of


def field_for(option: Field[Any], **more: Any) -> forms.Field:
    more = {"label": label_of(option), "help_text": option.metadata.get("help", "")} | more
    if "range" not in option.metadata:
        more["required"] = False
        return forms.BooleanField(**more)
    low, high = option.metadata["range"]
    wanted = dict.fromkeys(
        ["required", "invalid", "min_value", "max_value"], f"Give a whole number from {low} to {high}."
    )
    # A browser checks a number input even while it is hidden, and then refuses to send the form without saying why.
    # A phone's numeric keys may have no minus.
    widget = forms.TextInput({"inputmode": "numeric" if low >= 0 else "text", "autocomplete": "off"})
    return forms.IntegerField(min_value=low, max_value=high, widget=widget, error_messages=wanted, **more)


class HouseRulesForm(EditForm):
    positions = tuple(Position)

    house_name = NameField(label="Name", help_text="Players see it on every bout.")

    def __init__(self, data: Any, start: Ruleset, *, overwrites: bool) -> None:
        super().__init__(data, initial={"house_name": start.house_name})
        self.kind, self.overwrites = type(start), overwrites
        self.books = {each.name: each.metadata["book"] for each in fields(start) if "book" in each.metadata}
        self.plain = [each.name for each in fields(start) if each.name not in ("house_name", *self.books)]
        for option in fields(start):
            value = getattr(start, option.name)
            if option.name in self.plain:
                self.fields[option.name] = field_for(option, initial=value)
            for row, usual in self.books.get(option.name, {}).items():
                for column, number in enumerate(dict(value).get(row, usual), 1):
                    cell = field_for(option, initial=number, label=cell_label(option.name, row, column))
                    cell.widget.attrs |= {"aria-label": cell.label, "data-book": usual[column - 1]}
                    self.fields[f"{option.name}_{row}_{column}"] = cell
        if "deadly" in self.fields:
            self.fields["deadly"].help_text = "Even so, nobody dies unless you tick Deadly for the bout or the tourney."

    def _table(self, name: str) -> dict[str, list[forms.BoundField]]:
        return {
            row: [self[f"{name}_{row}_{column}"] for column, _ in enumerate(usual, 1)]
            for row, usual in self.books.get(name, {}).items()
        }

    @property
    def options(self) -> list[forms.BoundField]:
        return [self[name] for name in self.plain]

    @property
    def base_numbers(self) -> list[tuple[str, list[forms.BoundField]]]:
        return [(Aim(aim).label, cells) for aim, cells in self._table("matrix").items()]

    @property
    def least_totals(self) -> list[tuple[str, tuple[forms.BoundField, ...]]]:
        """On its side, as the rules page has it, so that it fits a phone."""
        return list(zip(LEVEL_GAPS, zip(*self._table("results").values(), strict=True), strict=False))

    @property
    def faults(self) -> list[str]:
        return [
            *map(str, self.non_field_errors()),
            *(f"{each.label}: {each.errors[0]}" for each in self if each.errors),
        ]

    def clean(self) -> None:
        for _, cells in self.least_totals:
            for better, worse in pairwise(cells):
                high, low = (self.cleaned_data.get(each.name) for each in (better, worse))
                if high and low and low > high:
                    self.add_error(worse.name, f"It cannot be above the {high} that the next better result needs.")

    @property
    def rules(self) -> Ruleset:
        tables = {
            name: {row: [self.cleaned_data[cell.name] for cell in cells] for row, cells in self._table(name).items()}
            for name in self.books
        }
        return self.kind.with_options(self.cleaned_data | tables)


class UploadForm(forms.Form):
    file = forms.FileField(label="A file from another DM", error_messages={"required": "Choose a file first."})
