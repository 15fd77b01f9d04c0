"""Whether this data folder's site is already running, and where it can run if not."""

import errno
import socket
import time
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from filelock import FileLock, Timeout

from jousting_site.data_folder import unusable

# Windows reserves ports a hundred at a time.
PORTS_TO_TRY = 500


class Running:
    """A lock that the system lifts however the site ends, and beside it the link that opens the site."""

    def __init__(self) -> None:
        self._lock = FileLock(Path(settings.DATA_FOLDER, "running.lock"))
        self._link = Path(settings.DATA_FOLDER, "running")

    def close(self) -> None:
        self._lock.release()

    def other_link(self) -> str:
        """The link of a site that is running, waited for if that is still starting. With none, this takes the lock."""
        while True:
            try:
                self._lock.acquire(blocking=False)
                self._link.write_text("")
                return ""
            except Timeout:
                time.sleep(0.1)
                with suppress(FileNotFoundError):
                    if link := self._link.read_text():
                        return link
            except OSError as error:
                raise SystemExit(unusable(settings.DATA_FOLDER, error)) from error

    def publish(self, link: str) -> None:
        if self._lock.is_locked:
            self._link.write_text(link)


def free_port(host: str, first: int) -> int:
    # Windows and macOS let two programs share a port if one has only loopback, and the browser would reach that one.
    hosts = {host, "127.0.0.1", "::1"}
    ports = range(first, first + PORTS_TO_TRY)
    return next((port for port in ports if not any(_is_taken(each, port) for each in hosts)), first)


def _is_taken(host: str, port: int) -> bool:
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        return error.errno in (errno.EADDRINUSE, errno.EACCES)
    return False
