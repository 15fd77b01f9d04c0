"""The real server, in a process of its own on loopback."""

import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

import httpx

from tests.wire import UNUSED_TLS

ROOT = Path(__file__).parents[1]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def url_of(database):
    """The DATABASE_URL of a Django connection's settings."""
    if "sqlite" in database["ENGINE"]:
        return f"sqlite:///{database['NAME']}"
    login = f"{database['USER']}:{quote(database['PASSWORD'] or '')}"
    return f"postgres://{login}@{database['HOST']}:{database['PORT']}/{database['NAME']}"


class Server:
    def __init__(self, command=(sys.executable, str(ROOT / "manage.py"), "serve"), **environment):
        self.command, self.port = command, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        ours = {"DJANGO_SETTINGS_MODULE": "jousting_site.settings", "HOST": "127.0.0.1", "PORT": str(self.port)}
        self.environment = os.environ | ours | {"WORKERS": "1", "DJANGO_ALLOW_ASYNC_UNSAFE": ""} | environment
        self._output = tempfile.TemporaryFile("a+")  # noqa: SIM115

    @property
    def output(self):
        self._output.seek(0)
        return self._output.read()

    def start(self):
        self.process = subprocess.Popen(
            self.command, env=self.environment, stdout=self._output, stderr=subprocess.STDOUT, start_new_session=True
        )
        deadline = time.monotonic() + 120
        with httpx.Client(trust_env=False, verify=UNUSED_TLS) as client:
            while self.process.poll() is None and time.monotonic() < deadline:
                with suppress(httpx.TransportError):
                    if client.get(f"{self.url}/healthz").is_success:
                        return self
                time.sleep(0.02)
        raise AssertionError(f"The server did not start:\n{self.output}")

    def stop(self, how=signal.SIGINT):
        if self.process.poll() is None:
            os.killpg(self.process.pid, how)
        self.process.wait(timeout=30)

    def kill(self):
        self.stop(signal.SIGKILL)

    def __enter__(self):
        return self.start()

    def __exit__(self, *error):
        self.kill()
