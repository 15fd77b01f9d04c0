from datetime import timedelta
from math import ceil

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_safe

from tournaments.backups import deleting, restoring
from tournaments.backups.writing import back_up
from tournaments.campaigns.access import Viewer, for_dms, signed_in_dm
from tournaments.campaigns.pages import page
from tournaments.core import limits
from tournaments.core.confirming import check_confirmed
from tournaments.core.fields import LineField
from tournaments.core.live import hold_back
from tournaments.core.refusals import shown_on
from tournaments.core.responses import download
from tournaments.tourneys.views import tournament_of

RESTORED = "The campaign is restored as “{}”. Players type its new join code, {}, and tap “Been here before?”"
MOST_MEGABYTES = limits.BACKUP_BYTES // limits.MEGABYTE
LONGEST_WAIT = timedelta(minutes=1)


class RestoreForm(forms.Form):
    file = forms.FileField(
        label="The backup",
        help_text=f"A .json file of up to {MOST_MEGABYTES} MB. The host restores a larger one by command.",
        widget=forms.FileInput(attrs={"accept": ".json,application/json"}),
        error_messages={"required": "Choose a backup to restore.", "empty": "That file is empty."},
    )


class DeleteForm(forms.Form):
    confirm = LineField(label="To delete it, type its name")


@for_dms
@require_safe
def backup(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    made, now = back_up(viewer.campaign.pk), timezone.now()
    content, title = made.text.encode(), f"{viewer.campaign.name} {timezone.localtime(now):%Y-%m-%d}"
    if len(content) > limits.BACKUP_BYTES:
        # A person is told first. A script gets its file, whose name says it.
        if "text/html" in request.headers.get("Accept", "") and "anyway" not in request.GET:
            sizes = {"megabytes": ceil(len(content) / limits.MEGABYTE), "most": MOST_MEGABYTES}
            return page(request, viewer, "backups/too_large.html", sizes)
        title += " too large to upload"
    # Not even a file may give away a ride whose scene is still playing.
    return hold_back(download(content, title, "json", "application/json"), min(made.told_at - now, LONGEST_WAIT))


@login_required
def restore(request: HttpRequest) -> HttpResponse:
    form = RestoreForm(request.POST, request.FILES) if request.method == "POST" else RestoreForm()
    if form.is_valid():
        with shown_on(form):
            campaign = restoring.restore(signed_in_dm(request), form.cleaned_data["file"])
            messages.success(request, RESTORED.format(campaign.name, campaign.join_code))
            # The hall could at once call the DM on to a bout, and the message would be lost.
            return redirect("home")
    return render(request, "backups/restore.html", {"form": form})


@for_dms
def delete_campaign(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    campaign = viewer.campaign
    form = DeleteForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with shown_on(form):
            check_confirmed(request, campaign.name)
            deleting.delete_campaign(campaign.pk)
            messages.success(request, f"{campaign.name} is deleted.")
            return redirect("home")
    losses = deleting.lost_with_campaign(campaign)
    context = {"doomed": campaign, "losses": losses, "dms": campaign.dms.all(), "form": form}
    # With a stream, the page would hear of the deletion first, and reload into a 404 before the answer came.
    return page(request, viewer, "backups/delete_campaign.html", context | {"stream_url": ""})


@for_dms
def delete_tourney(request: HttpRequest, viewer: Viewer, tournament_id: int) -> HttpResponse:
    tournament = tournament_of(viewer, tournament_id)
    if request.method == "POST":
        check_confirmed(request, tournament.name)
        deleting.delete_tourney(tournament)
        messages.success(request, f"{tournament.name} is deleted.")
        return redirect(viewer.campaign)
    context = {"doomed": tournament, "losses": deleting.lost_with_tourney(tournament)}
    return page(request, viewer, "backups/delete_tourney.html", context)
