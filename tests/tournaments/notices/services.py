"""Discord and a push service, as their documents describe them, on loopback. No test reaches the real ones.

Discord's are "Execute Webhook" and "Rate Limits". Push is RFC 8030, with RFC 8291's encryption and RFC 8292's token.
"""

import json
import os
import re
import threading
import time
from base64 import urlsafe_b64decode, urlsafe_b64encode
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.utils import encode_dss_signature
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from requests.adapters import HTTPAdapter

TOKEN = "kept-from_everyone" * 4
WEBHOOK = f"https://discord.com/api/webhooks/123456789012345678/{TOKEN}"
SITE = "https://lists.example.org"
HANG = "hang"


def diverting_to(port, send=HTTPAdapter.send):
    """A stand-in for `HTTPAdapter.send`, which takes every request to the mock, whatever host it names."""

    def diverted(adapter, request, **options):
        named, request = urlsplit(request.url), request.copy()
        request.headers["Host"] = named.netloc
        request.url = named._replace(scheme="http", netloc=f"127.0.0.1:{port}").geturl()
        return send(adapter, request, **options | {"proxies": {}})

    return diverted


def encoded(raw):
    return urlsafe_b64encode(raw).decode().rstrip("=")


def decoded(text):
    return urlsafe_b64decode(f"{text}==")


def point(raw):
    return ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), raw)


class Phone:
    """A browser's subscription. `shown` is what it has decrypted."""

    def __init__(self, endpoint, site_key):
        self.endpoint, self.site_key, self.shown, self.topics = endpoint, site_key, [], []
        self.private, self.auth = ec.generate_private_key(ec.SECP256R1()), os.urandom(16)
        self.public = self.private.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        self.subscription = {"endpoint": endpoint, "p256dh": encoded(self.public), "auth": encoded(self.auth)}

    @property
    def bodies(self):
        return [each["body"] for each in self.shown]

    def receive(self, headers, body):
        assert int(headers["TTL"]) > 0
        assert headers["Content-Encoding"] == "aes128gcm"
        assert len(body) <= 2000
        assert re.fullmatch(r"(?:[\w-]{4}){1,8}", headers["Topic"])
        self.topics.append(headers["Topic"])
        self._check_token(*re.fullmatch(r"vapid t=(\S+), ?k=(\S+)", headers["Authorization"]).groups())
        salt, sender, sealed = body[:16], body[21 : 21 + body[20]], body[21 + body[20] :]
        shared = self.private.exchange(ec.ECDH(), point(sender))
        secret = HKDF(SHA256(), 32, self.auth, b"WebPush: info\0" + self.public + sender).derive(shared)
        key = HKDF(SHA256(), 16, salt, b"Content-Encoding: aes128gcm\0").derive(secret)
        nonce = HKDF(SHA256(), 12, salt, b"Content-Encoding: nonce\0").derive(secret)
        record = AESGCM(key).decrypt(nonce, sealed, None).rstrip(b"\0")
        assert record.endswith(b"\2")
        self.shown.append(json.loads(record[:-1]))

    def _check_token(self, token, key):
        assert key == self.site_key
        signed, _, signature = token.rpartition(".")
        halves = decoded(signature)[:32], decoded(signature)[32:]
        point(decoded(key)).verify(
            encode_dss_signature(*map(int.from_bytes, halves)), signed.encode(), ec.ECDSA(SHA256())
        )
        claims = json.loads(decoded(signed.partition(".")[2]))
        assert claims["aud"] == f"https://{urlsplit(self.endpoint).netloc}"
        assert claims["sub"].startswith(("https://", "mailto:"))
        assert 0 < claims["exp"] - time.time() <= 24 * 3600


class Services(ThreadingHTTPServer):
    """`answers` are given first, one to a request: a status, a (status, headers, body), or HANG."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.port = self.server_address[1]
        self.requests, self.posts, self.answers, self.faults, self.phones = [], [], [], [], {}
        self.released = threading.Event()
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def close(self):
        self.released.set()
        self.shutdown()
        self.server_close()

    @property
    def said(self):
        return [post["content"] for post in self.posts]

    @property
    def pinged(self):
        """Everyone whom the posts would have pinged. With no `allowed_mentions`, every mention does."""
        pinged = []
        for post in self.posts:
            allowed = post.get("allowed_mentions", {"parse": ["everyone", "users"]})
            users = re.findall(r"<@!?(\d+)>", post["content"])
            pinged += [each for each in users if "users" in allowed["parse"] or each in allowed.get("users", [])]
            pinged += re.findall("@(everyone|here)", post["content"]) if "everyone" in allowed["parse"] else []
        return pinged

    def connect_discord(self, dm, worker):
        dm.submit("notices", webhook=WEBHOOK)
        worker.run()
        self.posts.clear()

    def new_phone(self, actor):
        endpoint = f"https://fcm.googleapis.com/fcm/send/{len(self.phones)}"
        self.phones[endpoint] = Phone(endpoint, actor.get("notices").context["push_key"])
        return self.phones[endpoint]

    def subscribe(self, actor, worker):
        phone = self.new_phone(actor)
        actor.tap("subscribe", **phone.subscription)
        worker.run()
        phone.shown.clear()
        phone.topics.clear()
        return phone

    def take(self, url, headers, body):
        if url in self.phones:
            self.phones[url].receive(headers, body)
            return 201, {}, b""
        hook, _, query = url.partition("?")
        assert hook == f"https://discord.com/api/v10/webhooks/123456789012345678/{TOKEN}"
        assert re.fullmatch(r"(thread_id=\d+&)?wait=true", query)
        assert headers["Content-Type"] == "application/json"
        assert headers["User-Agent"].startswith("DiscordBot (")
        post = json.loads(body)
        assert 0 < len(post["content"]) <= 2000
        self.posts.append(post)
        return 200, {}, json.dumps({"id": str(len(self.posts)), "content": post["content"]}).encode()


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        services, url = self.server, f"https://{self.headers['Host']}{self.path}"
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        answer = services.answers.pop(0) if services.answers else None
        services.requests.append(url)
        if answer == HANG:
            services.released.wait()
            return
        try:
            status, headers, reply = (
                (answer, {}, b"") if isinstance(answer, int) else answer or services.take(url, self.headers, body)
            )
        except Exception as fault:
            services.faults.append(fault)
            status, headers, reply = 400, {}, b""
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(reply)}).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(reply)

    def do_GET(self):
        self.do_POST()

    def log_message(self, *arguments):
        pass
