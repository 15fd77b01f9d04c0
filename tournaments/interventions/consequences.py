"""What else must be voided when the DM changes a bout, worked out before anything is touched."""

from dataclasses import dataclass, field, replace

from rules.draws import Stage
from rules.state import Outcome, Reason
from tournaments.bouts.models import Bout
from tournaments.core.live import revision
from tournaments.core.refusals import Refused
from tournaments.tourneys.details import Mended
from tournaments.tourneys.models import Fixture, Intervention
from tournaments.tourneys.progress import Meeting, TourneyState


@dataclass
class Consequences:
    tourney: TourneyState | None = None
    meetings: list[Meeting] = field(default_factory=list)
    interventions: list[Intervention] = field(default_factory=list)
    play_off: bool = False

    @property
    def revision(self) -> str:
        """Empty when nothing else would go. The DM's confirmation carries it, and so covers just what they saw."""
        named = [[each.pk for each in self.meetings], [each.pk for each in self.interventions], self.play_off]
        return revision(str(named)) if any(named) else ""

    @property
    def lines(self) -> list[str]:
        if not self.tourney:
            return []
        entrants, matches = self.tourney.entrants, self.tourney.draw.matches
        return [
            *(
                f"{matches[each.match_key].title}: {entrants[each.a].name} against {entrants[each.b].name}"
                f"{'' if each.bout_id else ' (a walkover)'}"
                for each in self.meetings
            ),
            *(f"{self.tourney.state_of(each.entrant_id or 0).entrant.name} {each.text}" for each in self.interventions),
            *(["The order for a play-off"] if self.play_off else []),
        ]


def consequences_of(bout: Bout, outcome: Outcome | None = None, *, result_changes: bool = True) -> Consequences:
    """`outcome` is the new result. With none, the bout is ridden again."""
    fixture = Fixture.objects.filter(bout=bout).select_related("tournament").first()
    if not fixture:
        return Consequences()
    tourney = TourneyState.of(fixture.tournament)
    changed, rides_again = tourney.meetings[fixture.match_key], outcome is None
    keys = tourney.draw.dependants(changed.match_key) if result_changes else set()
    withdrawals = [withdrawal_that_ended(tourney, changed, bout)] if rides_again else []
    voided = _dependent(tourney, changed, keys, rides_again=rides_again)
    while result_changes and (displaced := _displaced(tourney, changed, outcome, voided, any(withdrawals))):
        if changed.match_key in displaced:
            raise Refused("Its knights have since ridden a bout that decides who meets here. Reopen that one first.")
        keys = keys.union(displaced, *map(tourney.draw.dependants, displaced))
        voided = _dependent(tourney, changed, keys, rides_again=rides_again)
    undone = [*voided, changed] if rides_again else voided
    if rides_again:
        _check_alive(tourney, changed, undone)
    play_off = result_changes and bool(fixture.tournament.play_off) and changed.match_key.startswith(Stage.MAIN)
    return Consequences(tourney, voided, [*_mending_after(tourney, undone), *filter(None, withdrawals)], play_off)


def withdrawal_that_ended(tourney: TourneyState, meeting: Meeting, bout: Bout) -> Intervention | None:
    """The withdrawal or disqualification by which a knight forfeited this very bout, if it still stands."""
    if bout.reason != Reason.FORFEIT or not bout.winner:
        return None
    withdrawal = tourney.states[meeting.b if bout.winner == "a" else meeting.a].withdrawal
    if not withdrawal or withdrawal.tick == bout.moved_tick:
        return withdrawal
    # An intervention that was taken back has moved the bout's tick on, but names the withdrawal that it voided.
    rewinds = (each for each in tourney.interventions if each.bout_id == bout.pk and each.what.rides_again)
    return withdrawal if any(withdrawal.pk in each.before.interventions for each in rewinds) else None


def _displaced(
    tourney: TourneyState, changed: Meeting, outcome: Outcome | None, voided: list[Meeting], ends_a_withdrawal: bool
) -> set[str]:
    """The bouts after a league whose knights this change would alter, or could until the bout is decided again."""
    if not tourney.tournament.knockout or not tourney.is_past_the_league:
        return set()
    standing = {key: each for key, each in tourney.meetings.items() if each not in voided}
    undone = voided if outcome else [*voided, changed]
    returning = {seed for seed, state in tourney.states.items() if state.slain_in in undone}
    returning |= {changed.a, changed.b} if ends_a_withdrawal else set()
    if returning.intersection(tourney.draw.plan.passed_over or ()):
        # The cut must be made again, with them in it.
        return {key for key in standing if not key.startswith(Stage.MAIN)}
    if outcome:
        standing[changed.match_key] = changed._replace(winning_side=outcome.winner or "", over_at=tourney.moment.now)
    else:
        standing[changed.match_key] = changed._replace(over_at=None)
    return {each.match_key for each in replace(tourney, meetings=standing).displaced}


def _dependent(tourney: TourneyState, changed: Meeting, keys: set[str], *, rides_again: bool) -> list[Meeting]:
    """Later bouts that rest on this one: those of `keys`, and where wounds carry, those of its knights."""
    keys = set(keys)
    wounded = {changed.a, changed.b} if rides_again else set()
    voided = []
    for meeting in tourney.meetings.values():
        by_wounds = meeting.bout_id and meeting.pk > changed.pk and not wounded.isdisjoint((meeting.a, meeting.b))
        if meeting.match_key in keys or (tourney.tournament.wounds_carry and by_wounds):
            voided.append(meeting)
            keys |= tourney.draw.dependants(meeting.match_key)
            wounded |= {meeting.a, meeting.b} if meeting.bout_id else set()
    return voided


def _mending_after(tourney: TourneyState, undone: list[Meeting]) -> list[Intervention]:
    """Healing that answered an undone bout would otherwise wipe out the wounds of the bout that replaces it."""
    found = []
    for mending in tourney.interventions:
        if isinstance(mending.what, Mended) and mending.entrant_id:
            seed = tourney.state_of(mending.entrant_id).entrant.seed
            ridden = [each for each in tourney.meetings.values() if each.bout_id and seed in (each.a, each.b)]
            before = [each for each in ridden if each.called_tick < mending.tick]
            if before and before[-1] in undone and all(each in undone for each in ridden[len(before) :]):
                found.append(mending)
    return found


def _check_alive(tourney: TourneyState, changed: Meeting, undone: list[Meeting]) -> None:
    for state in (tourney.states[changed.a], tourney.states[changed.b]):
        if state.slain_in and state.slain_in not in undone:
            raise Refused(f"{state.entrant.name} has since died in another bout. Revive them first.")
