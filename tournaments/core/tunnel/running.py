"""Opening and closing the tunnel. It runs on threads of its own, so that no failure of it holds up the room."""

import logging
import re
import threading
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from django.conf import settings

from tournaments.core.refusals import Refused
from tournaments.core.tunnel import program, state
from tournaments.core.tunnel.state import Stage, Status
from tournaments.core.tunnel.tether import tethered

logger = logging.getLogger(__name__)

# The address stands alone in a box. An error may name api.trycloudflare.com, or quote a request's address.
ADDRESS = re.compile(r"\|\s+(https://[a-z0-9-]+\.trycloudflare\.com)\s+\|")
REGISTERED = re.compile(r"INF (Registered tunnel connection|Connection \S+ registered)")
DROPPED = re.compile(r"INF (Retrying connection|Unregistered tunnel connection|Lost connection)")
NO_INTERNET = "Cloudflare could not be reached. Check that this computer is on the internet, and try again."
NO_LINK = "Cloudflare gave no link. Its free service may be busy, so try again in a few minutes."
BLOCKED = "This network blocks the link, which needs port 7844. Try another network, such as a phone's hotspot."
NOT_STARTED = "Cloudflare's program would not run on this computer. A virus scanner may have stopped it."
DIED = "The link has stopped working. Play online again, and send your players the new link."

_lock = threading.Lock()
_tunnel: "Tunnel | None" = None


def open_tunnel(on_change: Callable[[], None], *, may_download: bool) -> None:
    global _tunnel
    if not (port := state.listening_port()):
        raise Refused("Playing online needs a site with one worker. Start it with WORKERS=1.")
    if settings.DEBUG:
        raise Refused("JOUSTING_DEBUG would show the site's insides to the internet. Start the site without it.")
    if not (found := program.find()) and not may_download:
        raise Refused("Cloudflare's program must be downloaded first. Reload the page, and try again.")
    with _lock:
        if _tunnel:
            return
        tunnel = _tunnel = Tunnel(port, on_change)
    tunnel.report(Status(Stage.CONNECTING if found else Stage.DOWNLOADING))
    threading.Thread(target=tunnel.run, args=[found], name="tunnel", daemon=True).start()


def close_tunnel() -> None:
    if tunnel := _tunnel:
        tunnel.report(Status())


class Tunnel:
    """One run of cloudflared. Once it has reported itself closed, nothing more is heard from it."""

    def __init__(self, port: int, on_change: Callable[[], None]) -> None:
        self._port, self._on_change = port, on_change
        self._closed, self._has_opened = threading.Event(), False
        # What to tell the DM if it gets no further.
        self._problem = NOT_STARTED
        self._last_lines: deque[str] = deque(maxlen=5)

    def report(self, status: Status) -> None:
        global _tunnel
        with _lock:
            if self._closed.is_set() or status == state.current:
                return
            state.current = status
            if status.stage == Stage.CLOSED:
                _tunnel = None
                self._closed.set()
        if status.problem:
            logger.warning("\n".join([status.problem, *self._last_lines]))
        self._on_change()

    def run(self, found: str | None) -> None:
        try:
            self._connect(found or program.download())
        except Refused as refusal:
            self._problem = str(refusal)
        except OSError as error:
            self._problem = f"Cloudflare's program could not be saved or started: {str(error.strerror).lower()}."
        finally:
            self.report(Status(problem=self._problem))

    def _connect(self, path: str) -> None:
        if self._closed.is_set():
            return
        self.report(Status(Stage.CONNECTING))
        # A file of our own, or the rules in the user's would take every request.
        config = Path(settings.DATA_FOLDER, "cloudflared.yml")
        # More networks pass TCP than QUIC, which cloudflared is slow to give up on.
        config.write_text("no-autoupdate: true\nprotocol: http2\n")
        with tethered([path, "tunnel", "--config", str(config), "--url", f"http://127.0.0.1:{self._port}"]) as process:
            threading.Thread(target=self._follow, args=[process.stderr], name="tunnel-log", daemon=True).start()
            self._closed.wait(settings.TUNNEL_PATIENCE.total_seconds())
            if self._has_opened:
                self._closed.wait()

    def _follow(self, log: Iterable[bytes]) -> None:
        # The log is closed under this thread when the tunnel is.
        with suppress(ValueError):
            self._read(log)
        self.report(Status(problem=self._problem))

    def _read(self, log: Iterable[bytes]) -> None:
        address = ""
        for line in (each.decode(errors="replace").strip() for each in log):
            self._last_lines.append(line)
            if not address:
                if found := ADDRESS.search(line):
                    address, self._problem = found[1], BLOCKED
                elif "Requesting new quick Tunnel" in line or "failed to request quick Tunnel" in line:
                    self._problem = NO_INTERNET
                elif "quick Tunnel" in line and "failed" in line:
                    self._problem = NO_LINK
            elif REGISTERED.search(line):
                self._has_opened, self._problem = True, DIED
                self.report(Status(Stage.OPEN, address))
            elif self._has_opened and DROPPED.search(line):
                self.report(Status(Stage.RECONNECTING, address))
