"""The settings page and its actions: the campaign's options, its guests and its DMs."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from tournaments.campaigns import founding, guests, invites, pages
from tournaments.campaigns.access import Viewer, for_dms, for_members, posts_under_lock, signed_in_dm
from tournaments.campaigns.forms import GuestNameForm, SettingsForm
from tournaments.campaigns.models import Campaign
from tournaments.core.addresses import site_address
from tournaments.core.confirming import check_confirmed
from tournaments.core.refusals import shown_on
from tournaments.core.responses import done


@for_members
def stream(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """The stream of a page that has no live regions of its own."""
    return pages.stream(request, viewer)


@for_dms
@posts_under_lock
def edit_settings(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    campaign, dm = viewer.campaign, signed_in_dm(request)
    form = SettingsForm(request.POST or None, instance=Campaign.objects.get(pk=campaign.pk))
    if form.is_valid():
        with shown_on(form):
            founding.change_settings(campaign.pk, dm, **form.cleaned_data)
            messages.success(request, "The settings are saved.")
            return redirect("settings", campaign.pk)
    context = {
        "form": form,
        "guests": campaign.guests.filter(removed=False).prefetch_related("knights"),
        "dms": campaign.dms.order_by("username"),
        "invitations": invites.cancellable_by(dm).filter(campaign=campaign),
    }
    return pages.page(request, viewer, "campaigns/settings.html", context)


@for_dms
@require_POST
def change_join_code(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    guests.change_join_code(viewer.campaign.pk)
    messages.success(request, "There is a new join code, QR code and table screen link. The old ones no longer work.")
    return done(request, viewer.campaign.get_absolute_url())


@for_dms
@require_POST
def answer_claim(request: HttpRequest, viewer: Viewer, claim_id: int) -> HttpResponse:
    guests.answer_claim(viewer.campaign.pk, claim_id, approve=request.POST.get("answer") == "yes")
    return done(request)


@for_dms
@posts_under_lock
def rename_guest(request: HttpRequest, viewer: Viewer, guest_id: int) -> HttpResponse:
    guest = get_object_or_404(viewer.campaign.guests, pk=guest_id, removed=False)
    form = GuestNameForm(request.POST or None, initial={"name": guest.name})
    back = reverse("settings", args=[viewer.campaign.pk])
    if form.is_valid():
        with shown_on(form):
            guests.rename_guest(viewer.campaign.pk, guest.pk, form.cleaned_data["name"])
            messages.success(request, f"The player's name is now {form.cleaned_data['name']}.")
            return redirect(back)
    context = {"form": form, "heading": f"Rename {guest.name}", "submit": "Save the name", "back": back}
    return pages.page(request, viewer, "form_page.html", context)


@for_dms
@require_POST
def invite_co_dm(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    link = site_address(request) + reverse("invite", args=[invites.invite(viewer.campaign, by=viewer.dm)])
    return pages.page(request, viewer, "accounts/invited.html", {"link": link})


@for_dms
@require_POST
def remove_dm(request: HttpRequest, viewer: Viewer, dm_id: int) -> HttpResponse:
    """A DM who removes themselves leaves the campaign."""
    campaign = viewer.campaign
    check_confirmed(request, get_object_or_404(campaign.dms, pk=dm_id).username)
    removed = founding.remove_dm(campaign.pk, dm_id, by=signed_in_dm(request))
    if removed == viewer.dm:
        messages.success(request, f"You have left {campaign.name}.")
        return done(request, reverse("home"))
    messages.success(request, f"{removed.username} is no longer a DM of this campaign.")
    return done(request, reverse("settings", args=[campaign.pk]))
