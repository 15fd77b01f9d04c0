from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from tournaments.backups.restoring import restore
from tournaments.campaigns.models import User
from tournaments.core.refusals import Refused


class Command(BaseCommand):
    help = "Restore a campaign's backup, of any size, as a new campaign. It is safe while the site runs."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="a .json file that was downloaded from a campaign's settings")
        parser.add_argument("--dm", metavar="NAME", help="whose campaign it becomes, if the site has several DMs")

    def handle(self, *args: Any, file: Path, dm: str | None, **options: Any) -> None:
        owner = _dm_named(dm)
        try:
            with file.open("rb") as opened:
                campaign = restore(owner, opened)
        except Refused as error:
            raise CommandError(error) from error
        except OSError as error:
            raise CommandError(f"Cannot read {file}: {error.strerror or error}.") from error
        self.stdout.write(f"Restored “{campaign.name}” for {owner.username}. Its join code is {campaign.join_code}.")


def _dm_named(name: str | None) -> User:
    dms = User.objects.order_by("username")
    if not dms:
        raise CommandError("This site has no DM yet. Start it, and open the link that it prints.")
    found = dms.filter(username__iexact=name) if name else dms
    if len(found) != 1:
        cause = f"No DM is called {name}." if name else "Say whose campaign it becomes, with --dm NAME."
        raise CommandError(f"{cause} The DMs are: {', '.join(each.username for each in dms)}.")
    return found[0]
