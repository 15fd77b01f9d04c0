"""What each channel has still to be told, and when. It reads, and changes nothing."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.utils.functional import cached_property

from tournaments.bouts.models import Bout
from tournaments.bouts.visibility import see_both
from tournaments.campaigns.models import Campaign
from tournaments.core.live import Moment
from tournaments.notices.facts import NEWS_LASTS, Fact, NoticeKind, facts_of
from tournaments.notices.models import Channel, Notice, Preference
from tournaments.notices.presence import Attendance

# Every notice waits this long: for a player to answer unasked, for the DM to undo, and for other news to join it.
PAUSE = timedelta(minutes=2)
# A turn waits this long while the table is in one room, where somebody can simply call out.
PAUSE_IN_A_ROOM = timedelta(minutes=10)
# A turn that would be due this soon goes with the message that is leaving.
NEARLY = timedelta(seconds=45)
# Of more results than this, a message gives the latest, and counts the rest.
MOST_RESULTS = 8


@dataclass(frozen=True)
class Message:
    # One a line, in order.
    facts: list[Fact]
    # Dealt with, but given no line: a turn whose reminder is here, or a result among too many.
    implied: list[Fact]

    @property
    def preamble(self) -> list[str]:
        more = sum(fact.kind == NoticeKind.RESULT for fact in self.implied)
        return [f"{more} earlier {'bout has' if more == 1 else 'bouts have'} ended too."] if more else []

    def shortened(self) -> "Message":
        """Without its last line, which is left for the next message."""
        return Message(self.facts[:-1], self.implied)


class Outbox:
    """A campaign's unsent notices at one moment."""

    def __init__(self, campaign_id: int) -> None:
        self.campaign, self.moment = Campaign.objects.get(pk=campaign_id), Moment()
        self.facts = {fact.key: fact for fact in facts_of(campaign_id, self.moment)}
        self.attendance = Attendance(campaign_id)

    @cached_property
    def preferences(self) -> dict[int, Preference]:
        return {each.guest_id: each for each in Preference.objects.filter(guest__campaign=self.campaign)}

    def due_at(self, channel: Channel) -> datetime | None:
        """When this channel next has something to be sent."""
        return min((due for _, due in self._unsent(channel)), default=None)

    def message_for(self, channel: Channel) -> Message | None:
        now, unsent = self.moment.now, list(self._unsent(channel))
        if not any(due <= now for _, due in unsent):
            return None
        going = [fact for fact, due in unsent if fact.since <= now and (due <= now + NEARLY or not fact.is_a_wait)]
        # News goes first and by itself, so that no result comes with the ping or the buzz of a turn.
        going = [fact for fact in going if not fact.is_a_wait] or going
        reminded = {
            fact.key.replace(NoticeKind.REMINDER, NoticeKind.TURN) for fact in going if fact.kind == NoticeKind.REMINDER
        }
        implied = [fact for fact, _ in unsent if fact.kind == NoticeKind.TURN and fact.key in reminded]
        implied += [fact for fact in going if fact.kind == NoticeKind.RESULT][:-MOST_RESULTS]
        lines = [fact for fact in going if fact not in implied]
        return Message(sorted(lines, key=lambda fact: list(NoticeKind).index(fact.kind)), implied)

    def _unsent(self, channel: Channel) -> Iterator[tuple[Fact, datetime]]:
        sent = {notice.key: notice for notice in channel.notices.select_related("bout", "tournament")}
        corrections = {fact.key: fact for fact in self._corrections(list(sent.values()))}
        yield from ((fact, self.moment.now) for fact in corrections.values())
        for key, fact in self.facts.items():
            if key in corrections:
                # The new result goes with the correction, once it has been told.
                yield fact, fact.since
            elif (key not in sent or sent[key].claim != fact.claim) and self._is_wanted(fact, channel):
                yield fact, self._due_at(fact)

    def _corrections(self, sent: list[Notice]) -> Iterator[Fact]:
        """Each has the key of the notice that it takes back."""
        corrected: set[int | None] = set()
        # Results come first, so that a voided bout is taken back in the words of its result, if it had one.
        for notice in sorted((each for each in sent if each.text), key=lambda each: not each.claim):
            fact, subject = self.facts.get(notice.key), notice.bout or notice.tournament
            teaser = ""
            if notice.key.startswith(NoticeKind.PAUSE) and notice.tournament and not fact:
                text = f"{notice.tournament.name} is no longer paused."
            elif notice.claim and not (fact and fact.claim == notice.claim):
                text, teaser = f"“{notice.text}” no longer stands.", "Correction: a result has been taken back."
            elif notice.bout and notice.bout.status == Bout.Status.VOIDED and notice.bout_id not in corrected:
                names = " and ".join(seen.name for seen in see_both(notice.bout, for_dm=False).values())
                text = f"Correction: the bout between {names} is called off."
            else:
                continue
            assert subject
            corrected.add(notice.bout_id)
            path = subject.get_absolute_url()
            yield Fact(NoticeKind.CORRECTION, notice.key, text, path, self.moment.now, notice.bout_id, teaser=teaser)

    def _is_wanted(self, fact: Fact, channel: Channel) -> bool:
        guest_id = channel.guest_id
        if guest_id and not (
            self.wants(guest_id, fact) and (guest_id in fact.guests or fact.kind == NoticeKind.CHAMPION)
        ):
            return False
        if fact.is_a_wait or fact.kind == NoticeKind.PAUSE:
            return True
        if fact.since < max(channel.made_at, self.moment.now - NEWS_LASTS):
            return False
        if fact.kind == NoticeKind.RESULT and fact.since < self.attendance.together_until:
            return False
        return self.attendance.last_seen(guest_id) < fact.since if guest_id else not fact.personal

    def wants(self, guest_id: int, fact: Fact) -> bool:
        kind = NoticeKind.TURN if fact.kind == NoticeKind.PAUSE else fact.kind
        return bool(getattr(self.preferences.get(guest_id) or Preference(), kind))

    def _due_at(self, fact: Fact) -> datetime:
        if not fact.is_a_wait:
            return fact.since + PAUSE
        seen = self.attendance.last_seen(fact.guest_id)
        if fact.kind == NoticeKind.REMINDER:
            return max(fact.since, seen + PAUSE)
        start = max(fact.since, seen)
        return max(start + PAUSE, min(start + PAUSE_IN_A_ROOM, self.attendance.together_until))
