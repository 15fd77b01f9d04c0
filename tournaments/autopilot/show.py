"""The show's schedule: what takes over the table screen, and when. It is derived from results and the clock."""

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from enum import StrEnum

from django.conf import settings
from django.db.models import F, Q
from django.utils.functional import cached_property

from rules.draws import Match, Stage
from rules.draws.last_rounds import LastRound, last_round
from tournaments.bouts.models import Bout, Ride
from tournaments.campaigns import topics
from tournaments.core.live import Moment
from tournaments.tourneys.changes import changing_tourney
from tournaments.tourneys.details import Exposed, Unmasked, Withdrew
from tournaments.tourneys.models import Fixture, Intervention, Skip, Tournament
from tournaments.tourneys.progress import Meeting, TourneyState, seeds_of

# These are the lengths beside a ride of the usual length. `scaled` keeps them in step with the setting.
USUAL_SCENE_LENGTH = timedelta(seconds=7)
INTRODUCTION = timedelta(seconds=10)
# A ride's result is left up to be read.
HOLD = timedelta(seconds=4)
# The bracket, and who is next.
INTERVAL = timedelta(seconds=6)
HIGHLIGHT = timedelta(seconds=6)
CHAMPION = timedelta(seconds=14)
# What has found no gap between rides for this long is no longer news.
STALE_AFTER = timedelta(minutes=10)
LONG_AGO = datetime.fromtimestamp(0, UTC)

MOST_HIGHLIGHTS = 6
UPSET_LEVELS = 2


class Kind(StrEnum):
    """In the order in which they follow one result."""

    HIGHLIGHT = "highlight"
    DEATH = "death"
    EXPOSURE = "exposure"
    UNMASKING = "unmasking"
    CHAMPION = "champion"


LENGTHS = {
    Kind.HIGHLIGHT: HIGHLIGHT,
    Kind.DEATH: timedelta(seconds=8),
    Kind.UNMASKING: timedelta(seconds=8),
    Kind.EXPOSURE: timedelta(seconds=10),
    Kind.CHAMPION: CHAMPION,
}


@dataclass(frozen=True, eq=False)
class Act:
    """One thing that takes the screen. Until it is scheduled, `starts_at` is the earliest that it may."""

    kind: Kind
    tourney: TourneyState
    starts_at: datetime
    meeting: Meeting | None = None
    # The knights whom it honours, mourns or unmasks.
    seeds: tuple[int, ...] = ()
    alias: str = ""
    exposed: Exposed | None = None
    cut_at: datetime | None = None

    @property
    def ends_at(self) -> datetime:
        return self.cut_at or self.starts_at + scaled(LENGTHS[self.kind])

    @property
    def is_upset(self) -> bool:
        """By level where the table is shown the odds, which tell as much. Otherwise by seed, which betrays no sheet."""
        if not self.meeting or not (won := self.meeting.result.winner):
            return False
        entrants = self.tourney.entrants
        winner, loser = entrants[won], entrants[self.meeting.b if won == self.meeting.a else self.meeting.a]
        tournament, is_masked = self.tourney.tournament, winner.alias or loser.alias
        if tournament.campaign.show_odds and "level" in tournament.ruleset.sheet_fields and not is_masked:
            return loser.sheet.level - winner.sheet.level >= UPSET_LEVELS
        return self.tourney.format.seeds_rank and winner.seed - loser.seed >= max(len(entrants) / 2, 2)


@dataclass(frozen=True)
class ShowSchedule:
    """A campaign has one table screen, so its tourneys share one schedule. Nothing in it rests on an untold ride."""

    campaign_id: int
    moment: Moment

    @cached_property
    def acts(self) -> list[Act]:
        """Recent acts and those to come. A live ride or a skip ends the highlights, but only delays a great moment."""
        waiting, placed = sorted(self._cues(), key=_turn), list[Act]()
        free_at, in_a_row = self._since, 0
        while waiting:
            in_a_row = in_a_row if waiting[0].starts_at <= free_at else 0
            start = self._first_gap(max(free_at, waiting[0].starts_at))
            waiting = self._worth_showing(waiting, start, MOST_HIGHLIGHTS - in_a_row)
            if not waiting or waiting[0].starts_at > start:
                continue
            act = replace(waiting[0], starts_at=start)
            stops = self._stops if act.kind == Kind.HIGHLIGHT else self._charges
            cut_at = next((stop for stop in stops if start <= stop < act.ends_at), None)
            if cut_at and act.kind != Kind.HIGHLIGHT and cut_at - start < act.ends_at - cut_at:
                free_at = self._first_gap(cut_at)
                continue
            placed.append(replace(act, cut_at=cut_at))
            free_at, in_a_row, waiting = placed[-1].ends_at, in_a_row + (act.kind == Kind.HIGHLIGHT), waiting[1:]
        return placed

    @cached_property
    def to_come(self) -> list[Act]:
        """The act that is playing, if any, and those after it."""
        return [act for act in self.acts if not self.moment.is_past(act.ends_at)]

    @property
    def playing(self) -> Act | None:
        return next((act for act in self.to_come[:1] if self.moment.is_past(act.starts_at)), None)

    @property
    def ends_at(self) -> datetime:
        """When the last ride has been read, and the last act played."""
        rides = (charge + settings.SCENE_LENGTH + scaled(HOLD) for charge in self._charges)
        return max([LONG_AGO, *rides, *(act.ends_at for act in self.acts)])

    @cached_property
    def _since(self) -> datetime:
        return self.moment.now - scaled(STALE_AFTER)

    @cached_property
    def _charges(self) -> list[datetime]:
        """When each recent ride that had a scene began."""
        bouts = Bout.objects.filter(campaign=self.campaign_id).in_the_lists(self._since)
        rides = Ride.objects.filter(bout__in=bouts.exclude(kind=Bout.Kind.PRACTICE).order_by())
        shown = rides.filter(told_at__gt=self._since, opened_at__lte=F("told_at") - settings.SCENE_LENGTH)
        return sorted(told_at - settings.SCENE_LENGTH for told_at in shown.values_list("told_at", flat=True) if told_at)

    @cached_property
    def _stops(self) -> list[datetime]:
        skips = Skip.objects.filter(
            tournament__campaign=self.campaign_id, made_at__range=(self._since, self.moment.now)
        )
        return sorted([*self._charges, *skips.values_list("made_at", flat=True)])

    def _first_gap(self, time: datetime) -> datetime:
        for charge in self._charges:
            if charge <= time:
                time = max(time, charge + settings.SCENE_LENGTH + scaled(HOLD))
        return time

    def _worth_showing(self, waiting: list[Act], start: datetime, room: int) -> list[Act]:
        """Drop the highlights that were cut off, and the dullest of those for which there is no room."""
        stop = max((stop for stop in self._stops if stop <= start), default=self._since)
        due = [act for act in waiting if act.kind == Kind.HIGHLIGHT and act.starts_at <= start]
        fresh = [act for act in due if act.starts_at > stop]
        kept = sorted(fresh, key=lambda act: (bool(act.seeds), act.is_upset, _turn(act)), reverse=True)[:room]
        # Dozens can die off stage, so there a death is mourned only if its bout had room.
        crowded_out = {act.meeting for act in fresh} - {act.meeting for act in kept}
        cut_off = {act.meeting for act in due if act.starts_at <= stop}
        mourned = [act for act in waiting if act.kind == Kind.DEATH and act.meeting in cut_off][:1]
        return [act for act in waiting if act.meeting not in crowded_out | cut_off or act in mourned]

    def _cues(self) -> Iterator[Act]:
        """A tourney with no show has only its exposures, for which the DM asks."""
        staged = Q(show=True) | Q(interventions__kind=Exposed.kind)
        if not Tournament.objects.filter(staged, campaign=self.campaign_id).exists():
            return
        lately = Bout.objects.filter(campaign=self.campaign_id).in_the_lists(self._since).order_by()
        fixtures = Fixture.objects.filter(bout__in=lately, tournament__show=True, voided=False)
        logged = Intervention.objects.filter(campaign=self.campaign_id, made_at__gt=self._since)
        logged = logged.filter(Q(tournament__show=True) | Q(kind=Exposed.kind))
        ids = {*fixtures.values_list("tournament", flat=True), *logged.values_list("tournament", flat=True)}
        if not ids:
            return
        unseen = fixtures.filter(bout__begun=True, bout__moved_tick=F("bout__called_tick"))
        off_stage = set(unseen.values_list("pk", flat=True))
        tournaments = Tournament.objects.filter(pk__in=ids).select_related("campaign")
        for tourney in TourneyState.of_each(tournaments, self.moment):
            acts = (act for act in _acts_of(tourney, off_stage) if tourney.tournament.show or act.exposed)
            yield from (act for act in acts if self._since < act.starts_at <= self.moment.now)


def stage_free_at(tournament: Tournament, moment: Moment | None = None) -> datetime:
    """When the site may next call a bout or ride one. Ask again then, since a death is not known until it is told."""
    moment = moment or Moment()
    if not tournament.show:
        return LONG_AGO
    ends_at = ShowSchedule(tournament.campaign_id, moment).ends_at
    bouts = Bout.objects.filter(fixture__tournament=tournament, over_at=None).values_list("called_at", "begun")
    if calls := [called_at for called_at, begun in bouts if not begun]:
        return max(ends_at, *calls) + scaled(INTRODUCTION)
    return ends_at if bouts else ends_at + scaled(INTERVAL)


def as_shown(tourney: TourneyState) -> TourneyState:
    """The tourney as players may know it: as it stood before the first bout whose highlight is yet to end."""
    if not tourney.tournament.show:
        return tourney
    highlights = tourney.moment.shared(_highlights, tourney.tournament, frozenset(tourney.riding))
    first = next((meeting for meeting, ends_at in highlights if not tourney.moment.is_past(ends_at)), None)
    if not first:
        return tourney
    tournament, match = copy(tourney.tournament), tourney.draw.matches[first.match_key]
    if match.stage is Stage.MAIN:
        tournament.pairings, tournament.play_off = tournament.pairings[: match.round], []
    meetings = {key: each for key, each in tourney.meetings.items() if each.pk < first.pk}
    interventions = [each for each in tourney.interventions if each.tick < first.called_tick]
    return replace(tourney, tournament=tournament, meetings=meetings, interventions=interventions)


def _highlights(tournament: Tournament, untold: frozenset[str]) -> list[tuple[Meeting, datetime]]:
    """Each with the time at which it ends if uncut, so that neither a ride nor a skip need wake every bracket.

    They are read again when `untold` differs, since a bout has no highlight until it is told.
    """
    return [
        (act.meeting, act.starts_at + scaled(HIGHLIGHT))
        for act in ShowSchedule(tournament.campaign_id, Moment()).acts
        if act.kind == Kind.HIGHLIGHT and act.meeting and act.tourney.tournament == tournament
    ]


def highlights_to_come(campaign_id: int, moment: Moment) -> list[Act]:
    return [act for act in ShowSchedule(campaign_id, moment).to_come if act.kind == Kind.HIGHLIGHT]


def is_always_staged(tourney: TourneyState, match: Match) -> bool:
    """A final, a masked knight's bout, or any of a format that stages them all."""
    is_final = last_round(tourney.draw.plan, match.stage, match.round) == LastRound.FINAL
    return is_final or tourney.format.stages_every_bout or any(tourney.entrants[seed].alias for seed in seeds_of(match))


def skip_highlights(tournament: Tournament) -> None:
    with changing_tourney(tournament) as (action, _):
        tournament.skips.create()
        action.topics.add(topics.TABLE)


def scaled(length: timedelta) -> timedelta:
    return length * (settings.SCENE_LENGTH / USUAL_SCENE_LENGTH)


def _acts_of(tourney: TourneyState, off_stage: set[int]) -> Iterator[Act]:
    moves = [tourney.tournament.ended_at] if tourney.tournament.ended_at else []
    for key, meeting in tourney.meetings.items():
        if meeting.over_at and key not in tourney.riding:
            moves.append(meeting.over_at)
            slain = tuple(seed for seed in (meeting.a, meeting.b) if tourney.states[seed].slain_in == meeting)
            if meeting.pk in off_stage:
                yield Act(Kind.HIGHLIGHT, tourney, meeting.over_at, meeting, slain)
            if slain:
                yield Act(Kind.DEATH, tourney, meeting.over_at, meeting, slain)
    seeds = {entrant.pk: seed for seed, entrant in tourney.entrants.items()}
    for each in tourney.interventions:
        if isinstance(each.what, Unmasked) and each.entrant_id:
            yield Act(Kind.UNMASKING, tourney, each.made_at, seeds=(seeds[each.entrant_id],), alias=each.what.alias)
        elif isinstance(each.what, Exposed) and each.entrant_id:
            yield Act(Kind.EXPOSURE, tourney, each.made_at, seeds=(seeds[each.entrant_id],), exposed=each.what)
        elif isinstance(each.what, Withdrew):
            moves.append(each.made_at)
    if moves and tourney.draw.finished and tourney.draw.champion:
        yield Act(Kind.CHAMPION, tourney, max(moves), seeds=(tourney.draw.champion,))


def _turn(act: Act) -> tuple[datetime, float, int]:
    return act.starts_at, act.meeting.pk if act.meeting else float("inf"), list(Kind).index(act.kind)
