"""Messages to a browser, through Web Push. Its libraries are large, so each is imported where it is used."""

import json
import re
import tempfile
from base64 import urlsafe_b64decode, urlsafe_b64encode
from datetime import timedelta
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.urls import reverse
from django.utils import timezone

from tournaments.core.key_files import make_key
from tournaments.notices.facts import NEWS_LASTS
from tournaments.notices.gathering import Message
from tournaments.notices.models import Channel
from tournaments.notices.transport import Delivery, post

# The services of Chrome and its kin, Firefox, Safari and Edge.
ENDPOINT = re.compile(
    r"https://(?:(?:fcm|android)\.googleapis\.com|jmt[0-9]{1,3}\.google\.com|updates\.push\.services\.mozilla\.com"
    r"|(?:[a-z0-9-]{1,63}\.)+(?:push\.apple|notify\.windows)\.com)/[!-~]+"
)
# Some bridges to Android carry far less than the standard's 4,096 bytes. Encryption adds 103.
LONGEST_BYTES = 2000 - 103
# Apple asks that a token be renewed no more than once an hour, and none may last over a day.
TOKEN_SECONDS = 6 * 3600


def is_available() -> bool:
    """Browsers offer push only to a site on HTTPS."""
    return str(settings.PUBLIC_URL).startswith("https://")


def public_key() -> str:
    from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

    point = _signer().public_key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    return urlsafe_b64encode(point).decode().rstrip("=")


def are_keys(p256dh: str, auth: str) -> bool:
    """Whether a message could be encrypted with these."""
    from cryptography.hazmat.primitives.asymmetric import ec

    try:
        point, secret = (urlsafe_b64decode(f"{key}==") for key in (p256dh, auth))
        ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point)
    except ValueError:
        return False
    return (len(point), len(secret)) == (65, 16)


def send(channel: Channel, message: Message) -> tuple[Delivery, Message]:
    """Send as much of the message as fits, and return that part."""
    heading = "Your turn" if message.facts[0].is_a_wait else "News"
    while True:
        facts = message.facts
        # A lock screen cannot hide a result, so it gets none.
        body = "\n".join(dict.fromkeys(fact.teaser or fact.text for fact in facts))
        payload = _payload(channel, heading, body, facts[0].path)
        if len(payload) <= LONGEST_BYTES or len(facts) == 1:
            break
        message = message.shortened()
    # A phone that is off until the deadline has passed should not then be told to hurry.
    ends = [fact.deadline - timezone.now() if fact.deadline else NEWS_LASTS for fact in facts]
    return _push(channel, heading, payload, max(ends)), message


def send_test(channel: Channel) -> Delivery:
    path = reverse("notices", args=[channel.campaign_id])
    return _push(channel, "A test", _payload(channel, "A test", "Notices reach this device.", path), timedelta(hours=1))


def _payload(channel: Channel, heading: str, body: str, path: str) -> bytes:
    shown = {
        "title": f"{heading} · {channel.campaign.name}",
        "body": body,
        "path": path,
        "tag": _topic(channel, heading),
    }
    return json.dumps(shown, ensure_ascii=False).encode()


def _topic(channel: Channel, heading: str) -> str:
    """A notice replaces the last with this heading: on the phone, or at the service while the phone is off."""
    # Apple refuses a topic that is not valid base64, and none may be over 32 characters.
    return sha256(f"{channel.campaign_id} {heading}".encode()).hexdigest()[:32]


def _push(channel: Channel, heading: str, payload: bytes, lasts: timedelta) -> Delivery:
    from pywebpush import WebPusher

    if not is_available():
        return Delivery("Push needs the site to be on HTTPS, and it no longer is.")
    # pywebpush only encrypts here, because its own request would follow a redirect.
    body = WebPusher({"endpoint": channel.address, "keys": channel.keys}).encode(payload)["body"]
    expiry = (int(timezone.now().timestamp()) // TOKEN_SECONDS + 2) * TOKEN_SECONDS
    headers = {
        "Authorization": _token(urlsplit(channel.address).netloc, settings.PUBLIC_URL, expiry),
        "Content-Encoding": "aes128gcm",
        "Content-Type": "application/octet-stream",
        "TTL": str(max(int(lasts.total_seconds()), 60)),
        "Topic": _topic(channel, heading),
        "Urgency": "high",
    }
    return post("The push service", channel.address, body, headers, gone=(404, 410), causes={})


@lru_cache(maxsize=32)
def _token(service: str, site: str, expiry: int) -> str:
    return str(_signer().sign({"aud": f"https://{service}", "sub": site, "exp": expiry})["Authorization"])


def _signer() -> Any:
    """The site's key, which is made on first use. Every subscription is bound to it."""
    from py_vapid import Vapid

    key_file = Path(settings.DATA_FOLDER, "push_key")
    if not key_file.exists():
        with tempfile.TemporaryDirectory(dir=key_file.parent) as scratch:
            make_key(Path(scratch, "draft"), key_file, size=32)
    signer = Vapid.from_raw(key_file.read_bytes().strip())
    # Its strict check refuses a site whose address has a port.
    signer.conf["no-strict"] = True
    return signer
