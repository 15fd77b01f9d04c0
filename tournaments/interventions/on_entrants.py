"""What the DM does to one entrant: mending, boons, withdrawal and unmasking."""

from datetime import datetime, timedelta
from typing import Any

from django.db.models import Max, QuerySet

from rules.sheet import Sheet
from rules.state import Outcome, Reason, Side
from tournaments.autopilot.show import LONG_AGO, ShowSchedule, scaled
from tournaments.bouts.models import Bout, Rider
from tournaments.bouts.progress import BoutProgress, finish, link_to_bout_of
from tournaments.bouts.riding import remark
from tournaments.campaigns.access import Person
from tournaments.core.refusals import Refused
from tournaments.jobs.kinds import completing, job_kind
from tournaments.jobs.models import Job
from tournaments.tourneys import boons
from tournaments.tourneys.changes import changing_entrant, changing_tourney, log
from tournaments.tourneys.details import Boon, Disqualified, Mended, Proclaimed, Unmasked, Withdrew
from tournaments.tourneys.models import Entrant, Tournament
from tournaments.tourneys.progress import EntrantState, TourneyState


def mend(
    tournament: Tournament,
    entrant_id: int,
    person: Person,
    changes: dict[str, Any] | None = None,
    *,
    may_revive: bool = True,
) -> None:
    """Set hit points and gear between bouts; with no changes given, heal in full. Hit points revive the dead."""
    with changing_entrant(tournament, entrant_id) as (action, tourney, state):
        entrant, sheet = state.entrant, state.sheet
        if entrant.seed in tourney.riding_seeds:
            link = link_to_bout_of(tournament.campaign_id, entrant.knight_id)
            raise Refused(f"{entrant.name} is riding. Mend them between bouts.", link=link)
        if state.dead and not may_revive:
            link = ("Revive them", entrant.get_absolute_url())
            raise Refused(f"{entrant.name} has been slain since that was shown, so nothing was changed.", link=link)
        wanted = Sheet.from_data(sheet.to_data() | (changes or {"hp": sheet.max_hp})).to_data()
        changes = {name: value for name, value in wanted.items() if value != getattr(sheet, name)}
        if not changes:
            raise Refused(f"That would change nothing for {entrant.name}.")
        log(action, tournament, person, _mended(state, changes), entrant=entrant)


def _mended(state: EntrantState, changes: dict[str, Any]) -> Mended:
    if "hp" not in changes:
        return Mended(changes, "")
    return Mended(changes, "revived" if state.dead else "healed" if changes["hp"] > state.sheet.hp else "hurt")


def give_boon(tournament: Tournament, entrant_id: int, person: Person, boon: Boon) -> None:
    """From the next bout that is called for them. It replaces any that is waiting."""
    with changing_entrant(tournament, entrant_id) as (action, _, state):
        if state.boon:
            boons.end(action, state, state.boon)
        log(action, tournament, person, boon, entrant=state.entrant)


def take_boon(tournament: Tournament, entrant_id: int, boon_id: int) -> None:
    with changing_entrant(tournament, entrant_id) as (action, _, state):
        named = next((each for each in state.boons if each.pk == boon_id), None)
        if not named and state.boon:
            raise Refused(f"“{state.boon.as_boon.label}” has replaced that boon, so nothing was taken away.")
        if not named:
            raise Refused(f"No {'such boon' if state.boons else 'boon'} is waiting for {state.entrant.name}.")
        boons.end(action, state, named)


def reveal_boons(tournament: Tournament, entrant_id: int, bout_id: int) -> None:
    """Those that they carried into one bout."""
    with changing_entrant(tournament, entrant_id) as (_, _tourney, state):
        if not secret_boons(state.entrant).filter(bout=bout_id).update(figures_unaided=None):
            raise Refused(f"There is no such secret left to reveal about {state.entrant.name}.")
        for given in state.boons_used.get(bout_id, ()):
            boons.make_known(state, given)


def secret_boons(entrant: Entrant) -> QuerySet[Rider]:
    """Their riders whose boon is still a secret. A voided bout has given its boon back, so it is not among them."""
    return riders_of(entrant).filter(figures_unaided__isnull=False, bout__fixture__voided=False).order_by("bout")


def unmask(tournament: Tournament, entrant_id: int, person: Person) -> None:
    """The mask comes off on every screen at once, so it waits while a ride is being shown."""
    with changing_entrant(tournament, entrant_id) as (action, tourney, state):
        entrant = state.entrant
        if not entrant.alias:
            raise Refused(f"{entrant.name} wears no mask.")
        if not tourney.moment.is_past(free_at := _free_to_unmask_at(tourney, entrant)):
            unmask_later.schedule(tournament.campaign_id, entrant_id, at=free_at, dm_id=person.dm_id)
            return
        log(action, tournament, person, Unmasked(entrant.alias), entrant=entrant)
        riders_of(entrant).update(alias="")
        entrant.alias = ""
        entrant.save()


def _free_to_unmask_at(tourney: TourneyState, entrant: Entrant) -> datetime:
    if tourney.tournament.show:
        # Just before the stage is free, so that the site's next ride does not take it first.
        return ShowSchedule(tourney.tournament.campaign_id, tourney.moment).ends_at - scaled(timedelta(seconds=1))
    return riders_of(entrant).aggregate(last=Max("bout__rides__told_at"))["last"] or LONG_AGO


@job_kind("unmask")
def unmask_later(job: Job) -> None:
    with completing(job):
        if entrant := Entrant.objects.filter(pk=job.key).exclude(alias="").first():
            unmask(entrant.tournament, entrant.pk, Person(job.data["dm_id"]))


def withdraw(tournament: Tournament, entrant_id: int, person: Person, disqualified_for: str = "") -> None:
    """One withdrawal covers all their later bouts, and forfeits the one that they are riding."""
    with changing_entrant(tournament, entrant_id) as (action, tourney, state):
        entrant = state.entrant
        if state.disqualified or (state.is_out and not disqualified_for):
            raise Refused(f"{entrant.name} is already out.")
        for meeting in tourney.riding.values():
            if entrant.seed in (meeting.a, meeting.b) and not meeting.over_at:
                progress = BoutProgress.of(Bout.objects.get(fixture=meeting.pk))
                stepped_in = f"disqualified a rider: {disqualified_for}" if disqualified_for else "withdrew a rider."
                remark(progress, person, f"The DM {stepped_in}")
                finish(action, progress, Outcome(Side.B if entrant.seed == meeting.a else Side.A, Reason.FORFEIT))
        what = Disqualified(disqualified_for) if disqualified_for else Withdrew()
        log(action, tournament, person, what, entrant=entrant)


def proclaim(tournament: Tournament, person: Person, text: str) -> None:
    with changing_tourney(tournament) as (action, _):
        log(action, tournament, person, Proclaimed(text))


def riders_of(entrant: Entrant) -> QuerySet[Rider]:
    return Rider.objects.filter(bout__fixture__tournament=entrant.tournament_id, knight=entrant.knight_id)
