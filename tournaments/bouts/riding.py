"""Actions within a bout: picking, charging, rolling and yielding. Each names the ride that it answers."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from rules.errors import whole_number
from rules.picks import Pick
from rules.state import Outcome, Reason, Side
from tournaments.bouts.clock import keep_clock
from tournaments.bouts.feats import sides_with_one_left
from tournaments.bouts.models import Bout, Remark, Ride, Rider
from tournaments.bouts.named_feats import NamedFeat
from tournaments.bouts.pick_entries import BY_THE_SITE, PickEntry
from tournaments.bouts.progress import BoutProgress, advance, finish, play_on, stand_in, store_rides
from tournaments.bouts.reading import read_bout_of
from tournaments.bouts.table_dice import throw_of
from tournaments.campaigns import topics
from tournaments.campaigns.access import Person
from tournaments.campaigns.changes import Action, changing
from tournaments.campaigns.solving import solves_first
from tournaments.core.refusals import NotFound, Refused, get_or_not_found

MOVED_ON = "That ride is over or was undone, so nothing was changed. The page shows where the bout stands."
TOO_LATE = "That die is already in, and it is too late to change it here. The DM can correct it."


def is_expected_to_ride(person: Person, bout: Bout, rider: Rider) -> bool:
    """Whether this is the person who is expected to ride for a knight. A knight with no phone is the DM's."""
    if rider.is_site:
        return False
    return person.is_dm if bout.one_device or not rider.guest_id else person.plays(rider)


def _progress_at(campaign_id: int, ride_id: int, if_ridden: str = MOVED_ON) -> tuple[BoutProgress, Ride]:
    return _open_ride(read_bout_of(campaign_id, ride_id), ride_id, if_ridden)


def _open_ride(bout: Bout, ride_id: int, if_ridden: str = MOVED_ON) -> tuple[BoutProgress, Ride]:
    progress = BoutProgress.of(bout)
    if progress.bout.status == Bout.Status.INVITED:
        raise Refused("The challenge has not been accepted yet.")
    if progress.last and progress.last.pk == ride_id:
        raise Refused(if_ridden)
    if progress.bout.status != Bout.Status.RIDING or not progress.open or progress.open.pk != ride_id:
        raise Refused(MOVED_ON)
    return progress, progress.open


@contextmanager
def _answering(
    campaign_id: int, ride_id: int, if_ridden: str = MOVED_ON
) -> Iterator[tuple[Action, BoutProgress, Ride]]:
    with changing(campaign_id) as action:
        progress, ride = _progress_at(campaign_id, ride_id, if_ridden)
        yield action, progress, ride
        keep_clock(progress.bout)


def _check_may_ride(person: Person, bout: Bout, side: Side | None) -> None:
    riders = [bout.sides[side]] if side else bout.sides.values()
    if not person.is_dm and not any(is_expected_to_ride(person, bout, rider) for rider in riders):
        raise NotFound


def _check_picking(ride: Ride) -> None:
    if ride.status != Ride.Status.PICKING:
        raise Refused("Both picks are in and locked. The ride is waiting for dice.")


def _check_in_time(rider: Rider, ride_id: int) -> None:
    ride = Ride.objects.filter(pk=ride_id, status__in=[Ride.Status.ROLLING, Ride.Status.RESOLVED]).first()
    entry = ride.picks.get(Side(rider.side)) if ride else None
    if entry and entry.by == BY_THE_SITE:
        raise Refused(f"That came just too late: the site had already ridden this one for {rider}.")


@solves_first
def commit(
    campaign_id: int, ride_id: int, side: Side, person: Person, pick: Pick | None, feat: NamedFeat | None = None
) -> None:
    """Enter a pick, or with no picks in the rules, call the charge. Whoever entered a pick may replace it."""
    with changing(campaign_id) as action:
        bout = read_bout_of(campaign_id, ride_id)
        rider = bout.sides[side]
        if bout.clock and is_expected_to_ride(person, bout, rider):
            _check_in_time(rider, ride_id)
        progress, ride = _open_ride(bout, ride_id)
        _check_may_ride(person, bout, side)
        _check_picking(ride)
        if rider.is_site:
            raise Refused(f"The site plays {rider}.")
        if rider.orders and side not in ride.picks:
            raise Refused(f"Orders have been left for {rider}, and they stand until their player changes them.")
        is_theirs = is_expected_to_ride(person, bout, rider)
        if feat and not (is_theirs and side in sides_with_one_left(bout)):
            raise Refused(f"You have no feat to spend for {rider}, so nothing was entered.")
        entry = PickEntry(person.key, feat=feat) if is_theirs else stand_in(rider, person.key)
        if is_theirs and bout.clock:
            if rider.lapsed:
                action.topics.add(topics.bout(bout.pk))
            rider.lapsed, rider.rides_watched = False, progress.rides_done
            rider.save(update_fields=["lapsed", "rides_watched"])
        if bout.ruleset.has_picks:
            if not pick:
                raise Refused("Choose an aim and a position.")
            pick.check(forced_seat=progress.state[side].forced_seat)
            if ride.picks.get(side, entry).by != person.key:
                raise Refused(f"Someone else has already picked for {rider}, and that pick stands.")
            entry = replace(entry, pick=pick)
        elif not is_theirs:
            # A charge that is already called may hold a feat.
            entry = ride.picks.get(side, entry)
        ride.picks[side] = entry
        advance(action, progress)
        keep_clock(bout)


@solves_first
def have_the_site_pick(campaign_id: int, ride_id: int, side: Side | None) -> None:
    """For one side, or for whichever have not picked. With no picks in the rules, this calls the charge."""
    with _answering(campaign_id, ride_id) as (action, progress, ride):
        _check_picking(ride)
        if side and side in ride.picks:
            raise Refused(f"A pick is already in for {progress.bout.sides[side]}, and it stands.")
        for absent, wait in progress.waits.items():
            if side in (None, absent):
                ride.picks[absent] = stand_in(wait.rider, BY_THE_SITE)
        advance(action, progress)


def ride_ahead(campaign_id: int, ride_id: int, *, to_a_fall: bool) -> None:
    """The rides are played with no lock held, and played afresh if anyone answered the first of them meanwhile."""
    while True:
        progress, ride = _progress_at(campaign_id, ride_id)
        if progress.bout.ruleset.has_picks and any(rider.guest_id for rider in progress.bout.sides.values()):
            raise Refused("A player rides in this bout, so the site picks for one ride at a time.")
        began_from = _answers_to(progress, ride)
        rides = play_on(progress, to_a_fall=to_a_fall)
        with _answering(campaign_id, ride_id) as (action, progress, ride):
            if _answers_to(progress, ride) == began_from:
                store_rides(action, progress, rides, shown=True)
                return


def _answers_to(progress: BoutProgress, ride: Ride) -> object:
    """What has been entered for a ride, and who plays the knights."""
    return dict(ride.picks), dict(ride.dice), [rider.guest_id for rider in progress.bout.sides.values()]


def enter_die(campaign_id: int, ride_id: int, person: Person, name: str, face: int, was: int | None = None) -> None:
    """`was` is the face that the person saw entered and means to change. They can until its pair is in."""
    with _answering(campaign_id, ride_id, if_ridden=TOO_LATE) as (action, progress, ride):
        current = throw_of(progress).current
        die = next((die for die in current if die.name == name), None)
        _check_may_ride(person, progress.bout, die.side if die else None)
        if not die:
            if ride.dice.get(name) == face:
                return
            raise Refused(TOO_LATE if name in ride.dice else MOVED_ON)
        face, entered = read_face(face, die.sides), current[die]
        if entered == face:
            return
        if entered not in (None, was):
            raise Refused(f"That die is already in, as {entered}. If that is wrong, tap the right number again.")
        ride.dice[name] = face
        advance(action, progress)


def read_face(face: int, sides: int) -> int:
    """Real d10s and d100s show their highest face as 0 and 00."""
    return whole_number(sides if face == 0 and sides in (10, 100) else face, f"a d{sides}", 1, sides)


def have_the_site_roll(campaign_id: int, ride_id: int) -> None:
    with _answering(campaign_id, ride_id) as (action, progress, ride):
        if ride.status != Ride.Status.ROLLING:
            raise Refused("No dice are wanted until both picks are in.")
        advance(action, progress, rolls_for=set(Side))


def yield_bout(campaign_id: int, ride_id: int, side: Side, person: Person) -> None:
    with _answering(campaign_id, ride_id) as (action, progress, _):
        _check_may_ride(person, progress.bout, side)
        finish(action, progress, Outcome(side.other, Reason.YIELD))


def proclaim(campaign_id: int, bout_id: int, person: Person, text: str) -> None:
    with changing(campaign_id) as action:
        progress = BoutProgress.of(get_or_not_found(action.campaign.bouts, pk=bout_id))
        remark(progress, person, text, is_heralds=True)
        action.topics |= progress.bout.topics


def remark(progress: BoutProgress, person: Person, text: str, *, is_heralds: bool = False) -> None:
    Remark.objects.create(
        bout=progress.bout, after_ride=progress.rides_done, text=text, is_heralds=is_heralds, author_id=person.dm_id
    )
