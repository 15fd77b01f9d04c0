"""The first seven things that docs/architecture.md says must always hold. Races are in tests/jousting_site/."""

import re
from contextvars import Context
from datetime import timedelta
from random import Random, SystemRandom
from unittest import mock

import pytest
from django.db import IntegrityError, transaction
from django.urls import reverse

from rules.picks import ALL_PICKS
from tests.cast import LOSING, SAFE, STEADY, WINNING, Actor, dice, open_ride, words
from tests.marks import first_is_quick
from tournaments.bouts.models import Ride
from tournaments.bouts.regions import CurrentRide
from tournaments.core.chance import chance, chance_from
from tournaments.core.live import Moment
from tournaments.screens.tourney import Result

SCENE = timedelta(seconds=7)


def everything_within_reach(actor, cast, bout, herald):
    """The bytes of every page, stream and download that touches the bout, with CSRF tokens held still."""
    routes = [
        *(("hall",), ("roster",), ("fame",), ("backup",), ("bout", bout.pk), ("record", bout.pk)),
        *(("declare", bout.pk), ("replay", bout.pk, 1), ("knight", cast.aldric.pk)),
        *((route, herald.pk) for route in ("tourney", "console", "export", "chronicle")),
    ]
    urls = [actor.url(*route) for route in routes] + [reverse("table", args=[cast.campaign.table_key])]
    urls += [f"{actor.url('study', bout.pk)}?side={side}" for side in "ab"]
    urls += [f"{bout.get_absolute_url()}?ride={open_ride(bout).pk}&for={side}" for side in "ab"]
    # A message that is left over from setting the scene would show only the first time.
    actor.client.cookies.pop("messages", None)
    with mock.patch("django.middleware.csrf._get_new_csrf_string", return_value="x" * 32):
        found = {url: actor.client.get(url) for url in urls}
        return {
            url: actor.with_stream(page) if page.status_code == 200 else page.content for url, page in found.items()
        }


@pytest.mark.parametrize("picker", first_is_quick(["anna", "dm"]))
def test_1_a_pick_is_secret_from_all_but_whoever_entered_it(cast, clock, picker):
    herald = cast.tourney([cast.aldric, cast.brenna], ruleset="revisited", wagers=True)
    bout = herald.call(1, 2)
    others = [getattr(cast, name) for name in ("anna", "bram", "watcher", "dm") if name != picker]
    seen = []
    for pick in (ALL_PICKS[0], ALL_PICKS[10], ALL_PICKS[-1]):
        with transaction.atomic():
            getattr(cast, picker).pick(bout, "a", pick.to_data())
            seen.append([everything_within_reach(actor, cast, bout, herald) for actor in others])
            own = getattr(cast, picker).reads("bout", bout.pk, ride=open_ride(bout).pk, **{"for": "a"})
            assert f"{pick.aim.words.capitalize()} , from {pick.position.label}" in own
            transaction.set_rollback(True)
    assert seen[0] == seen[1] == seen[2]
    assert "Ready" in seen[0][1][bout.get_absolute_url()]


@pytest.mark.parametrize("to", ["nobody", "watcher"])
def test_1_freeing_or_moving_a_seat_discards_its_pending_pick(cast, to):
    bout = cast.bout()
    cast.anna.pick(bout, "a")
    cast.dm.submit("move-seat", cast.aldric.pk, guest="" if to == "nobody" else cast.watcher.guest.pk)
    assert open_ride(bout).picks == {}
    assert cast.anna.attempt("pick", open_ride(bout).pk, side="a", **STEADY).status_code == 404
    assert "Aim at your foe" in (cast.dm if to == "nobody" else cast.watcher).reads("bout", bout.pk)


def test_2_the_database_itself_refuses_a_second_ride_of_one_number(cast):
    bout = cast.bout()
    with pytest.raises(IntegrityError), transaction.atomic():
        Ride.objects.create(bout=bout, number=1)


def test_3_a_pick_answers_one_ride(cast):
    bout = cast.bout(ruleset="chainmail")
    first = open_ride(bout)
    cast.anna.pick(bout, "a", WINNING)
    cast.anna.pick(bout, "a", WINNING)
    cast.anna.pick(bout, "a", SAFE)
    cast.bram.pick(bout, "b", SAFE)
    assert bout.rides.get(number=1).picked["a"].aim == "SC"
    assert "That ride is over" in cast.bram.refused("pick", first.pk, side="b", **SAFE)
    second = open_ride(bout)
    bout.refresh_from_db()
    cast.dm.tap("undo-ride", bout.pk, moved=bout.moved_tick)
    assert "was undone" in cast.anna.refused("pick", second.pk, side="a", **SAFE)
    assert open_ride(bout).picks == {}


def test_4_a_pick_is_shown_again_to_its_owner_in_a_new_tab(cast):
    bout = cast.bout()
    cast.anna.pick(bout, "a", {"aim": "BASE", "position": 1})
    new_tab = Actor(cast.campaign)
    new_tab.client.cookies["device"] = cast.anna.client.cookies["device"].value
    assert "Base , from Lower Helm" in new_tab.reads("bout", bout.pk)


@pytest.mark.parametrize("played_by", ["dm", "site"])
def test_5_only_the_dm_reads_the_sheets_of_the_dms_knights(cast, played_by):
    """Who may use each route is in test_routes.py."""
    baron = cast.knight("The Baron", played_by=played_by, hit_points=777, level=5)
    bout = cast.bout(cast.aldric, baron)
    with chance_from(Random(1)):
        if played_by == "dm":
            cast.dm.pick(bout, "b")
        cast.anna.pick(bout, "a")
    bout.refresh_from_db()
    cast.dm.submit("declare", bout.pk, moved=bout.moved_tick, winner="a")
    for route in (("bout", bout.pk), ("replay", bout.pk, 1), ("knight", baron.pk), ("roster",), ("hall",)):
        assert "777" not in cast.anna.reads(*route)
    assert cast.anna.get("record", bout.pk).status_code == 404
    assert cast.dm.get("record", bout.pk).json()["knights"]["b"]["max_hp"] == 777
    assert cast.anna.attempt("claim-knight", baron.pk).status_code == 404


def outside_the_scene(actor, route, *arguments):
    """A page's words, less the one part that is the scene of the ride."""
    html = actor.html(route, *arguments)
    for bout in actor.campaign.bouts.all():
        for for_dm in (False, True):
            html = html.replace(CurrentRide(bout.pk, for_dm).render(Moment()), "")
    return re.sub(r'data-revision="\w+"|"X-CSRFToken": "\w+"|value="\w{64}"', "", html)


def test_6_nothing_outside_the_scene_tells_how_a_ride_went(cast, clock):
    herald = cast.tourney([cast.aldric, cast.brenna], wagers=True)
    bout = herald.call(1, 2)
    cast.watcher.tap("place-bet", bout.pk, side="a", stake=10, pays="2.00", bets_seen=0)
    routes = [("hall",), ("fame",), ("bout", bout.pk), ("knight", cast.aldric.pk)]
    routes += [(route, herald.pk) for route in ("tourney", "chronicle", "export")]
    seen = []
    for a, b in ((WINNING, LOSING), (LOSING, WINNING), (SAFE, SAFE)):
        with transaction.atomic():
            cast.ride(bout, a=a, b=b)
            shown = [
                outside_the_scene(actor, *route) for actor in (cast.anna, cast.watcher, cast.dm) for route in routes
            ]
            seen.append([*shown, outside_the_scene(cast.dm, "console", herald.pk)])
            assert cast.dm.get("record", bout.pk).status_code == 404
            transaction.set_rollback(True)
    assert seen[0] == seen[1] == seen[2]


def test_6_the_stream_wakes_again_when_the_scene_ends(cast, clock):
    herald = cast.tourney([cast.aldric, cast.brenna])
    cast.ride(herald.call(1, 2), a=WINNING, b=LOSING)
    result, moment = Result(herald.pk, for_dm=False), Moment()
    assert "champion" not in result.render(moment)
    assert moment.next_change == moment.now + SCENE
    clock.shift(SCENE)
    assert "Aldric is champion!" in result.render(Moment())


def test_6_rides_that_nobody_is_shown_settle_at_once(cast, clock):
    herald = cast.tourney(more=2)
    herald.call(1, 2, then="ride")
    assert "is champion!" in cast.watcher.reads("tourney", herald.pk)


def test_7_dice_come_from_the_system_and_each_that_counted_is_stored_and_shown(cast):
    # Outside this test's context, which is seeded.
    assert isinstance(Context().run(chance), SystemRandom)
    bout = cast.bout()
    cast.anna.pick(bout, "a")
    with dice(19, 3, 7, 64, 31):
        cast.bram.pick(bout, "b")
    rolled = {"a.strike": 19, "b.strike": 3, "b.injury_chance": 7, "b.injury": 64, "b.constitution": 31}
    assert bout.rides.get().dice == rolled
    log = words(cast.watcher.get("bout", bout.pk).text)
    assert re.findall(r"\bd(?:20|100) (\d+)", log) == [str(face) for face in rolled.values()]
