"""Saying no. An action that raises Refused has changed nothing, and its message is shown to whoever asked."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.forms import BaseForm
from django.utils.text import capfirst

from rules.errors import RuleError


class Refused(Exception):
    status = 409


class Malformed(Refused):
    status = 400


class Throttled(Refused):
    status = 429


def sentence(error: Exception) -> str:
    return str(capfirst(str(error))).rstrip(".") + "."


@contextmanager
def shown_on(form: BaseForm) -> Iterator[None]:
    """Put a refusal among the form's errors, so that the page comes back with all that was typed."""
    try:
        yield
    except (Refused, RuleError) as error:
        form.add_error(None, sentence(error))


def cleaned(form: BaseForm) -> dict[str, Any]:
    """The data of a tap or a one-line form, which has no page of its own to show errors on."""
    if not form.is_valid():
        raise Malformed(" ".join(str(error) for errors in form.errors.values() for error in errors))
    return form.cleaned_data
