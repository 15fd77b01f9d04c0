"""Dates in the viewer's own time zone, which static/js/time-zone.js puts in a cookie.

Live regions are rendered once for everyone, outside any request, so they must not show a date.
"""

from collections.abc import Callable
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from django.http import HttpRequest, HttpResponse
from django.utils import timezone

COOKIE = "time_zone"


class TimeZoneMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        with timezone.override(_zone_named(request.COOKIES.get(COOKIE, ""))):
            return self.get_response(request)


def _zone_named(name: str) -> ZoneInfo | None:
    try:
        return ZoneInfo(name[:64]) if name else None
    except (ZoneInfoNotFoundError, ValueError, OSError):
        return None
