"""The web server: its socket, its processes and the static files that it hands out."""

import logging
import os
import socket
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

import django
import uvicorn
from django.conf import settings
from django.core.management import CommandError, call_command
from uvicorn.supervisors import Multiprocess
from uvicorn.supervisors.statreload import StatReload

from jousting_site.data_folder import unusable
from tournaments.core.tunnel.state import PORT_VARIABLE

logger = logging.getLogger(__name__)

OPEN_FILES = 10_240
UNANSWERED_SECONDS = 45
# Longer than Caddy's two minutes. If the site hung up first, a tap sent at that instant would get a 502.
KEEP_ALIVE_SECONDS = 130
# The last is how 127.0.0.1 appears when HOST is "::".
LOCAL_PROXIES = "127.0.0.1,::1,::ffff:127.0.0.1"


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server(
            (host, port), family=family, dualstack_ipv6=host == "::" and socket.has_dualstack_ipv6()
        )
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0].lower()
        raise CommandError(f"Cannot serve on {host} port {port}: {cause}. Set PORT or HOST to another.") from error
    # Without this, a reveal can wait 40 ms for the phone to acknowledge the message before it.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if sys.platform == "linux":
        # A phone that leaves the Wi-Fi says no goodbye. Its streams would count against it for a quarter of an hour.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, UNANSWERED_SECONDS * 1000)
    return listener


def collect_static() -> None:
    try:
        # Afresh each time, because Django would trust a file that a crash or a full disk had cut short.
        call_command("collectstatic", interactive=False, clear=True, verbosity=0)
    except OSError as error:
        raise CommandError(unusable(settings.DATA_FOLDER, error)) from error


def run(listener: socket.socket, workers: int, *, reload: bool) -> None:
    _allow_many_sockets()
    sockets = [listener]
    # One process runs the tunnel, and others would not know of it.
    if not settings.PUBLIC_URL and (reload or workers == 1):
        sockets.append(listen("127.0.0.1", 0))
        os.environ[PORT_VARIABLE] = str(sockets[-1].getsockname()[1])
    config = uvicorn.Config(
        "jousting_site.asgi:application",
        interface="asgi3",
        # Windows' usual loop, the Proactor, closes the listener for good if a phone drops out as it is being accepted.
        loop="asyncio:SelectorEventLoop" if sys.platform == "win32" else "auto",
        lifespan="on",
        ws="none",
        log_level="warning",
        server_header=False,
        proxy_headers=bool(settings.PUBLIC_URL),
        forwarded_allow_ips=os.environ.get("FORWARDED_ALLOW_IPS", LOCAL_PROXIES),
        timeout_keep_alive=KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=3,
        workers=1 if reload else workers,
    )
    with suppress(KeyboardInterrupt):
        if reload:
            Reloader(config, target=partial(_collect_and_serve, config), sockets=sockets).run()
        elif workers > 1:
            Multiprocess(config, sockets=sockets).run()
        else:
            uvicorn.Server(config).run(sockets)


def _allow_many_sockets() -> None:
    """Every open page is a socket, and a process starts with leave for 256 on macOS and 1,024 on Linux."""
    if sys.platform != "win32":
        import resource

        allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = OPEN_FILES if most == resource.RLIM_INFINITY else min(OPEN_FILES, most)
        if 0 <= allowed < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, most))


class Reloader(StatReload):
    """It watches templates and static files too, since both are read only at the start."""

    def iter_py_files(self) -> Iterator[Path]:
        for package in ("jousting_site", "tournaments", "rules"):
            yield from Path(settings.PACKAGE.parent, package).rglob("*.py")
        for folder in ("templates", "static"):
            yield from Path(settings.ASSETS, folder).rglob("*.*")


def _collect_and_serve(config: uvicorn.Config, sockets: list[socket.socket] | None) -> None:
    """Runs in each process that the reloader starts, when the last no longer serves the files that this replaces."""
    django.setup(set_prefix=False)
    try:
        collect_static()
    except (ValueError, CommandError) as error:
        logger.error("%s", error)
    uvicorn.Server(config).run(sockets)
