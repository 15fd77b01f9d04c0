"""A release's database and its backup open whole, and play goes on from them.

Every release's `make.py` plays the campaign of fe73c52's, and may add to it.
"""

import json
import subprocess
import sys
from copy import deepcopy
from random import Random

import pytest
from django.urls import reverse

from tests.cast import SAFE, Actor, dice, open_ride
from tests.releases.shown import shown
from tests.releases.told import told
from tests.server import ROOT
from tests.tournaments.backups.saga import come_back, herald_of, pages, restored
from tests.tournaments.chronicle.conftest import Sheets
from tournaments.campaigns.models import Campaign
from tournaments.core.chance import chance_from
from tournaments.core.live import Moment
from tournaments.wagers.purses import purses

GUESTS = ("Anna", "Bram", "Wilma")


@pytest.fixture
def with_their_cookies(release, upgraded):
    people = {who: Actor(Campaign.objects.get()) for who in release.site["cookies"]}
    for who, actor in people.items():
        actor.client.cookies.load(release.site["cookies"][who])
    return people


@pytest.fixture(params=["database", "backup"])
def people(request, release, with_their_cookies):
    if request.param == "database":
        return with_their_cookies
    dm = restored(with_their_cookies["dm"], (release.folder / "backup.json").read_bytes())
    return {"dm": dm} | {name: come_back(dm, name) for name in GUESTS}


def as_far_as(old, new):
    """`new`, without the keys that have been added since `old`."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: as_far_as(old[key], new[key]) for key in old if key in new}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [as_far_as(*pair) for pair in zip(old, new, strict=True)]
    return new


def test_it_shows_what_the_release_showed(release, people):
    then, now = deepcopy(release.shown), shown(people["dm"], people["Wilma"])
    if release.name == "fe73c52":
        # It left a disqualified winner in first place.
        for export in then["exports"]["Tainted Cup"].values():
            export["standings"] = [{"seed": seed, "place": place} for place, seed in enumerate([2, 1, 3, 4], 1)]
    for part in then:
        assert as_far_as(then[part], now[part]) == then[part], part


def test_its_logs_chronicles_and_standings_say_the_same(release, people):
    assert told(people["dm"], people["Wilma"]) == release.told


def test_the_rules_command_still_replays_its_records(release):
    records = [record["dm"] for record in release.shown["records"] if record["dm"]]
    lines = "\n".join(map(json.dumps, records))
    done = subprocess.run(
        [sys.executable, "-m", "rules", "replay"], input=lines, capture_output=True, text=True, cwd=ROOT
    )
    assert done.returncode == 0, done.stdout
    assert len(done.stdout.splitlines()) == len(records)


@pytest.mark.long
def test_every_page_opens_and_secrets_are_kept(people):
    for_dm, for_guest = " ".join(pages(people["dm"], as_dm=True)), " ".join(pages(people["Wilma"], as_dm=False))
    assert "The Black Knight" in for_guest
    for secret in ("Mordred", "A cut girth"):
        assert secret in for_dm
        assert secret not in for_guest


def test_every_way_in_still_works(release, with_their_cookies):
    campaign, newcomer = Campaign.objects.get(), Actor(Campaign.objects.get())
    for link in (
        reverse("table", args=[campaign.table_key]),
        campaign.tournaments.get(name="Spring Cup").shared_link.get_absolute_url(),
    ):
        assert newcomer.get(link).status_code == 200
    assert newcomer.submit(reverse("join"), code=campaign.join_code).url == campaign.door_path
    assert newcomer.get("settings").status_code == 404
    newcomer.submit(reverse("login"), username=release.site["dm"], password=release.site["password"])
    assert newcomer.get("settings").status_code == 200
    assert with_their_cookies["Anna"].get("hall").context["viewer"].guest.name == "Anna"


def test_the_waiting_pick_and_the_half_rolled_dice_resolve_and_the_bet_pays(request, people):
    dm = people["dm"]
    herald = herald_of(dm, "Midsummer Tourney")
    waiting, rolling = dm.campaign.bouts.filter(fixture__tournament=herald.pk)
    if request.node.callspec.params["people"] == "backup":
        assert open_ride(waiting).picks == {}
        people["Anna"].pick(waiting, "a", {"aim": "FP", "position": 4})
    dm.pick(waiting, "b")
    people["Anna"].tap("enter-die", open_ride(waiting).pk, die="a.strike", face=20)
    for bout in (waiting, rolling):
        with dice(99):
            dm.tap("enter-die", open_ride(bout).pk, die="b.strike", face=1)
    assert dm.get("record", waiting.pk).json()["rides"][0]["picks"]["a"] == {"aim": "FP", "position": 4}
    assert {purse.guest.name: purse.gold for purse in purses(herald.tournament, Moment())}["Wilma"] == 140
    herald.beats(2, 1)
    assert "Brenna is champion" in people["Bram"].reads("chronicle", herald.pk)


def test_the_bout_in_the_yard_goes_on(people):
    bout = people["dm"].campaign.bouts.filter(kind="practice", status="riding").last()
    assert bout.get_absolute_url() in people["Wilma"].get("yard").text
    people["Wilma"].pick(bout, "a", SAFE)
    assert bout.rides.filter(status="resolved").count() == 1


def test_the_half_ridden_tourneys_end_and_the_draft_opens(people):
    dm = people["dm"]
    with chance_from(Random(1)):
        for name in ("Lent League", "Whitsun Double", "Winter Swiss"):
            herald = herald_of(dm, name)
            if name == "Winter Swiss":
                dm.tap("pair-round", herald.pk, 2)
            while herald.now.uncalled:
                herald.ride_on()
            assert dm.get("export", herald.pk).json()["finished"], name
    assert herald_of(dm, "Next Year").open().now.uncalled


def test_the_dms_last_tick_can_be_taken_back(people):
    herald = herald_of(people["dm"], "Midsummer Tourney")
    undone = herald.dm.campaign.bouts.filter(fixture__tournament=herald.pk).last()
    herald.intervene("undo-ride", undone)
    herald.intervene("take-back", undone)
    assert open_ride(undone).dice == {"a.strike": 20}


def test_applied_wounds_undo_in_any_order(people):
    dm = people["dm"]
    gear, death, grudge = (
        Sheets(dm, bout.pk, "bout-aftermath", "bout-aftermath") for bout in dm.campaign.bouts.filter(kind="single")
    )
    spring = Sheets(dm, herald_of(dm, "Spring Cup").pk)

    def sheet(name):
        return dm.campaign.knights.get(name=name).sheet

    left = []
    for tap in (spring.undo, spring.apply, grudge.undo, spring.undo):
        tap()
        left.append(sheet("Brenna").hp)
    # She lost 10, rested 2 and lost 20. Without the first wound, the rest had nothing to heal.
    assert left == [20, 10, 30, 40]
    gear.undo()
    death.undo()
    assert (sheet("Lancer").lance_bonus, sheet("Showy").helm, sheet("Showy").hp, sheet("Doomed").hp) == (
        1,
        "fragile",
        40,
        40,
    )


@pytest.mark.long
def test_it_can_be_backed_up_and_restored_again(with_their_cookies):
    dm = with_their_cookies["dm"]
    again = restored(dm, dm.get("backup").content)
    assert shown(again, come_back(again, "Wilma")) == shown(dm, with_their_cookies["Wilma"])
