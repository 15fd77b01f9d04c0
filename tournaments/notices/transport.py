"""One request to another host, and what its answer means. The address is a secret, so no error is logged or kept."""

import io
import json
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from http import HTTPStatus

TIMEOUT_SECONDS = 10
LONGEST_WAIT = timedelta(hours=6)


@dataclass(frozen=True)
class Delivery:
    # A sentence for the DM. Empty if the service took the message.
    trouble: str = ""
    # If the same message is worth another try: the least time to wait.
    retry_after: timedelta | None = None
    # The address must never be used again.
    gone: bool = False
    may_have_arrived: bool = False


def post(
    service: str, url: str, body: bytes, headers: dict[str, str], *, gone: Collection[int], causes: Mapping[int, str]
) -> Delivery:
    """`causes` explain the codes that the service may give with a refusal."""
    # Imported here, so that a site which sends nothing does not hold it in memory.
    import requests

    unsent = io.BytesIO(body)
    try:
        with requests.post(
            url, unsent, headers=headers, timeout=TIMEOUT_SECONDS, allow_redirects=False, stream=True
        ) as answer:
            status = answer.status_code
            reply = next(answer.iter_content(2048), b"") if 400 <= status < 500 else b""
    except requests.RequestException as error:
        # A second try could say it twice. But a TLS handshake times out in the same way, before anything is sent.
        if isinstance(error, requests.ReadTimeout) and unsent.tell():
            return Delivery(
                f"{service} did not answer in time, so the message may not have arrived.", may_have_arrived=True
            )
        return Delivery(f"{service} could not be reached. The site may have no internet.", timedelta(0))
    if status == HTTPStatus.TOO_MANY_REQUESTS:
        return Delivery(f"{service} asked the site to slow down.", _wait(reply, answer.headers.get("Retry-After", "")))
    with suppress(ValueError, LookupError, TypeError):
        return Delivery(causes[json.loads(reply)["code"]])
    if 200 <= status < 300:
        return Delivery()
    if status in gone:
        return Delivery(f"{service} no longer knows this address, so nothing more is sent to it.", gone=True)
    if status >= 500:
        return Delivery(f"{service} had a fault of its own (error {status}).", timedelta(0))
    return Delivery(f"{service} refused the message (error {status}).")


def _wait(body: bytes, header: str) -> timedelta:
    """Discord gives the seconds in the body, and a push service in the header."""
    with suppress(ValueError, LookupError, TypeError, OverflowError):
        return min(timedelta(seconds=json.loads(body)["retry_after"]), LONGEST_WAIT)
    with suppress(ValueError, OverflowError):
        return min(timedelta(seconds=float(header)), LONGEST_WAIT)
    return timedelta(0)
