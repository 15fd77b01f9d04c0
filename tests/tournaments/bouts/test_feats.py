"""One feat a tourney, spent with a pick, a charge or an order."""

import json
import re

import pytest
from bs4 import BeautifulSoup

from rules.record import replay
from tests.cast import STEADY, dice, open_ride
from tests.tournaments.backups.saga import come_back, restored
from tournaments.bouts.models import Bout, Ride

BLOW = {"feat": "blow", "feat_name": "Divine <Smite>"}
SMITE = STEADY | BLOW
TERMS = {"ruleset": "revisited", "revisited_falls_to_lose": 2, "feats": True}


def final(cast, foe=None, **terms):
    herald = cast.tourney([cast.aldric, foe or cast.brenna], **TERMS | terms)
    return herald, herald.call(1, 2)


def is_offered(actor, bout):
    return 'name="feat"' in actor.html("bout", bout.pk)


def need(actor, bout):
    return [int(face) for face in re.findall(r"Needs (\d+) to unhorse", actor.reads("bout", bout.pk))[:2]]


def test_a_feat_is_proclaimed_counts_once_and_comes_back_with_an_undo(cast):
    herald, bout = final(cast)
    cast.ride(bout, 1, 1, a=SMITE)
    for actor in (cast.bram, cast.watcher, cast.dm):
        assert "Aldric spends a feat Divine <Smite>! A mighty blow" in actor.reads("bout", bout.pk)
    assert "Aldric spends a feat on Divine <Smite> (a mighty blow): +4." in cast.watcher.reads("bout", bout.pk)
    aldrics, brennas = need(cast.watcher, bout)
    assert aldrics == brennas - 4
    assert not is_offered(cast.anna, bout)
    assert is_offered(cast.bram, bout)
    assert "no feat to spend" in cast.anna.refused("pick", open_ride(bout).pk, side="a", **SMITE)
    herald.intervene("undo-ride", bout)
    assert is_offered(cast.anna, bout)
    assert "Smite" not in cast.watcher.reads("bout", bout.pk)


@pytest.mark.parametrize("ruleset", ["revisited", "birthright"])
def test_no_other_page_changes_when_a_feat_is_entered(cast, clock, ruleset):
    herald, bout = final(cast, ruleset=ruleset)

    def pages():
        seen = [cast.dm.reads("console", herald.pk), cast.dm.reads("entrant", herald.pk, herald.entrant(1).pk)]
        for actor in (cast.bram, cast.watcher, cast.dm):
            seen += [actor.reads("bout", bout.pk), actor.reads("chronicle", herald.pk)]
            assert "Smite&gt;" not in actor.html("bout", bout.pk)
        return seen

    cast.anna.pick(bout, "a")
    before = pages()
    cast.anna.pick(bout, "a", SMITE)
    assert open_ride(bout).feats == {"a": "blow"}
    assert pages() == before
    assert "Smite" not in cast.dm.get("backup").getvalue().decode()


def test_the_dm_neither_spends_a_players_feat_nor_wipes_it_by_calling_the_charge(cast):
    _, bout = final(cast, ruleset="birthright")
    assert "no feat to spend" in cast.dm.refused("pick", open_ride(bout).pk, side="a", **BLOW)
    cast.anna.pick(bout, "a", BLOW)
    cast.dm.pick(bout, "a", {})
    cast.bram.pick(bout, "b", {})
    assert "Divine <Smite>!" in cast.watcher.reads("bout", bout.pk)


@pytest.mark.parametrize("terms", [{"feats": False}, {"ruleset": "chainmail"}])
def test_some_tourneys_have_no_feats(cast, terms):
    herald, bout = final(cast, **terms)
    assert not is_offered(cast.anna, bout)
    assert "no feat to spend" in cast.anna.refused("pick", open_ride(bout).pk, side="a", **SMITE)
    assert "without feats" in cast.dm.refused("tend", herald.pk, herald.entrant(2).pk, "give-feat")


def test_a_bad_feat_is_refused_with_its_cause(cast):
    ride = open_ride(final(cast)[1]).pk
    assert "mighty blow or a firm seat" in cast.anna.refused("pick", ride, side="a", **SMITE | {"feat": "fly"})
    assert "at most 30" in cast.anna.refused("pick", ride, side="a", **SMITE | {"feat_name": "x" * 31})


def test_a_feat_lasts_through_real_dice_a_correction_the_record_the_chronicle_and_a_backup(cast):
    herald, bout = final(cast, table_dice="deciding", revisited_falls_to_lose=1)
    cast.ride(bout, a=SMITE, b=STEADY)
    aldrics, brennas = need(cast.watcher, bout)
    assert aldrics == brennas - 4
    assert "Divine <Smite>!" in cast.watcher.reads("bout", bout.pk)
    cast.anna.tap("enter-die", open_ride(bout).pk, die="a.strike", face=1)
    cast.bram.tap("enter-die", open_ride(bout).pk, die="b.strike", face=1)
    bout.refresh_from_db()
    cast.dm.tap("correct-die", bout.pk, moved=bout.moved_tick, die=["a.strike"], face=[aldrics])
    record = json.loads(cast.dm.get("record", bout.pk).getvalue())
    assert record["rides"][0]["feats"] == {"a": "blow"}
    assert replay(record).state.outcome.winner == "a"
    told = "In ride 1, Aldric spends a feat on Divine <Smite> (a mighty blow), and Brenna falls."
    assert told in cast.watcher.reads("chronicle", herald.pk)
    again = restored(cast.dm, cast.dm.get("backup").getvalue())
    assert told in again.reads("chronicle", again.campaign.tournaments.get().pk)


def test_a_feat_that_was_spent_in_one_bout_is_gone_in_the_next_even_after_a_backup(cast):
    herald = cast.tourney([cast.aldric, cast.brenna, cast.knight("Cedric")], format="round-robin", **TERMS)
    first = herald.call(1, 2)
    cast.ride(first, 1, 1, a=STEADY | {"feat": "seat"})
    herald.intervene("declare", first, winner="a")
    assert "spends a feat on a firm seat, and stays in the saddle" in cast.bram.reads("chronicle", herald.pk)
    assert not is_offered(cast.anna, herald.call(1, 3))
    again = restored(cast.dm, cast.dm.get("backup").getvalue())
    second = Bout.objects.get(campaign=again.campaign, status="riding")
    assert not is_offered(come_back(again, "Anna"), second)
    assert is_offered(again, second)


@pytest.mark.parametrize(("deeds", "spent"), [([], []), (["give-feat"], [1]), (["give-feat", "take-feat"], [])])
def test_the_site_spends_only_a_feat_that_it_was_given(cast, deeds, spent):
    herald, bout = final(cast, cast.knight("Mordred", played_by="site"), revisited_falls_to_lose=1)
    assert "Give them a feat" in cast.dm.reads("entrant", herald.pk, herald.entrant(2).pk)
    for deed in deeds:
        herald.tend(2, deed)
    cast.anna.pick(bout, "a")
    assert [ride.number for ride in bout.rides.all() if ride.feats] == spent


def test_the_site_keeps_its_feat_for_a_ride_that_can_decide_and_spends_it_once_off_stage(cast):
    herald = cast.tourney([cast.knight(name, played_by="site") for name in ("Mordred", "Kay")], **TERMS)
    herald.tend(1, "give-feat")
    herald.ride_on()
    rides = list(Ride.objects.all())
    [spent] = [ride for ride in rides if ride.feats]
    assert spent.number == next(ride.number for ride in rides if ride.after.a.falls or ride.after.b.falls) + 1
    assert "already spent" in cast.dm.refused("tend", herald.pk, herald.entrant(1).pk, "take-feat")


def test_a_feat_goes_with_an_order_for_the_ride_that_was_named(cast):
    herald = cast.tourney([cast.aldric, cast.brenna], clock=86400, **TERMS)
    url = cast.anna.url("entrant-orders", herald.pk, herald.entrant(1).pk)
    rides = BeautifulSoup(cast.anna.get(url).text, "html.parser").find(attrs={"name": "rides"})["value"]
    orders = {"rides": rides, "order": "CP-4", "feat_after": 1, **BLOW}
    assert "your orders stop before it" in cast.anna.post(url, **orders).text
    cast.anna.submit(url, repeats="on", **orders)
    assert "Divine &lt;Smite&gt;" in cast.anna.get(url).text
    bout = herald.call(1, 2)
    for _ in range(3):
        with dice(1, 1):
            cast.bram.pick(bout, "b")
    assert [ride.number for ride in bout.rides.all() if ride.feats] == [2]
