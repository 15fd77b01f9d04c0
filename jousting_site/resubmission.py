"""A form that is sent again, by a second tap or a reload, is answered as it was the first time and does not act again.

taps.js adds a random `submission` field to every plain form. A request without one is left alone.
"""

from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.deprecation import MiddlewareMixin

from jousting_site.errors import explain
from tournaments.campaigns import devices
from tournaments.core.models import Submission

REMEMBERED_FOR = timedelta(days=1)
CLAIMED = "jousting.submission"
IDENTITY_COOKIES = (settings.SESSION_COOKIE_NAME, devices.COOKIE)


class ResubmissionMiddleware(MiddlewareMixin):
    """It stands before the session's middleware, to see the cookies that a response sets."""

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if digest := request.META.get(CLAIMED):
            claim = Submission.objects.filter(pk=digest)
            # A form that has acted must be told so, even if the database has just failed.
            with suppress(OperationalError, InterfaceError):
                if _can_repeat(request, response):
                    claim.update(location=response["Location"])
                else:
                    claim.delete()
        return response

    def process_view(self, request: HttpRequest, *view: Any) -> HttpResponse | None:
        # A stranger's forms (signing in, joining) answer with a cookie, which no repeated answer could carry.
        has_identity = any(name in request.COOKIES for name in IDENTITY_COOKIES)
        if request.method != "POST" or not has_identity or not request.POST.get("submission"):
            return None
        try:
            Submission.objects.filter(sent_at__lt=timezone.now() - REMEMBERED_FOR).delete()
            submission, is_first = Submission.objects.get_or_create(digest=_digest(request))
        except (OperationalError, InterfaceError):
            # The view meets the same failure, and explains it.
            return None
        if is_first:
            request.META[CLAIMED] = submission.digest
            return None
        if submission.location:
            return HttpResponseRedirect(submission.location)
        message = "The site has this form already, and may still be at work on it. Go back, and look in a moment."
        return explain(request, "Once is enough", message, 409)


def _digest(request: HttpRequest) -> str:
    """Who sent what, and where. It is keyed, because a form may hold a password."""
    sender = [request.COOKIES.get(name) for name in IDENTITY_COOKIES]
    files = [(file.name, file.size) for name in request.FILES for file in request.FILES.getlist(name)]
    sent = repr((sender, request.get_full_path(), sorted(request.POST.lists()), files))
    return salted_hmac(__name__, sent, algorithm="sha256").hexdigest()


def _can_repeat(request: HttpRequest, response: HttpResponse) -> bool:
    """A form that acted is answered with a redirect. One that was refused may be sent again in earnest."""
    new_identity = any(
        name in response.cookies and response.cookies[name].value != request.COOKIES.get(name)
        for name in IDENTITY_COOKIES
    )
    return response.status_code == 302 and not new_identity
