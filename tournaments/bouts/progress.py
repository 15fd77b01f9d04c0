"""How a bout moves on: opening, resolving rides and finishing. Callers hold the campaign's lock."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import datetime

from django.conf import settings
from django.db.models import QuerySet
from django.dispatch import Signal
from django.utils import timezone
from django.utils.functional import cached_property

from rules.dice import Dice, DiceNeeded, Die
from rules.picks import Pick
from rules.state import BoutState, Outcome, Reason, Side
from tournaments.bouts import feats
from tournaments.bouts.models import Bout, Remark, Ride, Rider, TableDice
from tournaments.bouts.orders_ahead import MOST_REPEATS
from tournaments.bouts.pick_entries import BY_THE_SITE, PickEntry
from tournaments.bouts.reading import latest_rides
from tournaments.bouts.site_picks import site_picks
from tournaments.bouts.waiting import Wait, waited_for
from tournaments.campaigns import topics
from tournaments.campaigns.access import Person
from tournaments.campaigns.changes import Action
from tournaments.campaigns.gear import GEAR_FIELDS
from tournaments.campaigns.models import Knight
from tournaments.core import limits
from tournaments.core.chance import chance
from tournaments.core.live import Moment
from tournaments.core.refusals import Refused

# The site rides no more of one bout than this by itself.
MOST_RIDES = 200

# Sent under the lock with `bouts` that have just been given a result, or called outside a tourney.
bouts_changed = Signal()
# Sent with `action` and `bout` when play in a bout moves on, so that a feature can add the topics that follow it.
moved_on = Signal()


@dataclass
class BoutProgress:
    """Where a bout stands: its last resolved ride, and the ride that is open."""

    bout: Bout
    last: Ride | None
    open: Ride | None

    @classmethod
    def of(cls, bout: Bout) -> "BoutProgress":
        rides = latest_rides(bout.pk)
        for ride in rides:
            ride.bout = bout
        last = next((ride for ride in rides if not ride.is_open), None)
        return cls(bout, last, next((ride for ride in rides if ride.is_open), None))

    @property
    def state(self) -> BoutState:
        return self.last.after if self.last else self.bout.opening_state

    @property
    def rides_done(self) -> int:
        return self.last.number if self.last else 0

    @property
    def quiet_at(self) -> datetime:
        """Now, or when the ride that is being told ends."""
        now = timezone.now()
        return max(now, self.last.told_at) if self.last and self.last.told_at else now

    @property
    def waits(self) -> dict[Side, Wait]:
        return waited_for(self.bout.ruleset, self.open, self.bout.sides.values())

    @cached_property
    def feats_left(self) -> set[Side]:
        return feats.sides_with_one_left(self.bout)

    @property
    def rides_itself(self) -> bool:
        """Whether the open ride waits for nobody, because whoever would ride it is away."""
        return bool(self.open) and not self.waits and any(rider.is_away for rider in self.bout.sides.values())

    @property
    def is_endless(self) -> bool:
        return self.rides_done >= MOST_RIDES

    def open_next_ride(self) -> Ride:
        self.open = Ride(bout=self.bout, number=self.rides_done + 1, opened_at=self.quiet_at)
        return self.open


def rider_for(knight: Knight) -> Rider:
    copied = ("name", "figures", "arms", "played_by", "guest_id", "temper", "favourite", *GEAR_FIELDS)
    return Rider(knight=knight, **{field: getattr(knight, field) for field in copied})


def riding_knights(campaign_id: int, apart_from: Bout | None = None) -> set[int]:
    """The knights who are in a bout. Practice does not count."""
    return set(_riding(campaign_id, timezone.now(), apart_from).values_list("knight", flat=True))


def riding_knights_at(campaign_id: int, moment: Moment) -> set[int]:
    """For a live region, which is rendered again when a bout's last scene ends and frees its knights."""
    riding = _riding(campaign_id, moment.now).values_list("knight", "bout__over_at")
    return {knight for knight, over_at in riding if not moment.is_past(over_at)}


def _riding(campaign_id: int, now: datetime, apart_from: Bout | None = None) -> QuerySet[Rider]:
    bouts = Bout.objects.filter(campaign=campaign_id).in_the_lists(now).exclude(kind=Bout.Kind.PRACTICE)
    if apart_from:
        bouts = bouts.exclude(pk=apart_from.pk)
    return Rider.objects.filter(bout__in=bouts.order_by())


def link_to_bout_of(campaign_id: int, knight_id: int, apart_from: Bout | None = None) -> tuple[str, str] | None:
    """For a refusal to a DM: the way to the bout that a knight is riding, if there is one."""
    rider = _riding(campaign_id, timezone.now(), apart_from).filter(knight=knight_id).first()
    return ("Go to that bout", rider.bout.get_absolute_url()) if rider else None


def check_free(campaign_id: int, riders: list[Rider], apart_from: Bout | None = None) -> None:
    for rider in riders:
        if rider.knight_id and (link := link_to_bout_of(campaign_id, rider.knight_id, apart_from)):
            raise Refused(f"{rider.name} is in another bout. Finish that one first.", link=link)


def check_room(campaign_id: int, kind: str, more: int = 1) -> None:
    """Each kind is counted apart, so that no amount of practice can stop a tourney."""
    unfinished = Bout.objects.filter(campaign=campaign_id, over_at=None, kind=kind).count()
    if unfinished + more > limits.OPEN_BOUTS_PER_CAMPAIGN:
        raise Refused(f"A campaign can have at most {limits.OPEN_BOUTS_PER_CAMPAIGN} unfinished {kind} bouts.")


def open_bout(action: Action, bout: Bout, a: Rider, b: Rider) -> BoutProgress:
    bout.ruleset.start(a.sheet, b.sheet)
    _mark_called(action, bout)
    bout.save()
    bout.sides = {Side.A: a, Side.B: b}
    for side, rider in bout.sides.items():
        rider.bout, rider.side = bout, side
    Rider.objects.bulk_create([a, b])
    action.topics |= bout.topics
    progress = BoutProgress(bout, None, None)
    progress.open_next_ride().save()
    return progress


def _mark_called(action: Action, bout: Bout) -> None:
    bout.rules_revision = bout.ruleset.revision
    bout.campaign, bout.called_tick, bout.moved_tick = action.campaign, action.tick, action.tick


def advance(action: Action, progress: BoutProgress, *, rolls_for: Collection[Side] = ()) -> None:
    """Save the open ride, and resolve it, with its scene, if all that it needs is in.

    The site rolls the table's dice for the sides in `rolls_for`, and for whoever is away.
    """
    ride = progress.open
    assert ride
    action.topics |= progress.bout.turn_topics
    if ride.status == Ride.Status.PICKING and progress.waits:
        ride.save(update_fields=["picks"])
        guests = (progress.bout.sides[side].guest_id for side in ride.picks)
        action.topics |= {topics.picks(ride.bout_id), *(topics.picks_of(ride.bout_id, guest) for guest in guests)}
        return
    if ride.status == Ride.Status.PICKING:
        _enter_for_the_absent(progress, ride)
    _resolve(progress, rolls_for={*rolls_for, *_absent(progress, ride)}, shown=True)
    ride.save()
    if not ride.is_open:
        _stop_idle_repeats(progress)
    _move_on(action, progress)


def _stop_idle_repeats(progress: BoutProgress) -> None:
    state = progress.state
    for rider in progress.bout.sides.values():
        if state.outcome or not (rider.orders and rider.orders.repeated):
            continue
        if state.a.unhorsed or state.b.unhorsed:
            rider.orders = replace(rider.orders, repeated=0)
        elif rider.orders.repeated >= MOST_REPEATS:
            rider.orders = None
            text = f"Nobody has fallen in {MOST_REPEATS} rides, so the repeated order for {rider} has stopped."
            Remark.objects.create(bout=progress.bout, after_ride=progress.rides_done, text=text)
        rider.save(update_fields=["orders"])


def repeat_has_stopped(progress: BoutProgress, side: Side) -> bool:
    """For a rider who is waited for: whether their orders rode all of the latest rides, and nobody fell."""
    rides = progress.bout.rides.filter(status=Ride.Status.RESOLVED, number__gt=progress.rides_done - MOST_REPEATS)
    idle = (ride for ride in rides if side in ride.picks and not (ride.after.a.unhorsed or ride.after.b.unhorsed))
    return sum(ride.picks[side].ordered for ride in idle) == MOST_REPEATS


def _enter_for_the_absent(progress: BoutProgress, ride: Ride) -> None:
    """Orders are used only now, as the ride is ridden, so that they can be changed until the last moment."""
    for side, rider in progress.bout.sides.items():
        if side in ride.picks:
            continue
        if orders := rider.orders:
            pick = orders.first(forced_seat=progress.state[side].forced_seat)
            ride.picks[side] = PickEntry(
                Person(guest_id=orders.guest_id).key, pick, ordered=True, feat=orders.first_feat
            )
            rider.orders = orders.rest
            rider.save(update_fields=["orders"])
        elif rider.lapsed:
            ride.picks[side] = stand_in(rider, BY_THE_SITE)


def _absent(progress: BoutProgress, ride: Ride) -> set[Side]:
    ordered = {side for side, entry in ride.picks.items() if entry.ordered}
    return ordered | {side for side, rider in progress.bout.sides.items() if rider.lapsed}


def play_on(progress: BoutProgress, *, to_a_fall: bool) -> list[Ride]:
    """The site rides for both, to the next fall, the end or its limit. Nothing is saved, and no lock may be held."""
    rides = []
    while True:
        ride = progress.open or progress.open_next_ride()
        rides.append(ride)
        if ride.status == Ride.Status.PICKING:
            ride.picks |= {side: stand_in(wait.rider, BY_THE_SITE) for side, wait in progress.waits.items()}
        _resolve(progress, rolls_for=set(Side), shown=False)
        state = progress.state
        is_at_the_limit = progress.rides_done % MOST_RIDES == 0
        if state.outcome or is_at_the_limit or (to_a_fall and (state.a.unhorsed or state.b.unhorsed)):
            return rides


def store_rides(action: Action, progress: BoutProgress, rides: list[Ride], *, shown: bool) -> None:
    """Save what `play_on` rode from the open ride. At most the last ride gets a scene."""
    assert progress.open
    now = progress.quiet_at
    for ride in rides:
        ride.bout, ride.opened_at, ride.told_at = progress.bout, now, now
    if shown:
        rides[-1].told_at = now + settings.SCENE_LENGTH
    rides[0].pk, rides[0].opened_at = progress.open.pk, progress.open.opened_at
    rides[0].save()
    Ride.objects.bulk_create(rides[1:])
    progress.last, progress.open = rides[-1], None
    _move_on(action, progress)


def store_whole(action: Action, ridden: list[tuple[Bout, list[Ride]]]) -> None:
    """Save new bouts that `play_on` rode unseen, in three statements for them all."""
    for bout, rides in ridden:
        now = timezone.now()
        for ride in rides:
            ride.bout, ride.opened_at, ride.told_at = bout, now, now
        progress, bout.begun = BoutProgress(bout, rides[-1], None), True
        _mark_called(action, bout)
        if outcome := _outcome(action, progress):
            _mark_finished(action, progress, outcome)
        else:
            rides.append(Ride(bout=bout, number=progress.rides_done + 1))
    bouts = Bout.objects.bulk_create(bout for bout, _ in ridden)
    Rider.objects.bulk_create(rider for bout in bouts for rider in bout.sides.values())
    Ride.objects.bulk_create(ride for _, rides in ridden for ride in rides)
    action.topics.update(*(bout.topics for bout in bouts))
    bouts_changed.send(Bout, bouts=[bout for bout in bouts if bout.outcome])


def _outcome(action: Action, progress: BoutProgress) -> Outcome | None:
    """An endless bout is left for the DM to declare, if there is one."""
    if not progress.state.outcome and progress.is_endless and not action.campaign.dms.exists():
        return Outcome(None, Reason.DECLARED)
    return progress.state.outcome


def stand_in(rider: Rider, by: str) -> PickEntry:
    """The mark of a pick that `by` makes for a rider. For an absent player, the log says so."""
    return PickEntry(by, stand_in=bool(rider.guest_id) and not rider.bout.one_device)


def _resolve(progress: BoutProgress, *, rolls_for: set[Side], shown: bool) -> None:
    ride, bout, state = progress.open, progress.bout, progress.state
    assert ride
    if ride.status == Ride.Status.PICKING:
        feats.settle(bout, ride, state, progress.feats_left)
    picks = _picks(progress, ride) if bout.ruleset.has_picks else {}
    present = {side for side, rider in bout.sides.items() if not rider.is_site} - rolls_for

    def roll(die: Die) -> int | None:
        # A die that belongs to neither knight is left to the table while anyone is there to roll it.
        is_left = die.side in present if die.side else bool(present or not rolls_for)
        return None if is_left and is_the_tables(bout, die) else chance().randint(1, die.sides)

    dice, ride.time_left = Dice(ride.dice, roll), None
    try:
        after, events = bout.ruleset.ride(state, picks, dice, ride.feats)
    except DiceNeeded as needed:
        ride.status, ride.dice = Ride.Status.ROLLING, ride.dice | dice.faces
        ride.awaited = [{"side": die.side, "purpose": die.purpose, "sides": die.sides} for die in needed.dice]
        return
    ride.status, ride.dice, ride.awaited = Ride.Status.RESOLVED, dice.faces, []
    ride.events, ride.state_after, ride.after = [event.to_data() for event in events], after.to_data(), after
    ride.told_at = progress.quiet_at + settings.SCENE_LENGTH if shown else progress.quiet_at
    progress.last, progress.open = ride, None
    progress.feats_left -= set(ride.feats)


def _picks(progress: BoutProgress, ride: Ride) -> dict[Side, Pick]:
    """Both picks, once the site has made those that are left to it."""
    unpicked = [progress.bout.sides[side] for side in Side if side not in ride.picked]
    for side, pick in site_picks(progress.bout.ruleset, progress.state, unpicked).items():
        ride.picks[side] = replace(ride.picks.get(side, PickEntry(BY_THE_SITE)), pick=pick)
    return ride.picked


def is_the_tables(bout: Bout, die: Die) -> bool:
    if die.side and bout.sides[die.side].is_site:
        return False
    deciding = die.purpose in bout.ruleset.deciding_dice
    return bout.table_dice == TableDice.ALL or (bout.table_dice == TableDice.DECIDING and deciding)


def _move_on(action: Action, progress: BoutProgress) -> None:
    progress.bout.begun, progress.bout.moved_tick = True, action.tick
    action.topics |= {topics.bout(progress.bout.pk), topics.RIDES, *progress.bout.turn_topics}
    moved_on.send(Bout, action=action, bout=progress.bout)
    if outcome := _outcome(action, progress):
        finish(action, progress, outcome)
        return
    if progress.is_endless:
        action.topics |= progress.bout.topics
    progress.bout.save(update_fields=["begun", "moved_tick"])
    if not progress.open:
        progress.open_next_ride().save()


def finish(action: Action, progress: BoutProgress, outcome: Outcome) -> None:
    bout = progress.bout
    discard_open_ride(progress)
    _mark_finished(action, progress, outcome)
    bout.save()
    for rider in bout.sides.values():
        rider.save(update_fields=["hp_after", "died", "lance_lost", "helm_lost"])
    action.topics |= bout.topics
    bouts_changed.send(Bout, bouts=[bout])


def _mark_finished(action: Action, progress: BoutProgress, outcome: Outcome) -> None:
    bout = progress.bout
    bout.status, bout.winner, bout.reason = Bout.Status.FINISHED, outcome.winner or "", outcome.reason
    bout.over_at, bout.moved_tick = progress.quiet_at, action.tick
    for side, rider in bout.sides.items():
        rider.leave_as(progress.state[side])


def discard_open_ride(progress: BoutProgress) -> None:
    if ride := progress.open:
        # A pick that was never revealed is not kept.
        ride.picks = {} if ride.status == Ride.Status.PICKING else ride.picks
        ride.status = Ride.Status.VOIDED
        ride.save()
        progress.open = None


def hand_riders_over(knight: Knight, *, by_dm: bool) -> None:
    """Give a knight's riders to whoever now plays it. The pick and orders that the last player left are discarded."""
    # To name a masked knight's player would unmask them.
    riding = knight.riders.filter(bout__status=Bout.Status.RIDING, alias="").exclude(guest=knight.guest)
    for rider in riding.select_related("bout") if knight.guest else ():
        text = f"{knight.guest} now rides for {rider.name}."
        Remark.objects.create(bout=rider.bout, after_ride=BoutProgress.of(rider.bout).rides_done, text=text)
    waiting = Ride.objects.filter(bout__riders__knight=knight, status__in=Ride.OPEN)
    for ride in waiting.select_related("bout"):
        side = next(side for side, rider in ride.bout.sides.items() if rider.knight_id == knight.pk)
        if ride.status == Ride.Status.PICKING:
            ride.picks.pop(side, None)
        if by_dm and ride.bout.clock:
            ride.time_left = ride.bout.time_allowed
        ride.save()
    knight.riders.update(
        guest=knight.guest, played_by=knight.played_by, temper=knight.temper, orders=None, lapsed=False
    )


def rearm_riders(knights: list[Knight]) -> None:
    """New arms are borne at once in every bout that is not over."""
    bouts = Bout.objects.filter(campaign=knights[0].campaign_id).in_the_lists(timezone.now())
    riders = Rider.objects.filter(bout__in=bouts.order_by())
    riding = set(riders.values_list("knight", flat=True))
    for knight in knights:
        if knight.pk in riding:
            riders.filter(knight=knight).update(arms=knight.arms)
