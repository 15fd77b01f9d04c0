"""A stand-in for cloudflared and for Cloudflare, on loopback. Its log follows the real program's source and tracker.

To try the site against it by hand, run this, and start the site with FOLDER first on PATH:

    python tests/online/cloudflared.py install FOLDER

The link then works in a browser that sends its name here, and accepts a certificate that nobody signed:

    chromium --host-resolver-rules="MAP *.trycloudflare.com 127.0.0.1:8443" --ignore-certificate-errors

Like a quick tunnel, it holds each response back until that has ended. It stands alone, so any Python with the site's
packages can run it.
"""

import argparse
import http.client
import os
import secrets
import shlex
import ssl
import sys
import tempfile
import threading
import time
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

MODES = ("works", "offline", "busy", "blocked", "broken")
HOP_BY_HOP = ("connection", "transfer-encoding", "content-length")
REGISTERED = "INF Registered tunnel connection connIndex=0 event=0 location=lhr01 protocol=http2"
RETRYING = "INF Retrying connection in up to 1s connIndex=0 event=0"


class HoldingProxy(BaseHTTPRequestHandler):
    """It never tells the site that a browser has hung up."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def relay(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        sender = ", ".join([*self.headers.get_all("X-Forwarded-For", []), self.client_address[0]])
        added = {"x-forwarded-for": sender, "x-forwarded-proto": "https"} if self.server.forwards else {}
        with closing(http.client.HTTPConnection("127.0.0.1", self.server.site_port)) as site:
            site.request(self.command, self.path, body, {k.lower(): v for k, v in self.headers.items()} | added)
            self.pass_on(site.getresponse())

    def pass_on(self, answer):
        content = answer.read()
        self.start(answer, ("Content-Length", len(content)))
        self.wfile.write(content)

    def start(self, answer, framing):
        self.send_response_only(answer.status)
        for name, value in [*(each for each in answer.getheaders() if each[0].lower() not in HOP_BY_HOP), framing]:
            self.send_header(name, value)
        self.end_headers()

    def handle(self):
        with suppress(OSError, http.client.HTTPException):
            super().handle()

    do_GET = do_HEAD = do_POST = relay


def proxy(port, site_port, *, tls=False, handler=HoldingProxy):
    server = ThreadingHTTPServer(("127.0.0.1", port), handler)
    server.site_port, server.forwards = site_port, tls
    server.socket.listen(128)
    if tls:
        server.socket = self_signed().wrap_socket(server.socket, server_side=True, do_handshake_on_connect=False)
    threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
    return server


def self_signed():
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import ec

    key, name, now = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=x"), datetime.now(UTC)
    draft = x509.CertificateBuilder(name, name, key.public_key(), 1, now, now + timedelta(days=1))
    pem, context = serialization.Encoding.PEM, ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    with tempfile.TemporaryDirectory() as folder:
        both = Path(folder, "both.pem")
        secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
        both.write_bytes(secret + draft.sign(key, hashes.SHA256()).public_bytes(pem))
        context.load_cert_chain(both)
    return context


def log(line):
    print(f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ} {line}", file=sys.stderr, flush=True)


def tunnel(url, port, mode, folder):
    """It leaves its process id in FOLDER/pid, and has no connection for as long as FOLDER/unplugged exists."""
    Path(folder, "pid").write_text(str(os.getpid()))
    if mode == "broken":
        sys.exit(1)
    log("INF Requesting new quick Tunnel on trycloudflare.com...")
    if mode == "offline":
        sys.exit('failed to request quick Tunnel: Post "https://api.trycloudflare.com/tunnel": dial tcp: no such host')
    if mode == "busy":
        sys.exit("failed to unmarshal quick Tunnel: invalid character 'e' looking for beginning of value")
    log("INF |  Your quick Tunnel has been created! Visit it at (it may take some time to be reachable):  |")
    log(f"INF |  https://lance-shield-{secrets.token_hex(4)}-herald.trycloudflare.com           |")
    if mode == "works":
        proxy(port, int(url.rpartition(":")[2]), tls=True)
    said = None
    while True:
        if said != (line := RETRYING if mode == "blocked" or Path(folder, "unplugged").exists() else REGISTERED):
            log(said := line)
        time.sleep(0.05)


def install(folder, port=8443, mode="works"):
    """Put a program named cloudflared in this folder."""
    folder = Path(folder).resolve()
    folder.mkdir(exist_ok=True)
    command = [sys.executable, str(Path(__file__).resolve()), f"--port={port}", f"--mode={mode}", f"--in={folder}"]
    if sys.platform == "win32":
        program = folder / "cloudflared.bat"
        program.write_text("@" + " ".join(f'"{word}"' for word in command) + " %*\n", "oem")
    else:
        program = folder / "cloudflared"
        program.write_text(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n')
        program.chmod(0o755)
    return program


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--port", type=int, default=8443)
    parser.add_argument("--mode", choices=MODES, default="works")
    parser.add_argument("--in", dest="home", help=argparse.SUPPRESS)
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("install").add_argument("folder")
    running = commands.add_parser("tunnel")
    running.add_argument("--url", required=True)
    running.add_argument("--config", type=argparse.FileType())
    given = parser.parse_args()
    if given.command == "install":
        print(install(given.folder, given.port, given.mode))
    else:
        tunnel(given.url, given.port, given.mode, given.home)
