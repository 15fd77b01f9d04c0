"""What a person sees when the site says no, or cannot answer."""

import json
import logging
import sys

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.deprecation import MiddlewareMixin

from rules.errors import RuleError
from tournaments.campaigns.access import viewer_of
from tournaments.campaigns.forms import CodeForm
from tournaments.core.refusals import NotFound, Refused, sentence

logger = logging.getLogger(__name__)

DATABASE_DOWN = (
    "The site cannot use its database just now: it may be restarting, or its disk may be full. "
    "Everything that was confirmed is safe. Try again in a moment."
)
SIGNED_OUT = "This page is gone, or this browser is not let in. A player gets in with their own code."
NOT_THEIR_CAMPAIGN = "This page is gone, or you are not one of its DMs. A DM of the campaign can invite you."


def explain(
    request: HttpRequest, heading: str, message: str, status: int, link: tuple[str, str] | None = None
) -> HttpResponse:
    """A tap on a live page gets the bare sentence, which the page shows as a notice, and any link in a header."""
    if request.headers.get("HX-Request"):
        headers = {"Refusal-Link": json.dumps(link)} if link else {}
        return HttpResponse(message, status=status, content_type="text/plain; charset=utf-8", headers=headers)
    # Rendered with no request, because the user and the session would need the database.
    context = {"heading": heading, "message": message, "link": link}
    return HttpResponse(render_to_string("error.html", context), status=status)


class RefusalMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, NotFound):
            return not_found(request, error)
        if isinstance(error, Refused):
            return explain(request, "Not so fast", str(error), error.status, error.link)
        if isinstance(error, RuleError):
            return explain(request, "Against the rules", sentence(error), Refused.status)
        if isinstance(error, OperationalError | InterfaceError):
            logger.error("The database failed: %s", error)
            return _database_down(request)
        return None


def _database_down(request: HttpRequest) -> HttpResponse:
    return explain(request, "The site is closed for a moment", DATABASE_DOWN, 503)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    message = (
        "The site could not read that request. It may be too large, or sent to a name that this site does not use."
    )
    return explain(request, "The herald cannot read this", message, 400)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    message = "This page is out of date, or cookies are switched off. Reload it and try again."
    return explain(request, "That did not go through", message, 403)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    """The answer depends on the shape of the address and on who is asking, never on what exists."""
    route = request.resolver_match.kwargs if request.resolver_match else {}
    link = _sign_in_link(request) if "campaign_id" in route or "key" in route else None
    if "campaign_id" in route and (viewer := viewer_of(request, route["campaign_id"])):
        message = "This page is gone, or is not yours to see."
        link = "To the hall", viewer.campaign.get_absolute_url()
    elif "campaign_id" in route:
        message = SIGNED_OUT if link else NOT_THEIR_CAMPAIGN
        if _is_a_page(request):
            action = reverse("join", query={"next": request.get_full_path()})
            context = {"form": CodeForm(), "lead": message, "link": link, "action": action}
            return render(request, "players/code.html", context, status=404)
    elif "key" in route:
        message = "This link does not work. It may be mistyped, or the DM may have revoked it. Ask for a new one."
    else:
        message = "What you asked for is gone, or its address is mistyped."
    return explain(request, "Nobody rides here", message, 404, link)


def _sign_in_link(request: HttpRequest) -> tuple[str, str] | None:
    if request.user.is_authenticated:
        return None
    return "Sign in as a DM", reverse("login", query={"next": request.get_full_path()} if _is_a_page(request) else None)


def _is_a_page(request: HttpRequest) -> bool:
    """A tap's address is no page to come back to."""
    return request.method == "GET" and not request.headers.get("HX-Request")


def server_error(request: HttpRequest) -> HttpResponse:
    # A session is saved after its view has returned, out of RefusalMiddleware's reach.
    if isinstance(sys.exception(), OperationalError | InterfaceError):
        return _database_down(request)
    message = "The site has stumbled. Everything that was confirmed is safe. Try again in a moment."
    return explain(request, "Unhorsed", message, 500)
