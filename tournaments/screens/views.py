from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.views.decorators.http import require_POST

from rules.state import Side
from tournaments.banners.regions import BannerStandings, DealOffer, OwnBanner
from tournaments.bouts.models import Bout
from tournaments.bouts.regions import Chances, CurrentRide, Log, NoRiderControls, RiderControls
from tournaments.bouts.riding import is_expected_to_ride
from tournaments.campaigns.access import Viewer, for_dms, for_members
from tournaments.campaigns.models import Campaign
from tournaments.campaigns.pages import following_regions, page
from tournaments.campaigns.passes import own_pass
from tournaments.console.prompter import Prompter
from tournaments.console.regions import DmControls, MoreDmControls, PaceControls
from tournaments.core.addresses import site_address
from tournaments.core.live import Region
from tournaments.core.responses import done
from tournaments.screens.address import address_choice
from tournaments.screens.controlling import start_replay
from tournaments.screens.following import HaltAtTable, OnStage, Waiting
from tournaments.screens.hall import Company, Lists
from tournaments.screens.match_point import MatchPoint
from tournaments.screens.online import online_regions
from tournaments.screens.table import Crowd, Sideshow, TableScreen
from tournaments.screens.to_do import ToDo
from tournaments.screens.tourney import DrawSoFar, Outlook, Result
from tournaments.screens.troubles import Troubles
from tournaments.screens.watching import OwnPart
from tournaments.stakes.regions import ChoicesLeft, OwnSpoils
from tournaments.stands.regions import Guesses, Schemes
from tournaments.tourneys.formats import FORMATS, format_of
from tournaments.tourneys.models import Tournament
from tournaments.tourneys.views import tournament_of
from tournaments.wagers.regions import Book, Purses


@for_members
def hall(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    campaign, context = viewer.campaign, dict[str, object]()
    if viewer.is_dm:
        address = site_address(request)
        table_url = address + reverse("table", args=[campaign.table_key])
        context = {"address": address, "join_url": address + campaign.door_path, "table_url": table_url}
        context["address_choice"] = address_choice(request)
    regions = [Lists(campaign.pk, viewer.person), Company(campaign.pk, viewer.person), Waiting(campaign.pk)]
    regions += online_regions(request, viewer)
    if viewer.guest:
        regions += [ToDo(campaign.pk, viewer.guest.pk), ChoicesLeft(viewer.guest.pk)]
        context["own_pass"] = own_pass(viewer.guest)
    return page(request, viewer, "screens/hall.html", context, regions)


@for_members
def bout(request: HttpRequest, viewer: Viewer, bout_id: int) -> HttpResponse:
    bout, person = get_object_or_404(viewer.campaign.bouts, pk=bout_id), viewer.person
    # A device that is passed between the riders shows no more than a player's.
    for_dm = viewer.is_dm and not bout.one_device
    regions: list[Region] = [CurrentRide(bout.pk, for_dm), Log(bout.pk, for_dm), Chances(bout.pk, for_dm)]
    regions.append(MatchPoint(bout.pk, for_dm=False))
    rides = any(is_expected_to_ride(person, bout, rider) for rider in bout.sides.values())
    if viewer.is_dm:
        regions += [RiderControls(bout.pk, person, _stand_in(request)), DmControls(bout.pk, for_dm=True)]
        regions.append(MoreDmControls(bout.pk, for_dm=True))
    elif viewer.guest:
        regions.append(RiderControls(bout.pk, person) if rides else NoRiderControls(bout.pk, viewer.guest.pk))
    tournament = Tournament.objects.filter(fixtures__bout=bout).first() if bout.kind == Bout.Kind.TOURNEY else None
    if tournament and tournament.can_pause and viewer.is_dm:
        regions.append(PaceControls(tournament.pk))
    if for_dm and (tournament.show if tournament else bout.kind == Bout.Kind.SINGLE):
        regions.append(Prompter(viewer.campaign.pk, bout.pk))
    if tournament and tournament.ransom and viewer.guest:
        regions.append(OwnSpoils(tournament.pk, viewer.guest.pk, bout.pk))
    if viewer.is_dm and tournament:
        regions += format_of(tournament).controls(bout.pk)
    if viewer.is_dm and bout.kind == Bout.Kind.SINGLE:
        regions += [region for each in FORMATS.values() for region in each.controls_after(bout)]
    if tournament and tournament.wagers:
        regions.append(Book(bout.pk, person))
    if tournament and tournament.stands and viewer.guest:
        regions += [] if rides else [Guesses(tournament.pk, bout.pk, viewer.guest.pk)]
        regions.append(Schemes(tournament.pk, viewer.guest.pk))
    if tournament and viewer.guest:
        regions.append(OwnBanner(tournament.pk, viewer.guest.pk))
    if tournament and tournament.deal and viewer.guest:
        regions.append(DealOffer(tournament.pk, viewer.guest.pk))
    if viewer.guest and bout.is_slow:
        regions.append(ToDo(bout.campaign_id, viewer.guest.pk, apart_from=bout.pk))
    return page(request, viewer, "screens/bout.html", {"bout": bout, "tournament": tournament, "rides": rides}, regions)


def _stand_in(request: HttpRequest) -> tuple[int, Side] | None:
    ride, side = request.GET.get("ride", ""), request.GET.get("for")
    return (int(ride), Side(side)) if ride.isdecimal() and len(ride) < 19 and side in ("a", "b") else None


@for_members
def tourney(request: HttpRequest, viewer: Viewer, tournament_id: int) -> HttpResponse:
    tournament = tournament_of(viewer, tournament_id)
    regions: list[Region] = [DrawSoFar(tournament.pk, viewer.is_dm), Purses(tournament.pk, for_dm=False)]
    regions.append(Waiting(viewer.campaign.pk, tournament.pk))
    regions.append(Result(tournament.pk, viewer.is_dm, viewer.person.guest_id))
    if viewer.guest:
        regions += [Outlook(tournament.pk, viewer.guest.pk), OwnBanner(tournament.pk, viewer.guest.pk)]
    if viewer.guest and tournament.deal:
        regions.append(DealOffer(tournament.pk, viewer.guest.pk))
    if viewer.guest and tournament.has_spoils:
        regions.append(OwnSpoils(tournament.pk, viewer.guest.pk))
    if viewer.guest and tournament.stands:
        regions.append(Schemes(tournament.pk, viewer.guest.pk))
    if tournament.deal or tournament.banners.exists():
        regions.append(BannerStandings(tournament.pk, for_dm=False))
    if viewer.guest and tournament.is_slow:
        regions.append(ToDo(tournament.campaign_id, viewer.guest.pk))
    return page(request, viewer, "screens/tourney.html", {"tournament": tournament}, regions)


def table(request: HttpRequest, key: str) -> HttpResponse:
    campaign = get_object_or_404(Campaign, table_key=key)
    return page(request, Viewer(campaign), "screens/table.html", regions=_on_the_table(request, campaign))


@for_members
def watch(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """The table screen for a player with no TV. It needs no secret link, and takes their guesses."""
    # Whoever is led here keeps that nudge, or it would fetch them back as soon as they left. It also tells of a halt.
    unwanted = HaltAtTable if viewer.is_at_home else OnStage
    nudges = [region for region in following_regions(request, viewer) if not isinstance(region, Troubles)]
    regions = [each for each in (*nudges, *_on_the_table(request, viewer.campaign)) if not isinstance(each, unwanted)]
    if viewer.guest:
        regions.append(OwnPart(viewer.campaign.pk, viewer.guest.pk))
    return page(request, Viewer(viewer.campaign), "screens/watch.html", regions=regions)


def _on_the_table(request: HttpRequest, campaign: Campaign) -> list[Region]:
    return [
        TableScreen(campaign.table_key, site_address(request)),
        Crowd(campaign.pk),
        Sideshow(campaign.pk),
        HaltAtTable(campaign.pk),
        Troubles(campaign.pk, for_dm=False),
    ]


@for_dms
@require_POST
def replay_at_table(request: HttpRequest, viewer: Viewer, bout_id: int) -> HttpResponse:
    start_replay(viewer.campaign.pk, bout_id)
    return done(request)
