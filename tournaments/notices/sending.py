"""The jobs that send notices. An action only has the worker look soon, so no channel can hold up play.

action -> `look` (which channels have something due?) -> `send`, one to a channel -> note what it was told
"""

from datetime import timedelta

from django.utils import timezone

from tournaments.bouts.models import Bout
from tournaments.campaigns import topics
from tournaments.campaigns.changes import Action, changing
from tournaments.core.refusals import Refused
from tournaments.core.snapshot import snapshot
from tournaments.jobs.kinds import completing, job_kind
from tournaments.jobs.models import Job
from tournaments.notices import discord, push
from tournaments.notices.facts import NoticeKind
from tournaments.notices.gathering import Message, Outbox
from tournaments.notices.models import Channel, Notice
from tournaments.notices.transport import Delivery
from tournaments.tourneys.models import Tournament

# One look serves all the actions of this long.
LOOK_AFTER = timedelta(seconds=30)
# The wait after each failure. One failure more, and the message is given up.
RETRIES = tuple(timedelta(minutes=minutes) for minutes in (0.5, 2, 10, 60))
# An undo that comes later than this after a notice is not announced.
REMEMBERED = timedelta(days=14)


def look_soon(campaign_id: int, **signal: object) -> None:
    """Called inside every action. With no channel it writes nothing."""
    if not Channel.objects.filter(campaign=campaign_id, address__gt="").exists():
        return
    now = timezone.now()
    # A look that is already due may have read the campaign before this action, so it is replaced.
    if not look.pending(campaign_id).filter(due_at__gt=now, due_at__lte=now + LOOK_AFTER).exists():
        look.schedule(campaign_id, at=now + LOOK_AFTER)


@job_kind("look-for-notices")
def look(job: Job) -> None:
    with snapshot():
        outbox = Outbox(job.campaign_id)
        channels = Channel.objects.filter(campaign=job.campaign_id).working()
        times = {channel.pk: outbox.due_at(channel) for channel in channels}
    with completing(job):
        later = [outbox.moment.next_change]
        for channel_id, due_at in times.items():
            if due_at and due_at > outbox.moment.now:
                later.append(due_at)
            # A send is never replaced, or it could not note what it had sent. It has the worker look again as it ends.
            elif due_at and not send.pending(job.campaign_id, channel_id).exists():
                send.schedule(job.campaign_id, channel_id, failures=0)
        if again := min(filter(None, later), default=None):
            look.schedule(job.campaign_id, at=again)


@job_kind("send-notices", network=True)
def send(job: Job) -> None:
    with snapshot():
        channel, outbox = _channel_of(job), Outbox(job.campaign_id)
        message = outbox.message_for(channel)
    if not message:
        with completing(job):
            look_soon(job.campaign_id)
        return
    delivery, message = push.send(channel, message) if channel.guest_id else discord.send(channel, message, outbox)
    with completing(job), changing(job.campaign_id) as action:
        failures = job.data["failures"]
        if delivery.retry_after is not None and failures < len(RETRIES):
            _note_delivery(action, channel, delivery, " It will be tried again.")
            again = timezone.now() + max(RETRIES[failures], delivery.retry_after)
            send.schedule(job.campaign_id, channel.pk, at=again, failures=failures + 1)
        elif _note_delivery(action, channel, delivery):
            _note_told(channel, message, heard=not delivery.trouble or delivery.may_have_arrived)


@job_kind("test-notices", network=True)
def send_test(job: Job) -> None:
    channel = _channel_of(job)
    delivery = push.send_test(channel) if channel.guest_id else discord.send_test(channel)
    with completing(job), changing(job.campaign_id) as action:
        _note_delivery(action, channel, delivery)


def _channel_of(job: Job) -> Channel:
    if channel := Channel.objects.working().filter(pk=job.key).select_related("campaign").first():
        return channel
    raise Refused("That channel has been removed.")


def _note_delivery(action: Action, channel: Channel, delivery: Delivery, next_step: str = "") -> bool:
    """False if the channel was removed while the message was on its way."""
    action.topics.add(topics.NOTICES)
    row = Channel.objects.filter(pk=channel.pk)
    if delivery.gone:
        row.update(address="", keys={})
    return bool(row.update(tried_at=timezone.now(), trouble=delivery.trouble + next_step))


def _note_told(channel: Channel, message: Message, *, heard: bool) -> None:
    channel.notices.filter(sent_at__lt=timezone.now() - REMEMBERED).exclude(claim="", bout__over_at=None).delete()
    for fact in [*message.facts, *message.implied]:
        channel.notices.filter(key=fact.key).delete()
        if fact.kind == NoticeKind.CORRECTION:
            # One correction stands for all that was said of a voided bout.
            channel.notices.filter(bout=fact.bout_id, bout__status=Bout.Status.VOIDED).delete()
        # Its tourney may have been deleted while the message was on its way.
        elif (Bout if fact.bout_id else Tournament).objects.filter(pk=fact.bout_id or fact.tournament_id).exists():
            text = fact.text if heard and fact in message.facts else ""
            subject = {"bout_id": fact.bout_id, "tournament_id": fact.tournament_id}
            Notice.objects.create(channel=channel, key=fact.key, claim=fact.claim, text=text, **subject)
