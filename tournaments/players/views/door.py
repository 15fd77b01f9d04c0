"""How a device gets in, with no password."""

from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from tournaments.campaigns import guests, passes, throttle, topics
from tournaments.campaigns.access import Viewer, for_dms, for_guests, viewer_of
from tournaments.campaigns.devices import issue_credential
from tournaments.campaigns.forms import CodeForm
from tournaments.campaigns.models import Campaign, Claim, Guest, Pass
from tournaments.campaigns.pages import page
from tournaments.core.confirming import check_confirmed
from tournaments.core.live import Moment, PageOutdated, Region, StreamRequest
from tournaments.core.names import name_key
from tournaments.core.refusals import Refused, shown_on
from tournaments.core.responses import done
from tournaments.players import arrivals, claiming
from tournaments.players.characters import CharacterForm, play_character
from tournaments.players.forms import JoinForm

# Held by a device that has said "This is me". If it has no claim and is still outside, the DM refused it.
KNOCKED = "knocked"
KNOCK_LASTS = timedelta(hours=12)


@dataclass(frozen=True)
class AwaitingAnswer(Region):
    """Shows nothing. Once the DM has answered, the claim is gone, so the stream ends and the page loads again."""

    slot = "gate"
    watches = (topics.ACCESS,)
    claim_id: int

    def render(self, moment: Moment) -> str:
        if not Claim.objects.filter(pk=self.claim_id).exists():
            raise PageOutdated("The claim has been answered or withdrawn.")
        return ""


def join(request: HttpRequest) -> HttpResponse:
    """A link only fills the box, so that a chat's preview of it spends nothing and learns nothing."""
    form = CodeForm(request.POST or None, initial={"code": request.GET.get("code")})
    if form.is_valid():
        guesser, code = (request.META.get("REMOTE_ADDR", ""), issue_credential(request)), form.cleaned_data["code"]
        with shown_on(form):
            throttle.check_guess_allowed(*guesser)
            if campaign := Campaign.objects.filter(join_code=code).first():
                return redirect("door", campaign.join_key)
            if shown := passes.valid().filter(code=code).select_related("campaign", "guest", "dm").first():
                return _let_in(request, shown)
            throttle.note_wrong_guess(*guesser)
            form.add_error("code", "That code does not work. It may be mistyped, changed, or used up.")
    return render(request, "players/code.html", {"form": form})


def _let_in(request: HttpRequest, shown: Pass) -> HttpResponse:
    campaign, viewer = shown.campaign, viewer_of(request, shown.campaign_id)
    if shown.guest and viewer and viewer.guest != shown.guest:
        way_out = reverse("devices", args=[campaign.pk]) if viewer.guest else reverse("home")
        message = f"This browser is signed in as {viewer.guest or viewer.dm}, and that is another person's code."
        raise Refused(message, link=("Sign out first", way_out))
    passes.use(shown, issue_credential(request))
    if shown.dm:
        login(request, shown.dm, backend="django.contrib.auth.backends.ModelBackend")
    elif not shown.guest:
        return redirect("table", campaign.table_key)
    hall, onward = campaign.get_absolute_url(), request.GET.get("next", "")
    return redirect(onward if onward.startswith(hall) else hall)


def door(request: HttpRequest, key: str) -> HttpResponse:
    campaign = get_object_or_404(Campaign, join_key=key)
    # Issued before the form is sent, so that a double tap joins once.
    credential = issue_credential(request)
    if "live" in request.GET:
        waiting = get_object_or_404(Claim, guest__campaign=campaign, credential=credential)
        return StreamRequest(campaign.pk, credential, [AwaitingAnswer(waiting.pk)])
    if viewer_of(request, campaign.pk):
        return _forgetting_the_knock(redirect(campaign), campaign)
    form, character = JoinForm(request.POST or None), CharacterForm(request.POST or None)
    if form.is_valid() and character.is_valid():
        with shown_on(form):
            plays = character.cleaned_data if form.cleaned_data["knight"] == "character" else {}
            guest = arrivals.join(campaign.pk, form.cleaned_data["name"], credential, **plays)
            passes.own_pass(guest)
            return _after_joining(request, guest, form.cleaned_data["knight"])
    claim = Claim.objects.filter(guest__campaign=campaign, credential=credential).select_related("guest").first()
    context = {
        "door": campaign,
        "form": form,
        "character": character,
        "free_knights": campaign.knights.free() if campaign.joining_open else [],
        "guests": sorted(campaign.guests.filter(removed=False), key=lambda guest: name_key(guest.name)),
        "claim": claim,
        "refused": bool(request.COOKIES.get(KNOCKED)) and not claim,
        "stream_url": f"{request.path}?live" if claim else "",
    }
    response = render(request, "players/door.html", context)
    return _forgetting_the_knock(response, campaign) if context["refused"] else response


def _after_joining(request: HttpRequest, guest: Guest, choice: str) -> HttpResponse:
    if choice == "new":
        return redirect("new-knight", guest.campaign_id)
    if choice.isdigit():
        try:
            claiming.claim_knight(guest, int(choice))
        except Refused as refusal:
            messages.warning(request, str(refusal))
    return redirect(guest.campaign)


@for_guests
def edit_character(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    assert viewer.guest
    form, hall = CharacterForm(request.POST or None, initial=vars(viewer.guest)), viewer.campaign.get_absolute_url()
    if form.is_valid():
        with shown_on(form):
            play_character(viewer.guest, **form.cleaned_data)
            return redirect(hall)
    lead = "Someone who does not joust. Your banner, your schemes and the chronicle use this name."
    context = {"form": form, "heading": "Your character", "lead": lead, "submit": "Save", "back": hall}
    return page(request, viewer, "form_page.html", context)


@require_POST
def this_is_me(request: HttpRequest, key: str, guest_id: int) -> HttpResponse:
    campaign = get_object_or_404(Campaign, join_key=key)
    guests.claim_to_be(campaign.pk, guest_id, issue_credential(request))
    response, secure = redirect("door", key), settings.SESSION_COOKIE_SECURE
    response.set_cookie(
        KNOCKED, "yes", KNOCK_LASTS, path=campaign.door_path, secure=secure, httponly=True, samesite="Lax"
    )
    return response


@require_POST
def withdraw_claim(request: HttpRequest, key: str) -> HttpResponse:
    campaign = get_object_or_404(Campaign, join_key=key)
    guests.withdraw_claim(campaign.pk, issue_credential(request))
    return _forgetting_the_knock(redirect("door", key), campaign)


def _forgetting_the_knock(response: HttpResponse, campaign: Campaign) -> HttpResponse:
    response.delete_cookie(KNOCKED, path=campaign.door_path, samesite="Lax")
    return response


@for_dms
@require_POST
def remove_guest(request: HttpRequest, viewer: Viewer, guest_id: int) -> HttpResponse:
    check_confirmed(request, get_object_or_404(viewer.campaign.guests, pk=guest_id).name)
    arrivals.remove_guest(viewer.campaign.pk, guest_id)
    return done(request, reverse("settings", args=[viewer.campaign.pk]))
