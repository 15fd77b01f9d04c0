"""How a player gets in, with no account."""

from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from tournaments.campaigns import guests, knights, throttle, topics
from tournaments.campaigns.access import viewer_of
from tournaments.campaigns.devices import issue_credential
from tournaments.campaigns.forms import JoinCodeForm, JoinForm
from tournaments.campaigns.models import Campaign, Claim, Guest
from tournaments.core.live import Moment, PageOutdated, Region, StreamRequest
from tournaments.core.names import name_key
from tournaments.core.refusals import Refused, shown_on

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
    form = JoinCodeForm(request.POST or None)
    if form.is_valid():
        guesser = request.META.get("REMOTE_ADDR", ""), issue_credential(request)
        with shown_on(form):
            throttle.check_guess_allowed(*guesser)
            if campaign := Campaign.objects.filter(join_code=form.cleaned_data["code"]).first():
                return redirect("door", campaign.join_key)
            throttle.note_wrong_guess(*guesser)
            form.add_error("code", "No campaign has that code. Check it against the DM's screen.")
    return render(request, "form_page.html", {"form": form, "heading": "Join the lists", "submit": "Join"})


def door(request: HttpRequest, key: str) -> HttpResponse:
    campaign = get_object_or_404(Campaign, join_key=key)
    # Issued before the form is sent, so that a double tap joins once.
    credential = issue_credential(request)
    if "live" in request.GET:
        waiting = get_object_or_404(Claim, guest__campaign=campaign, credential=credential)
        return StreamRequest(campaign.pk, campaign.tick, credential, [AwaitingAnswer(waiting.pk)])
    if viewer_of(request, campaign.pk):
        return _forgetting_the_knock(redirect(campaign), campaign)
    form = JoinForm(request.POST or None)
    if form.is_valid():
        with shown_on(form):
            guest = guests.join(campaign.pk, form.cleaned_data["name"], credential)
            return _seated(request, guest, form.cleaned_data["knight"])
    claim = Claim.objects.filter(guest__campaign=campaign, credential=credential).select_related("guest").first()
    context = {
        "door": campaign,
        "form": form,
        "free_knights": campaign.knights.free() if campaign.joining_open else [],
        "guests": sorted(campaign.guests.filter(removed=False), key=lambda guest: name_key(guest.name)),
        "claim": claim,
        "refused": bool(request.COOKIES.get(KNOCKED)) and not claim,
        "stream_url": f"{request.path}?live" if claim else "",
    }
    response = render(request, "campaigns/door.html", context)
    return _forgetting_the_knock(response, campaign) if context["refused"] else response


def _seated(request: HttpRequest, guest: Guest, choice: str) -> HttpResponse:
    if choice == "new":
        return redirect("new-knight", guest.campaign_id)
    if choice:
        try:
            knights.claim_knight(guest, int(choice))
        except Refused as refusal:
            messages.warning(request, str(refusal))
    return redirect(guest.campaign)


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
