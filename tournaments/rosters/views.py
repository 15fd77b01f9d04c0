from collections.abc import Iterable, Sequence
from dataclasses import replace
from io import BytesIO
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from tournaments.campaigns.access import Viewer, for_dms
from tournaments.campaigns.models import Knight
from tournaments.campaigns.pages import page
from tournaments.core.refusals import Malformed, Refused, cleaned
from tournaments.core.responses import download
from tournaments.rosters import exporting
from tournaments.rosters.choices import Choices, counts_upward, remembered
from tournaments.rosters.columns import Column, columns_to_export
from tournaments.rosters.forms import ConfirmForm, SourceForm
from tournaments.rosters.importing import import_roster
from tournaments.rosters.layout import RosterTable
from tournaments.rosters.matching import knights_of
from tournaments.rosters.preview import preview
from tournaments.rosters.reading import read_entries
from tournaments.rosters.tables import table_from_file

FORMATS = {
    "csv": (exporting.as_csv, "text/csv; charset=utf-8"),
    "xlsx": (exporting.as_xlsx, "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
}


@for_dms
def choose(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    if "previewed" in request.POST:
        # A choice was changed, and the same roster is read again.
        return _read_again(request, viewer, cleaned(ConfirmForm(request.POST)))
    source = SourceForm(request.POST, request.FILES) if request.method == "POST" else SourceForm()
    if not source.is_valid():
        return page(request, viewer, "rosters/import.html", {"source": source})
    choices = remembered(viewer.campaign)
    if (upward := counts_upward(source.table)) is not None:
        choices = replace(choices, ascending_ac=upward)
    return _preview(request, viewer, source.table, choices, source)


@for_dms
@require_POST
def confirm(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    chosen = cleaned(ConfirmForm(request.POST))
    table, previewed = chosen["previewed"]
    if chosen["encoding"] not in ("", table.encoding):
        # The DM has not seen the names in that alphabet yet.
        return _read_again(request, viewer, chosen)
    del chosen["previewed"], chosen["encoding"]
    try:
        imported = import_roster(viewer.campaign.pk, table, previewed=previewed, **chosen)
    except Refused as refusal:
        return _preview(request, viewer, table, Choices(**chosen), SourceForm(), str(refusal))
    messages.success(request, str(imported))
    return redirect("roster", viewer.campaign.pk)


def _read_again(request: HttpRequest, viewer: Viewer, chosen: dict[str, Any]) -> HttpResponse:
    (table, _), encoding, refusal = chosen.pop("previewed"), chosen.pop("encoding"), ""
    if table.encoding and encoding:
        try:
            table = table_from_file(BytesIO(table.content), encoding)
        except Malformed as error:
            refusal = str(error)
    return _preview(request, viewer, table, Choices(**chosen), SourceForm(), refusal)


def _preview(
    request: HttpRequest, viewer: Viewer, table: RosterTable, choices: Choices, source: SourceForm, refusal: str = ""
) -> HttpResponse:
    entries = read_entries(table, knights_of(viewer.campaign), choices)
    context = {"source": source, "form": ConfirmForm.offering(table, entries, choices), "refusal": refusal}
    return page(request, viewer, "rosters/preview.html", context | preview(table, entries))


@for_dms
def export(request: HttpRequest, viewer: Viewer, extension: str) -> HttpResponse:
    knights = list(viewer.campaign.knights.on_roster())
    return _download(knights, columns_to_export(knights), f"{viewer.campaign} knights", extension)


@for_dms
def template(request: HttpRequest, viewer: Viewer, extension: str) -> HttpResponse:
    return _download([], exporting.TEMPLATE, "roster template", extension)


def _download(knights: Iterable[Knight], columns: Sequence[Column], title: str, extension: str) -> HttpResponse:
    if extension not in FORMATS:
        raise Http404
    write, content_type = FORMATS[extension]
    return download(write(knights, columns), title, extension, content_type)
