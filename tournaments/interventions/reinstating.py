"""Letting a withdrawn or disqualified knight back in. The page says beforehand what the intervention will do."""

from dataclasses import dataclass

from django.utils import timezone

from rules.draws import Stage
from tournaments.bouts.models import Bout
from tournaments.bouts.progress import riding_knights
from tournaments.campaigns.access import Person
from tournaments.core.live import revision
from tournaments.core.refusals import Refused
from tournaments.interventions.consequences import consequences_of, withdrawal_that_ended
from tournaments.interventions.on_bouts import resume_forfeited
from tournaments.tourneys.changes import STALE, changing_entrant, log
from tournaments.tourneys.details import Reinstated
from tournaments.tourneys.models import Tournament
from tournaments.tourneys.progress import EntrantState, TourneyState


@dataclass(frozen=True)
class Reinstatement:
    """What reinstating one knight would do now."""

    # The bout that their withdrawal cut short, and whether it would go on.
    forfeited: Bout | None
    resumes: bool
    rides_on: bool
    # A play-off lapses when a knight who is above it is disqualified no longer.
    voids_play_off: bool

    @classmethod
    def of(cls, tourney: TourneyState, state: EntrantState) -> "Reinstatement":
        seed, forfeited = state.entrant.seed, _forfeited(tourney, state)
        withdrawn = tourney.withdrawn if state.dead else tourney.withdrawn - {seed}
        draw = tourney.draw_with(withdrawn, tourney.disqualified - {seed})
        resumes = forfeited is not None and _can_resume(forfeited, state)
        rides_on = not state.dead and (
            resumes or seed in draw.still_to_ride or tourney.format.has_rounds_to_pair or bool(draw.ties)
        )
        lapses = bool(draw.plan.play_off) and not any(each.stage == Stage.PLAY_OFF for each in draw.matches.values())
        return cls(forfeited, resumes, rides_on, lapses)

    @property
    def revision(self) -> str:
        """The button carries it, and so does only what the page said."""
        return revision(str([self.forfeited and self.forfeited.pk, self.resumes, self.rides_on, self.voids_play_off]))


def reinstate(tournament: Tournament, entrant_id: int, person: Person, seen_revision: str) -> None:
    with changing_entrant(tournament, entrant_id) as (action, tourney, state):
        if not state.withdrawal:
            raise Refused(f"{state.entrant.name} has not withdrawn.")
        effect = Reinstatement.of(tourney, state)
        if seen_revision != effect.revision:
            raise Refused(STALE, link=("See what it would do now", state.entrant.get_absolute_url()))
        if effect.forfeited and effect.resumes:
            resume_forfeited(action, tourney, effect.forfeited, person)
        if effect.voids_play_off:
            _void_play_off(tourney)
        reinstated = Reinstated(
            forfeit="resumed" if effect.resumes else "stands" if effect.forfeited else "",
            rides_on=effect.rides_on,
            was_disqualified=state.disqualified,
            voids_play_off=effect.voids_play_off,
        )
        log(action, tournament, person, reinstated, entrant=state.entrant)


def _forfeited(tourney: TourneyState, state: EntrantState) -> Bout | None:
    own = {each.bout_id: each for each in tourney.meetings.values() if state.entrant.seed in (each.a, each.b)}
    bouts = Bout.objects.filter(pk__in=filter(None, own))
    ended = (each for each in bouts if withdrawal_that_ended(tourney, own[each.pk], each) == state.withdrawal)
    return next(ended, None)


def _can_resume(bout: Bout, state: EntrantState) -> bool:
    """Whether both knights are free and in, and reopening the bout would void nothing else."""
    try:
        consequences = consequences_of(bout)
    except Refused:
        return False
    assert consequences.tourney
    foe = bout.fixture.b if bout.fixture.a == state.entrant.seed else bout.fixture.a
    busy = riding_knights(bout.campaign_id, apart_from=bout) & {rider.knight_id for rider in bout.sides.values()}
    rests_on_it = consequences.meetings or consequences.play_off or consequences.interventions != [state.withdrawal]
    return not (rests_on_it or busy or consequences.tourney.states[foe].is_out)


def _void_play_off(tourney: TourneyState) -> None:
    tournament = tourney.tournament
    fixtures = tournament.fixtures.filter(match_key__startswith=Stage.PLAY_OFF, voided=False)
    Bout.objects.filter(fixture__in=fixtures).update(status=Bout.Status.VOIDED, over_at=timezone.now())
    fixtures.update(voided=True)
    tournament.play_off = []
    tournament.save(update_fields=["play_off"])
