"""Draws the acts of the show on the table screen. autopilot/show.py decides which is playing."""

from typing import Any

from django.contrib.humanize.templatetags.humanize import apnumber
from django.template.defaultfilters import pluralize
from django.template.loader import render_to_string

from tournaments.autopilot.show import Act, Kind
from tournaments.bouts.display import BoutDisplay
from tournaments.bouts.herald import verdict
from tournaments.campaigns.models import Guest
from tournaments.heraldry.arms import PLAIN_ARMS
from tournaments.screens.introduction import public_line
from tournaments.tourneys.progress import TourneyState
from tournaments.tourneys.rivalry import billing


def render_act(act: Act, context: dict[str, Any]) -> str:
    details = {Kind.HIGHLIGHT: _highlight, Kind.DEATH: _death, Kind.EXPOSURE: _exposure, Kind.CHAMPION: _champion}
    context = context | {"act": act, "knights": [_knight(act, seed) for seed in act.seeds]}
    if act.kind in details:
        context |= details[act.kind](act)
    return render_to_string(f"screens/table_show.html#{act.kind}", context | {"plain_arms": PLAIN_ARMS.code})


def _knight(act: Act, seed: int) -> dict[str, str]:
    entrant, seen = act.tourney.entrants[seed], act.tourney.seen(for_dm=False)[seed]
    known_as = billing(act.tourney, entrant.knight_id) or public_line(entrant.knight, entrant.alias)
    return {"name": seen.name, "arms": seen.arms, "known_as": known_as}


def _highlight(act: Act) -> dict[str, Any]:
    assert act.meeting
    display = BoutDisplay.of(act.meeting.bout_id or 0, act.tourney.moment, for_dm=False)
    outcome = display.bout.outcome
    lines = [_knight(act, seed)["known_as"] for seed in (act.meeting.a, act.meeting.b)]
    return {"display": display, "billing": lines, "verdict": verdict(outcome, display.riders) if outcome else ""}


def _death(act: Act) -> dict[str, Any]:
    assert act.meeting
    where = act.tourney.draw.matches[act.meeting.match_key].title
    foes = [_knight(act, seed)["name"] for seed in (act.meeting.a, act.meeting.b) if seed not in act.seeds]
    return {"epitaph": f"{where}: " + (f"fell to the lance of {foes[0]}." if foes else "each fell to the other.")}


def _exposure(act: Act) -> dict[str, Any]:
    assert act.exposed
    finder = act.exposed.found_by and f"Found out by {act.exposed.found_by}."
    penalties = {"restart": "The bout starts again.", "forfeit": "The bout is forfeit.", "disqualify": "Disqualified!"}
    return {"charge": f"“{act.exposed.label}”", "upshot": f"{finder} {penalties.get(act.exposed.penalty, '')}".strip()}


def _champion(act: Act) -> dict[str, Any]:
    [seed], tourney = act.seeds, act.tourney
    wins = sum(bool(each.bout_id) and each.result.winner == seed for each in tourney.meetings.values())
    deeds = f"Won {apnumber(wins)} bout{pluralize(wins)}" if wins else "The last knight standing"
    return {
        "title": f"Champion of {tourney.tournament.name}",
        "deeds": f"{deeds} in a field of {len(tourney.entrants)}.{_credit(tourney, seed)}",
    }


def _credit(tourney: TourneyState, seed: int) -> str:
    guest_id = None if tourney.entrants[seed].alias else tourney.rider_of_last_bout(seed)
    guest = Guest.objects.filter(pk=guest_id or 0).first()
    return f" Three cheers for {guest.name}!" if guest else ""
