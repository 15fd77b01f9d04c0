from argparse import ArgumentParser
from collections.abc import Iterator
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.db import connection
from django.urls import reverse

from jousting_site import environment, server
from jousting_site.database import check_writable, migrate_safely
from tournaments.campaigns.invites import first_dm_invite
from tournaments.core.addresses import EVERY_NETWORK, bracketed, is_loopback, listening_host, wifi_address


class Command(BaseCommand):
    help = "Set the site up, and serve it. Reads HOST, PORT and WORKERS from the environment."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--reload", action="store_true", help="restart when code, a template or a style changes")

    def handle(self, *args: Any, reload: bool, **options: Any) -> None:
        host = listening_host()
        port = environment.number("PORT", default=8000, highest=65535)
        workers = environment.number("WORKERS", default=2 if connection.vendor == "postgresql" else 1, highest=64)
        if workers > 1 and connection.vendor != "postgresql":
            raise CommandError("Several workers need PostgreSQL to hear of each other's changes. Set DATABASE_URL.")
        # First, so that a site started twice does not upgrade the database under the one that is running.
        listener = server.listen(host, port)
        check_writable()
        if copy := migrate_safely():
            self.stdout.write(f"The database was upgraded. A copy from before is at {copy}")
        invite = first_dm_invite()
        connection.close()
        server.collect_static()
        self.stdout.write("\n".join(announcement(host, port, invite)))
        self.stdout.flush()
        server.run(listener, workers, reload=reload)


def announcement(host: str, port: int, invite: str | None) -> Iterator[str]:
    everywhere = host in EVERY_NETWORK
    local = f"http://{'localhost' if everywhere else bracketed(host)}:{port}"
    here = settings.PUBLIC_URL or local
    yield f"The lists are open at {here}/"
    if settings.PUBLIC_URL:
        yield f"The proxy should pass requests on to {local}/"
    elif everywhere and (wifi := wifi_address()):
        yield f"Phones on this Wi-Fi go to http://{wifi}:{port}/"
    elif everywhere:
        yield "This machine is on no network, so phones cannot reach it yet."
    elif is_loopback(host):
        yield "It serves this machine alone, so phones cannot reach it. HOST=0.0.0.0 lets them in."
    if invite:
        yield f"Create the first DM with this one-time link: {here}{reverse('invite', args=[invite])}"
    if connection.vendor == "postgresql":
        yield f"Data is kept in PostgreSQL, and the secret key in {settings.DATA_FOLDER}"
    else:
        yield f"Data is kept in {settings.DATA_FOLDER}"
    yield "Ctrl-C stops the site."
