"""A DM's laptop, with stand-ins for cloudflared and for the server that it is downloaded from."""

import hashlib
import json
import shutil
import ssl
import threading
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import httpx
import psutil
from django.conf import settings

from tests.jousting_site.host import casts_site
from tests.online import cloudflared
from tests.server import free_port
from tests.wire import PATIENCE, Device

LINK = r"https://([a-z0-9-]+\.trycloudflare\.com)/j/[^\"]+"


@contextmanager
def release_server(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def publish(folder, url, names, content, *, digest_of=None):
    """Make `url/latest` a release, as GitHub describes one."""
    digest = f"sha256:{hashlib.sha256(digest_of or content).hexdigest()}"
    assets = [{"name": name, "digest": digest, "browser_download_url": f"{url}/asset"} for name in names]
    (folder / "latest").write_text(json.dumps({"assets": assets}))
    (folder / "asset").write_bytes(content)


class Laptop:
    def __init__(self, folder, site, releases):
        self.folder, self.site, self.releases, self.port = folder, site, releases, free_port()

    def install(self, mode="works"):
        return cloudflared.install(self.folder, self.port, mode)

    def tunnel_process(self):
        return psutil.Process(int((self.folder / "pid").read_text()))

    def at_home(self, name, campaign_id=None, address="127.0.0.1", **options):
        """A browser that comes through the tunnel. It connects to the stand-in, whatever the name."""
        trusting = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        trusting.check_hostname, trusting.verify_mode = False, ssl.CERT_NONE
        transport = ToLoopback(self.port, verify=trusting, local_address=address)
        return Device(f"https://{name}", campaign_id, transport=transport, **options)


class ToLoopback(httpx.HTTPTransport):
    def __init__(self, port, **options):
        super().__init__(**options)
        self.port = port

    def handle_request(self, request):
        url = request.url.copy_with(host="127.0.0.1", port=self.port)
        sent = httpx.Request(
            request.method, url, headers=request.headers, stream=request.stream, extensions=request.extensions
        )
        return super().handle_request(sent)


@contextmanager
def laptop_in(folder, patience=PATIENCE, **environment):
    """Only this folder is on its PATH, so it can never find a real cloudflared."""
    (folder / "data").mkdir()
    shutil.copy(settings.DATA_FOLDER / "secret_key", folder / "data")
    with release_server(folder) as releases:
        ours = {
            "DJANGO_SETTINGS_MODULE": "tests.online.settings",
            "WORKERS": "1",
            "JOUSTING_DATA": str(folder / "data"),
        }
        ours |= {"PATH": str(folder), "NO_PROXY": "*", "TEST_RELEASE": f"{releases}/latest"}
        with casts_site(TEST_PATIENCE=str(patience), **ours | environment) as site:
            yield Laptop(folder, site, releases)
    assert "Traceback" not in site.output, site.output


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True
