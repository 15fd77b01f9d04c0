from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from tournaments.campaigns.access import Viewer, for_dms, for_guests
from tournaments.campaigns.pages import page
from tournaments.core.refusals import cleaned, shown_on
from tournaments.core.responses import done
from tournaments.stands import scheming
from tournaments.stands.forms import AnswerForm, GuessForm
from tournaments.stands.guessing import make_guess
from tournaments.stands.models import Scheme
from tournaments.tourneys.forms import BoonForm


@for_guests
@require_POST
def guess(request: HttpRequest, viewer: Viewer, ride_id: int) -> HttpResponse:
    assert viewer.guest
    data = cleaned(GuessForm(request.POST))
    make_guess(viewer.guest, ride_id, data["guess"], data["pays"])
    return done(request)


@for_dms
@require_POST
def answer_scheme(request: HttpRequest, viewer: Viewer, scheme_id: int) -> HttpResponse:
    scheme = get_object_or_404(Scheme, pk=scheme_id, tournament__campaign=viewer.campaign)
    data = cleaned(AnswerForm(request.POST))
    scheming.answer(scheme, viewer.person, data["answer"], data["reply"])
    needs_a_boon = (scheme.kind, scheme.answer) == (Scheme.Kind.OWN, Scheme.Answer.WORKS)
    return done(request, reverse("scheme-boon", args=[viewer.campaign.pk, scheme.pk]) if needs_a_boon else None)


@for_dms
def scheme_boon(request: HttpRequest, viewer: Viewer, scheme_id: int) -> HttpResponse:
    worked = Scheme.objects.filter(kind=Scheme.Kind.OWN, answer=Scheme.Answer.WORKS)
    scheme = get_object_or_404(worked, pk=scheme_id, tournament__campaign=viewer.campaign)
    form, back = BoonForm(request.POST or None, scheme.tournament, None), scheme.tournament.console_url
    form.fields["secret"].initial = True
    if form.is_valid():
        with shown_on(form):
            scheming.grant(scheme, viewer.person, form.boon)
            return redirect(back)
    words = {"heading": f"A boon for {scheme.entrant.name}", "submit": "Give it", "back": back}
    return page(request, viewer, "stands/boon.html", {"form": form, "scheme": scheme, **words})
