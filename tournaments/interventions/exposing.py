"""The DM exposes a cheat, and chooses what follows."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from rules.state import Outcome, Reason, Side
from tournaments.bouts.models import Bout
from tournaments.bouts.progress import BoutProgress
from tournaments.bouts.riding import remark
from tournaments.campaigns.access import Person
from tournaments.campaigns.changes import locked
from tournaments.core.refusals import Refused
from tournaments.interventions import on_bouts, on_entrants
from tournaments.interventions.consequences import consequences_of
from tournaments.tourneys import boons
from tournaments.tourneys.changes import changing_entrant, log
from tournaments.tourneys.details import Exposed, Penalty
from tournaments.tourneys.models import Intervention
from tournaments.tourneys.progress import EntrantState, TourneyState
from tournaments.tourneys.running import ticket


@dataclass(frozen=True)
class Sequel:
    """One thing that can follow an exposure."""

    penalty: Penalty
    title: str
    effect: str
    carry_out: Callable[[], object] = lambda: None


def cheat_of(state: EntrantState, boon_id: int) -> Intervention:
    if cheat := next((each for each in state.cheats if each.pk == boon_id), None):
        return cheat
    raise Refused(f"{state.entrant.name} has no such secret now. It has come out already, or was taken away.")


def sequels(tourney: TourneyState, state: EntrantState, cheat: Intervention, person: Person) -> list[Sequel]:
    tournament, entrant, why = tourney.tournament, state.entrant, f"cheating ({cheat.as_boon.label})."
    found = [Sequel("", "Nothing more", "They ride fairly from now on, and their results stand.")]
    tainted = {bout_id for bout_id, used in state.boons_used.items() if cheat in used}
    own = [each for each in tourney.meetings.values() if each.bout_id and entrant.seed in (each.a, each.b)]
    riding = [each for each in own if each.match_key in tourney.riding]
    won = [each for each in own if each.bout_id in tainted and each.result.winner == entrant.seed]
    for meeting in riding or won[-1:]:
        bout, title = Bout.objects.get(fixture=meeting.pk), tourney.draw.matches[meeting.match_key].title
        instruction = partial(on_bouts.Instruction, bout.campaign_id, bout.pk, person, bout.moved_tick)
        if riding and bout.pk in tainted and boons.is_under_way(bout):
            restart = partial(on_bouts.reopen, instruction(), afresh=True)
            found = [
                Sequel("restart", "Start the bout again", "Its rides are struck out, and they ride fairly.", restart),
                Sequel("", "Nothing more", "They keep the cheat to the end of this bout, and no longer."),
            ]
        foe, side = (meeting.b, Side.B) if entrant.seed == meeting.a else (meeting.a, Side.A)
        outcome = Outcome(side, Reason.FORFEIT)
        try:
            lost = consequences_of(bout, outcome, result_changes=not riding)
        except Refused:
            # Later play has fixed that result, but the cheat can still be exposed.
            continue
        voids = f" This voids {'; '.join(lost.lines)}." if lost.lines else ""
        effect = f"{tourney.entrants[foe].name} wins it.{voids}"
        forfeit = partial(on_bouts.declare, instruction(lost.revision), outcome, why)
        found.append(Sequel("forfeit", f"They forfeit: {title}", effect, forfeit))
    for match in [] if riding else [each for each in tourney.uncalled if entrant.seed in (each.a, each.b)][:1]:
        outcome = Outcome(Side.B if entrant.seed == match.a else Side.A, Reason.FORFEIT)
        forfeit = partial(on_bouts.declare_uncalled, tournament, ticket(match), person, outcome, why)
        found.append(Sequel("forfeit", f"They forfeit: {match.title}", "Their next bout is not ridden.", forfeit))
    if not state.disqualified:
        disqualify = partial(on_entrants.withdraw, tournament, entrant.pk, person, why)
        effect = "They forfeit every bout still to come, rank last and hold no title."
        found.append(Sequel("disqualify", "They are disqualified", effect, disqualify))
    return found


def expose(cheat: Intervention, person: Person, sequel: Sequel, found_by: str) -> None:
    """The room cannot forget it, so no undo brings the secret back. If the sequel is refused, nothing comes out."""
    assert cheat.tournament
    with locked(cheat.campaign_id):
        with changing_entrant(cheat.tournament, cheat.entrant_id or 0) as (action, tourney, state):
            cheat = cheat_of(state, cheat.pk)
            boons.amend(cheat, exposed=True, ended_tick=cheat.as_boon.ended_tick or action.tick)
            boons.make_known(state, cheat)
            exposed = Exposed(cheat.as_boon.label, found_by, sequel.penalty)
            log(action, tourney.tournament, person, exposed, entrant=state.entrant)
            for bout in Bout.objects.filter(fixture__in=[meeting.pk for meeting in tourney.riding.values()]):
                remark(BoutProgress.of(bout), person, f"{state.entrant} {exposed.sentence}", is_heralds=True)
                boons.shed_exposed(action, bout, person)
        sequel.carry_out()
