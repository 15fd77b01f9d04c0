"""What the herald says of two knights before they ride. Of a masked knight, only what this tourney has seen."""

from typing import Any

from django.contrib.humanize.templatetags.humanize import apnumber
from django.template.defaultfilters import pluralize

from rules.state import Side
from tournaments.bouts.display import BoutDisplay
from tournaments.bouts.models import Bout, Rider
from tournaments.bouts.voices import short_names
from tournaments.campaigns.access import Viewer
from tournaments.campaigns.models import Knight
from tournaments.chronicle import tallies
from tournaments.core.live import Moment
from tournaments.tourneys.models import Tournament
from tournaments.tourneys.progress import TourneyState
from tournaments.tourneys.rivalry import billing

UNDER_A_MASK = "Whose face no herald has seen"
# By bout, whether the knight won it. None where nobody did.
Results = dict[int, bool | None]


def introduction(display: BoutDisplay, tournament: Tournament) -> dict[str, Any]:
    """The context of the partial `introduction` in screens/table_show.html."""
    riders = display.bout.sides
    results = {side: _results(rider, tournament, display.moment) for side, rider in riders.items()}
    knights = [
        corner | {"known_as": public_line(rider.knight, rider.alias), "tally": _tally(results[side])}
        for corner, (side, rider) in zip(display.corners, riders.items(), strict=True)
    ]
    gear = [display.riders[side].gear.sentence(name) for side, name in short_names(display.riders).items()]
    meetings = " ".join(filter(None, [*gear, _meetings(display, results)]))
    if tournament.nemesis_id:
        tourney = TourneyState.shared(tournament.pk, display.moment)
        for knight, (side, rider) in zip(knights, riders.items(), strict=True):
            if line := billing(tourney, rider.knight_id):
                knight["known_as"] = line
                if riders[side.other].knight_id == tournament.nemesis_of_id:
                    meetings = f"Rival against rival! {meetings}"
    return {"knights": knights, "meetings": meetings, "has_book": tournament.wagers}


def public_line(knight: Knight | None, alias: str) -> str:
    return UNDER_A_MASK if alias else knight.known_as if knight else ""


def _results(rider: Rider, tournament: Tournament, moment: Moment) -> Results:
    if rider.alias:
        told = Bout.objects.filter(fixture__tournament=tournament).told(moment.now)
        rides = Rider.objects.filter(bout__in=told)
    else:
        rides = tallies.counted(Viewer(tournament.campaign), moment)
    rows = rides.filter(knight=rider.knight_id).values_list("bout", "side", "bout__winner")
    return {bout_id: side == winner if winner else None for bout_id, side, winner in rows}


def _tally(results: Results) -> str:
    wins, losses = (list(results.values()).count(each) for each in (True, False))
    if not results:
        return "New to these lists"
    if wins and not losses:
        return f"Unbeaten, with {apnumber(wins)} win{pluralize(wins)}"
    return f"Won {wins}, lost {losses}"


def _meetings(display: BoutDisplay, results: dict[Side, Results]) -> str:
    shared = results[Side.A].keys() & results[Side.B].keys()
    if not shared:
        return "They have never met."
    wins = {side: sum(bool(results[side][bout_id]) for bout_id in shared) for side in Side}
    met = "They have met " + {1: "once", 2: "twice"}.get(len(shared), f"{apnumber(len(shared))} times")
    leader = max(Side, key=wins.__getitem__)
    if wins[leader] == wins[leader.other]:
        return f"{met}, and honours are even."
    lead = "won" if len(shared) == 1 else f"leads, {wins[leader]} to {wins[leader.other]}"
    return f"{met}, and {display.riders[leader].name} {lead}."
