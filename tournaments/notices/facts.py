"""All that could be told of a campaign just now, as any player may see it.

It is read afresh before each message, so whatever an undo has overtaken is simply no longer here.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum

from django.db.models import Q
from django.utils.timesince import timeuntil

from rules.state import Side
from tournaments.autopilot.pacing import halt_of
from tournaments.bouts.herald import verdict
from tournaments.bouts.models import SLOW_CLOCK, Bout, Ride
from tournaments.bouts.progress import BoutProgress
from tournaments.bouts.visibility import see_both
from tournaments.bouts.waiting import Wait, Wanted
from tournaments.bouts.watching import unwatched
from tournaments.core.live import Moment
from tournaments.notices.models import Notice
from tournaments.tourneys.details import Withdrew
from tournaments.tourneys.models import Intervention, Tournament
from tournaments.tourneys.progress import TourneyState

# A result that could not be told within this time is no longer news.
NEWS_LASTS = timedelta(days=3)
# The reminder comes when this share of the time is left. A shorter clock is for a table, which can see it.
LAST_SHARE = 0.25
SHORTEST_CLOCK = timedelta(minutes=10)
VERBS = {Wanted.PICK: "pick", Wanted.CHARGE: "charge", Wanted.DICE: "roll"}


class NoticeKind(StrEnum):
    """In the order of a message. All but corrections and pauses are also fields of a `Preference`."""

    CORRECTION = "corrections"
    RESULT = "results"
    CHAMPION = "champions"
    PAUSE = "pauses"
    TURN = "turns"
    REMINDER = "reminders"


@dataclass(frozen=True)
class Fact:
    kind: NoticeKind
    key: str
    text: str
    path: str
    # When it became true, or will. Before then it must not be told.
    since: datetime
    bout_id: int | None = None
    tournament_id: int | None = None
    # What it asserts, apart from its wording. If this changes, what was sent is corrected.
    claim: str = ""
    # The guests whom it concerns. A turn has one, or none if it is the DM's.
    guests: tuple[int, ...] = ()
    # Only those guests may know that it concerns them.
    masked: bool = False
    # Only those guests would care.
    personal: bool = False
    deadline: datetime | None = None
    # Where `text` gives a result away: what can be said without doing so.
    teaser: str = ""

    @property
    def is_a_wait(self) -> bool:
        return self.kind in (NoticeKind.TURN, NoticeKind.REMINDER)

    @property
    def guest_id(self) -> int | None:
        return self.guests[0] if self.guests else None


def facts_of(campaign_id: int, moment: Moment) -> list[Fact]:
    """The waits, the recent results, and the older ones that a channel was told and so may need corrected."""
    sent, lately = Notice.objects.filter(channel__campaign=campaign_id), moment.now - NEWS_LASTS
    in_campaign = Bout.objects.filter(campaign=campaign_id, is_in_the_yard=False, one_device=False)
    bouts = in_campaign.filter(Q(over_at=None) | Q(over_at__gt=lately) | Q(pk__in=sent.values("bout")))
    facts: list[Fact] = []
    for bout in bouts.prefetch_related("riders").order_by("over_at", "pk"):
        if bout.status == Bout.Status.RIDING:
            progress = BoutProgress.of(bout)
            for wait in progress.waits.values():
                assert progress.open
                facts.extend(_turn(bout, progress.open, wait, moment.now))
        elif bout.status == Bout.Status.FINISHED:
            facts.append(_result(bout))
    tournaments = Tournament.objects.filter(campaign=campaign_id).exclude(opened_at=None)
    stirred = (
        Q(pk__in=Bout.objects.filter(campaign=campaign_id, over_at__gt=lately).values("fixture__tournament"))
        | Q(pk__in=Intervention.objects.filter(campaign=campaign_id, made_at__gt=lately).values("tournament"))
        | Q(pk__in=sent.values("tournament"))
        | Q(paused=True, clock__gte=SLOW_CLOCK.total_seconds())
    )
    for tourney in TourneyState.of_each(tournaments.filter(stirred), moment):
        if seed := tourney.reigning_champion:
            facts.append(_champion(tourney, seed))
        elif timedelta(seconds=tourney.tournament.clock or 0) >= SLOW_CLOCK:
            # A wait for another bout is no pause.
            facts += [_pause(tourney)] if (halt := halt_of(tourney)) and not halt.link else []
    return facts


def _turn(bout: Bout, ride: Ride, wait: Wait, now: datetime) -> Iterator[Fact]:
    rider, deadline = wait.rider, wait.deadline
    if deadline and deadline <= now:
        return
    side, riders = Side(rider.side), see_both(bout, for_dm=False)
    own, foe = riders[side].name, riders[side.other].name
    task = f"{own} is to {VERBS[wait.wanted]} against {foe} (ride {ride.number}, {bout.title})."
    # The round and the foe would tell a player how a bout that they have yet to watch has ended.
    if any(unwatched(each.guest, now).exists() for each in bout.sides.values() if each.guest):
        task = f"{own} is to {VERBS[wait.wanted]}."
    left = f" {timeuntil(deadline, now, depth=1)} left.".replace("\xa0", " ") if deadline else ""

    def fact(kind: NoticeKind, text: str, since: datetime) -> Fact:
        # One ride may ask for a pick and then for several rounds of dice, and its knight may change hands.
        key = f"{kind}:{ride.pk}:{rider.side}:{wait.wanted}:{len(ride.dice)}:{rider.guest_id}"
        guests = (rider.guest_id,) if rider.guest_id else ()
        path = bout.get_absolute_url()
        return Fact(kind, key, text, path, since, bout.pk, guests=guests, masked=bool(rider.alias), deadline=deadline)

    yield fact(NoticeKind.TURN, task + left, wait.since)
    if deadline and (allowed := timedelta(seconds=bout.clock or 0)) >= SHORTEST_CLOCK:
        yield fact(NoticeKind.REMINDER, f"Time is nearly out. {task}{left}", deadline - allowed * LAST_SHARE)


def _result(bout: Bout) -> Fact:
    assert bout.outcome
    assert bout.over_at
    riders = see_both(bout, for_dm=False)
    names = " and ".join(seen.name for seen in riders.values())
    words = verdict(bout.outcome, riders)
    # Most verdicts name both knights already.
    pair = "" if all(seen.name in words for seen in riders.values()) else f", {names}"
    return Fact(
        *(NoticeKind.RESULT, f"{NoticeKind.RESULT}:{bout.pk}", f"{bout.title}{pair}: {words}"),
        *(bout.get_absolute_url(), bout.over_at, bout.pk),
        claim=f"{bout.winner}:{bout.reason}",
        guests=tuple(rider.guest_id for rider in bout.sides.values() if rider.guest_id),
        personal=bout.kind == Bout.Kind.PRACTICE,
        teaser="A bout has ended.",
    )


def _champion(tourney: TourneyState, seed: int) -> Fact:
    tournament = tourney.tournament
    withdrawals = [each for each in tourney.interventions if isinstance(each.what, Withdrew)]
    return Fact(
        NoticeKind.CHAMPION,
        f"{NoticeKind.CHAMPION}:{tournament.pk}",
        f"{tourney.seen(for_dm=False)[seed].name} is the champion of {tournament.name}!",
        tournament.get_absolute_url(),
        _last_moved(tourney, withdrawals),
        tournament_id=tournament.pk,
        claim=str(seed),
        teaser=f"{tournament.name} has its champion.",
    )


def _pause(tourney: TourneyState) -> Fact:
    """It gives no cause, since a death or a wound is a result."""
    tournament = tourney.tournament
    return Fact(
        NoticeKind.PAUSE,
        f"{NoticeKind.PAUSE}:{tournament.pk}",
        f"{tournament.name} is paused, and waits for the DM.",
        tournament.get_absolute_url(),
        _last_moved(tourney, tourney.interventions),
        tournament_id=tournament.pk,
        claim="paused",
        guests=tuple(each.guest_id for each in tourney.entrants.values() if each.guest_id),
    )


def _last_moved(tourney: TourneyState, interventions: Iterable[Intervention]) -> datetime:
    ends = [meeting.over_at for meeting in tourney.meetings.values()]
    return max(filter(None, [tourney.tournament.opened_at, *ends, *(each.made_at for each in interventions)]))
