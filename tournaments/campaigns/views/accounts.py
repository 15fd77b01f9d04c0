"""A DM's account and list of campaigns."""

from django.contrib import messages
from django.contrib.auth import login, logout, update_session_auth_hash
from django.contrib.auth.decorators import login_required
from django.contrib.auth.forms import PasswordChangeForm
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from tournaments.campaigns import invites
from tournaments.campaigns.access import admitted_guests, signed_in_dm
from tournaments.campaigns.devices import credential_of
from tournaments.campaigns.forms import CodeForm, NewCampaignForm, NewDmForm
from tournaments.campaigns.founding import campaign_names, found_campaign, recheck_access
from tournaments.campaigns.models import User
from tournaments.core.addresses import site_address
from tournaments.core.names import free_name
from tournaments.core.refusals import Refused, shown_on
from tournaments.core.responses import done


def home(request: HttpRequest) -> HttpResponse:
    guests = admitted_guests(credential_of(request)).select_related("campaign")
    context = {"guests": guests, "join_form": CodeForm(), "campaign_form": NewCampaignForm()}
    if isinstance(request.user, User):
        context["invitations"] = invites.cancellable_by(request.user).filter(campaign=None)
    return render(request, "accounts/home.html", context | {"needs_first_dm": not User.objects.exists()})


@login_required
def new_campaign(request: HttpRequest) -> HttpResponse:
    form = NewCampaignForm(request.POST or None)
    if form.is_valid():
        dm, typed = signed_in_dm(request), form.cleaned_data["name"]
        with shown_on(form):
            campaign = found_campaign(dm, free_name(typed, campaign_names(dm)))
            if campaign.name != typed:
                messages.info(request, f"You already have a campaign called {typed}, so this one is {campaign.name}.")
            return redirect(campaign)
    return render(request, "accounts/new_campaign.html", {"form": form})


def accept_invite(request: HttpRequest, key: str) -> HttpResponse:
    invitation = invites.open_invites(key).select_related("campaign").first()
    if not invitation:
        message = "It works once, for a week, unless it is cancelled. If you have not used it, ask for a new one."
        link = None if request.user.is_authenticated else ("Sign in", reverse("login"))
        context = {"heading": "This link is spent", "message": message, "link": link}
        return render(request, "error.html", context, status=404)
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
@require_POST
def cancel_invite(request: HttpRequest, invite_id: int) -> HttpResponse:
    invitation = get_object_or_404(invites.cancellable_by(signed_in_dm(request)), pk=invite_id)
    if not invitation.delete()[0]:
        raise Refused("That invitation has just been used.")
    messages.success(request, "The invitation is cancelled, and its link no longer works.")
    back = reverse("settings", args=[invitation.campaign_id]) if invitation.campaign_id else reverse("home")
    return done(request, back)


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
