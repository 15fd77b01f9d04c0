from django.apps import AppConfig
from django.db.backends.signals import connection_created
from django.urls import register_converter
from django.urls.converters import IntConverter

from tournaments.core.write_queue import join_the_queue


class IdConverter(IntConverter):
    """A number that fits the database. A longer one is simply not found."""

    regex = "[0-9]{1,18}"


class CoreConfig(AppConfig):
    name = "tournaments.core"

    def ready(self) -> None:
        register_converter(IdConverter, "id")
        connection_created.connect(join_the_queue)
