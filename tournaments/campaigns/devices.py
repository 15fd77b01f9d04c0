"""A browser's lasting secret. A guest has no account: they are whoever holds the device that joined."""

import secrets
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.signing import BadSignature, Signer
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from tournaments.campaigns.models import COOKIE_LASTS, fingerprint

COOKIE = "device"
TO_SEND = "jousting.device"
SHARED = "shared-credential"


def credential_of(request: HttpRequest) -> str | None:
    secret = request.META.get(TO_SEND) or request.COOKIES.get(COOKIE)
    return _credential(secret) if secret else None


def issue_credential(request: HttpRequest) -> str:
    """The device's credential, made if it has none, and good for another year."""
    secret = request.META.setdefault(TO_SEND, request.COOKIES.get(COOKIE) or secrets.token_urlsafe(32))
    return _credential(secret)


def share_credential(request: HttpRequest, credential: str) -> None:
    """Make this browser count as the device with that credential, whose secret the site does not have."""
    request.META[TO_SEND] = Signer(salt=SHARED).sign(credential)


def _credential(secret: str) -> str:
    with suppress(BadSignature):
        return Signer(salt=SHARED).unsign(secret)
    return fingerprint(secret)


def set_lasting_cookie(response: HttpResponse, name: str, value: str) -> None:
    response.set_cookie(name, value, COOKIE_LASTS, secure=settings.SESSION_COOKIE_SECURE, httponly=True, samesite="Lax")


class DeviceMiddleware(MiddlewareMixin):
    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if secret := request.META.get(TO_SEND):
            set_lasting_cookie(response, COOKIE, secret)
        # Pages hold picks and private sheets, and go stale within seconds.
        response.headers.setdefault("Cache-Control", "no-store")
        return response

    def process_view(self, request: HttpRequest, _view: Any, _args: Any, named: dict[str, Any]) -> None:
        """Finding the user ends a session that is out of date. That is a write, so it comes before any snapshot."""
        if named.keys() & {"campaign_id", "key"}:
            # A database that is down is for the view to report.
            with suppress(OperationalError, InterfaceError):
                bool(request.user)
