"""A knight's sheet as a form. It takes the spellings of a stat block, as an imported roster does."""

from collections.abc import Callable, Iterator, Mapping
from enum import StrEnum
from functools import partial
from typing import Any

from crispy_forms.helper import FormHelper
from crispy_forms.layout import HTML, Div, Fieldset, Hidden, Layout
from django import forms
from django.utils.html import format_html

from rules.rulesets import RULESETS
from rules.sheet import SHEET_FIELDS, Sheet
from rules.sheet_field import SheetField
from rules.tempers import Temper
from tournaments.campaigns import spellings
from tournaments.campaigns.generation import usual_hit_points
from tournaments.campaigns.models import Knight, PlayedBy
from tournaments.core import limits
from tournaments.core.fields import LineField, LinesField, NameField
from tournaments.core.stale_forms import SHOWN, EditForm

USUAL = Sheet(name="")
# Each of these is typed in another's box, as in 38/46 and 18/76.
_WRITTEN_WITH_ANOTHER = ("hp", "max_hp", "exceptional")
TEMPERS = [
    (Temper.SQUIRE, "A squire: picks at random"),
    (Temper.HABIT, "Of habit: has a favourite"),
    (Temper.CHAMPION, "A champion: picks the best"),
]
ARMOUR_GUIDE = """
    <details class="fold"><summary>Armour class by armour</summary>
    <p>None 10, leather 8, studded or ring 7, scale 6, chain 5, splint or banded 4, plate 3, field plate 2,
    full plate 1.</p><p>Take off 1 for a shield, and 1 for each magic plus.</p></details>
"""


class SpeltField(forms.CharField):
    """Cleans to what `read` makes of the text, or to None when it is left blank."""

    def __init__(self, read: Callable[[str], object], hint: object, *, digits: bool = False, **options: Any) -> None:
        super().__init__(required=False, max_length=60, **options)
        self.read = read
        self.widget.attrs.update(placeholder=hint, autocomplete="off", autocapitalize="off", spellcheck="false")
        # A phone's number pad has no slash, plus or minus, so only plain numbers get it.
        if digits:
            self.widget.attrs["inputmode"] = "numeric"

    def clean(self, value: Any) -> object:
        text = super().clean(value)
        try:
            return None if spellings.is_blank(text) else self.read(text)
        except spellings.Unreadable as error:
            raise forms.ValidationError(str(error), code="unreadable") from error


def _choice_field(choices: list[Any], usual: StrEnum, **options: Any) -> forms.TypedChoiceField:
    return forms.TypedChoiceField(
        choices=choices, coerce=type(usual), required=False, initial=usual, empty_value=usual, **options
    )


def _field_for(figure: SheetField) -> forms.Field:
    words: dict[str, Any] = {"label": figure.label, "help_text": figure.hint}
    if figure.is_flag:
        return forms.BooleanField(required=False, initial=figure.default, **words)
    if figure.choices:
        return _choice_field(
            [(value, word.capitalize()) for value, word in figure.choices.items()], figure.default, **words
        )
    digits = bool(figure.limits and figure.limits[0] >= 0)
    hint = "none" if figure.is_signed and not figure.default else figure.default
    return SpeltField(partial(spellings.read_field, figure), hint, digits=digits, **words)


class SheetForm(EditForm):
    """Once valid, `sheet` holds the knight's sheet. Only a DM's form has `played_by`, `temper` and `notes`."""

    sheet: Sheet

    name = NameField(help_text="A name is enough. Whatever you leave blank gets an ordinary value.")
    known_as = LineField(
        max_length=limits.KNOWN_AS_LENGTH, required=False, help_text="A line for the herald, which everyone hears."
    )
    notes = LinesField(
        label="DM's notes",
        max_length=limits.NOTES_LENGTH,
        required=False,
        help_text="No player sees these. The herald can cry a line that begins “Taunt:”.",
    )
    level = SpeltField(spellings.read_level, USUAL.level, digits=True, help_text="0 to 40.")
    hit_points = SpeltField(
        spellings.read_full_hit_points, "to suit the level", help_text="Such as 46, or 38/46 if wounded."
    )
    played_by = _choice_field(
        PlayedBy.choices, PlayedBy.PLAYER, help_text="Only a player's knight can be claimed, or read by the players."
    )
    temper = _choice_field(TEMPERS, Temper.SQUIRE, help_text="How the site picks for this knight.")
    strength = SpeltField(spellings.read_strength, USUAL.strength, help_text=SHEET_FIELDS["strength"].hint)

    def __init__(self, data: Mapping[str, Any] | None, knight: Knight | None, as_dm: bool) -> None:
        super().__init__(data, initial=_as_written(knight) if knight else None)
        self.overwrites = knight is not None
        for name, figure in SHEET_FIELDS.items():
            if name not in (*self.fields, *_WRITTEN_WITH_ANOTHER):
                self.fields[name] = _field_for(figure)
        self.fields["warrior"].label = "A warrior"
        if not as_dm:
            del self.fields["played_by"], self.fields["temper"], self.fields["notes"]
        self.helper = FormHelper()
        self.helper.form_tag, self.helper.disable_csrf = False, True
        self.helper.layout = Layout(
            "name",
            *([SHOWN] if knight else []),
            Div("level", "hit_points", css_class="field-grid"),
            "known_as",
            *(["played_by", "temper"] if as_dm else []),
            *self._sections(),
            *(["notes"] if as_dm else []),
        )

    @property
    def character(self) -> dict[str, str]:
        """The public line, and on a DM's form the notes."""
        return {name: self.cleaned_data[name] for name in ("known_as", "notes") if name in self.fields}

    def _sections(self) -> Iterator[object]:
        """Each figure under the first ruleset that reads it, and then each house rule in a fold."""
        sections: dict[str, list[SheetField]] = {}
        for name, figure in SHEET_FIELDS.items():
            if name in self.fields and name != "level":
                readers = (f"For {kind.title}" for kind in RULESETS.values() if name in kind.sheet_fields)
                sections.setdefault(figure.house_rule or next(readers, "Other figures"), []).append(figure)
        for title, figures in sections.items():
            names = [figure.name for figure in figures]
            boxes = [
                Div(*(name for name in names if not SHEET_FIELDS[name].is_flag), css_class="field-grid"),
                *([HTML(ARMOUR_GUIDE)] if "armor_class" in names else []),
                *(name for name in names if SHEET_FIELDS[name].is_flag),
            ]
            if not figures[0].house_rule:
                yield Fieldset(title, *boxes)
                continue
            in_use = any(
                value not in (None, "", each.default)
                for each in figures
                for value in (self[each.name].data, self[each.name].initial)
            )
            yield HTML(format_html('<details class="fold" {}><summary>{}</summary>', "open" if in_use else "", title))
            yield from (*boxes, HTML("</details>"))

    def clean(self) -> None:
        if self.errors:
            return
        given = {name: value for name, value in self.cleaned_data.items() if value is not None}
        usual = usual_hit_points(given.get("level", USUAL.level))
        given["hp"], given["max_hp"] = given.get("hit_points", (usual, usual))
        if "strength" in given:
            given["strength"], given["exceptional"] = given["strength"]
        # "Cleric 9" in the level field says more than a box that was left ticked.
        if "level" in given and (written := spellings.read_class(self["level"].data)).warriors:
            given["warrior"] = written.is_warrior
        self.sheet = Sheet.from_data(given)


class LockedSheetForm(SheetForm):
    """A player's new knight while the sheets are locked: a name, and ordinary figures."""

    def __init__(self, data: Mapping[str, Any] | None) -> None:
        super().__init__(data, knight=None, as_dm=False)
        self.fields["name"].help_text = "The DM has locked the sheets, and will fill in the figures."
        # A whole sheet arrives from a page that was opened before the lock. Its figures stay on the page.
        self.has_figures = any(self[name].data for name in self.changed_data if name not in ("name", SHOWN))
        self.helper.layout = (
            Layout(self.helper.layout, Hidden("name_only", "yes")) if self.has_figures else Layout("name")
        )

    def clean(self) -> None:
        if self.has_figures and "name_only" not in self.data:
            raise forms.ValidationError(
                "The DM has locked the sheets, so a new knight takes only a name. Nothing is saved yet. "
                "Enrol again now for the name alone, or once they are unlocked for the whole sheet."
            )
        if not self.errors:
            self.sheet = Sheet(name=self.cleaned_data["name"])


def _as_written(knight: Knight) -> dict[str, Any]:
    sheet = knight.sheet
    signed = {name: getattr(sheet, name) for name, figure in SHEET_FIELDS.items() if figure.is_signed}
    return sheet.values() | {
        **{name: f"{bonus:+}" if bonus else "" for name, bonus in signed.items()},
        "hit_points": spellings.write_hit_points(sheet),
        "strength": spellings.write_strength(sheet),
        "played_by": knight.played_by,
        "temper": knight.temper,
        "known_as": knight.known_as,
        "notes": knight.notes,
    }
