from django import forms
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from tournaments.bouts.forms import SideForm
from tournaments.campaigns.access import Viewer, for_dms, for_guests
from tournaments.core.refusals import cleaned
from tournaments.core.responses import done
from tournaments.tourneys.views import tournament_of
from tournaments.wagers import book
from tournaments.wagers.fields import PriceField, StakeField

NOT_A_STAKE = "A stake is a whole number of gold pieces."
NOT_A_PRICE = f"A price is a number from {book.SHORTEST} to {book.LONGEST}, such as 2.50."


class BetForm(SideForm):
    stake = StakeField(error_messages={"required": NOT_A_STAKE, "invalid": NOT_A_STAKE})
    pays = forms.DecimalField()
    bets_seen = forms.IntegerField()


class PriceForm(SideForm):
    pays = PriceField(
        min_value=book.SHORTEST,
        max_value=book.LONGEST,
        decimal_places=2,
        required=False,
        error_messages=dict.fromkeys(["invalid", "min_value", "max_value", "max_decimal_places"], NOT_A_PRICE),
    )


@for_guests
@require_POST
def place_bet(request: HttpRequest, viewer: Viewer, bout_id: int) -> HttpResponse:
    assert viewer.guest
    book.place_bet(viewer.guest, bout_id, **cleaned(BetForm(request.POST)))
    return done(request)


@for_dms
@require_POST
def set_price(request: HttpRequest, viewer: Viewer, bout_id: int) -> HttpResponse:
    book.set_price(viewer.campaign.pk, bout_id, **cleaned(PriceForm(request.POST)))
    return done(request)


@for_dms
@require_POST
def allow_wagers(request: HttpRequest, viewer: Viewer, tournament_id: int) -> HttpResponse:
    book.allow_wagers(tournament_of(viewer, tournament_id), allowed=request.POST.get("answer") == "yes")
    return done(request)
