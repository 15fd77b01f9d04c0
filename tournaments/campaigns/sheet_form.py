"""A knight's sheet as a form. It takes the spellings of a stat block, as an imported roster does."""

from collections.abc import Callable, Mapping
from enum import StrEnum
from functools import partial
from typing import Any, NamedTuple

from django import forms

from rules.rulesets import DEFAULT_RULESET, RULESETS
from rules.sheet import SHEET_FIELDS, Sheet
from rules.sheet_field import SheetField
from rules.tempers import Temper
from tournaments.campaigns import spellings
from tournaments.campaigns.generation import usual_hit_points
from tournaments.campaigns.models import Campaign, Knight, PlayedBy
from tournaments.core import limits
from tournaments.core.fields import LineField, LinesField, NameField
from tournaments.core.stale_forms import SHOWN, EditForm

USUAL = Sheet(name="")
# Each of these is typed in another's box, as in 38/46 and 18/76.
_WRITTEN_WITH_ANOTHER = ("hp", "max_hp", "exceptional")
# The knight's own fields, which are no part of a sheet.
_DETAILS = ("known_as", "notes", "played_by", "temper")
TEMPERS = [
    (Temper.SQUIRE, "A squire: picks at random"),
    (Temper.HABIT, "Of habit: has a favourite"),
    (Temper.CHAMPION, "A champion: picks the best"),
]
# Whether the figure counts upward, and whether it includes Dexterity, are the two things that an import asks.
ARMOUR_KINDS = [
    ("", "Counted down, without Dexterity"),
    ("down-dexterity", "Counted down, with Dexterity"),
    ("up", "5th edition, without Dexterity"),
    ("up-dexterity", "5th edition, with Dexterity"),
]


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


class Section(NamedTuple):
    title: str
    boxes: list[forms.BoundField]
    is_open: bool


class SheetForm(EditForm):
    """Once valid, `sheet` holds the knight's sheet. Only a DM's form has `played_by`, `temper` and `notes`."""

    sheet: Sheet
    # What became of a figure that is not stored as it was typed.
    remark = ""
    linked_fields = {"“Armour class”": ("armor_class", "armour_kind")}

    name = NameField(help_text="A name is enough. Whatever you leave blank gets an ordinary value.")
    known_as = LineField(
        max_length=limits.KNOWN_AS_LENGTH, required=False, help_text="A line for the herald, which everyone hears."
    )
    notes = LinesField(
        label="DM's notes",
        max_length=limits.NOTES_LENGTH,
        required=False,
        help_text="No player sees these. The herald can announce a line that begins “Taunt:”.",
    )
    level = SpeltField(spellings.read_level, USUAL.level, digits=True, help_text="0 to 40.")
    hit_points = SpeltField(
        spellings.read_full_hit_points, "to suit the level", help_text="Such as 46, or 38/46 if wounded."
    )
    played_by = _choice_field(PlayedBy.choices, PlayedBy.PLAYER, help_text="Players can see only a player's knight.")
    temper = _choice_field(
        TEMPERS, Temper.SQUIRE, label="Riding style", help_text="How the site picks for this knight."
    )
    strength = SpeltField(spellings.read_strength, USUAL.strength, help_text=SHEET_FIELDS["strength"].hint)
    armor_class = SpeltField(str, USUAL.armor_class, label="Armour class", help_text="With shield and magic.")
    armour_kind = forms.ChoiceField(
        label="That armour class is",
        choices=ARMOUR_KINDS,
        required=False,
        help_text="In 5th edition plate is 18, and only heavy armour leaves Dexterity out.",
    )

    def __init__(self, data: Mapping[str, Any] | None, campaign: Campaign, knight: Knight | None, as_dm: bool) -> None:
        super().__init__(data, initial=_as_written(knight) if knight else None)
        self.overwrites = knight is not None
        for name, figure in SHEET_FIELDS.items():
            if name not in (*self.fields, *_WRITTEN_WITH_ANOTHER):
                self.fields[name] = _field_for(figure)
        self.fields["warrior"].label = "A warrior"
        if not as_dm:
            del self.fields["played_by"], self.fields["temper"], self.fields["notes"]
        last = campaign.last_rules
        self.figures_read = (
            RULESETS[last.get("ruleset", DEFAULT_RULESET)].with_options(last.get("options", {})).fields_read
        )

    @property
    def details(self) -> dict[str, str]:
        """What this form gives of the knight, beside the sheet."""
        return {name: self.cleaned_data[name] for name in _DETAILS if name in self.fields}

    @property
    def sections(self) -> list[Section]:
        """First what the campaign's rules read, which has no title. Then the other figures, and each house rule."""
        titled: dict[str, list[forms.BoundField]] = {"": [], "Figures for other rules": []}
        for name, figure in SHEET_FIELDS.items():
            if (box := "hit_points" if name == "hp" else name) in self.fields:
                title = figure.house_rule or ("" if name in self.figures_read else "Figures for other rules")
                titled.setdefault(title, []).append(self[box])
        return [Section(title, boxes, any(map(self._needs_seeing, boxes))) for title, boxes in titled.items() if boxes]

    def _needs_seeing(self, box: forms.BoundField) -> bool:
        figure = SHEET_FIELDS.get(box.name)
        return bool(box.errors or (figure and figure.house_rule and box.value()))

    def _settle_armour_class(self) -> None:
        """Leave it as a sheet holds it: counted down, and without Dexterity."""
        typed, kind = self.cleaned_data.get("armor_class"), self.cleaned_data.get("armour_kind", "")
        if typed is None:
            return
        upward, dexterity = kind.startswith("up"), self.cleaned_data.get("dexterity")
        if not upward and min(spellings.armour_class_figures(typed)) > spellings.UNARMOURED:
            raise spellings.Unreadable("An armour class above 10 counts upward. Choose 5th edition below.")
        listed = spellings.read_listed_armour_class(typed, upward)
        if not kind.endswith("dexterity"):
            bare = min(listed, spellings.UNARMOURED)
        elif dexterity is None:
            raise spellings.Unreadable("Give the knight's Dexterity too, so that its share can be taken out.")
        else:
            bare = spellings.without_dexterity(listed, dexterity)
        self.cleaned_data["armor_class"] = bare
        if kind:
            self.remark = f"Armour class {typed} is kept as {bare}: counted down, without Dexterity."

    def clean(self) -> None:
        try:
            self._settle_armour_class()
        except spellings.Unreadable as error:
            self.add_error("armor_class", str(error))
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

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["name"].help_text = "The DM has locked the sheets, and will fill in the figures."
        # A whole sheet arrives from a page that was opened before the lock. Its figures stay on the page.
        self.has_figures = any(self[name].data for name in self.changed_data if name not in ("name", SHOWN))
        self.asks_only_a_name = not self.has_figures

    def clean(self) -> None:
        if self.has_figures and "name_only" not in self.data:
            raise forms.ValidationError(
                "The DM has locked the sheets, so a new knight takes only a name. Nothing is saved yet. "
                "Save again now for the name alone, or once they are unlocked for the whole sheet."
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
        **{name: getattr(knight, name) for name in _DETAILS},
    }
