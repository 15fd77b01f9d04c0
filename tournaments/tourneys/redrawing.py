"""What every change to an open draw shares: it may put back a bout that was only called, and never unmakes one."""

from collections.abc import Iterable
from copy import copy
from dataclasses import replace
from typing import Any

from tournaments.bouts.models import Bout, Ride
from tournaments.bouts.progress import BoutProgress
from tournaments.campaigns import topics
from tournaments.campaigns.access import Person
from tournaments.campaigns.changes import Action
from tournaments.campaigns.knights import forget_strangers
from tournaments.core.refusals import Refused
from tournaments.tourneys import putting_back
from tournaments.tourneys.details import BoutIntervention
from tournaments.tourneys.models import Entrant, Fixture, Intervention, Tournament
from tournaments.tourneys.progress import Meeting, TourneyState


def ridden(tourney: TourneyState) -> list[Meeting]:
    """The bouts that have a ride or a result."""
    called = [meeting.bout_id for meeting in tourney.riding.values()]
    unbegun = set(Ride.objects.filter(bout__in=called, number=1, status=Ride.Status.PICKING).values_list("bout"))
    return [each for each in tourney.meetings.values() if each.bout_id and (each.bout_id,) not in unbegun]


def as_if(tourney: TourneyState, **fields: Any) -> TourneyState:
    """The tourney as it would stand with these fields changed."""
    tournament = copy(tourney.tournament)
    vars(tournament).update(fields)
    return replace(tourney, tournament=tournament)


def in_the_way(tourney: TourneyState, **fields: Any) -> list[Meeting]:
    """The ridden bouts that this change would unmake."""
    displaced = as_if(tourney, **fields).displaced
    return [each for each in ridden(tourney) if each in displaced] if displaced else []


def redraw(action: Action, tourney: TourneyState, person: Person, **fields: Any) -> None:
    if obstacles := in_the_way(tourney, **fields):
        first = obstacles[0]
        a, b, title = tourney.entrants[first.a], tourney.entrants[first.b], tourney.draw.matches[first.match_key].title
        raise Refused(f"{a} and {b} have ridden already ({title}), and that would unmake their bout.")
    put_back_all(action, as_if(tourney, **fields).displaced, person)
    Tournament.objects.filter(pk=tourney.tournament.pk).update(**fields)
    action.topics.add(topics.EVERYTHING)


def put_back_all(action: Action, meetings: Iterable[Meeting], person: Person) -> None:
    """None of them has been ridden. The latest goes first, since it may rest on a walkover among them."""
    for meeting in sorted(meetings, reverse=True):
        if meeting.bout_id:
            progress = BoutProgress.of(Bout.objects.get(pk=meeting.bout_id))
            putting_back.put_back(action, progress, person, "redraw")
        else:
            Fixture.objects.filter(pk=meeting.pk).update(voided=True)


def strike_out(entrant: Entrant) -> None:
    """Delete an entrant who has not ridden, with their boons, orders and lines in the log."""
    interventions = Intervention.objects.filter(tournament=entrant.tournament_id)
    gone = set(interventions.filter(entrant=entrant).values_list("pk", flat=True))
    for rewind in interventions.filter(kind__in=BoutIntervention.kinds()):
        if gone.intersection(voided := rewind.before.interventions):
            kept = [pk for pk in voided if pk not in gone]
            rewind.before_order = replace(rewind.before, interventions=kept).to_data()
            rewind.save(update_fields=["before_order"])
    entrant.delete()
    forget_strangers([entrant.knight_id])
