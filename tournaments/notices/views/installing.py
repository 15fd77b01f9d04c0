"""The site as an app on a home screen."""

import re
from datetime import timedelta

from django.contrib import messages
from django.core.signing import BadSignature, TimestampSigner
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.urls import reverse

from tournaments.campaigns.access import admitted_guests
from tournaments.campaigns.devices import credential_of, share_credential

SALT = "home-screen-pass"
# The app's address holds the pass for good, so it must soon stop working.
PASS_LASTS = timedelta(days=1)


def manifest(request: HttpRequest) -> HttpResponse:
    """Apple's installed app may start without the browser's cookies, so a guest's starts with a signed pass."""
    # Android's shares the cookies, and is built by Google from this manifest. An iPad calls itself a Macintosh.
    is_apples = re.search("iPhone|iPad|Macintosh", request.headers.get("User-Agent", ""))
    credential = credential_of(request) if is_apples else None
    query = (
        {"seat": TimestampSigner(salt=SALT).sign(credential)} if credential and admitted_guests(credential) else None
    )
    icons = [
        {"src": static(f"art/icon-{size}.png"), "sizes": f"{size}x{size}", "type": "image/png", "purpose": purpose}
        for size in (192, 512)
        for purpose in ("any", "maskable")
    ]
    app = {
        **{"id": "/", "scope": "/", "name": "Jousting", "start_url": reverse("app", query=query), "icons": icons},
        **{"display": "standalone", "theme_color": "#182f63", "background_color": "#182f63"},
    }
    return JsonResponse(app, content_type="application/manifest+json")


def start(request: HttpRequest) -> HttpResponse:
    """Where the app opens. A guest's device stays theirs, whatever pass it is handed."""
    guests = admitted_guests(credential_of(request))
    if not guests and "seat" in request.GET and not request.user.is_authenticated:
        try:
            credential = TimestampSigner(salt=SALT).unsign(request.GET["seat"], max_age=PASS_LASTS)
        except BadSignature:
            credential = ""
        if not (guests := admitted_guests(credential)):
            messages.warning(request, "This app is not signed in yet. Type your own code, or the join code.")
            return redirect("join")
        share_credential(request, credential)
    return redirect(guests[0].campaign if len(guests) == 1 else "home")


def service_worker(request: HttpRequest) -> HttpResponse:
    """Not a static file, because it must keep one address, at the root."""
    return HttpResponse(render_to_string("notices/service-worker.js"), content_type="text/javascript")
