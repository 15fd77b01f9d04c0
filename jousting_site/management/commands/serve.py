import socket
from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

import environ
import uvicorn
from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.db import OperationalError, connection
from django.urls import reverse
from uvicorn.supervisors import ChangeReload, Multiprocess

from jousting_site.database import migrate_safely
from tournaments.campaigns.invites import first_dm_invite
from tournaments.core.addresses import wifi_address

env = environ.Env()


class Command(BaseCommand):
    help = "Set the site up, and serve it. Reads HOST, PORT and WORKERS from the environment."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--reload", action="store_true", help="restart when Python source changes")

    def handle(self, *args: Any, reload: bool, **options: Any) -> None:
        # Behind a proxy, only the proxy should reach the site.
        host = env.str("HOST", "") or ("127.0.0.1" if settings.PUBLIC_URL else "0.0.0.0")
        workers = _number("WORKERS", default=2 if connection.vendor == "postgresql" else 1, highest=64)
        if workers > 1 and connection.vendor != "postgresql":
            raise CommandError("Several workers need PostgreSQL to hear of each other's changes. Set DATABASE_URL.")
        listener = _listen(host, _number("PORT", default=8000, highest=65535))
        try:
            if copy := migrate_safely():
                self.stdout.write(f"The database was upgraded. A copy from before is at {copy}")
            invite = first_dm_invite()
        except OperationalError as error:
            raise CommandError(f"Cannot use the database: {str(error).splitlines()[0]}") from error
        connection.close()
        call_command("collectstatic", interactive=False, verbosity=0)
        self._announce(host, listener.getsockname()[1], invite)
        with suppress(KeyboardInterrupt):
            _run(listener, workers, reload)

    def _announce(self, host: str, port: int, invite: str | None) -> None:
        everywhere = host in ("0.0.0.0", "::")
        here = (
            settings.PUBLIC_URL
            or f"http://{'localhost' if everywhere else f'[{host}]' if ':' in host else host}:{port}"
        )
        self.stdout.write(f"The lists are open at {here}/")
        if everywhere and not settings.PUBLIC_URL:
            wifi = wifi_address()
            self.stdout.write(
                f"Phones on this Wi-Fi go to http://{wifi}:{port}/"
                if wifi
                else "This machine is on no network, so phones cannot reach it yet."
            )
        if invite:
            self.stdout.write(f"Create the first DM with this one-time link: {here}{reverse('invite', args=[invite])}")
        self.stdout.write(f"Data is kept in {settings.DATA_FOLDER}. Ctrl-C stops the site.")
        self.stdout.flush()


def _number(name: str, default: int, highest: int) -> int:
    text = env.str(name, "").strip() or str(default)
    if not text.isdecimal() or not 1 <= int(text) <= highest:
        raise CommandError(f"{name} must be a whole number from 1 to {highest}, not {text}.")
    return int(text)


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0].lower()
        raise CommandError(f"Cannot serve on {host} port {port}: {cause}. Set PORT or HOST to another.") from error
    # Without this, a reveal can wait 40 ms for the phone to acknowledge the message before it.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _run(listener: socket.socket, workers: int, reload: bool) -> None:
    config = uvicorn.Config(
        "jousting_site.asgi:application",
        interface="asgi3",
        lifespan="on",
        ws="none",
        log_level="warning",
        server_header=False,
        proxy_headers=bool(settings.PUBLIC_URL),
        timeout_keep_alive=75,
        timeout_graceful_shutdown=3,
        reload=reload,
        workers=1 if reload else workers,
    )
    if reload:
        ChangeReload(config, target=uvicorn.Server(config).run, sockets=[listener]).run()
    elif workers > 1:
        Multiprocess(config, sockets=[listener]).run()
    else:
        uvicorn.Server(config).run([listener])
