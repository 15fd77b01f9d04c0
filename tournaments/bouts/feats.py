"""Who has a feat left. That is derived from the rides that stand, so an undo gives one back."""

from dataclasses import replace

from django.db.models import Q

from rules.state import BoutState, Side
from rules.tempers import choose_feat
from tournaments.bouts.models import Bout, Ride
from tournaments.bouts.named_feats import NamedFeat
from tournaments.bouts.pick_entries import BY_THE_SITE, PickEntry


def knights_who_spent(tournament_id: int) -> set[int]:
    """A feat that waits with a secret pick is not yet spent."""
    rows = Ride.objects.filter(
        Q(picks__a__has_key="feat") | Q(picks__b__has_key="feat"),
        status__in=[Ride.Status.ROLLING, Ride.Status.RESOLVED],
        bout__fixture__tournament=tournament_id,
        bout__fixture__voided=False,
    ).values_list("picks", "bout__riders__side", "bout__riders__knight")
    return {knight for picks, side, knight in rows if side in picks and picks[Side(side)].feat}


def sides_with_one_left(bout: Bout, tournament_id: int | None = None) -> set[Side]:
    """A bout that is not saved yet must be told its tourney."""
    holders = {side: rider.knight_id for side, rider in bout.sides.items() if rider.has_feat}
    spent = knights_who_spent(tournament_id or bout.fixture.tournament_id) if holders else set()
    return {side for side, knight in holders.items() if knight not in spent}


def settle(bout: Bout, ride: Ride, state: BoutState, left: set[Side]) -> None:
    """As the picks are locked: the site's knights choose, and a feat that has gone since it was entered is dropped."""
    for side, rider in bout.sides.items():
        if side in ride.feats and side not in left:
            ride.picks[side] = replace(ride.picks[side], feat=None)
        is_the_sites_choice = side in left and rider.is_site and side not in ride.picks
        if is_the_sites_choice and (kind := choose_feat(bout.ruleset, state, side, last_bout=rider.is_last_bout)):
            ride.picks[side] = PickEntry(BY_THE_SITE, feat=NamedFeat(kind))
