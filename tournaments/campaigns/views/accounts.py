"""A DM's account and list of campaigns."""

from django.contrib import messages
from django.contrib.auth import login, logout, update_session_auth_hash
from django.contrib.auth.decorators import login_required
from django.contrib.auth.forms import PasswordChangeForm
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from tournaments.campaigns import invites
from tournaments.campaigns.access import seated_guests, signed_in_dm
from tournaments.campaigns.devices import credential_of
from tournaments.campaigns.forms import JoinCodeForm, NewCampaignForm, NewDmForm
from tournaments.campaigns.founding import found_campaign, recheck_access
from tournaments.campaigns.models import User
from tournaments.core.addresses import site_address
from tournaments.core.refusals import shown_on


def home(request: HttpRequest) -> HttpResponse:
    seats = seated_guests(credential_of(request)).select_related("campaign")
    context = {"seats": seats, "join_form": JoinCodeForm(), "campaign_form": NewCampaignForm()}
    return render(request, "accounts/home.html", context | {"needs_first_dm": not User.objects.exists()})


@login_required
def new_campaign(request: HttpRequest) -> HttpResponse:
    form = NewCampaignForm(request.POST or None)
    if form.is_valid():
        with shown_on(form):
            return redirect(found_campaign(signed_in_dm(request), form.cleaned_data["name"]))
    return render(request, "form_page.html", {"form": form, "heading": "Found a campaign", "submit": "Found it"})


def accept_invite(request: HttpRequest, key: str) -> HttpResponse:
    invitation = invites.open_invites(key).select_related("campaign").first()
    if not invitation:
        message = "It works once, and for a week. If you have used it already, sign in. If not, ask for a new one."
        return render(request, "error.html", {"heading": "This link is spent", "message": message}, status=404)
    onward = invitation.campaign or reverse("new-campaign")
    if isinstance(request.user, User):
        if request.method == "POST":
            invites.accept(invitation, request.user)
            return redirect(onward)
        return render(request, "accounts/invite.html", {"invitation": invitation})
    form = NewDmForm(request.POST or None)
    if form.is_valid():
        dm = form.save(commit=False)  # Hashing the password is slow, so it is done before the lock is taken.
        with transaction.atomic():
            dm.save()
            invites.accept(invitation, dm)
        login(request, dm, backend="django.contrib.auth.backends.ModelBackend")
        return redirect(onward)
    return render(request, "accounts/invite.html", {"invitation": invitation, "form": form})


@login_required
@require_POST
def invite_dm(request: HttpRequest) -> HttpResponse:
    key = invites.invite(campaign=None, by=signed_in_dm(request))
    return render(request, "accounts/invited.html", {"link": site_address(request) + reverse("invite", args=[key])})


@login_required
def change_password(request: HttpRequest) -> HttpResponse:
    dm = signed_in_dm(request)
    form = PasswordChangeForm(dm, request.POST or None)
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        recheck_access(dm)
        messages.success(request, "Your password is changed, and your other devices are signed out.")
        return redirect("home")
    return render(request, "form_page.html", {"form": form, "heading": "Change your password", "submit": "Change it"})


@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    if isinstance(dm := request.user, User):
        logout(request)
        recheck_access(dm)
    return redirect("home")
