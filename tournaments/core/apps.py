from django.apps import AppConfig
from django.urls import register_converter
from django.urls.converters import IntConverter


class IdConverter(IntConverter):
    """A number that fits the database. A longer one is simply not found."""

    regex = "[0-9]{1,18}"


class CoreConfig(AppConfig):
    name = "tournaments.core"

    def ready(self) -> None:
        register_converter(IdConverter, "id")
