"""Django and crispy both print a field's help as markup. Here it is text, as its label, choices and errors are."""

from django.forms import BaseForm, BoundField, Field
from django.forms.renderers import DjangoTemplates
from django.utils.html import conditional_escape


class TextBoundField(BoundField):
    def __init__(self, form: BaseForm, field: Field, name: str) -> None:
        super().__init__(form, field, name)
        self.help_text = conditional_escape(self.help_text)


class Renderer(DjangoTemplates):
    bound_field_class = TextBoundField
