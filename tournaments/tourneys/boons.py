"""What boons do to a rider, and how they end or come out. Callers hold the campaign's lock."""

from collections import Counter
from dataclasses import replace
from typing import Any

from django.utils.text import Truncator

from rules.sheet import Sheet
from tournaments.bouts.models import Bout, Ride, Rider
from tournaments.campaigns.access import Person
from tournaments.campaigns.changes import Action
from tournaments.core import limits
from tournaments.tourneys.changes import log
from tournaments.tourneys.details import Boon, StartsFairly
from tournaments.tourneys.models import Intervention, Tournament
from tournaments.tourneys.progress import EntrantState, TourneyState


def aid(rider: Rider, sheet: Sheet, boons: list[Boon]) -> None:
    known, secret = ([boon for boon in boons if boon.secret == is_secret] for is_secret in (False, True))
    rider.sheet, rider.boon = _aided(sheet, known), _labels(known)
    rider.figures_unaided, rider.open_boon = (rider.figures, rider.boon) if secret else (None, "")
    if secret:
        rider.sheet, rider.boon = _aided(sheet, boons), _labels(secret)


def end(action: Action, state: EntrantState, boon: Intervention) -> None:
    """One that they never rode with leaves no trace."""
    boon.voided = not any(boon in used for used in state.boons_used.values())
    amend(boon, ended_tick=action.tick)


def amend(boon: Intervention, **changes: Any) -> None:
    boon.what = replace(boon.as_boon, **changes)
    boon.details = boon.what.to_data()
    boon.save()


def make_known(state: EntrantState, boon: Intervention) -> None:
    """In every bout that they rode with it. Any other secret of those bouts is kept."""
    amend(boon, secret=False)
    ridden_with = [bout_id for bout_id, used in state.boons_used.items() if boon in used]
    riders = Rider.objects.filter(bout__in=ridden_with, knight=state.entrant.knight_id)
    for rider in riders.filter(figures_unaided__isnull=False):
        _aid_again(state, rider, state.boons_used[rider.bout_id])
        rider.save(update_fields=["boon", "open_boon", "figures_unaided"])


def is_under_way(bout: Bout) -> bool:
    return bout.rides.filter(status__in=[Ride.Status.ROLLING, Ride.Status.RESOLVED]).exists()


def shed_exposed(action: Action, bout: Bout, person: Person) -> None:
    """A bout's record has one sheet for each knight, so a cheat can leave a bout only while no ride of it stands."""
    tournament = Tournament.objects.filter(fixtures__bout=bout, interventions__kind=Boon.kind).first()
    if not tournament or is_under_way(bout):
        return
    for state in TourneyState.of(tournament).states.values():
        used = state.boons_used.get(bout.pk, [])
        if any(each.as_boon.exposed for each in used):
            rider = bout.riders.get(knight=state.entrant.knight_id)
            before = rider.figures, rider.boon, rider.open_boon
            _aid_again(state, rider, [each for each in used if not each.as_boon.exposed])
            if before != (rider.figures, rider.boon, rider.open_boon):
                rider.save()
                # This also bars taking an undo back, which would restore rides that the old sheet made.
                log(action, tournament, person, StartsFairly(), entrant=state.entrant)


def _aid_again(state: EntrantState, rider: Rider, boons: list[Intervention]) -> None:
    aid(rider, replace(state.entrant.sheet, **state.changes_before[rider.bout_id]), [each.as_boon for each in boons])


def _aided(sheet: Sheet, boons: list[Boon]) -> Sheet:
    changes = Counter[str]()
    for boon in boons:
        changes.update(boon.changes)
    return sheet.adjusted(changes)


def _labels(boons: list[Boon]) -> str:
    return Truncator(", ".join(dict.fromkeys(boon.label for boon in boons))).chars(limits.NAME_LENGTH)
