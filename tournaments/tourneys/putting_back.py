"""Undoes the call of a tourney's bout, so that its match waits to be called again. Callers hold the lock."""

from dataclasses import replace

from django.utils import timezone

from rules.draws import Stage
from tournaments.bouts.models import Bout, Ride
from tournaments.bouts.progress import BoutProgress, discard_open_ride
from tournaments.campaigns.access import Person
from tournaments.campaigns.changes import Action
from tournaments.tourneys.changes import log
from tournaments.tourneys.details import PutBack, PutBackCause
from tournaments.tourneys.models import Fixture
from tournaments.tourneys.ordering_ahead import hand_back
from tournaments.tourneys.progress import Meeting, TourneyState


def can_put_back(progress: BoutProgress) -> bool:
    unridden = progress.open is not None and progress.open.status == Ride.Status.PICKING and not progress.last
    return unridden and progress.bout.kind == Bout.Kind.TOURNEY


def put_back(action: Action, progress: BoutProgress, person: Person, cause: PutBackCause) -> None:
    """Its bets are returned and its boons wait again, as for any voided bout."""
    bout = progress.bout
    tourney = TourneyState.of(bout.fixture.tournament)
    match = tourney.draw.matches[bout.fixture.match_key]
    is_for_first_place = match.stage == Stage.PLAY_OFF and tourney.tournament.play_off
    walkovers = [] if is_for_first_place else _walkovers_fixed_for(tourney, match.key)
    Fixture.objects.filter(pk__in=[bout.fixture.pk, *(each.pk for each in walkovers)]).update(voided=True)
    discard_open_ride(progress)
    hand_back(bout)
    bout.status, bout.over_at, bout.moved_tick = Bout.Status.VOIDED, timezone.now(), action.tick
    bout.save()
    assert match.number
    log(action, tourney.tournament, person, PutBack(cause, match.number, match.title))


def _walkovers_fixed_for(tourney: TourneyState, key: str) -> list[Meeting]:
    """The walkovers that were stored only because this match was called, unless the draw would change without them."""
    others = [each.match_key for each in tourney.meetings.values() if each.bout_id and each.match_key != key]
    loose = tourney.draw.sources(key).difference(*map(tourney.draw.sources, others))
    kept = {name: each for name, each in tourney.meetings.items() if each.bout_id or name not in loose}
    if replace(tourney, meetings=kept).draw.matches != tourney.draw.matches:
        return []
    return [each for name, each in tourney.meetings.items() if name not in kept]
