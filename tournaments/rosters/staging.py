"""Stores knights in short steps, off the roster where nobody sees them, so that one brief action can bring all in."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from copy import copy
from datetime import timedelta

from django.db.models import OuterRef, Subquery
from django.utils import timezone

from tournaments.campaigns.changes import locked
from tournaments.campaigns.models import Knight, new_key
from tournaments.core.refusals import Refused
from tournaments.jobs.kinds import job_kind
from tournaments.jobs.models import Job
from tournaments.rosters.models import Staged

KNIGHTS_AT_A_TIME = 200
ABANDONED_AFTER = timedelta(minutes=10)


@contextmanager
def staged(campaign_id: int, knights: list[Knight]) -> Iterator[str]:
    """Yields the key for `bring_in`. A new knight gets their id, and a stored one is staged as a copy."""
    key = new_key()
    with locked(campaign_id):
        clear_later.schedule(campaign_id, key, at=timezone.now() + ABANDONED_AFTER)
    try:
        for start in range(0, len(knights), KNIGHTS_AT_A_TIME):
            marks = [_mark(key, knight) for knight in knights[start : start + KNIGHTS_AT_A_TIME]]
            with locked(campaign_id):
                Knight.objects.bulk_create(mark.knight for mark in marks)
                Staged.objects.bulk_create(marks)
        yield key
    finally:
        _clear(campaign_id, key)


def _mark(key: str, knight: Knight) -> Staged:
    hidden, stored_id = copy(knight) if knight.pk else knight, knight.pk
    hidden.pk, hidden.guest, hidden.lender, hidden.on_roster = None, None, None, False
    return Staged(key=key, knight=hidden, replaces_id=stored_id)


def bring_in(key: str, fields: Iterable[str], expected: int) -> None:
    """Put the new knights on the roster, and give the others these fields of their copies. Hold the lock."""
    copies = Knight.objects.filter(staged__key=key, staged__replaces=OuterRef("pk")).order_by()
    changes = {field: Subquery(copies.values(field)) for field in fields}
    changed = Knight.objects.filter(replacements__key=key).update(**changes)
    added = Knight.objects.filter(staged__key=key, staged__replaces=None).update(on_roster=True)
    if added + changed != expected:
        raise Refused("That took too long, so nothing was stored. Try again.")
    Staged.objects.filter(key=key, replaces=None).delete()


def _clear(campaign_id: int, key: str) -> None:
    left = Knight.objects.filter(staged__key=key).order_by().values_list("pk", flat=True)
    while True:
        with locked(campaign_id):
            if not Knight.objects.filter(pk__in=list(left[:KNIGHTS_AT_A_TIME])).delete()[0]:
                return clear_later.cancel(campaign_id, key)


@job_kind("clear-staged")
def clear_later(job: Job) -> None:
    """In case the site stops midway."""
    _clear(job.campaign_id, job.key)
