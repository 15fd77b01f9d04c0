from argparse import ArgumentParser
from typing import Any

from axes.utils import reset
from django.contrib.auth.management.commands import changepassword
from django.core.management import CommandError
from django.db import DEFAULT_DB_ALIAS

from tournaments.campaigns.founding import recheck_access
from tournaments.campaigns.models import User


class Command(changepassword.Command):
    help = "Give a DM a new password. It signs them out everywhere, and lifts any lock-out on their name."
    requires_migrations_checks = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", nargs="?", default="", help="the DM's name; leave it out to see the names")

    def handle(self, *args: Any, name: str, **options: Any) -> str:
        dm = User.objects.filter(username__iexact=name).first()
        if not dm:
            names = ", ".join(User.objects.order_by("username").values_list("username", flat=True))
            raise CommandError(f"Name one of the site's DMs: {names}" if names else "This site has no DM yet.")
        super().handle(username=dm.username, database=DEFAULT_DB_ALIAS)
        reset(username=dm.username.casefold())
        recheck_access(dm)
        return f"{dm.username} has a new password, and is signed out everywhere."
