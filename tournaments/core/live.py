"""Live regions: the parts of a page that the server renders again, and pushes, whenever they may have changed."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from enum import Enum, auto
from typing import Any, ClassVar, NewType, TypeVar, cast

from django.core.exceptions import ObjectDoesNotExist
from django.dispatch import Signal
from django.http import HttpResponse
from django.utils import timezone

# Sent with `change`, once its transaction has committed.
changed = Signal()

# A thing that actions change and regions show. campaigns/topics.py lists them.
Topic = NewType("Topic", str)
Rows = TypeVar("Rows")


class PageOutdated(Exception):
    """Raised by a region whose page must load again: its viewer has lost access, or it would be another page now."""


@dataclass(frozen=True)
class Change:
    """One action on a campaign. With no topics named, it may have changed anything there."""

    campaign_id: int
    tick: int
    topics: tuple[Topic, ...] = ()

    def touches(self, watched: frozenset[Topic]) -> bool:
        return not self.topics or not watched or not watched.isdisjoint(self.topics)


@dataclass(frozen=True)
class Readings:
    """What regions have read as of one tick, each with the topics that outdate it."""

    tick: int | None = None
    rows: dict[Hashable, tuple[Any, frozenset[Topic]]] = field(default_factory=dict)

    def after(self, change: Change) -> "Readings":
        """Those that still hold. If a change was missed, none can be trusted."""
        rows = self.rows.copy() if self.tick == change.tick - 1 else {}
        return Readings(change.tick, {key: read for key, read in rows.items() if not change.touches(read[1])})


class Moment:
    """The time of one render. It remembers the next time that it was asked about, which is when to render again."""

    def __init__(self, readings: Readings | None = None) -> None:
        self.now = timezone.now()
        self.next_change: datetime | None = None
        self._rows = readings.rows if readings else {}

    def shared(self, read: Callable[..., Rows], *arguments: Hashable, watches: Iterable[Topic] = ()) -> Rows:
        """Rows that many regions read once, and must not modify. They last until a change that would wake `watches`."""
        key = (read, *arguments)
        if key not in self._rows:
            self._rows[key] = read(*arguments), frozenset(watches)
        return cast(Rows, self._rows[key][0])

    def is_past(self, when: datetime | None) -> bool:
        if when is None:
            return False
        if when > self.now:
            self.next_change = min(when, self.next_change or when)
        return when <= self.now


class Lane(Enum):
    """Each has its own thread, so that a quick region never queues behind a slow one."""

    # The ride itself.
    REVEAL = auto()
    # What a rider taps, and the table screen.
    RIDE = auto()
    HALL = auto()
    # Too slow to hold up a page: the page arrives without it, and its stream fills it in.
    LATER = auto()
    # As LATER, but it may take many seconds, so it is kept out of that lane.
    SLOW = auto()


@dataclass(frozen=True)
class Region(ABC):
    """Regions that are equal are rendered once for everyone, so the fields must hold all that the HTML depends on."""

    slot: ClassVar[str]
    lane: ClassVar[Lane] = Lane.HALL

    @property
    def watches(self) -> tuple[Topic, ...]:
        """The topics whose changes wake this region. With none named, every change does."""
        return ()

    @abstractmethod
    def render(self, moment: Moment) -> str:
        """The region's HTML."""

    def render_if_current(self, moment: Moment) -> str | None:
        """None if the page is outdated, or if what the region shows has been deleted."""
        try:
            return self.render(moment)
        except (PageOutdated, ObjectDoesNotExist):
            return None


class StreamRequest(HttpResponse):
    """A view's leave to stream these regions. The server takes it from here, after Django is done."""

    def __init__(self, campaign_id: int, device: str, regions: Iterable[Region]) -> None:
        super().__init__(status=204)
        self.campaign_id, self.device, self.regions = campaign_id, device, tuple(regions)


def hold_back(response: HttpResponse, wait: timedelta) -> HttpResponse:
    """Have the server wait before it sends this response. The waiting holds no thread."""
    response.hold_seconds = max(wait.total_seconds(), 0)  # type: ignore[attr-defined]
    return response


def revision(html: str) -> str:
    """Lets a page ignore a fragment that it already shows, and so keep a half-made choice."""
    return hashlib.blake2b(html.encode(), digest_size=6).hexdigest()
