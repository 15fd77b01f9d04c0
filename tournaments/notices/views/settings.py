"""The page on which a DM sets up Discord and a guest chooses their notices, and what pages report."""

from django.contrib import messages
from django.forms.models import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from tournaments.campaigns.access import Person, Viewer, for_guests, for_members
from tournaments.campaigns.models import Campaign, Guest
from tournaments.campaigns.pages import page
from tournaments.core.refusals import Refused, cleaned
from tournaments.core.responses import done
from tournaments.notices import channels, push
from tournaments.notices.forms import PreferenceForm, SubscriptionForm, WebhookForm, WhoseChannelForm
from tournaments.notices.models import Preference
from tournaments.notices.presence import note_presence
from tournaments.notices.regions import Deliveries


@sensitive_post_parameters("webhook")
@for_members
def notices(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    return _for_a_guest(request, viewer, viewer.guest) if viewer.guest else _for_a_dm(request, viewer)


def _for_a_dm(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    form = WebhookForm(request.POST or None)
    if form.is_valid():
        channels.set_webhook(viewer.campaign.pk, form.cleaned_data["webhook"])
        return redirect("notices", viewer.campaign.pk)
    context = {"form": form, "has_discord": _has_discord(viewer)}
    return page(request, viewer, "notices/dm.html", context, [Deliveries(viewer.campaign.pk, None)])


def _for_a_guest(request: HttpRequest, viewer: Viewer, guest: Guest) -> HttpResponse:
    stored, has_discord = Preference.objects.filter(guest=guest).first() or Preference(), _has_discord(viewer)
    sent = request.POST if request.method == "POST" else None
    form = PreferenceForm(sent, initial=model_to_dict(stored), has_discord=has_discord)
    if form.is_valid():
        channels.choose(guest, form.cleaned_data)
        messages.success(request, "Your choices are saved.")
        return redirect("notices", guest.campaign_id)
    context = {"form": form, "has_discord": has_discord, "push_key": push.is_available() and push.public_key()}
    return page(request, viewer, "notices/guest.html", context, [Deliveries(guest.campaign_id, viewer.device)])


def _has_discord(viewer: Viewer) -> bool:
    return viewer.campaign.channels.working().filter(guest=None).exists()


@sensitive_post_parameters()
@for_guests
@require_POST
def subscribe(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    assert viewer.device
    if not push.is_available():
        raise Refused("Notices on a device need the site to be on HTTPS, and it is not.")
    keys = cleaned(SubscriptionForm(request.POST))
    channels.subscribe(viewer.device, keys.pop("endpoint"), keys)
    return done(request)


@for_members
@require_POST
def stop(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """Push to this device, or for a DM the webhook."""
    channels.close_channel(viewer.campaign.pk, viewer.device)
    return done(request, go_to=reverse("notices", args=[viewer.campaign.pk]) if viewer.is_dm else None)


@for_members
@require_POST
def send_a_test(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """A guest may test only their own."""
    tested = viewer.campaign.channels.of(viewer.device)
    if viewer.is_dm:
        tested = viewer.campaign.channels.filter(guest=cleaned(WhoseChannelForm(request.POST))["guest"])
    channels.request_test(viewer.campaign.pk, tested)
    return done(request)


@for_members
@require_POST
def present(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    note_presence(viewer.campaign.pk, viewer.person)
    return done(request)


@require_POST
def table_present(request: HttpRequest, key: str) -> HttpResponse:
    note_presence(get_object_or_404(Campaign, table_key=key).pk, Person())
    return done(request)
