"""The clock. Each bout that has one has at most one job, which rides the open ride when nobody else will.

No action sets a deadline. As each one ends, `keep_clocks` makes the jobs agree with the bouts, whatever it did to them.
"""

from datetime import timedelta
from typing import Any

from django.db.models import QuerySet

from tournaments.bouts.course import Course, advance, stand_in
from tournaments.bouts.models import Bout, Remark, Ride, Rider
from tournaments.bouts.pick_entries import BY_THE_SITE
from tournaments.bouts.waiting import CLOCK_JOB, Wait, Wanted
from tournaments.campaigns import topics
from tournaments.campaigns.changes import changing
from tournaments.core.live import Change
from tournaments.core.prepared import prepared
from tournaments.core.refusals import Refused, get_or_not_found
from tournaments.jobs.kinds import completing, job_kind
from tournaments.jobs.models import Job

# Between the rides of a bout that rides itself, anyone who is watching has this long to read, call or step in.
BETWEEN_RIDES = timedelta(seconds=10)
# After a restore, players must join again before they can pick.
TIME_TO_REJOIN = timedelta(minutes=15)
DONE_FOR_THEM = {Wanted.PICK: "picks", Wanted.CHARGE: "calls the charge", Wanted.DICE: "rolls"}


def keep_clocks_after(change: Change, **signal: object) -> None:
    keep_clocks(change.campaign_id, change)


def keep_clocks(campaign_id: int, change: Change | None = None) -> None:
    """For the bouts that `change` may have touched, or for all. The caller holds the lock."""
    bouts = {str(bout.pk): bout for bout in _on_the_clock(campaign_id)}
    jobs = {job.key: job for job in _clock_jobs(campaign_id)}
    for key in jobs.keys() - bouts.keys():
        ride_when_due.cancel(campaign_id, key)
    for key, bout in bouts.items():
        if not change or change.touches(frozenset({topics.bout(bout.pk), topics.picks(bout.pk)})):
            _keep(Course.of(bout), jobs.get(key))


def start_clocks_again(campaign_id: int) -> None:
    """Give every open ride of a restored campaign its whole time."""
    for bout in _on_the_clock(campaign_id):
        bout.rides.filter(status__in=Ride.OPEN).update(time_left=max(bout.time_allowed, TIME_TO_REJOIN))
    keep_clocks(campaign_id)


@prepared
def _clock_jobs(campaign_id: int) -> QuerySet[Job]:
    return Job.objects.filter(campaign=campaign_id, kind=CLOCK_JOB)


@prepared
def _on_the_clock(campaign_id: int) -> QuerySet[Bout]:
    return Bout.objects.filter(campaign=campaign_id, over_at=None, status=Bout.Status.RIDING).exclude(clock=None)


def _keep(course: Course, job: Job | None) -> None:
    bout, ride = course.bout, course.open
    assert ride
    turn, row = _turn(course), Ride.objects.filter(pk=ride.pk)
    is_set = job is not None and job.data["turn"] == turn
    if bout.clock_paused or not (course.waits or course.rides_itself):
        if job and is_set and course.waits:
            row.update(time_left=max(job.due_at - course.quiet_at, timedelta(0)))
        if job:
            ride_when_due.cancel(bout.campaign_id, bout.pk)
    elif not is_set:
        allowed = bout.time_allowed if ride.time_left is None else max(ride.time_left, BETWEEN_RIDES)
        due_at = course.quiet_at + (allowed if course.waits else BETWEEN_RIDES)
        ride_when_due.schedule(bout.campaign_id, bout.pk, at=due_at, turn=turn)
        if ride.time_left is not None:
            row.update(time_left=None)


def _turn(course: Course) -> list[Any]:
    """All that starts the clock afresh when it changes: the ride, each throw of its dice, and who is there to ride."""
    ride = course.open
    assert ride
    seats = [[rider.guest_id, rider.lapsed] for rider in course.bout.sides.values()]
    return [ride.pk, ride.status, len(ride.dice), bool(course.waits), seats]


@job_kind(CLOCK_JOB, countdown=True)
def ride_when_due(job: Job) -> None:
    with completing(job), changing(job.campaign_id) as action:
        course = Course.of(get_or_not_found(action.campaign.bouts, pk=int(job.key)))
        ride, missing = course.open, course.waits
        assert ride
        for side, wait in missing.items():
            if wait.wanted != Wanted.DICE:
                ride.picks[side] = stand_in(wait.rider, BY_THE_SITE)
            if not wait.rider.is_site:
                _note_lapse(course, wait)
        advance(action, course, rolls_for=missing.keys())


def _note_lapse(course: Course, wait: Wait) -> None:
    rider = wait.rider
    text = f"Time ran out for {rider}, so the site {DONE_FOR_THEM[wait.wanted]}."
    if course.bout.is_slow:
        text = f"Time ran out for {rider}, so the site rides for them until they come back."
        rider.lapsed = True
        rider.save(update_fields=["lapsed"])
    Remark.objects.create(bout=course.bout, after_ride=course.rides_done, text=text)


def set_paused(campaign_id: int, bout_id: int, *, paused: bool) -> None:
    """Stop or start a single bout's clock. A tourney's bouts are paused with their tourney."""
    with changing(campaign_id) as action:
        bout = get_or_not_found(action.campaign.bouts, pk=bout_id)
        if bout.kind == Bout.Kind.TOURNEY:
            raise Refused("Pause the tourney, which stops the clock in all its bouts.")
        if not bout.clock or bout.status != Bout.Status.RIDING:
            raise Refused("That bout has no clock running, so nothing was changed.")
        bout.clock_paused = paused
        bout.save(update_fields=["clock_paused"])
        action.topics |= {topics.bout(bout.pk), *bout.turn_topics}


def come_back(campaign_id: int, guest_id: int) -> None:
    """The site stops riding for a guest who has returned, and their clock starts afresh."""
    lapsed = Rider.objects.filter(guest=guest_id, lapsed=True)
    if not lapsed.filter(bout__status=Bout.Status.RIDING).exists():
        return
    with changing(campaign_id) as action:
        for bout in Bout.objects.filter(riders__in=lapsed):
            action.topics |= {topics.bout(bout.pk), *bout.turn_topics}
        lapsed.update(lapsed=False)
