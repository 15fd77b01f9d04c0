"""How the server and its database are set up, and what the handler does with a response."""

import asyncio
import runpy
import shutil
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from types import SimpleNamespace

import pytest
import uvicorn
from django.db.utils import ConnectionHandler
from django.http import FileResponse, HttpResponse
from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware

from jousting_site import server
from jousting_site.handler import SiteHandler
from tests.jousting_site.loops import run
from tournaments.core import live
from tournaments.core.tunnel.state import PORT_VARIABLE


@pytest.fixture
def config(monkeypatch):
    """What uvicorn would be started with."""

    def made():
        runs = []
        monkeypatch.setattr(uvicorn.Server, "run", lambda self, sockets: runs.append(self.config))
        monkeypatch.setattr(uvicorn.Config, "configure_logging", lambda self: None)
        # Starting sets this for the whole process, and later tests would find a tunnel's socket.
        monkeypatch.setenv(PORT_VARIABLE, "0")
        monkeypatch.delenv("FORWARDED_ALLOW_IPS", raising=False)
        server.run(None, 1, reload=False)
        return runs[0]

    return made


def databases(monkeypatch, url):
    monkeypatch.setenv("DATABASE_URL", url)
    return runpy.run_path(server.__file__.replace("server.py", "settings.py"))["DATABASES"]


async def fetch(handler, path):
    """The body that the handler sends for a GET."""
    scope = {"type": "http", "method": "GET", "path": path, "headers": [], "query_string": b""}
    requests, sent = asyncio.Queue(), asyncio.Queue()
    requests.put_nowait({"type": "http.request"})
    await handler(scope, requests.get, sent.put)
    return b"".join(sent.get_nowait().get("body", b"") for _ in range(sent.qsize()))


def test_the_health_check_notices_a_full_disk(client, db, monkeypatch):
    assert client.get("/healthz").status_code == 200
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: SimpleNamespace(free=4096))
    response = client.get("/healthz")
    assert (response.status_code, response.text) == (503, "The disk is full.")


@pytest.mark.filterwarnings("ignore:StreamingHttpResponse must consume")
def test_a_response_is_closed_after_it_is_sent(tmp_path):
    (tmp_path / "scroll").write_bytes(b"Oyez")
    handler, file = SiteHandler(), (tmp_path / "scroll").open("rb")
    handler.get_response = lambda request: FileResponse(file)
    assert run(fetch(handler, "/")) == b"Oyez"
    assert file.closed


def test_a_response_that_is_held_back_holds_no_thread():
    handler = SiteHandler()
    handler.threads = ThreadPoolExecutor(1)
    handler.get_response = lambda got: live.hold_back(HttpResponse("sent"), timedelta(hours=got.path == "/held"))

    async def overtake():
        held = asyncio.create_task(fetch(handler, "/held"))
        await asyncio.sleep(0)
        return await fetch(handler, "/"), held.done()

    assert run(overtake()) == (b"sent", False)


def test_the_site_keeps_an_idle_connection_longer_than_caddy_does(config):
    assert config().timeout_keep_alive > timedelta(minutes=2).total_seconds()


def test_a_local_proxy_is_believed_when_ipv4_arrives_over_an_ipv6_socket(config):
    assert "::ffff:127.0.0.1" in ProxyHeadersMiddleware(None, config().forwarded_allow_ips).trusted_hosts


def test_windows_does_without_the_proactor_loop(config, monkeypatch):
    monkeypatch.setattr(server, "sys", SimpleNamespace(platform="win32"))
    assert config().get_loop_factory() is asyncio.SelectorEventLoop


def test_postgresql_is_asked_for_no_cursor_that_a_pooler_would_lose(monkeypatch):
    assert databases(monkeypatch, "postgres:///jousting")["default"]["DISABLE_SERVER_SIDE_CURSORS"]


def test_sqlite_asks_macos_for_a_full_sync(monkeypatch, tmp_path, django_db_blocker):
    connection = ConnectionHandler(databases(monkeypatch, f"sqlite:///{tmp_path}/own.sqlite3"))["default"]
    with django_db_blocker.unblock(), connection.cursor() as cursor:
        assert cursor.execute("PRAGMA fullfsync").fetchone() == (1,)
    connection.close()
