"""Saying no. An action that raises Refused has changed nothing, and its message is shown to whoever asked."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from django.core.exceptions import ObjectDoesNotExist
from django.db.models import Manager, Model, QuerySet
from django.forms import BaseForm
from django.utils.html import format_html
from django.utils.text import capfirst

from rules.errors import RuleError

Row = TypeVar("Row", bound=Model)


class Refused(Exception):
    """`link` is a label and a URL, shown after the message: the way to whatever must be done first."""

    status = 409

    def __init__(self, message: str, *, link: tuple[str, str] | None = None) -> None:
        super().__init__(message)
        self.link = link


class Malformed(Refused):
    status = 400


class Throttled(Refused):
    status = 429


class NotFound(Exception):
    """What an action names is gone, or is not this person's to touch. They are not told which."""


def get_or_not_found(rows: Manager[Row] | QuerySet[Row], **lookup: object) -> Row:
    try:
        return rows.get(**lookup)
    except ObjectDoesNotExist as error:
        raise NotFound(str(error)) from error


def sentence(error: Exception) -> str:
    return str(capfirst(str(error))).rstrip(".") + "."


@contextmanager
def shown_on(form: BaseForm) -> Iterator[None]:
    """Put a refusal among the form's errors, so that the page comes back with all that was typed."""
    try:
        yield
    except (Refused, RuleError) as error:
        message = sentence(error)
        if isinstance(error, Refused) and error.link:
            label, url = error.link
            message = format_html('{} <a href="{}">{}</a>', message, url, label)
        form.add_error(None, message)


def cleaned(form: BaseForm) -> dict[str, Any]:
    """The data of a tap or a one-line form, which has no page of its own to show errors on."""
    if not form.is_valid():
        raise Malformed(" ".join(str(error) for errors in form.errors.values() for error in errors))
    return form.cleaned_data
