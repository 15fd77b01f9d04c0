from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from tournaments.bouts.forms import SideForm
from tournaments.campaigns.access import Viewer, for_dms, for_guests
from tournaments.core.live import Moment
from tournaments.core.refusals import Refused, cleaned
from tournaments.core.responses import done
from tournaments.stands import scheming
from tournaments.stands.forms import SchemeForm
from tournaments.stands.regions import own_schemes
from tournaments.tourneys.models import Tournament
from tournaments.tourneys.progress import TourneyState
from tournaments.tourneys.views import dm_tap, tournament_of
from tournaments.wagers import book
from tournaments.wagers.fields import PriceField, StakeField
from tournaments.wagers.purses import gold_of
from tournaments.wagers.spending import send_scheme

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


@dm_tap
def allow_wagers(request: HttpRequest, viewer: Viewer, tournament: Tournament) -> None:
    book.allow_wagers(tournament, allowed=request.POST.get("answer") == "yes")


@for_guests
def scheme(request: HttpRequest, viewer: Viewer, tournament_id: int) -> HttpResponse:
    """A GET fills the dialog, where no live update can disturb the form."""
    assert viewer.guest
    tournament = tournament_of(viewer, tournament_id)
    if request.method == "POST":
        send_scheme(tournament, viewer.guest, **cleaned(SchemeForm(request.POST)))
        return done(request)
    if not tournament.stands:
        raise Refused(scheming.NOT_OPEN)
    tourney = TourneyState.of(tournament)
    seen = tourney.seen(for_dm=False)
    seeds, last = scheming.still_in(tourney).keys(), scheming.in_their_last_bout(tourney)
    knights = [(seed, seen[seed].name, seed in tourney.riding_seeds, seed in last) for seed in seeds]
    kinds = scheming.kinds_under(tournament.ruleset)
    context = own_schemes(tourney, viewer.guest.pk) | {
        "knights": sorted(knights, key=lambda knight: knight[1].casefold()),
        "kinds": [kind for kind in kinds if kind not in scheming.EDGES or seeds - last],
        "gold": gold_of(tournament.pk, viewer.guest.pk, Moment()),
        "words": SchemeForm().fields["words"],
    }
    return render(request, "stands/scheme_dialog.html", context)
