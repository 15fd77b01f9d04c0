import json

import pytest

from tests.cast import SAFE, new_dm, open_ride, words
from tests.tournaments.backups.saga import restored
from tournaments.bouts.models import Bout
from tournaments.core import limits


def enter(actor, temper="squire"):
    url = actor.submit("yard", ruleset="birthright", temper=temper).url
    return next(bout for bout in Bout.objects.all() if bout.get_absolute_url() == url)


def offers(actor, bout):
    return f'href="{bout.get_absolute_url()}"' in actor.get("yard").text


@pytest.fixture
def co_dm(cast):
    other = new_dm("nimue")
    cast.campaign.dms.add(other.user)
    other.campaign = cast.campaign
    return other


def test_an_unfinished_bout_is_kept_and_offered_to_its_rider(cast):
    first, second = enter(cast.anna), enter(cast.anna, "habit")
    assert list(Bout.objects.all()) == [first, second]
    assert [offers(actor, first) for actor in (cast.anna, cast.bram, cast.dm)] == [True, False, False]


def test_entering_twice_makes_one_bout_until_it_has_begun(cast):
    first = enter(cast.anna)
    assert enter(cast.anna) == first
    cast.anna.pick(first, "a", {})
    assert enter(cast.anna) != first


def test_only_its_rider_abandons_a_bout(cast, co_dm):
    hers, the_dms, real = enter(cast.anna), enter(cast.dm), cast.bout()
    for actor, bout in ((cast.bram, hers), (cast.dm, hers), (co_dm, the_dms), (cast.anna, real)):
        actor.submit("yard", abandon=bout.pk)
    cast.anna.submit("yard", abandon="9" * 30)
    assert Bout.objects.count() == 3
    for _ in range(2):
        cast.anna.submit("yard", abandon=hers.pk)
    assert list(Bout.objects.all()) == [the_dms, real]


def test_one_dms_entering_does_not_touch_anothers(cast, co_dm, monkeypatch):
    monkeypatch.setattr("tournaments.bouts.yard.YARD_BOUTS_KEPT", 0)
    finished = enter(cast.dm)
    cast.dm.tap("yield", open_ride(finished).pk, side="a")
    theirs = enter(co_dm)
    assert list(Bout.objects.all()) == [finished, theirs]
    ours = enter(cast.dm)
    assert list(Bout.objects.all()) == [theirs, ours]
    assert [offers(actor, theirs) for actor in (co_dm, cast.dm)] == [True, False]


def test_a_full_yard_asks_before_anything_goes_and_stops_no_challenge(cast, monkeypatch):
    monkeypatch.setattr(limits, "OPEN_PRACTICE_PER_GUEST", 1)
    bout = enter(cast.anna)
    refusal = cast.anna.post("yard", ruleset="chainmail", temper="habit").text
    assert "Finish or abandon one first" in words(refusal)
    assert bout.get_absolute_url() in refusal
    cast.anna.submit("challenge", opponent=cast.brenna.pk, ruleset="chainmail")


def test_the_yards_foes_can_be_studied_from_bout_to_bout(cast):
    for actor in (cast.anna, cast.bram):
        actor.submit("yard", ruleset="chainmail", temper="habit")
        actor.pick(Bout.objects.last(), "a", SAFE)
    assert cast.bram.get("study", Bout.objects.last().pk, side="a").context["past"]["rides"] == 2


@pytest.mark.parametrize("is_older", [False, True])
def test_a_backup_tells_the_yard_from_a_challenge(cast, is_older):
    enter(cast.anna)
    cast.anna.submit("challenge", opponent=cast.brenna.pk, ruleset="chainmail")
    backup = cast.dm.get("backup").json()
    for bout in backup["bouts"]:
        if is_older:
            del bout["is_in_the_yard"]
        else:
            bout["title"] = "Retitled"
    copy = restored(new_dm("nimue"), json.dumps(backup).encode()).campaign
    assert [bout.is_in_the_yard for bout in copy.bouts.all()] == [True, False]
