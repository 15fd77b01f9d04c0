"""What the DM does to a bout: undo a ride, reopen it, declare a result, correct dice, and take any of those back."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from django.db.models import Q
from django.utils import timezone

from rules.dice import Dice, DiceNeeded, Die
from rules.state import Outcome
from tournaments.bouts.models import Bout, Ride, Rider
from tournaments.bouts.progress import BoutProgress, advance, check_free, discard_open_ride, finish
from tournaments.bouts.riding import read_face, remark
from tournaments.campaigns import topics
from tournaments.campaigns.access import Person
from tournaments.campaigns.changes import Action, changing
from tournaments.core.refusals import Refused, get_or_not_found
from tournaments.interventions.consequences import Consequences, consequences_of
from tournaments.interventions.kept_picks import keep_picks, waiting_picks
from tournaments.stands.guessing import carry_guesses
from tournaments.tourneys import clocks, details, putting_back
from tournaments.tourneys.boons import shed_exposed
from tournaments.tourneys.changes import changing_tourney, log
from tournaments.tourneys.details import BeforeIntervention, BoutIntervention, CorrectedDie
from tournaments.tourneys.models import Fixture, Intervention, Tournament
from tournaments.tourneys.progress import TourneyState
from tournaments.tourneys.running import check_fit_to_ride, matches_named, open_match

STALE = "The bout has moved on since that was shown, so nothing was changed. Look again."


@dataclass(frozen=True)
class Instruction:
    """A DM's intervention in a bout, with what they saw when they gave it."""

    campaign_id: int
    bout_id: int
    person: Person
    moved_tick: int
    consequences_seen: str = ""


class NeedsConfirming(Refused):
    def __init__(self, consequences: Consequences) -> None:
        super().__init__("That would void later play. Look at what would go, and confirm.")
        self.consequences = consequences


def undo_ride(instruction: Instruction) -> None:
    """The ride that is being rolled, or else the last one, is ridden again with new picks and new dice."""
    with _intervening(instruction) as (action, progress):
        rolling = progress.open if progress.open and progress.open.status == Ride.Status.ROLLING else None
        ride = rolling or progress.last
        if not ride:
            raise Refused("There is no ride to undo.")
        _rewind(action, progress, instruction, details.RideUndone(progress.bout.ruleset.ride_word, ride.number))
        _ride_again_from(action, progress, ride.number)
        shed_exposed(action, progress.bout, instruction.person)


def reopen(instruction: Instruction, *, afresh: bool = False) -> None:
    """A bout that a person ended goes on from where it stood. One that was ridden to its end starts again."""
    with _intervening(instruction) as (action, progress):
        if progress.bout.status != Bout.Status.FINISHED and not afresh:
            raise Refused("That bout is still open.")
        afresh = afresh or progress.state.outcome is not None
        _rewind(action, progress, instruction, details.Reopened(afresh))
        _ride_again_from(action, progress, 1 if afresh else progress.rides_done + 1)
        shed_exposed(action, progress.bout, instruction.person)


def resume_forfeited(action: Action, tourney: TourneyState, bout: Bout, person: Person) -> None:
    """Reopen a bout for a knight who is being reinstated. The caller has found that nothing else rests on it."""
    progress = BoutProgress.of(bout)
    _log_intervention(action, progress, person, details.Reopened(), Consequences(tourney))
    _ride_again_from(action, progress, progress.rides_done + 1)


def declare(instruction: Instruction, outcome: Outcome, why: str = "") -> None:
    """The new result replaces any old one whole. The rides, and their wounds, stand."""
    with _intervening(instruction, undoes=False) as (action, progress):
        _give_result(action, progress, instruction, outcome, why)


def _give_result(action: Action, progress: BoutProgress, instruction: Instruction, outcome: Outcome, why: str) -> None:
    bout = progress.bout
    if outcome == bout.outcome:
        raise Refused("That is the result already, so nothing was changed.")
    _rewind(action, progress, instruction, details.Declared(bool(bout.outcome), why), outcome)
    finish(action, progress, outcome)


def correct_dice(instruction: Instruction, typed: dict[str, int]) -> None:
    """The ride is resolved again from the top, with the same picks and its other dice. `typed` goes by die's name."""
    with _intervening(instruction, undoes=False) as (action, progress):
        ride, dice = correctable_dice(progress)
        if not ride or not typed.keys() <= {die.name for die in dice}:
            raise Refused("That die was not rolled in the latest ride.")
        faces = ride.dice | {die.name: read_face(typed[die.name], die.sides) for die in dice if die.name in typed}
        changes = [
            CorrectedDie(die.sides, was, faces[die.name], str(progress.bout.sides[die.side]) if die.side else "")
            for die, was in dice.items()
            if faces[die.name] != was
        ]
        if not changes:
            raise Refused("No die was changed. Type the right number over the wrong one.")
        picks, waiting = dict(ride.picks), waiting_picks(progress)
        _rewind(action, progress, instruction, details.DiceCorrected(changes))
        progress = _ride_again_from(action, progress, ride.number)
        assert progress.open
        progress.open.picks, progress.open.dice = picks, faces
        advance(action, progress)
        keep_picks(progress, waiting, instruction.person)


def put_back(instruction: Instruction) -> None:
    """A tourney's bout in which nobody has ridden goes back among those that wait to be called."""
    with _intervening(instruction) as (action, progress):
        if not putting_back.can_put_back(progress):
            raise Refused("Only a tourney's bout in which nobody has ridden can be put back.")
        putting_back.put_back(action, progress, instruction.person, "order")


def correctable_dice(progress: BoutProgress) -> tuple[Ride | None, dict[Die, int]]:
    """The ride that is being rolled, or else the last one, with each die that has counted in it."""
    bout = progress.bout
    ride = progress.open if progress.open and progress.open.status == Ride.Status.ROLLING else progress.last
    # Mended rules might ask for other dice than the ride had.
    if not ride or not bout.table_dice or bout.rules_revision != bout.ruleset.revision:
        return None, {}
    before = bout.rides.filter(status=Ride.Status.RESOLVED, number=ride.number - 1).first()
    dice = Dice(ride.dice)
    with suppress(DiceNeeded):
        bout.ruleset.ride(before.after if before else bout.opening_state, ride.picked, dice, ride.feats)
    return ride, dice.rolled


@contextmanager
def _intervening(instruction: Instruction, *, undoes: bool = True) -> Iterator[tuple[Action, BoutProgress]]:
    """An intervention that `undoes` play, or touches a result, pauses a tourney that runs itself."""
    with changing(instruction.campaign_id) as action:
        bout = get_or_not_found(action.campaign.bouts, pk=instruction.bout_id)
        if bout.moved_tick != instruction.moved_tick or bout.status not in (Bout.Status.RIDING, Bout.Status.FINISHED):
            raise Refused(STALE)
        if undoes or bout.outcome:
            Tournament.objects.self_running().filter(fixtures__bout=bout).update(paused=True)
        if undoes:
            clocks.after_undoing(bout)
        yield action, BoutProgress.of(bout)
        # Other bouts may have been voided or restored.
        action.topics.add(topics.EVERYTHING)
        clocks.keep_clocks_and_pace(instruction.campaign_id)


def _rewind(
    action: Action, progress: BoutProgress, instruction: Instruction, what: BoutIntervention, new: Outcome | None = None
) -> None:
    """Carry on only if the DM has seen just what rests on the bout. With no `new` result, it is ridden again."""
    old = progress.bout.outcome
    consequences = consequences_of(progress.bout, new, result_changes=not (old and new and old.winner == new.winner))
    if consequences.revision != instruction.consequences_seen:
        raise NeedsConfirming(consequences) if consequences.revision else Refused(STALE)
    _log_intervention(action, progress, instruction.person, what, consequences)


def _log_intervention(
    action: Action, progress: BoutProgress, person: Person, what: BoutIntervention, consequences: Consequences
) -> None:
    """Void what rests on the bout, and log all that it would take to put things back."""
    bout, tournament = progress.bout, consequences.tourney.tournament if consequences.tourney else None
    before = BeforeIntervention(
        outcome=bout.outcome,
        rides=list(bout.rides.exclude(status=Ride.Status.VOIDED).values_list("pk", "status")),
        fixtures=[meeting.pk for meeting in consequences.meetings],
        interventions=[intervention.pk for intervention in consequences.interventions],
        play_off=tournament.play_off if tournament else [],
    )
    log(action, tournament, person, what, bout=bout, before_order=before.to_data())
    remark(progress, person, what.sentence)
    Bout.objects.filter(fixture__in=before.fixtures).update(status=Bout.Status.VOIDED, over_at=timezone.now())
    _mark(before, voided=True)
    if tournament and consequences.play_off:
        Tournament.objects.filter(pk=tournament.pk).update(play_off=[])


def _mark(before: BeforeIntervention, *, voided: bool) -> None:
    Fixture.objects.filter(pk__in=before.fixtures).update(voided=voided)
    Intervention.objects.filter(pk__in=before.interventions).update(voided=voided)


def _ride_again_from(action: Action, progress: BoutProgress, number: int) -> BoutProgress:
    bout = progress.bout
    undone = bout.rides.filter(number=number).exclude(status=Ride.Status.VOIDED).first()
    discard_open_ride(progress)
    bout.rides.filter(number__gte=number).update(status=Ride.Status.VOIDED)
    bout.remarks.filter(after_ride__gte=number).update(after_ride=number - 1)
    bout.riders.filter(rides_watched__gte=number).update(rides_watched=number - 1)
    _set_riding(action, bout)
    progress = BoutProgress.of(bout)
    progress.open_next_ride().save()
    if undone and progress.open:
        carry_guesses(undone, progress.open)
    return progress


def _set_riding(action: Action, bout: Bout) -> None:
    if bout.kind != Bout.Kind.PRACTICE:
        check_free(bout.campaign_id, list(bout.sides.values()), apart_from=bout)
    bout.status, bout.winner, bout.reason, bout.over_at = Bout.Status.RIDING, "", "", None
    bout.moved_tick = action.tick
    bout.save()
    bout.riders.update(hp_after=None, died=False, lance_lost=False, helm_lost=False)


def can_take_back(bout: Bout) -> Intervention | None:
    """The DM's latest intervention in this bout, unless play has moved on since."""
    latest = bout.interventions.filter(kind__in=BoutIntervention.kinds(), tick=bout.moved_tick, voided=False).last()
    if not latest or bout.status == Bout.Status.VOIDED:
        return None
    touched = Rider.objects.filter(Q(bout=bout) | Q(bout__fixture__in=latest.before.fixtures))
    ridden_since = Rider.objects.filter(knight__in=touched.values("knight"), bout__moved_tick__gt=latest.tick)
    if ridden_since.exclude(bout__kind=Bout.Kind.PRACTICE).exists():
        return None
    if tournament := latest.tournament:
        since = tournament.interventions.filter(pk__gt=latest.pk, voided=False).exclude(kind__in=details.Cry.kinds())
        if since.exists() or tournament.fixtures.filter(bout__called_tick__gt=latest.tick).exists():
            return None
    return latest


def take_back(instruction: Instruction) -> None:
    with _intervening(instruction) as (action, progress):
        bout = progress.bout
        latest = can_take_back(bout)
        if not latest:
            raise Refused("Play has moved on, so that can no longer be taken back.")
        if latest.tick == bout.called_tick:
            # The result was declared from the console, so the bout had never been called.
            putting_back.put_back(action, progress, instruction.person, "take-back")
            return
        before, waiting = latest.before, waiting_picks(progress)
        discard_open_ride(progress)
        bout.rides.update(status=Ride.Status.VOIDED)
        for ride_id, status in before.rides:
            bout.rides.filter(pk=ride_id).update(status=status)
        progress = BoutProgress.of(bout)
        if before.outcome:
            finish(action, progress, before.outcome)
        else:
            _set_riding(action, bout)
        later = Bout.objects.filter(fixture__in=before.fixtures)
        later.filter(reason="").update(status=Bout.Status.RIDING, over_at=None)
        later.exclude(reason="").update(status=Bout.Status.FINISHED)
        _mark(before, voided=False)
        Tournament.objects.filter(interventions=latest).update(play_off=before.play_off)
        assert isinstance(latest.what, BoutIntervention)
        taken_back = log(action, latest.tournament, instruction.person, details.TookBack(latest.what), bout=bout)
        remark(progress, instruction.person, taken_back.text)
        keep_picks(progress, waiting, instruction.person)


def declare_uncalled(tournament: Tournament, named: str, person: Person, outcome: Outcome, why: str) -> None:
    """Give a match its result without calling it: nobody is summoned, and a boon keeps for the next bout."""
    with changing_tourney(tournament) as (action, tourney):
        [match] = matches_named(tourney, [named])
        check_fit_to_ride(tourney, [match])
        progress = open_match(action, tourney, match, with_boons=False)
        instruction = Instruction(action.campaign.pk, progress.bout.pk, person, action.tick)
        _give_result(action, progress, instruction, outcome, why)
