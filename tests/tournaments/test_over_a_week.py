"""A whole tourney played from home, on a simulated clock, by a site that is killed again and again."""

import re
from collections import Counter
from datetime import timedelta
from random import Random

import pytest
from bs4 import BeautifulSoup
from django.db import connection
from django.utils import timezone

from rules.picks import Aim, Position
from rules.state import Side
from tests.cast import Herald
from tests.jobs import SimulatedWorker
from tests.tournaments.bouts.test_orders_ahead import leave
from tests.tournaments.screens.test_since_you_left import catch_up
from tournaments.bouts.herald import verdict
from tournaments.bouts.models import Bout, Ride, Rider
from tournaments.bouts.progress import BoutProgress
from tournaments.bouts.visibility import see_both
from tournaments.campaigns.changes import holds_lock
from tournaments.jobs.running import due_jobs
from tournaments.jobs.timekeeping import keep_time
from tournaments.screens.orders import PICKS

SCENE, MINUTE, HOUR, DAY = timedelta(seconds=7), timedelta(minutes=1), timedelta(hours=1), timedelta(days=1)


class Killed(BaseException):
    """No handler of the site's can catch it, and an open transaction is rolled back."""


class MortalWorker(SimulatedWorker):
    """It is killed between jobs, and at any statement inside one. It also reads each notice as it goes out."""

    def __init__(self, request, random, services):
        super().__init__(request)
        self.random, self.services = random, services
        self.downtimes, self.kills, self.may_repeat = [], Counter(), Counter()

    def step(self):
        if not (job := due_jobs(timezone.now()).first()):
            return False
        if self.random.random() < 0.03:
            self.restart("between jobs")
            return True
        # A deadline is rare among jobs, so it is singled out. So is any kind that has not been killed yet.
        is_doomed = self.random.random() < (0.4 if job.kind == "clock" else 0.1) or not self.kills[job.kind]
        self.statements_left, before = self.random.randrange(40) if is_doomed else -1, self.lines()
        try:
            with connection.execute_wrapper(self.count_down):
                super().step()
        except Killed:
            self.may_repeat += self.lines() - before
            self.restart(job.kind)
        else:
            self.check_nothing_is_spoiled(self.lines() - before)
        return True

    def count_down(self, execute, sql, *more):
        # A failed write outside the lock would break the transaction in which the whole test runs.
        if "SAVEPOINT" not in sql and (holds_lock.get() or sql.startswith("SELECT")):
            self.statements_left -= 1
            if self.statements_left == -1:
                raise Killed
        return execute(sql, *more)

    def restart(self, where):
        died = timezone.now()
        self.request.getfixturevalue("clock").shift(timedelta(seconds=self.random.randint(1, 600)))
        self.downtimes.append((died, timezone.now()))
        self.kills[where] += 1
        keep_time(just_started=True)

    def uptime(self, start, end):
        down = (max(min(end, back) - max(start, died), timedelta(0)) for died, back in self.downtimes)
        return end - start - sum(down, timedelta(0))

    def lines(self):
        """Every line of every notice so far, with the phone that showed it. Discord's have None."""
        told = [(phone, phone.bodies) for phone in self.services.phones.values()] + [(None, self.services.said)]
        return Counter((phone, line) for phone, bodies in told for body in bodies for line in body.splitlines())

    def check_nothing_is_spoiled(self, lines):
        for bout in Bout.objects.filter(over_at__gt=timezone.now()) if lines else ():
            assert not any(verdict(bout.outcome, see_both(bout, for_dm=False)) in line for _, line in lines)


def look(player, random):
    """Follow the site from the hall, and leave orders wherever it asks for them. Returns the rides watched."""
    rides = catch_up(player)[0] if player.get("hall").status_code == 302 else []
    for link in BeautifulSoup(player.get("hall").text, "html.parser").select(".to-do .is-main"):
        leave(player, link["href"], *random.sample(list(PICKS), random.randint(1, 5)), repeats="on")
    return [pk for pk, _ in rides]


def standing_turns(worker):
    """Each guest who has been waited for long enough to have been told, with how their notice begins."""
    for bout in Bout.objects.filter(over_at=None):
        progress = BoutProgress.of(bout)
        for side, wait in progress.waits.items():
            if worker.uptime(wait.since, timezone.now()) > 10 * MINUTE:
                task = f"{wait.rider} is to pick against {bout.sides[side.other]} (ride {progress.open.number},"
                yield wait.rider.guest_id, task


@pytest.mark.long
def test_five_players_and_no_dm_have_a_champion_within_five_days(cast, clock, services, request):
    random = Random(1)
    worker = MortalWorker(request, random, services)
    cast.watcher.tap("claim-knight", cast.knight("Wystan").pk)
    players = [cast.anna, cast.bram, cast.watcher, cast.join("Cole", cast.knight("Cade"))]
    absentee = cast.join("Nell", cast.knight("Nigel", level=12))
    phones = {each.guest.pk: services.subscribe(each, SimulatedWorker(request)) for each in (*players, absentee)}
    services.connect_discord(cast.dm, SimulatedWorker(request))
    cast.dm.submit("new-tourney", preset="over-a-week", name="Lammas")
    herald = Herald(cast.dm, cast.campaign.tournaments.get())
    masked = herald.tournament.entrants.filter(knight__guest=None).first()
    cast.dm.submit("mask", herald.pk, masked.pk, alias="The Black Knight")
    opened, turns, watched = herald.open().now.tournament.opened_at, set(), {each: [] for each in players}

    for hour in range(5 * 24):
        worker.wait(opened + (hour + 1) * HOUR - timezone.now())
        turns.update(standing_turns(worker))
        for index, player in enumerate(players):
            if hour % 12 == 3 * index + 2:
                watched[player] += look(player, random)
        if not Bout.objects.filter(over_at=None).exists() and herald.now.is_over:
            break
    assert len(herald.now.entrants) == 16
    assert herald.now.draw.champion
    assert timezone.now() - opened <= 5 * DAY
    assert worker.kills.keys() >= {"between jobs", "clock", "keep-pace", "look-for-notices", "send-notices"}
    worker.wait(HOUR)

    # Each bout of the absentee's had one deadline, which fired once, after a day of the site's being up.
    lapsed = Rider.objects.filter(guest=absentee.guest)
    assert set(Rider.objects.filter(lapsed=True)) == set(lapsed)
    assert len(lapsed) >= 3
    for rider in lapsed:
        [remark] = rider.bout.remarks.all()
        assert remark.text.startswith(f"Time ran out for {rider},")
        first = rider.bout.rides.get(number=1)
        assert first.picks[Side(rider.side)].stand_in
        assert DAY <= worker.uptime(first.opened_at, first.told_at - SCENE) < DAY + 2 * MINUTE

    for player in players:
        own = Ride.objects.filter(bout__riders__guest=player.guest, status=Ride.Status.RESOLVED)
        assert sorted(watched[player] + look(player, random)) == sorted(own.values_list("pk", flat=True))

    lines = worker.lines() - worker.may_repeat
    # A line that must give no result away is the same each time.
    guarded = {key for key in lines if re.search(r"is to pick\.|^A bout has ended\.$", key[1])}
    assert {count for key, count in lines.items() if key not in guarded} == {1}
    assert {guest_id for guest_id, _ in turns} == phones.keys()

    def times_told(guest_id, start):
        return sum(
            count for (phone, line), count in lines.items() if phone is phones[guest_id] and line.startswith(start)
        )

    assert {times_told(*turn) for turn in turns} <= {0, 1}
    unnamed = Counter(
        (guest_id, task.partition(" is to")[0]) for guest_id, task in turns if not times_told(guest_id, task)
    )
    for (guest_id, knight), count in unnamed.items():
        rides = sum(rider.bout.rides.count() for rider in Rider.objects.filter(guest=guest_id) if str(rider) == knight)
        assert count <= times_told(guest_id, f"{knight} is to pick.") <= rides, knight
    said = "\n".join(line for _, line in worker.lines())
    assert "The Black Knight" in said
    assert "is the champion of Lammas" in said
    assert masked.name not in said
    assert not re.search(rf"\b({'|'.join([*Aim, *(each.label for each in (*Aim, *Position))])})\b", said)
