"""The pages that stand in for a terminal on a laptop: the one that a start opens, and the one that stops the site."""

import signal
from threading import Event

from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from tournaments.campaigns.invites import open_invites
from tournaments.campaigns.models import User
from tournaments.core.addresses import is_at_the_laptop

# Set in the process that `serve` runs in. A worker never has it, since one that stopped would only be started again.
serving = Event()


def start(request: HttpRequest) -> HttpResponse:
    if open_invites(key := request.GET.get("invite", "")).exists():
        return redirect("invite", key)
    if not isinstance(request.user, User):
        return redirect_to_login(reverse("start"))
    campaigns = request.user.campaigns.all()
    return redirect(campaigns[0] if len(campaigns) == 1 else "home")


def may_stop(request: HttpRequest) -> bool:
    return serving.is_set() and is_at_the_laptop(request) and request.user.is_authenticated


def for_templates(request: HttpRequest) -> dict[str, object]:
    """A context processor. It is asked only where the menu is drawn, since it may read the session."""
    return {"may_stop": lambda: may_stop(request)}


def stop(request: HttpRequest) -> HttpResponse:
    if not may_stop(request):
        raise Http404
    if stopped := request.method == "POST":
        # As Ctrl-C does. The server answers the requests under way, this one among them.
        serving.clear()
        signal.raise_signal(signal.SIGINT)
    return render(request, "stop.html", {"stopped": stopped})
