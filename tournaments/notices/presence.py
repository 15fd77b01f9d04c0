"""Who is looking at the site, so that nobody is told what is in front of them. Pages report it: see presence.js."""

from datetime import UTC, datetime, timedelta

from django.utils import timezone

from tournaments.campaigns.access import Person
from tournaments.campaigns.changes import locked
from tournaments.notices.models import Channel, Presence

DM, TABLE_SCREEN, ROOM = "dm", "table", "room"
# A page reports once a minute.
STILL_THERE = timedelta(seconds=90)
# So many people at once are taken to be in one room, as is anyone while the table screen is on.
A_ROOMFUL = 3
ROOM_LINGERS = timedelta(minutes=5)
NEVER = datetime(2000, 1, 1, tzinfo=UTC)


def note_presence(campaign_id: int, person: Person) -> None:
    if not Channel.objects.filter(campaign=campaign_id).working().exists():
        return
    who = DM if person.is_dm else person.key if person.guest_id else TABLE_SCREEN
    with locked(campaign_id):
        now, rows = timezone.now(), Presence.objects.filter(campaign=campaign_id)
        others = rows.filter(seen_at__gt=now - STILL_THERE).exclude(who__in=[who, ROOM]).count()
        for each in (who, ROOM) if who == TABLE_SCREEN or others + 1 >= A_ROOMFUL else (who,):
            Presence.objects.update_or_create(campaign_id=campaign_id, who=each, defaults={"seen_at": now})


class Attendance:
    def __init__(self, campaign_id: int) -> None:
        self.seen = dict(Presence.objects.filter(campaign=campaign_id).values_list("who", "seen_at"))

    def last_seen(self, guest_id: int | None) -> datetime:
        """With no guest, the DM, who rides whatever no guest does."""
        return self.seen.get(Person(guest_id=guest_id).key if guest_id else DM, NEVER)

    @property
    def together_until(self) -> datetime:
        """The end of the last time that the table was playing in one room. It lies ahead while it still is."""
        return self.seen.get(ROOM, NEVER) + ROOM_LINGERS
