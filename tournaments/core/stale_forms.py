"""Forms that edit something stored, and stay right when it changes while they are open."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, ClassVar

from django import forms
from django.core import signing
from django.utils.datastructures import MultiValueDict

SHOWN = "as_shown"
_SALT = "stale-forms"


class EditForm(forms.Form):
    """A three-way merge of what the page showed, what was typed, and what is stored now (the form's `initial`).

    A field that the person left alone takes its stored value, so `cleaned_data` can be saved whole. A field that
    both changed makes the form invalid, once: the page comes back knowing the stored value, and a second save stands.

    The template must render `form.as_shown`. The view must read what is stored, validate and save under one lock.
    """

    # Fields that make sense only as a whole, by a label for the whole. They are kept or replaced together.
    linked_fields: ClassVar[Mapping[str, Sequence[str]]] = {}
    # False for data that replaces nothing stored, such as a new knight or a preview.
    overwrites = True
    conflict_message = (
        "{label} changed while this page was open, and is now {stored}. Nothing is saved yet. "
        "Save again to use what you entered."
    )

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields[SHOWN] = forms.CharField(required=False, widget=forms.HiddenInput, initial=self._signed_stored)

    def full_clean(self) -> None:
        conflicts = self._merge() if self.is_bound else []
        super().full_clean()
        if self.is_bound:
            self.cleaned_data.pop(SHOWN, None)
        for conflict in conflicts:
            self.add_error(None, forms.ValidationError(conflict, code="conflict"))

    def describe_stored(self, names: Sequence[str]) -> str:
        """What these fields hold now, in the words of the page."""
        return ", ".join(_in_words(self[name]) for name in names)

    def _merge(self) -> list[str]:
        """Rewrite `data` as if the page had been opened just now, and return a message for each conflict."""
        token, stored, conflicts = self[SHOWN].data or "", self._stored(), []
        typed = {name: self[name].data for name in stored}
        self.data = self.data.copy() if isinstance(self.data, MultiValueDict) else dict(self.data)
        self._put(SHOWN, self._signed_stored())
        if not self.overwrites:
            return []
        try:
            shown = signing.Signer(salt=_SALT).unsign_object(token)
        except signing.BadSignature:
            shown = {}  # With no telling who changed what, every difference is asked about.
        for label, names in self._units():
            if self._same(names, shown, stored) or self._same(names, typed, stored):
                continue
            if self._same(names, shown, typed):
                for name in names:
                    self._put(name, stored[name])
            else:
                conflicts.append(self.conflict_message.format(label=label, stored=self.describe_stored(names)))
        return conflicts

    def _units(self) -> Iterator[tuple[str, Sequence[str]]]:
        yield from self.linked_fields.items()
        linked = {name for names in self.linked_fields.values() for name in names}
        yield from ((f"“{self[name].label}”", [name]) for name in self._stored() if name not in linked)

    def _stored(self) -> dict[str, Any]:
        return {name: field.prepare_value(self[name].initial) for name, field in self.fields.items() if name != SHOWN}

    def _signed_stored(self) -> str:
        return signing.Signer(salt=_SALT).sign_object(self._stored(), compress=True)

    def _same(self, names: Sequence[str], one: Mapping[str, Any], other: Mapping[str, Any]) -> bool:
        return all(
            name in one and _meaning(self.fields[name], one[name]) == _meaning(self.fields[name], other[name])
            for name in names
        )

    def _put(self, name: str, value: Any) -> None:
        data: Any = self.data
        if isinstance(value, list) and isinstance(data, MultiValueDict):
            data.setlist(self.add_prefix(name), value)
        else:
            data[self.add_prefix(name)] = "" if value is None else str(value)


def _meaning(field: forms.Field, value: Any) -> Any:
    """Equal for two spellings of one value, such as 5 and "5"."""
    try:
        cleaned = field.clean(value)
    except forms.ValidationError:
        return "" if value is None else str(value)
    return set(cleaned) if isinstance(value, list) else cleaned


def _in_words(bound: forms.BoundField) -> str:
    value = bound.field.prepare_value(bound.initial)
    if isinstance(bound.field, forms.BooleanField):
        return "ticked" if value else "not ticked"
    labels = {str(key): label for key, label in getattr(bound.field, "choices", ())}
    text = "" if value is None else str(value)
    return f"“{words}”" if (words := labels.get(text, text)) else "blank"
