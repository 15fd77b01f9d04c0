from django import forms
from django.core import signing

from tournaments.campaigns.models import PlayedBy
from tournaments.core.refusals import Malformed
from tournaments.rosters.reading import Entry
from tournaments.rosters.tables import Table, table_from_file, table_from_paste

SALT = "roster-preview"


class SourceForm(forms.Form):
    """Once valid, `table` holds the cells of the file or of the paste."""

    table: Table

    file = forms.FileField(
        label="A file",
        required=False,
        help_text="CSV, TSV or XLSX, up to 1 MB and 2,000 rows.",
        widget=forms.FileInput({"accept": ".csv,.tsv,.txt,.xlsx"}),
    )
    cells = forms.CharField(
        label="Or cells copied from a spreadsheet",
        required=False,
        strip=False,
        help_text="Copy the row of headings too. Only a Name column is needed.",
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
            self.table = table_from_file(file) if file else table_from_paste(cells)
        except Malformed as error:
            self.add_error("file" if file else "cells", str(error))


class ConfirmForm(forms.Form):
    """The previewed cells ride in one signed, compressed field, so nothing is stored and any roster fits a request."""

    previewed = forms.CharField(widget=forms.HiddenInput)
    played_by = forms.TypedChoiceField(
        label="Who plays the new knights",
        choices=PlayedBy.choices,
        coerce=PlayedBy,
        required=False,
        empty_value=PlayedBy.PLAYER,
        help_text="Only a player's knight can be claimed, or read by the players.",
    )
    update = forms.BooleanField(
        label="Update the knights who are already on the roster",
        required=False,
        initial=True,
        help_text="Only the columns in this roster change.",
    )
    take_out_dexterity = forms.BooleanField(
        label="Take Dexterity out of armour class",
        required=False,
        help_text="A listed armour class usually includes Dexterity, and the Birthright rules want it without.",
    )

    @classmethod
    def offering(cls, table: Table, entries: list[Entry]) -> "ConfirmForm":
        """A form that asks only what matters for these rows."""
        previewed = [table.to_data(), [entry.before.pk for entry in entries if entry.before]]
        form = cls(initial={"previewed": signing.dumps(previewed, salt=SALT, compress=True)})
        matters = {
            "played_by": any(entry.lacks_a_player for entry in entries),
            "update": any(
                entry.is_change or (entry.before and entry.bare_armour_class is not None) for entry in entries
            ),
            "take_out_dexterity": any(entry.bare_armour_class is not None for entry in entries),
        }
        form.fields = {name: field for name, field in form.fields.items() if matters.get(name, True)}
        return form

    def clean_previewed(self) -> tuple[Table, set[int]]:
        try:
            table, offered = signing.loads(self.cleaned_data["previewed"], salt=SALT)
        except signing.BadSignature as error:
            raise forms.ValidationError("This preview is damaged. Import the roster again.") from error
        return Table.from_data(table), set(offered)
