"""A tourney that runs itself. One job takes its next step, and is scheduled again by whatever may allow another."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from functools import partial

from django.db.models import F, Max
from django.utils.text import Truncator

from rules.draws import Match
from tournaments.autopilot import riding_out
from tournaments.autopilot.show import is_always_staged, scaled, stage_free_at
from tournaments.bouts.models import Bout, Ride
from tournaments.bouts.progress import MOST_RIDES, BoutProgress, link_to_bout_of, riding_knights_at
from tournaments.bouts.riding import have_the_site_pick, have_the_site_roll
from tournaments.bouts.waiting import waited_for
from tournaments.campaigns.access import Person
from tournaments.campaigns.changes import changing
from tournaments.core import limits
from tournaments.core.refusals import Refused
from tournaments.core.snapshot import snapshot
from tournaments.jobs.kinds import completing, job_kind
from tournaments.jobs.models import Job
from tournaments.tourneys import running, ties
from tournaments.tourneys.changes import changing_tourney
from tournaments.tourneys.clocks import PACE_JOB, wake_pace
from tournaments.tourneys.details import BoutIntervention, TookBack
from tournaments.tourneys.models import Pace, Tournament
from tournaments.tourneys.progress import TourneyState, seeds_of
from tournaments.tourneys.rivalry import has_the_nemesis, rivalry_of

Step = Callable[[], object]
# A verdict, or a new draw, is left to be read for this long.
READING = timedelta(seconds=7)
# When the site rides for both knights, the stands have this long to read one ride and guess the next.
TIME_TO_GUESS = timedelta(seconds=10)
# Of why it is paused, the table screen has room for this many letters.
CAUSE_LENGTH = 50


@dataclass(frozen=True)
class Halt:
    """Why a tourney is not running itself, in words for every screen."""

    label: str
    words: str
    # Otherwise it goes on by itself once the DM has mended the cause.
    needs_carrying_on: bool = True
    # The id of the DM's intervention that paused it, if one did.
    intervention_id: int | None = None
    # The words and address of the DM's way on, if that is not the console.
    link: tuple[str, str] | None = None


def halt_of(tourney: TourneyState) -> Halt | None:
    tournament = tourney.tournament
    if not tournament.opened_at or tourney.is_over:
        return None
    if tournament.pace == Pace.HAND:
        return _paused(tourney, "clock") if tournament.paused else None
    if len(tourney.slain) > tournament.deaths_seen:
        return Halt("A death", f"{tourney.slain[0].entrant} is slain. The tourney waits for the DM.")
    if tournament.paused:
        return _paused(tourney, "tourney")
    if (rivalry := rivalry_of(tourney)) and rivalry.awaits_the_dm:
        words = f"{rivalry.nemesis} is knocked out. The tourney waits for the DM."
        return Halt("Knocked out", words, needs_carrying_on=False)
    if tourney.down:
        words = f"{tourney.down[0].entrant} cannot ride until healed. The tourney waits for the DM."
        return Halt("A knight is down", words, needs_carrying_on=False)
    return None if tourney.riding else _busy_elsewhere(tourney)


def _busy_elsewhere(tourney: TourneyState) -> Halt | None:
    campaign_id = tourney.tournament.campaign_id
    if not tourney.uncalled or tourney.free_to_ride(busy := riding_knights_at(campaign_id, tourney.moment)):
        return None
    # A state that waits for the highlights leaves out the tourney's own latest bouts.
    if Bout.objects.filter(fixture__tournament=tourney.tournament).in_the_lists(tourney.moment.now).exists():
        return None
    for entrant in (tourney.entrants[seed] for seed in seeds_of(tourney.uncalled[0])):
        if entrant.knight_id in busy:
            # A masked knight rides that bout under their own name.
            words = f"The tourney waits for {'a knight' if entrant.alias else entrant}, who is in another bout."
            link = link_to_bout_of(campaign_id, entrant.knight_id)
            return Halt("Waiting for another bout", words, needs_carrying_on=False, link=link)
    return None


def _paused(tourney: TourneyState, what: str) -> Halt:
    """It names the DM's latest intervention in a bout, unless that was taken back, or the tourney has gone on since."""
    words = f"The {what} is paused until the DM carries on."
    interventions = [each for each in tourney.interventions if isinstance(each.what, BoutIntervention | TookBack)]
    went_on = max([tourney.tournament.carried_on_tick, *(each.called_tick for each in tourney.meetings.values())])
    latest = interventions[-1] if interventions else None
    if not latest or isinstance(latest.what, TookBack) or latest.tick <= went_on:
        return Halt("Paused", words)
    if latest.what.rides_again:
        cause = Truncator(latest.text).chars(CAUSE_LENGTH)
        return Halt("Paused after an undo", f"{cause} {words}", intervention_id=latest.pk)
    return Halt("Paused after a ruling", f"The DM gave a result. {words}", intervention_id=latest.pk)


def pause(tournament: Tournament) -> None:
    """`changing_tourney` then stops its bouts' clocks."""
    with changing_tourney(tournament) as (_, tourney):
        _check_runs_itself(tourney)
        Tournament.objects.filter(pk=tournament.pk).update(paused=True)


def carry_on(tournament: Tournament, deaths_seen: int) -> None:
    """A death that the DM's page did not show yet still stops the tourney."""
    with changing_tourney(tournament) as (action, tourney):
        _check_runs_itself(tourney)
        deaths_seen = min(max(deaths_seen, tourney.tournament.deaths_seen), len(tourney.slain))
        Tournament.objects.filter(pk=tournament.pk).update(
            paused=False, deaths_seen=deaths_seen, carried_on_tick=action.tick
        )


def _check_runs_itself(tourney: TourneyState) -> None:
    if not tourney.tournament.can_pause:
        raise Refused("This tourney is run by hand, so it waits for you already.")
    if tourney.is_over:
        raise Refused("The tourney is over, so nothing was changed.")


def wake_after_bouts(bouts: list[Bout], **signal: object) -> None:
    """A result can ready a match, and a bout outside the tourney takes up or frees its knights."""
    for campaign_id in {bout.campaign_id for bout in bouts}:
        wake_pace(campaign_id)


@job_kind(PACE_JOB, countdown=True)
def keep_pace(job: Job) -> None:
    """It decides with no lock held. An action that could change the decision replaces the job, which refuses it."""
    with snapshot():
        tourney = riding_out.read(int(job.key))
        step = None if tourney.tournament.paused else _next_step(tourney)
    with completing(job):
        # A pause replaces no job.
        if not Tournament.objects.filter(pk=job.key, paused=False).exists():
            return
        if step:
            step()
            keep_pace.schedule(job.campaign_id, job.key)
        elif at := tourney.moment.next_change:
            keep_pace.schedule(job.campaign_id, job.key, at=at)


def _next_step(tourney: TourneyState) -> Step | None:
    tournament = tourney.tournament
    if tourney.is_over:
        # So that it costs later actions nothing, and waits for the DM if they reopen it.
        return partial(_store, tournament, paused=True)
    if len(tourney.slain) < tournament.deaths_seen:
        return partial(_store, tournament, deaths_seen=len(tourney.slain))
    if step := _ride_for_the_site(tourney):
        return step
    if halt_of(tourney):
        return None
    if tourney.draw.needs_pairing:
        return partial(running.pair_round, tournament, len(tournament.pairings) + 1, Person())
    if tourney.draw.ties:
        return partial(ties.break_tie, tournament, ties.open_ties(tourney)[0].ticket, Person())
    if tourney.draw.play_off_offer:
        return partial(running.set_play_off, tournament, Person())
    matches = tourney.callable_now(riding_knights_at(tournament.campaign_id, tourney.moment))
    if not matches:
        return None
    return _open_all(tourney, matches) if tournament.pace == Pace.ALL else _open_one(tourney, matches)


def _store(tournament: Tournament, **fields: object) -> None:
    with changing(tournament.campaign_id):
        Tournament.objects.filter(pk=tournament.pk).update(**fields)


def _ride_for_the_site(tourney: TourneyState) -> Step | None:
    """The next ride of a staged bout that waits for no person, once the stands have had time to guess it."""
    riding = [meeting.bout_id for meeting in tourney.riding.values()]
    open_rides = Ride.objects.filter(bout__in=riding, status__in=[Ride.Status.PICKING, Ride.Status.ROLLING])
    for ride in open_rides.filter(number__lte=MOST_RIDES).select_related("bout").prefetch_related("bout__riders"):
        bout, riders = ride.bout, ride.bout.sides.values()
        if ride.status == Ride.Status.ROLLING:
            # The table is asked for a die that is neither knight's, even when the site plays both.
            if all(rider.is_site for rider in riders):
                return partial(have_the_site_roll, bout.campaign_id, ride.pk)
        elif waited_for(bout.ruleset, ride, riders) or (bout.clock and BoutProgress.of(bout).rides_itself):
            continue
        elif tourney.moment.is_past(ride.opened_at + scaled(TIME_TO_GUESS)) and _is_stage_free(tourney):
            return partial(have_the_site_pick, bout.campaign_id, ride.pk, None)
    return None


def _open_all(tourney: TourneyState, matches: list[Match]) -> Step | None:
    tournament = tourney.tournament
    unfinished = Bout.objects.filter(campaign=tournament.campaign_id, kind=Bout.Kind.TOURNEY, over_at=None)
    matches = matches[: max(0, limits.OPEN_BOUTS_PER_CAMPAIGN - unfinished.count())]
    if staged := [match for match in matches if is_staged(tourney, match)]:
        return partial(running.call, tournament, list(map(running.ticket, staged)))
    return _settle(tourney, matches) if matches else None


def _open_one(tourney: TourneyState, matches: list[Match]) -> Step | None:
    """A round's bouts off stage go first, and together."""
    if tourney.riding:
        return None
    in_round = [match for match in matches if (match.stage, match.round) == (matches[0].stage, matches[0].round)]
    off_stage = [match for match in in_round if not is_staged(tourney, match)]
    is_settling = off_stage and _is_settling(tourney, off_stage[0])
    if not is_settling and not (_has_been_read(tourney) and _is_stage_free(tourney)):
        return None
    if off_stage:
        return _settle(tourney, off_stage)
    return partial(running.call, tourney.tournament, [running.ticket(matches[0])])


def is_staged(tourney: TourneyState, match: Match) -> bool:
    return not tourney.is_the_sites(match) or is_always_staged(tourney, match) or has_the_nemesis(tourney, match)


def _has_been_read(tourney: TourneyState) -> bool:
    watched = Bout.objects.filter(fixture__tournament=tourney.tournament, moved_tick__gt=F("called_tick"))
    latest = watched.aggregate(at=Max("over_at"))["at"] or tourney.tournament.opened_at
    return latest is None or tourney.moment.is_past(latest + scaled(READING))


def _is_stage_free(tourney: TourneyState) -> bool:
    return tourney.moment.is_past(stage_free_at(tourney.tournament, tourney.moment))


def _is_settling(tourney: TourneyState, match: Match) -> bool:
    """Whether the latest bout was settled off stage, in this match's round."""
    if not tourney.meetings:
        return False
    latest = tourney.draw.matches[max(tourney.meetings.values(), key=lambda each: each.called_tick).match_key]
    return (latest.stage, latest.round) == (match.stage, match.round) and not is_staged(tourney, latest)


def _settle(tourney: TourneyState, matches: list[Match]) -> Step:
    played = list(riding_out.play_a_step(tourney, matches))

    def store() -> None:
        with riding_out.changing_since(tourney) as (action, fresh):
            riding_out.store(action, fresh, fresh.free_to_ride(set()), played)

    return store
