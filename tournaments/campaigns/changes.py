"""The one way to change a campaign."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from django.db import transaction
from django.db.models import F
from django.dispatch import Signal

from tournaments.campaigns.models import Campaign
from tournaments.campaigns.topics import EVERYTHING
from tournaments.core.live import Change, Topic, changed
from tournaments.core.refusals import Refused
from tournaments.core.snapshot import outside_the_snapshot

holds_lock = ContextVar("holds_lock", default=False)
# Sent with `campaign_id` as any action ends, while it still holds the lock, so that notices can be looked for.
committing = Signal()


@dataclass
class Action:
    """One change to a locked campaign. Its `topics` say which live regions to redraw, and cause nothing else."""

    campaign: Campaign
    topics: set[Topic]

    @property
    def tick(self) -> int:
        return self.campaign.tick


@contextmanager
def locked(campaign_id: int, ticks: int = 0) -> Iterator[None]:
    """One transaction with the campaign's row locked. By itself it counts as no action, and wakes no page."""
    with outside_the_snapshot(), transaction.atomic():
        # The update is the lock, on SQLite and PostgreSQL alike.
        if not Campaign.objects.filter(pk=campaign_id).update(tick=F("tick") + ticks):
            raise Refused("This campaign has been deleted.")
        token = holds_lock.set(True)
        try:
            yield
        finally:
            holds_lock.reset(token)


@contextmanager
def redrawing(campaign_id: int, *named: Topic) -> Iterator[Action]:
    """Lock the campaign, and redraw its pages afterwards. By itself, it is for news that changes nothing in play."""
    with locked(campaign_id, ticks=1):
        action = Action(Campaign.objects.get(pk=campaign_id), set(named))
        yield action
        # PostgreSQL limits the size of a notification, and so wide a change may as well wake everything.
        topics = () if EVERYTHING in action.topics or len(action.topics) > 100 else tuple(action.topics)
        change = Change(campaign_id, action.tick, topics)
        transaction.on_commit(lambda: changed.send(Campaign, change=change))


@contextmanager
def changing(campaign_id: int, *named: Topic) -> Iterator[Action]:
    """One action, with the campaign's row locked. Whatever the action decides on must be read inside it."""
    with redrawing(campaign_id, *named) as action:
        yield action
        committing.send(Campaign, campaign_id=campaign_id)
