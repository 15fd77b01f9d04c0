import json
from random import Random

import pytest
from django.urls import reverse
from django.utils import timezone

from rules.draws import Format
from tests.cast import Actor, dice, new_dm, open_ride
from tests.tournaments.backups.saga import (
    come_back,
    herald_of,
    live_a_saga,
    pages,
    restored,
    sample,
    upload,
)
from tournaments.backups.format import VERSION
from tournaments.bouts.models import Bout, Ride, Rider
from tournaments.core.chance import chance_from
from tournaments.core.live import Moment
from tournaments.interventions.reinstating import Reinstatement
from tournaments.wagers.purses import purses


def derived(campaign):
    """What came of the rides, which no page shows in full."""
    rides = Ride.objects.filter(bout__campaign=campaign).exclude(status="voided").order_by("bout", "number")
    # A restore gives every voided bout an open ride, in case the order that voided it is taken back.
    rides = rides.exclude(status="picking", bout__status="voided")
    riders = Rider.objects.filter(bout__campaign=campaign).order_by("bout", "side")
    return (
        list(rides.values_list("number", "status", "events", "state_after", "awaited")),
        list(riders.values_list("hp_after", "died", "lance_lost", "helm_lost")),
    )


@pytest.mark.long
def test_a_restored_campaign_reads_the_same_from_the_middle_of_a_tourney(cast):
    herald = live_a_saga(cast)
    backup = cast.dm.get("backup").content
    dm = restored(new_dm("nimue"), backup)
    assert dm.get("backup").content == backup
    assert derived(dm.campaign) == derived(cast.campaign)
    cast.dm.get("hall")
    assert pages(dm, as_dm=True) == pages(cast.dm, as_dm=True)
    cast.watcher.get("hall")
    seen_by_a_guest = pages(come_back(dm, "Wilma"), as_dm=False)
    assert seen_by_a_guest == pages(cast.watcher, as_dm=False)
    assert "The Black Knight" in "".join(seen_by_a_guest)
    assert "cut girth" not in "".join(seen_by_a_guest)
    gold = [
        [(purse.guest.name, purse.gold) for purse in purses(each.tournament, Moment())]
        for each in (herald, herald_of(dm, "Midsummer Tourney"))
    ]
    assert gold[0] == gold[1] == [("Wilma", 115), ("Anna", 100), ("Bram", 100)]


@pytest.mark.parametrize("version", range(1, VERSION + 1))
def test_play_goes_on_from_the_sample_of_every_version(db, version):
    dm = restored(new_dm("nimue"), sample(version))
    herald, anna, bram = herald_of(dm, "Midsummer Tourney"), come_back(dm, "Anna"), come_back(dm, "Bram")
    assert "Aldric" in dm.reads("chronicle", herald_of(dm, "Spring Cup").pk)
    assert herald_of(dm, "Spring Cup").now.draw.champion == 1
    semi_final = dm.campaign.bouts.get(kind="tourney", status="riding")
    assert "So far: Brenna's strike 20" in bram.reads("bout", semi_final.pk)
    with dice(50):
        dm.tap("enter-die", open_ride(semi_final).pk, die="b.strike", face=1)
    final = herald.call(1, 2)
    assert final.called_tick > max(bout.moved_tick for bout in dm.campaign.bouts.exclude(pk=final.pk))
    anna.pick(final, "a")
    bram.pick(final, "b")
    anna.tap("enter-die", open_ride(final).pk, die="a.strike", face=1)
    with dice(50):
        bram.tap("enter-die", open_ride(final).pk, die="b.strike", face=20)
    assert herald.now.draw.champion == 2


def test_an_interventions_sentence_decides_nothing(db):
    reworded = sample(3)
    for each in reworded["interventions"]:
        each["text"] = "withdraws."
    again, plain = restored(new_dm("nimue"), reworded), restored(new_dm("viviane"), sample(3))
    assert again.get("backup").content == plain.get("backup").content
    assert "is disqualified: a spiked lance" in again.reads("tourney", herald_of(again, "Winter Swiss").pk)


def test_the_dms_last_tick_can_still_be_taken_back(cast):
    herald = cast.tourney([cast.aldric, cast.brenna], more=2, ruleset="revisited")
    first = herald.call(1, 4)
    with dice(20, 1, 50):
        cast.anna.pick(first, "a")
    herald.beats(2, 3)
    gear = {"lance_bonus": 0, "shield_bonus": 0, "helm": "none"}
    cast.dm.submit("entrant", herald.pk, herald.entrant(1).pk, mend="", hp=9, **gear)
    cast.anna.pick(herald.call(1, 2), "a")
    assert len(herald.intervene("undo-ride", first)) == 2
    dm = restored(new_dm("nimue"), cast.dm.get("backup").content)
    for each in (herald, again := herald_of(dm, "Harvest Tourney")):
        each.intervene("take-back", each.dm.campaign.bouts.first())
    assert list(again.now.riding) == ["main-2-1"]
    assert again.now.states[1].sheet.hp == 9
    assert derived(dm.campaign) == derived(cast.campaign)
    assert open_ride(dm.campaign.bouts.last()).picks == {}


def _meddle(herald, random):
    """One thing that a DM might do. Many are refused, which is as good a test."""
    dm, now = herald.dm, herald.now
    entrant, bout = herald.entrant(random.choice(list(now.entrants))), None
    if bouts := list(Bout.objects.filter(fixture__tournament=herald.pk).exclude(status="voided")):
        bout = random.choice(bouts[-4:])
    deed = random.choice([*["call"] * 5, "round", "round", "tend", "tend", "order", "order", "take-back"])
    if deed == "call" and now.uncalled:
        match = random.choice(now.uncalled)
        dm.attempt("call", herald.pk, ticket=herald.ticket(match.a, match.b), then=random.choice(["ride"] * 4 + [""]))
    elif deed == "round":
        dm.attempt("pair-round", herald.pk, len(herald.tournament.pairings) + 1)
        dm.attempt("play-off", herald.pk)
    elif deed == "tend":
        deed = random.choice(["heal", "withdraw", "disqualify", "reinstate", "reinstate"])
        effect = Reinstatement.of(now, now.states[entrant.seed]).revision
        dm.attempt("tend", herald.pk, entrant.pk, deed, reason="a spike", effect=effect)
    elif bout:
        route = (
            deed if deed == "take-back" else random.choice(["undo-ride", "reopen", "declare", "declare", "put-back"])
        )
        order = {"moved": bout.moved_tick, "winner": random.choice(["a", "b", "nobody"])}
        if (asked := dm.post(route, bout.pk, **order)).status_code == 200:
            dm.post(route, bout.pk, **order, fallout=asked.context["consequences"].revision)


@pytest.mark.parametrize("format", Format)
@pytest.mark.long
def test_whatever_a_dm_does_can_be_restored(cast, format):
    random, keeper = Random(format.value), new_dm("nimue")
    with chance_from(random):
        herald = cast.tourney(format=format, more=5, ruleset="birthright", wounds_carry=True, third_place=True)
        for _ in range(8):
            for _ in range(6):
                _meddle(herald, random)
            backup = cast.dm.get("backup").content
            dm = restored(keeper, backup)
            assert dm.get("backup").content == backup
            assert derived(dm.campaign) == derived(cast.campaign)
            assert herald_of(dm, "Harvest Tourney").now.draw == herald.now.draw
            dm.destroy("delete-campaign")


def test_a_restored_campaign_has_its_own_door_and_no_devices(cast):
    dm = restored(cast.dm, cast.dm.get("backup").content)
    assert dm.campaign.name == "Morgan's campaign (restored)"
    assert list(dm.campaign.dms.all()) == [cast.dm.user]
    assert dm.campaign.join_code != cast.campaign.join_code
    assert not dm.campaign.guests.exclude(devices=None)
    assert cast.anna.get(dm.campaign.get_absolute_url()).status_code == 404
    assert "Aldric" in come_back(dm, "Anna").reads("hall")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_backup_survives_a_text_editor(db, encoding):
    text = json.dumps(sample(), indent=2, ensure_ascii=False).replace("\n", "\r\n")
    edited, plain = restored(new_dm("nimue"), text.encode(encoding)), restored(new_dm("viviane"), sample())
    assert edited.get("backup").content == plain.get("backup").content


def test_a_clock_that_ran_ahead_leaves_nothing_untold(db):
    backup = sample()
    backup["bouts"][0]["over_at"] = backup["bouts"][0]["rides"][-1]["told_at"] = "9999-12-31T23:59:59-12:00"
    assert restored(new_dm("nimue"), backup).campaign.bouts.first().over_at <= timezone.now()


def test_only_a_dm_backs_up_or_restores(cast):
    for stranger in (cast.anna, new_dm("nimue"), Actor()):
        assert stranger.get(cast.dm.url("backup")).status_code == 404
    assert upload(cast.anna, sample()).url.startswith(reverse("login"))
    assert cast.dm.get("backup").headers["Content-Disposition"].startswith('attachment; filename="morgans-campaign-2')
