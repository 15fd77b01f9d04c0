"""The clock. Each bout that has one has at most one job, which rides the open ride when nobody else will.

No action sets a deadline. It ends with `keep_clock`, which makes the job agree with the bout, whatever it did to that.
"""

from datetime import timedelta

from django.db.models import QuerySet

from tournaments.bouts.models import Bout, Remark, Ride, Rider
from tournaments.bouts.pick_entries import BY_THE_SITE
from tournaments.bouts.progress import BoutProgress, advance, stand_in
from tournaments.bouts.waiting import CLOCK_JOB, Wait, Wanted
from tournaments.campaigns import topics
from tournaments.campaigns.changes import changing
from tournaments.core.refusals import Refused, get_or_not_found
from tournaments.jobs.kinds import completing, job_kind
from tournaments.jobs.models import Job

# Between the rides of a bout that rides itself, anyone who is watching has this long to read, guess or step in.
BETWEEN_RIDES = timedelta(seconds=10)
# After a restore, players must join again before they can pick.
TIME_TO_REJOIN = timedelta(minutes=15)
DONE_FOR_THEM = {Wanted.PICK: "picks", Wanted.CHARGE: "calls the charge", Wanted.DICE: "rolls"}


def keep_clock(bout: Bout) -> None:
    """The last step of an action on one bout. The caller holds the lock."""
    if not bout.clock:
        return
    if riding := _on_the_clock(bout.campaign_id).filter(pk=bout.pk).first():
        _keep(BoutProgress.of(riding), ride_when_due.pending(bout.campaign_id, bout.pk).first())
    else:
        ride_when_due.cancel(bout.campaign_id, bout.pk)


def keep_clocks(campaign_id: int) -> None:
    """As `keep_clock`, for an action that may have touched any bout."""
    jobs = {job.key: job for job in Job.objects.filter(campaign=campaign_id, kind=CLOCK_JOB)}
    for bout in _on_the_clock(campaign_id):
        _keep(BoutProgress.of(bout), jobs.pop(str(bout.pk), None))
    for key in jobs:
        ride_when_due.cancel(campaign_id, key)


def start_clocks_again(campaign_id: int) -> None:
    """Give every open ride of a restored campaign its whole time."""
    for bout in _on_the_clock(campaign_id):
        bout.rides.filter(status__in=Ride.OPEN).update(time_left=max(bout.time_allowed, TIME_TO_REJOIN))
    keep_clocks(campaign_id)


def _on_the_clock(campaign_id: int) -> QuerySet[Bout]:
    return Bout.objects.filter(campaign=campaign_id, over_at=None, status=Bout.Status.RIDING).exclude(clock=None)


def _keep(progress: BoutProgress, job: Job | None) -> None:
    """A turn's deadline is fixed as it opens. Only `Ride.time_left`, which is the DM's to set, can move it."""
    bout, ride = progress.bout, progress.open
    assert ride
    turn, row, now = [ride.pk, ride.status, len(ride.dice)], Ride.objects.filter(pk=ride.pk), progress.quiet_at
    # While nobody is waited for the job comes early, and keeps the rest of the time for whoever comes back.
    deadline = job.due_at + timedelta(seconds=job.data["spare"]) if job and job.data["turn"] == turn else None
    if bout.clock_paused or progress.is_endless or not (deadline or progress.waits or progress.rides_itself):
        if deadline and ride.time_left is None:
            row.update(time_left=max(deadline - now, timedelta(0)))
        if job:
            ride_when_due.cancel(bout.campaign_id, bout.pk)
        return
    if ride.time_left is not None:
        deadline = now + max(ride.time_left, BETWEEN_RIDES)
        row.update(time_left=None)
    elif job and deadline and job.data["early"] == progress.rides_itself:
        return
    deadline = deadline or now + bout.time_allowed
    due_at = min(now + BETWEEN_RIDES, deadline) if progress.rides_itself else deadline
    spare = (deadline - due_at).total_seconds()
    ride_when_due.schedule(bout.campaign_id, bout.pk, at=due_at, turn=turn, early=progress.rides_itself, spare=spare)


@job_kind(CLOCK_JOB, countdown=True)
def ride_when_due(job: Job) -> None:
    with completing(job), changing(job.campaign_id) as action:
        progress = BoutProgress.of(get_or_not_found(action.campaign.bouts, pk=int(job.key)))
        ride, missing = progress.open, progress.waits
        assert ride
        for side, wait in missing.items():
            if wait.wanted != Wanted.DICE:
                ride.picks[side] = stand_in(wait.rider, BY_THE_SITE)
            if not wait.rider.is_site:
                _note_lapse(progress, wait)
        advance(action, progress, rolls_for=missing.keys())
        keep_clock(progress.bout)


def _note_lapse(progress: BoutProgress, wait: Wait) -> None:
    rider = wait.rider
    text = f"Time ran out for {rider}, so the site {DONE_FOR_THEM[wait.wanted]}."
    if progress.bout.is_slow:
        text = f"Time ran out for {rider}, so the site rides for them until they come back."
        rider.lapsed = True
        rider.save(update_fields=["lapsed"])
    Remark.objects.create(bout=progress.bout, after_ride=progress.rides_done, text=text)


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
        keep_clock(bout)
        action.topics |= {topics.bout(bout.pk), *bout.turn_topics}


def come_back(campaign_id: int, guest_id: int) -> None:
    """The site stops riding for a guest who has returned. They have what is left of the ride's time."""
    lapsed = Rider.objects.filter(guest=guest_id, lapsed=True)
    if not lapsed.filter(bout__status=Bout.Status.RIDING).exists():
        return
    with changing(campaign_id) as action:
        for bout in Bout.objects.filter(riders__in=lapsed):
            action.topics |= {topics.bout(bout.pk), *bout.turn_topics}
        lapsed.update(lapsed=False)
        keep_clocks(campaign_id)
