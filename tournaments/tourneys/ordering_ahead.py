"""Leaving orders ahead: with a rider in a bout, or with an entrant until their next bout is called."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from django.utils import timezone

from rules.draws import Match
from rules.draws.draw import UNDECIDED
from rules.picks import Pick
from rules.ruleset import Ruleset
from rules.state import Side
from tournaments.bouts.clock import keep_clock
from tournaments.bouts.feats import sides_with_one_left
from tournaments.bouts.models import Bout, Rider, UnderRules
from tournaments.bouts.named_feats import NamedFeat
from tournaments.bouts.orders_ahead import MOST_ORDERS, OrdersAhead
from tournaments.bouts.progress import BoutProgress
from tournaments.bouts.visibility import Seen, see
from tournaments.campaigns import topics
from tournaments.campaigns.changes import changing
from tournaments.core.refusals import Malformed, NotFound, Refused, get_or_not_found
from tournaments.tourneys.feats import has_one_left
from tournaments.tourneys.models import Entrant, Tournament
from tournaments.tourneys.progress import TourneyState, seeds_of

# It must not say whether the bout is over, which the player has yet to watch.
MOVED_ON = "Play has moved on since that was shown, so your orders were not changed."


@dataclass(frozen=True)
class NextRides:
    """The rides that one guest's orders for one knight would answer."""

    guest_id: int
    holder: Rider | Entrant
    ruleset: Ruleset
    own: Seen
    foe: Seen | None
    # The page that shows what comes of the orders.
    url: str
    first: int = 1
    forced_seat: bool = False
    # In a tourney, how many of the knight's bouts came before.
    bouts_before: int = 0
    # The foe's knight, whom `foe` may hide.
    foe_id: int | None = None
    has_feat: bool = False

    @property
    def name(self) -> str:
        """What a form that was filled in for these rides sends back. Calling the bout does not change it."""
        return f"{self.bouts_before}-{self.first}"

    @property
    def orders(self) -> OrdersAhead | None:
        return orders_against(self.holder, self.foe_id)

    @property
    def rider(self) -> Rider | None:
        return self.holder if isinstance(self.holder, Rider) else None


def orders_against(holder: Rider | Entrant, foe_id: int | None) -> OrdersAhead | None:
    """Orders count only against the knight that they were written for, however the draw has changed since."""
    return holder.orders if holder.orders and holder.orders.foe_id in (None, foe_id) else None


def in_bout(campaign_id: int, bout_id: int, side: Side, guest_id: int) -> NextRides:
    bout = get_or_not_found(Bout.objects, campaign=campaign_id, pk=bout_id, one_device=False)
    rider, progress, url = bout.sides[side], BoutProgress.of(bout), bout.get_absolute_url()
    if rider.guest_id != guest_id:
        raise NotFound
    _check_slow(bout, url)
    if bout.status != Bout.Status.RIDING or not progress.open or progress.quiet_at > timezone.now():
        raise Refused(MOVED_ON, link=("To the bout", url))
    own, foe = (see(bout.sides[each], for_dm=False) for each in (side, side.other))
    has_picked = side in progress.open.picks
    forced_seat = progress.state[side].forced_seat and not has_picked
    first, foe_id = progress.open.number + has_picked, bout.sides[side.other].knight_id
    has_feat = side in sides_with_one_left(bout) and side not in progress.open.feats
    return NextRides(guest_id, rider, bout.ruleset, own, foe, url, first, forced_seat, foe_id=foe_id, has_feat=has_feat)


def in_tourney(campaign_id: int, tournament_id: int, entrant_id: int, guest_id: int) -> NextRides:
    tournament = get_or_not_found(Tournament.objects.exclude(opened_at=None), campaign=campaign_id, pk=tournament_id)
    tourney, url = TourneyState.of(tournament), tournament.get_absolute_url()
    entrant = tourney.state_of(entrant_id).entrant
    if entrant.guest_id != guest_id:
        raise NotFound
    _check_slow(tournament, url)
    own = {key: each for key, each in tourney.meetings.items() if entrant.seed in (each.a, each.b) and each.bout_id}
    before = len(own.keys() - tourney.riding.keys())
    for meeting in (own[key] for key in own.keys() & tourney.riding.keys()):
        side = Side.A if meeting.a == entrant.seed else Side.B
        if tourney.guests_riding(meeting.a, meeting.b)[entrant.seed] != guest_id:
            raise Refused(f"Two of your knights have met, so the site rides {entrant}.", link=("To the tourney", url))
        return replace(in_bout(campaign_id, meeting.bout_id or 0, side, guest_id), bouts_before=before)
    if not takes_orders(tourney, entrant.seed):
        raise Refused(MOVED_ON, link=("To the tourney", url))
    knights = tourney.seen(for_dm=False)
    foe = knights.get(next_foe(tourney, entrant.seed) or 0)
    rides = NextRides(guest_id, entrant, tournament.ruleset, knights[entrant.seed], foe, url, bouts_before=before)
    return replace(rides, foe_id=next_foes_knight(tourney, entrant.seed), has_feat=has_one_left(tournament, entrant))


def _check_slow(terms: UnderRules, url: str) -> None:
    if not terms.is_slow:
        raise Refused("Orders can be left only where the clock gives an hour or more.", link=("Go back", url))


def next_match(tourney: TourneyState, seed: int) -> Match | None:
    undecided = (each for each in tourney.draw.matches.values() if each.status in UNDECIDED)
    return next((each for each in undecided if seed in (each.a, each.b)), None)


def next_foe(tourney: TourneyState, seed: int) -> int | None:
    match = next_match(tourney, seed)
    return (match.b if seed == match.a else match.a) if match else None


def next_foes_knight(tourney: TourneyState, seed: int) -> int | None:
    return tourney.entrants[foe].knight_id if (foe := next_foe(tourney, seed)) else None


def takes_orders(tourney: TourneyState, seed: int) -> bool:
    """Whether this knight has a bout to come that is not yet called, and that the site will not ride."""
    if seed in tourney.riding_seeds or tourney.states[seed].is_out or tourney.draw.finished:
        return False
    if foe := next_foe(tourney, seed):
        return tourney.guests_riding(seed, foe)[seed] is not None
    return tourney.has_places_to_fill or next_match(tourney, seed) is not None


def leave(
    campaign_id: int,
    find: Callable[[], NextRides],
    name: str,
    picks: list[Pick],
    *,
    repeats: bool,
    foe: str = "",
    feat: NamedFeat | None = None,
    feat_after: int = 0,
) -> NextRides:
    """Replace the orders for the rides called `name`. With no picks, or no order to ride on, they are withdrawn.

    `foe` is the name that the form showed, if it showed one.
    """
    with changing(campaign_id) as action:
        rides = find()
        if rides.name != name:
            raise Refused(f"{MOVED_ON} They would now begin at ride {rides.first}. Check them, and send them again.")
        if foe and not (rides.foe and rides.foe.name == foe):
            raise Refused(f"{rides.own.name} no longer meets {foe} next. Check your orders, and send them again.")
        if len(picks) > MOST_ORDERS:
            raise Malformed(f"You can leave at most {MOST_ORDERS} picks.")
        for pick in picks:
            pick.check(forced_seat=False)
        if feat and not rides.has_feat:
            raise Refused(f"{rides.own.name} has no feat left to spend. Check your orders, and send them again.")
        if feat and feat_after >= len(picks) and not repeats:
            raise Refused(f"Your feat is for ride {rides.first + feat_after}, and your orders stop before it.")
        given = tuple(picks) if rides.ruleset.has_picks else ()
        is_order = bool(given) if rides.ruleset.has_picks else repeats
        foe_id = rides.foe_id if foe else None
        orders = OrdersAhead(rides.guest_id, given, repeats, foe_id, feat=feat, feat_after=feat_after)
        rides.holder.orders = orders if is_order else None
        rides.holder.save(update_fields=["orders"])
        action.topics.add(topics.turns_of(rides.guest_id))
        if rider := rides.rider:
            Rider.objects.filter(pk=rider.pk).update(lapsed=False)
            action.topics |= {topics.bout(rider.bout_id), *rider.bout.turn_topics}
            keep_clock(rider.bout)
        return rides


def hand_to_riders(tourney: TourneyState, match: Match, bout: Bout) -> None:
    """As a bout is called. Orders for a knight whom the site rides in it are dropped."""
    for side, seed in zip(Side, seeds_of(match), strict=True):
        entrant, rider = tourney.entrants[seed], bout.sides[side]
        if orders := orders_against(entrant, bout.sides[side.other].knight_id):
            rider.orders = orders if orders.guest_id == rider.guest_id else None
            entrant.orders = None
            entrant.save(update_fields=["orders"])


def hand_back(bout: Bout) -> None:
    """As a bout is put back, to be called later."""
    for rider in bout.riders.filter(orders__isnull=False):
        Entrant.objects.filter(tournament__fixtures__bout=bout, knight=rider.knight_id).update(orders=rider.orders)


def drop_strays(entrants: list[Entrant]) -> None:
    """Orders go when their knight changes hands."""
    strays = [each.pk for each in entrants if each.orders and each.orders.guest_id != each.guest_id]
    Entrant.objects.filter(pk__in=strays).update(orders=None)
