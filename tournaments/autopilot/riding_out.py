"""Riding the site's own bouts to their ends, unwatched. Each is played with no lock held, and then stored."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from rules.draws import Match
from rules.draws.draw import UNDECIDED
from tournaments.autopilot.show import is_always_staged
from tournaments.bouts.feats import sides_with_one_left
from tournaments.bouts.models import Bout, Ride
from tournaments.bouts.progress import BoutProgress, play_on, riding_knights, store_whole
from tournaments.campaigns.changes import Action, changing
from tournaments.core.refusals import Refused
from tournaments.core.snapshot import snapshot
from tournaments.jobs.kinds import completing, job_kind
from tournaments.jobs.models import Job
from tournaments.tourneys import running
from tournaments.tourneys.changes import NOT_OPEN, STALE, changing_tourney, tourney_changing
from tournaments.tourneys.clocks import keep_clocks_and_pace
from tournaments.tourneys.models import Fixture, Tournament
from tournaments.tourneys.progress import TourneyState
from tournaments.tourneys.rivalry import has_the_nemesis

# A step of the job stops at either, so that storing it holds the lock only briefly.
BOUTS_A_STEP, RIDES_A_STEP = 6, 150


class Played(NamedTuple):
    """A bout that has been ridden in memory. It counts only if its match still begins from the same state."""

    ticket: str
    played_in: TourneyState
    bout: Bout
    rides: list[Ride]


class RoundProgress(NamedTuple):
    round_title: str
    decided: int
    bouts: int


def ride_matches(tournament: Tournament, tickets: list[str]) -> None:
    """Ride all of these bouts, or none."""
    tourney = read(tournament.pk)
    played = [_play(tourney, match) for match in _checked(tourney, tickets)]
    with changing_since(tourney) as (action, tourney):
        if store(action, tourney, _checked(tourney, tickets), played) < len(played):
            raise Refused(STALE)


def ride_until_a_player(tournament: Tournament, first_ticket: str) -> None:
    """Start the job that rides the site's bouts round by round, and stops at a round that needs a person."""
    with changing_tourney(tournament) as (_, tourney):
        if first_ticket not in map(running.ticket, the_sites_next(tourney)):
            raise Refused(STALE)
        ride_out.schedule(tournament.campaign_id, tournament.pk)


@job_kind("ride-out")
def ride_out(job: Job) -> None:
    """One step: a few bouts, or the pairing of a Swiss round in which no person rides."""
    as_read = read(int(job.key))
    matches = off_stage_next(as_read)
    played = list(play_a_step(as_read, matches))
    with completing(job), changing_since(as_read) as (action, tourney):
        if tourney is not as_read or not matches:
            matches = off_stage_next(tourney)
        has_a_person = any(not each.knight.is_site or each.dealt_to for each in tourney.entrants.values())
        if tourney.draw.needs_pairing and not has_a_person:
            running.announce_pairings(tourney)
        elif matches:
            store(action, tourney, matches, played)
        else:
            # All that can be left of the site's own is for the stage.
            for match in the_sites_next(tourney)[:1]:
                running.open_match(action, tourney, match)
            return
        ride_out.schedule(job.campaign_id, job.key)


def progress_of(tourney: TourneyState) -> RoundProgress | None:
    """How far the job has come through the present round. None unless it is running."""
    bouts = [match for match in tourney.draw.matches.values() if match.number]
    if not bouts or not ride_out.pending(tourney.tournament.campaign_id, tourney.tournament.pk).exists():
        return None
    present = next(iter(tourney.draw.ready), bouts[-1])
    statuses = [match.status for match in bouts if (match.stage, match.round) == (present.stage, present.round)]
    return RoundProgress(present.title, sum(each not in UNDECIDED for each in statuses), len(statuses))


def the_sites_next(tourney: TourneyState, busy: set[int] | None = None) -> list[Match]:
    """The site's own bouts in the earliest round that is not finished. `busy` is `riding_knights`, if already read."""
    if not tourney.draw.ready:
        return []
    first = tourney.draw.ready[0]
    return [
        match
        for match in tourney.callable_now(riding_knights(tourney.tournament.campaign_id) if busy is None else busy)
        if (match.stage, match.round) == (first.stage, first.round) and tourney.is_the_sites(match)
    ]


def may_pass_off_stage(tourney: TourneyState, match: Match) -> bool:
    is_staged = has_the_nemesis(tourney, match) or (tourney.tournament.show and is_always_staged(tourney, match))
    return tourney.is_the_sites(match) and not is_staged


def off_stage_next(tourney: TourneyState, busy: set[int] | None = None) -> list[Match]:
    return [match for match in the_sites_next(tourney, busy) if may_pass_off_stage(tourney, match)]


@snapshot()
def read(tournament_id: int) -> TourneyState:
    tournament = Tournament.objects.filter(pk=tournament_id).select_related("campaign").first()
    if not tournament:
        raise Refused("This tourney has been deleted.")
    return TourneyState.of(tournament)


@contextmanager
def changing_since(tourney: TourneyState) -> Iterator[tuple[Action, TourneyState]]:
    """As `changing_tourney`, after `read`. A large draw is slow to read, so that is repeated only after an action."""
    tournament = tourney.tournament
    if not tournament.opened_at:
        raise Refused(NOT_OPEN)
    with changing(tournament.campaign_id) as action:
        tourney_changing.send(Tournament, tournament=tournament)
        yield action, tourney if action.tick == tournament.campaign.tick + 1 else read(tournament.pk)
        keep_clocks_and_pace(tournament.campaign_id)


def _checked(tourney: TourneyState, tickets: list[str]) -> list[Match]:
    matches = running.matches_named(tourney, tickets)
    running.check_fit_to_ride(tourney, matches)
    if not all(map(tourney.is_the_sites, matches)):
        raise Refused("Only a bout between two of the site's knights can be ridden with one tap.")
    if not all(may_pass_off_stage(tourney, match) for match in matches):
        raise Refused("The show stages every final, and every bout of a masked knight or a nemesis. Start it instead.")
    return matches


def play_a_step(tourney: TourneyState, matches: list[Match]) -> Iterator[Played]:
    rides = 0
    for match in matches[:BOUTS_A_STEP]:
        yield (played := _play(tourney, match))
        rides += len(played.rides)
        if rides >= RIDES_A_STEP:
            return


def _play(tourney: TourneyState, match: Match) -> Played:
    progress = BoutProgress(running.bout_for(tourney, match), None, None)
    progress.feats_left = sides_with_one_left(progress.bout, tourney.tournament.pk)
    return Played(running.ticket(match), tourney, progress.bout, play_on(progress, to_a_fall=False))


def store(action: Action, tourney: TourneyState, matches: list[Match], played: list[Played]) -> int:
    """Store those that are among these matches and still begin as they did. Returns how many."""
    by_ticket, ridden, fixtures = {running.ticket(match): match for match in matches}, [], []
    for each in played:
        if match := by_ticket.get(each.ticket):
            bout = each.bout if each.played_in is tourney else running.bout_for(tourney, match)
            if bout is each.bout or bout.opening_state == each.bout.opening_state:
                ridden.append((bout, each.rides))
                fixtures.append(running.make_way(tourney, match, bout))
    store_whole(action, ridden)
    return len(Fixture.objects.bulk_create(fixtures))
