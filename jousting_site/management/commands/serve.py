import sys
import webbrowser
from argparse import ArgumentParser, BooleanOptionalAction
from collections.abc import Iterator
from contextlib import closing
from threading import Thread
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.db import connection
from django.urls import reverse

from jousting_site import environment, laptop, server
from jousting_site.database import check_writable, migrate_safely
from jousting_site.running import Running, free_port
from tournaments.campaigns.invites import first_dm_invite
from tournaments.core.addresses import EVERY_NETWORK, bracketed, is_loopback, listening_host, wifi_address

USUAL_PORT = 8000


class Command(BaseCommand):
    help = "Set the site up, and serve it. Reads HOST, PORT and WORKERS from the environment."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--reload", action="store_true", help="restart when code, a template or a style changes")
        parser.add_argument(
            "--open", action=BooleanOptionalAction, help="show the site in the browser; by default, on a desktop"
        )

    def handle(self, *args: Any, reload: bool, open: bool | None, **options: Any) -> None:
        host = listening_host()
        port = environment.number("PORT", default=USUAL_PORT, highest=65535)
        workers = environment.number("WORKERS", default=2 if connection.vendor == "postgresql" else 1, highest=64)
        if workers > 1 and connection.vendor != "postgresql":
            raise CommandError("Several workers need PostgreSQL to hear of each other's changes. Set DATABASE_URL.")
        # A proxy looks for the site on one port.
        any_port = not (environment.text("PORT") or settings.PUBLIC_URL)
        browse = not reload and _on_a_desktop() if open is None else open

        with closing(Running()) as running:
            if (link := running.other_link()) and not settings.PUBLIC_URL and (any_port or urlsplit(link).port == port):
                self.stdout.write(f"The site is already running, at {link}")
                if browse:
                    webbrowser.open(link)
                return
            if any_port:
                port = free_port(host, port)
            # First, so that a site that cannot be served does not upgrade the database under one that is.
            listener = server.listen(host, port)
            check_writable()
            if copy := migrate_safely():
                self.stdout.write(f"The database was upgraded. A copy from before is at {copy}")
            invite = first_dm_invite()
            connection.close()
            server.collect_static()
            link = (settings.PUBLIC_URL or local_address(host, port)) + reverse(
                "start", query={"invite": invite} if invite else None
            )
            running.publish(link)
            self.stdout.write("\n".join(announcement(host, port, invite)))
            self.stdout.flush()
            if browse:
                # Some browsers do not return until they are closed.
                Thread(target=webbrowser.open, args=[link], daemon=True).start()
            laptop.serving.set()
            server.run(listener, workers, reload=reload)


def _on_a_desktop() -> bool:
    # With no display, Python would run a text browser in this terminal.
    has_display = sys.platform in ("win32", "darwin") or any(map(environment.text, ["DISPLAY", "WAYLAND_DISPLAY"]))
    return has_display and sys.stdout.isatty() and not settings.PUBLIC_URL


def local_address(host: str, port: int) -> str:
    return f"http://{'localhost' if host in EVERY_NETWORK else bracketed(host)}:{port}"


def announcement(host: str, port: int, invite: str | None) -> Iterator[str]:
    everywhere = host in EVERY_NETWORK
    local = local_address(host, port)
    here = settings.PUBLIC_URL or local
    yield f"Jousting is open at {here}/"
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
