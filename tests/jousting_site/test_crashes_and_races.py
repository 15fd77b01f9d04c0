import threading
import time
from concurrent.futures import ThreadPoolExecutor
from random import Random

import httpx
import pytest
from django.db import connection

from rules.dice import Dice
from rules.picks import POSITIONS_ALLOWED
from tests.cast import open_ride
from tests.jousting_site.deeds import ACCEPTED, STALLING, deeds
from tests.jousting_site.host import casts_site
from tests.wire import Device, eventually
from tournaments.bouts.models import Bout, Ride

# Steady Seat is legal even after a broken lance or a lost helm.
PICKS = [{"aim": aim.value, "position": 4} for aim, allowed in POSITIONS_ALLOWED.items() if 4 in allowed]
KILLS, RACES = 4, 3


@pytest.fixture
def stalling_site(transactional_db, tmp_path):
    with casts_site(STALLING, STALLS=str(tmp_path)) as running:
        yield running
    assert "Traceback" not in running.output, running.output


def riding_bout(cast):
    return Bout.objects.filter(status=Bout.Status.RIDING).first() or cast.bout(revisited_deadly=False)


def picks_in(ride):
    ride.refresh_from_db()
    return {side: pick.to_data() for side, pick in ride.picked.items()}


def check_every_bout_is_whole():
    """Each ride follows from the one before by its own picks and dice, and only an undecided bout has one open."""
    for bout in Bout.objects.all():
        rides, state = list(bout.rides.exclude(status=Ride.Status.VOIDED)), bout.opening_state
        assert [ride.number for ride in rides] == list(range(1, len(rides) + 1))
        if bout.status == Bout.Status.RIDING:
            waiting = rides.pop()
            assert (waiting.status, waiting.dice, waiting.events) == (Ride.Status.PICKING, {}, [])
            assert len(waiting.picks) < 2
        for ride in rides:
            picks = ride.picked
            state, events = bout.ruleset.ride(state, picks, Dice(ride.dice))
            assert (ride.status, ride.after, ride.happenings) == (Ride.Status.RESOLVED, state, list(events))
        assert bout.outcome == state.outcome


@pytest.mark.long
def test_kill_9_loses_no_acknowledged_pick(site, cast):
    chance, acknowledged = Random(9), {}
    phones = {"a": Device.of(cast.anna, site.url), "b": Device.of(cast.bram, site.url)}

    def tap(ride, side, pick):
        try:
            answer = phones[side].attempt("pick", ride.pk, side=side, **pick)
        except httpx.TransportError:
            return None
        if answer.status_code == 204:
            acknowledged[ride, side] = pick
        return answer.status_code

    with ThreadPoolExecutor(2) as thumbs:
        for _ in range(KILLS):
            killer, answers = threading.Timer(chance.uniform(0.1, 0.5), site.kill), [204, 204]
            killer.start()
            while answers == [204, 204]:
                ride, picks = open_ride(riding_bout(cast)), {side: chance.choice(PICKS) for side in phones}
                answers = list(thumbs.map(tap, [ride, ride], picks, picks.values()))
            killer.join()
            assert set(answers) <= {204, None}

            site.start()
            check_every_bout_is_whole()
            assert all(picks_in(ride).get(side) == pick for (ride, side), pick in acknowledged.items())

            # Whoever heard nothing taps again. If the first tap did land, the second does not reach the next ride.
            for side, answer in zip(picks, answers, strict=True):
                assert answer or tap(ride, side, picks[side]) in (204, 409)
            assert (picks_in(ride), ride.status) == (picks, Ride.Status.RESOLVED)
            assert not Ride.objects.filter(status=Ride.Status.PICKING).exclude(picks={}).exists()
            with phones["a"].stream("bout", ride.bout_id) as stream:
                stream.until("current_ride", f'data-ride="{ride.pk}"')
    check_every_bout_is_whole()


@pytest.mark.long
def test_200_pairs_of_picks_with_double_taps_and_undos_racing_them(site, cast):
    chance, standing = Random(200), []
    sides = "aabb"
    *phones, dm = (Device.of(actor, site.url) for actor in (cast.anna, cast.anna, cast.bram, cast.bram, cast.dm))
    together = threading.Barrier(5)

    def tap(delay, device, *route, **data):
        together.wait()
        time.sleep(delay)
        return device.attempt(*route, **data).status_code

    with ThreadPoolExecutor(5) as thumbs, dm.stream("hall"):
        for number in range(200):
            bout = riding_bout(cast)
            ride, picks = open_ride(bout), {side: chance.choice(PICKS) for side in "ab"}
            taps = [
                thumbs.submit(tap, 0, phone, "pick", ride.pk, side=side, **picks[side])
                for phone, side in zip(phones, sides, strict=True)
            ]
            # Every other undo names a state that is long gone. The rest are spread across the time that the picks take.
            moved = bout.moved_tick if number % 2 else bout.called_tick - 1
            undo = thumbs.submit(tap, chance.uniform(0, 0.02), dm, "undo-ride", bout.pk, moved=moved).result()
            answers = [tapped.result() for tapped in taps]
            assert {*answers, undo} <= {204, 409}
            accepted = [side for side, answer in zip(sides, answers, strict=True) if answer == 204]
            if undo == 204:
                # It came before the second side's pick, so the ride before went, and this one was never ridden.
                assert (picks_in(ride), ride.status) == ({}, Ride.Status.VOIDED)
                assert len(set(accepted)) < 2
                standing.pop()
            else:
                assert (picks_in(ride), ride.status) == (picks, Ride.Status.RESOLVED)
                assert sorted(accepted) in (["a", "b"], ["a", "a", "b"], ["a", "b", "b"])
                standing.append(ride.pk)
            assert not Ride.objects.filter(status=Ride.Status.PICKING).exclude(picks={}).exists()
    ridden = Ride.objects.filter(status=Ride.Status.RESOLVED).order_by("pk")
    assert list(ridden.values_list("pk", flat=True)) == standing
    check_every_bout_is_whole()


def from_a_thread(act):
    try:
        return act()
    finally:
        connection.close()


@pytest.mark.long
def test_kill_9_keeps_each_deed_that_was_answered_and_none_that_was_half_done(stalling_site, cast, tmp_path):
    """Each kill comes straight after one deed's answer, and in the middle of the next deed."""
    site, table = stalling_site, deeds(cast, stalling_site)
    with ThreadPoolExecutor(1) as thumb:
        for place, deed in enumerate(table):
            (sign := tmp_path / deed.saves).touch()
            tapped = thumb.submit(from_a_thread, deed.do)
            eventually(lambda sign=sign: not sign.exists())
            site.kill()
            assert isinstance(tapped.exception(), httpx.TransportError) or tapped.result() is None
            expected = [each.after for each in table[:place]] + [each.before for each in table[place:]]
            assert [each.outcome() for each in table] == expected
            site.start()
            deed.see_through()
    site.kill()
    assert [each.outcome() for each in table] == [each.after for each in table]
    check_every_bout_is_whole()


@pytest.mark.long
def test_of_rival_deeds_that_race_one_stands(stalling_site, cast):
    chance, together = Random(4), threading.Barrier(4)

    def race(act, delay):
        together.wait()
        time.sleep(delay)
        return from_a_thread(act)

    with ThreadPoolExecutor(4) as thumbs:
        for _ in range(RACES):
            for deed in deeds(cast, stalling_site):
                # Each is tapped twice. The delays are spread across the time that the worker takes to see a job.
                outcomes, spread = [*deed.rivals] * 2, 0.1 if deed.name == "a deadline" else 0.002
                delays = [chance.uniform(0, spread) for _ in outcomes]
                answers = list(thumbs.map(race, map(deed.rivals.get, outcomes), delays))
                statuses = [answer and answer.status_code for answer in answers]
                assert set(statuses) <= {*ACCEPTED, 409, None}, deed.name
                accepted = {each for each, status in zip(outcomes, statuses, strict=True) if status in ACCEPTED}
                # A deadline has no answer. It has won if every tap was refused.
                assert len(accepted) == (2 if deed.replaces else 1) or (not accepted and None in statuses), deed.name
                assert deed.outcome() in (accepted or [deed.after]), deed.name
    check_every_bout_is_whole()
