from base64 import b64decode, b64encode
from dataclasses import asdict
from typing import Any

from django import forms
from django.core import signing

from tournaments.campaigns.models import PlayedBy
from tournaments.campaigns.spellings import UNARMOURED
from tournaments.core.refusals import Malformed
from tournaments.rosters.characters.files import contents, table_of_characters
from tournaments.rosters.choices import Choices, one_way_armour_classes
from tournaments.rosters.importing import Previewed
from tournaments.rosters.layout import RosterTable
from tournaments.rosters.reading import Entry
from tournaments.rosters.tables import ENCODINGS, table_from_file, table_from_files, table_from_paste

SALT = "roster-preview-3"
TABLETOPS = "Foundry VTT, D&D Beyond or Fantasy Grounds"


class FilesInput(forms.FileInput):
    allow_multiple_selected = True


class FilesField(forms.FileField):
    def clean(self, data: Any, initial: Any = None) -> list[Any]:
        return [forms.FileField.clean(self, file) for file in data or () if file]


class SheetFileForm(forms.Form):
    """One character, for one knight. Once valid, `table` holds it."""

    table: RosterTable

    file = forms.FileField(
        label="The character's file",
        help_text=f"JSON or XML from {TABLETOPS}, up to 5 MB.",
        widget=forms.FileInput({"accept": ".json,.xml,.txt"}),
    )

    def clean_file(self) -> None:
        try:
            self.table = table_of_characters([contents(self.cleaned_data["file"])])
        except Malformed as error:
            raise forms.ValidationError(str(error)) from error


class SourceForm(forms.Form):
    """Once valid, `table` holds the cells of the file or of the paste."""

    table: RosterTable

    file = FilesField(
        label="A table, or characters",
        required=False,
        help_text=f"One CSV, TSV, XLSX or Markdown file of up to 1 MB. Or characters from {TABLETOPS}, 5 MB each.",
        widget=FilesInput({"accept": ".csv,.tsv,.txt,.md,.markdown,.xlsx,.json,.xml"}),
    )
    cells = forms.CharField(
        label="Or a table copied from a spreadsheet or your notes",
        required=False,
        strip=False,
        help_text="Copy the headings too. Only a Name column is needed.",
        widget=forms.Textarea({"rows": 5, "wrap": "off", "spellcheck": "false"}),
    )

    def clean(self) -> None:
        if self.errors:
            return
        file, cells = self.cleaned_data["file"], self.cleaned_data["cells"]
        if not (file or cells.strip()):
            raise forms.ValidationError("Choose a file, or paste some cells.")
        try:
            # Pasted cells come back with the page and a file does not, so a file is the newer choice.
            self.table = table_from_files(file) if file else table_from_paste(cells)
        except Malformed as error:
            self.add_error("file" if file else "cells", str(error))


class RowNumbersField(forms.TypedMultipleChoiceField):
    def valid_value(self, value: str) -> bool:
        """Which rows there are is known only once the roster has been read again."""
        return True


class ConfirmForm(forms.Form):
    """The previewed cells ride in one signed, compressed field, so nothing is stored and any roster fits a request."""

    previewed = forms.CharField(widget=forms.HiddenInput)
    encoding = forms.ChoiceField(label="The file's alphabet", choices=ENCODINGS, required=False)
    played_by = forms.TypedChoiceField(
        label="Who plays the new knights",
        choices=PlayedBy.choices,
        coerce=PlayedBy,
        required=False,
        empty_value=PlayedBy.PLAYER,
        help_text="Only a player's knight can be claimed, or read by the players.",
    )
    ascending_ac = forms.BooleanField(
        label="Armour class counts upward",
        required=False,
        help_text="As in 5th edition, where plate is 18. The site stores 20 less the figure.",
    )
    take_out_dexterity = forms.NullBooleanField(
        label="Do these armour classes include Dexterity?",
        help_text="The Birthright rules add Dexterity themselves, so it must not be in the figure too.",
        widget=forms.RadioSelect(
            {"required": True}, [(True, "Yes, as on most sheets: take it out"), (False, "No: keep them as they are")]
        ),
    )
    rename = RowNumbersField(label="Names that may be corrections", required=False, coerce=int)
    update = forms.BooleanField(
        label="Update the knights who are already on the roster",
        required=False,
        help_text="Only what is marked “was” changes.",
    )
    overwrite = forms.BooleanField(
        label="Undo what has changed on the site since the last import",
        required=False,
        help_text="Uses the roster's value wherever one is marked “kept”.",
    )

    @classmethod
    def offering(cls, table: RosterTable, entries: list[Entry], choices: Choices) -> "ConfirmForm":
        """A form that asks only what matters for these rows, and carries the other choices unseen."""
        source = [table.encoding, b64encode(table.content).decode()] if table.encoding else table.to_data()
        previewed = [bool(table.encoding), source, [[bool(entry.before), entry.basis] for entry in entries]]
        signed = signing.dumps(previewed, salt=SALT, compress=True)
        form = cls(initial=asdict(choices) | {"previewed": signed, "encoding": table.encoding})
        renamings = [
            (each.row.number, f"Rename {each.lookalike.name} to {each.row.name}") for each in entries if each.lookalike
        ]
        form.fields["rename"].widget = forms.CheckboxSelectMultiple(choices=renamings)
        for name, is_asked in (("encoding", table.encoding), ("rename", renamings)):
            if not is_asked:
                del form.fields[name]
        matters = {
            "played_by": any(entry.lacks_a_player for entry in entries),
            "ascending_ac": any(choices.ascending_ac or each >= UNARMOURED for each in one_way_armour_classes(table)),
            "take_out_dexterity": any(entry.has_dexterity_share for entry in entries),
            "update": not table.knight_id and any(entry.could_update for entry in entries),
            "overwrite": any(entry.could_overwrite for entry in entries),
        }
        for name, matter in matters.items():
            if not matter:
                form.fields[name].widget = forms.HiddenInput()
        return form

    def clean_previewed(self) -> tuple[RosterTable, Previewed]:
        try:
            is_undecoded, source, shown = signing.loads(self.cleaned_data["previewed"], salt=SALT)
        except signing.BadSignature as error:
            raise forms.ValidationError("This preview is damaged or out of date. Import the roster again.") from error
        table = table_from_file(b64decode(source[1]), source[0]) if is_undecoded else RosterTable.from_data(source)
        return table, dict(zip(table.rows, map(tuple, shown), strict=True))
