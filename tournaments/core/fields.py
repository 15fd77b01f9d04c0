"""Form fields that several features use."""

from typing import Any

from django import forms

from tournaments.core import limits
from tournaments.core.names import tidy_name


class LineField(forms.CharField):
    """One line of text, with its spacing tidied and no control characters. Text that shows nothing is blank."""

    def __init__(self, *, max_length: int = limits.LINE_LENGTH, **options: Any) -> None:
        super().__init__(max_length=max_length, **options)
        self.widget.attrs["autocomplete"] = "off"

    def to_python(self, value: Any) -> str:
        return tidy_name(super().to_python(value) or "")


class NameField(LineField):
    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=limits.NAME_LENGTH, **options)
