"""Letting a withdrawn or disqualified knight back in. The page says beforehand what the order will do."""

from dataclasses import dataclass

from django.utils import timezone

from rules.draws import Stage
from tournaments.bouts.course import riding_knights
from tournaments.bouts.models import Bout
from tournaments.campaigns.access import Person
from tournaments.core.live import revision
from tournaments.core.refusals import Refused
from tournaments.tourneys.fallout import fallout_of, withdrawal_that_ended
from tournaments.tourneys.holding import STALE, log
from tournaments.tourneys.models import Intervention, Tournament
from tournaments.tourneys.progress import Fettle, Tourney, still_to_ride
from tournaments.tourneys.rewinding import resume_forfeited
from tournaments.tourneys.tending import tending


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
    def of(cls, tourney: Tourney, fettle: Fettle) -> "Reinstatement":
        seed, forfeited = fettle.entrant.seed, _forfeited(tourney, fettle)
        withdrawn = tourney.withdrawn if fettle.dead else tourney.withdrawn - {seed}
        draw = tourney.draw_with(withdrawn, tourney.disqualified - {seed})
        resumes = forfeited is not None and _can_resume(forfeited, fettle)
        rides_on = not fettle.dead and (resumes or seed in still_to_ride(draw) or tourney.has_rounds_to_pair)
        lapses = bool(draw.plan.play_off) and not any(each.stage == Stage.PLAY_OFF for each in draw.matches.values())
        return cls(forfeited, resumes, rides_on, lapses)

    @property
    def revision(self) -> str:
        """The button carries it, and so does only what the page said."""
        return revision(str([self.forfeited and self.forfeited.pk, self.resumes, self.rides_on, self.voids_play_off]))


def reinstate(tournament: Tournament, entrant_id: int, person: Person, seen_revision: str = "") -> None:
    with tending(tournament, entrant_id) as (turn, tourney, fettle):
        if not fettle.withdrawal:
            raise Refused(f"{fettle.entrant.name} has not withdrawn.")
        effect = Reinstatement.of(tourney, fettle)
        if seen_revision != effect.revision and (seen_revision or effect.voids_play_off):
            raise Refused(STALE, link=("See what it would do now", fettle.entrant.get_absolute_url()))
        if effect.forfeited and effect.resumes:
            resume_forfeited(turn, effect.forfeited, person)
        if effect.voids_play_off:
            _void_play_off(tourney)
        log(turn, tournament, person, Intervention.Kind.REINSTATE, _words(effect, fettle), entrant=fettle.entrant)


def _words(effect: Reinstatement, fettle: Fettle) -> str:
    if effect.resumes:
        return "is reinstated, and the forfeited bout goes on."
    if effect.rides_on:
        return "is reinstated." + " The forfeit stands." * bool(effect.forfeited)
    was = "disqualified" if fettle.disqualified else "withdrawn"
    return f"is no longer {was}, but has no bout left to ride." + " The play-off is void." * effect.voids_play_off


def _forfeited(tourney: Tourney, fettle: Fettle) -> Bout | None:
    own = {each.bout_id: each for each in tourney.meetings.values() if fettle.entrant.seed in (each.a, each.b)}
    bouts = Bout.objects.filter(pk__in=filter(None, own))
    return next(
        (each for each in bouts if withdrawal_that_ended(tourney, own[each.pk], each) == fettle.withdrawal), None
    )


def _can_resume(bout: Bout, fettle: Fettle) -> bool:
    """Whether both knights are free and in, and reopening the bout would void nothing else."""
    try:
        fallout = fallout_of(bout, result_changes=True, rides_again=True)
    except Refused:
        return False
    assert fallout.tourney
    foe = bout.fixture.b if bout.fixture.a == fettle.entrant.seed else bout.fixture.a
    busy = riding_knights(bout.campaign_id, apart_from=bout) & {rider.knight_id for rider in bout.sides.values()}
    rests_on_it = fallout.meetings or fallout.play_off or fallout.interventions != [fettle.withdrawal]
    return not (rests_on_it or busy or fallout.tourney.fettles[foe].is_out)


def _void_play_off(tourney: Tourney) -> None:
    tournament = tourney.tournament
    fixtures = tournament.fixtures.filter(match_key__startswith=Stage.PLAY_OFF, voided=False)
    Bout.objects.filter(fixture__in=fixtures).update(status=Bout.Status.VOIDED, over_at=timezone.now())
    fixtures.update(voided=True)
    tournament.play_off = []
    tournament.save(update_fields=["play_off"])
