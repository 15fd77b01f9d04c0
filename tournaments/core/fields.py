"""Form fields that several features use."""

from typing import Any

from django import forms

from tournaments.core import limits
from tournaments.core.names import tidy_lines, tidy_name

# For a field that the page fills in itself.
RELOAD = {"required": "Reload the page, and try again."}


class LineField(forms.CharField):
    """One line of text, with its spacing tidied and no control characters. Text that shows nothing is blank."""

    def __init__(self, *, max_length: int = limits.LINE_LENGTH, **options: Any) -> None:
        super().__init__(max_length=max_length, **options)
        self.widget.attrs["autocomplete"] = "off"

    def to_python(self, value: Any) -> str:
        text = super().to_python(value) or ""
        # No keyboard types a null, so it is left for Django to refuse.
        return text if "\0" in text else tidy_name(text)


class LinesField(forms.CharField):
    """A few lines of text, each tidied."""

    widget = forms.Textarea(attrs={"rows": 4})

    def to_python(self, value: Any) -> str:
        text = super().to_python(value) or ""
        return text if "\0" in text else tidy_lines(text)


class NameField(LineField):
    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=limits.NAME_LENGTH, **options)
