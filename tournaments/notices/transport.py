"""One request to another host, and what its answer means. The address is a secret, so no error is logged or kept."""

import json
from collections.abc import Collection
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


def post(service: str, url: str, body: bytes, headers: dict[str, str], *, gone: Collection[int]) -> Delivery:
    # Imported here, so that a site which sends nothing does not hold it in memory.
    import requests

    try:
        with requests.post(
            url, body, headers=headers, timeout=TIMEOUT_SECONDS, allow_redirects=False, stream=True
        ) as answer:
            status = answer.status_code
            if status == HTTPStatus.TOO_MANY_REQUESTS:
                wait = _wait(next(answer.iter_content(2048), b""), answer.headers.get("Retry-After", ""))
                return Delivery(f"{service} asked the site to slow down.", wait)
    except requests.ReadTimeout:
        # It may have arrived, and a second try would then say it twice.
        return Delivery(
            f"{service} did not answer in time, so the message may not have arrived.", may_have_arrived=True
        )
    except requests.RequestException:
        return Delivery(f"{service} could not be reached. The site may have no internet.", timedelta(0))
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
