from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from tournaments.campaigns.access import Viewer, for_dms, for_members, posts_under_lock
from tournaments.campaigns.models import Knight
from tournaments.campaigns.pages import page
from tournaments.core.refusals import Malformed, Refused, cleaned
from tournaments.core.responses import download
from tournaments.rosters import exporting
from tournaments.rosters.choices import Choices, counts_upward, remembered
from tournaments.rosters.columns import Column, columns_to_export
from tournaments.rosters.forms import ConfirmForm, SheetFileForm, SourceForm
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
    return ImportPages(request, viewer).choose()


@for_dms
@require_POST
def confirm(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    return ImportPages(request, viewer).confirm()


@for_members
def choose_sheet(request: HttpRequest, viewer: Viewer, knight_id: int) -> HttpResponse:
    return ImportPages(request, viewer, _editable(viewer, knight_id)).choose()


@for_members
@require_POST
@posts_under_lock
def confirm_sheet(request: HttpRequest, viewer: Viewer, knight_id: int) -> HttpResponse:
    return ImportPages(request, viewer, _editable(viewer, knight_id)).confirm()


def _editable(viewer: Viewer, knight_id: int) -> Knight:
    knight = viewer.own_knight(pk=knight_id, on_roster=True)
    if not viewer.may_edit(knight):
        raise Refused("The DM has locked the sheets. Ask the DM to import the file.")
    return knight


class ImportPages:
    """The steps of an import: of a roster, or of one `knight`'s sheet."""

    def __init__(self, request: HttpRequest, viewer: Viewer, knight: Knight | None = None) -> None:
        self.request, self.viewer, self.knight = request, viewer, knight
        self.source_form = SheetFileForm if knight else SourceForm

    def choose(self) -> HttpResponse:
        if "previewed" in self.request.POST:
            # A choice was changed, and the same roster is read again.
            return self._read_again(self._chosen())
        sent = (self.request.POST, self.request.FILES) if self.request.method == "POST" else ()
        source = self.source_form(*sent)
        if not source.is_valid():
            return self._page("rosters/import.html", {"source": source})
        table = replace(source.table, knight_id=self.knight.pk) if self.knight else source.table
        choices = remembered(self.viewer.campaign)
        if (upward := counts_upward(table)) is not None:
            choices = replace(choices, ascending_ac=upward)
        return self._preview(table, choices, source=source)

    def confirm(self) -> HttpResponse:
        chosen = self._chosen()
        table, previewed = chosen["previewed"]
        if chosen["encoding"] not in ("", table.encoding):
            # The DM has not seen the names in that alphabet yet.
            return self._read_again(chosen)
        del chosen["previewed"], chosen["encoding"]
        choices = Choices(**chosen)
        try:
            imported = import_roster(self.viewer.campaign.pk, table, choices, previewed)
        except Refused as refusal:
            return self._preview(table, choices, str(refusal))
        messages.success(self.request, imported)
        return redirect(self.knight) if self.knight else redirect("roster", self.viewer.campaign.pk)

    def _chosen(self) -> dict[str, Any]:
        chosen = cleaned(ConfirmForm(self.request.POST))
        # A signature shows only that the site made a preview, and not for whom.
        if chosen["previewed"][0].knight_id != (self.knight and self.knight.pk):
            raise Http404
        return chosen

    def _read_again(self, chosen: dict[str, Any]) -> HttpResponse:
        (table, _), encoding, refusal = chosen.pop("previewed"), chosen.pop("encoding"), ""
        if table.encoding and encoding:
            try:
                table = table_from_file(table.content, encoding)
            except Malformed as error:
                refusal = str(error)
        return self._preview(table, Choices(**chosen), refusal)

    def _preview(self, table: RosterTable, choices: Choices, refusal: str = "", **context: Any) -> HttpResponse:
        entries = read_entries(table, [self.knight] if self.knight else knights_of(self.viewer.campaign), choices)
        forms = {"source": self.source_form(), "form": ConfirmForm.offering(table, entries, choices)}
        return self._page("rosters/preview.html", forms | context | {"refusal": refusal} | preview(table, entries))

    def _page(self, template: str, context: dict[str, Any]) -> HttpResponse:
        route, ids = ("sheet", [self.knight.pk]) if self.knight else ("roster", [])
        urls = {
            step: reverse(f"{route}-{step}", args=[self.viewer.campaign.pk, *ids]) for step in ("import", "confirm")
        }
        return page(self.request, self.viewer, template, context | {"urls": urls, "knight": self.knight})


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
