"""A ruleset that is only registered works everywhere, with no line of the site written for it."""

import pytest
from django.urls import reverse

from rules import rulesets
from rules.record import replay
from tests.cast import Actor, dice, new_dm, open_ride, words
from tests.quintain import Quintain
from tests.tournaments.backups.saga import restored
from tournaments.bouts.models import Bout


@pytest.fixture(autouse=True)
def registered():
    rulesets.register(Quintain)
    yield
    del rulesets.RULESETS["quintain"]


def test_the_forms_offer_it_and_check_its_options(cast):
    assert f"{Quintain.in_short} Guard What a thrust must beat." in cast.dm.reads("new-bout")
    refusal = cast.dm.post("new-bout", a=cast.aldric.pk, b=cast.brenna.pk, ruleset="quintain", quintain_guard=5)
    assert list(refusal.context["form"].errors) == ["quintain_guard"]
    assert cast.bout(ruleset="quintain", quintain_guard=2).ruleset == Quintain(guard=2)
    assert "One fall decides, nobody can die, the site rolls. House rules: guard 2." in cast.anna.reads("yard")


def test_a_bout_is_picked_rolled_told_and_recorded(cast):
    bout = cast.bout(ruleset="quintain", table_dice="deciding")
    assert "Lean Left Open: helm" in cast.anna.reads("bout", bout.pk)
    cast.ride(bout)
    assert "Roll a d6 for Aldric's thrust" in cast.anna.reads("bout", bout.pk)
    ride = open_ride(bout).pk
    cast.anna.tap("enter-die", ride, die="a.thrust", face=6)
    cast.bram.tap("enter-die", ride, die="b.thrust", face=2)
    told = cast.watcher.reads("bout", bout.pk)
    for said in ("You rolled 6, and unhorsed your foe!", "Brenna rolled 2, and missed.", "Thrust: die 6, to beat 3"):
        assert said in told
    assert "Aldric won the bout." in words(Actor().client.get(reverse("table", args=[cast.campaign.table_key])).text)
    assert replay(cast.anna.get("record", bout.pk).json()).state.outcome.winner == "a"


def test_a_mask_withholds_all_but_its_dice(cast):
    bout = cast.bout(ruleset="quintain")
    bout.riders.filter(side="b").update(alias="The Black Knight")
    cast.ride(bout, 1, 2)
    told = cast.anna.reads("bout", bout.pk)
    assert "Thrust: die 1" in told
    assert "to beat" not in told


def test_its_odds_are_quoted_and_guide_the_champion(cast):
    veteran = cast.knight("Veteran", level=12)
    weighed = cast.dm.get("new-bout", a=veteran.pk, b=cast.aldric.pk, ruleset="quintain", quintain_guard=4)
    assert [corner["win"] for corner in weighed.context["corners"]] == pytest.approx([5 / 7, 2 / 7])
    cast.anna.submit("yard", ruleset="quintain", temper="champion")
    bout = Bout.objects.get()
    assert "Helm 67% 67% 67% 50% 67% 67%" in words(cast.anna.get("study", bout.pk, side="a").text)
    with dice(1, 1):
        cast.anna.pick(bout, "a")
    assert "against Steady Seat" in cast.anna.reads("bout", bout.pk)


def test_a_tourney_is_ridden_out_chronicled_and_backed_up(cast):
    herald = cast.tourney(more=4, ruleset="quintain", quintain_guard=2, wagers=True)
    herald.ride_on()
    assert herald.now.draw.finished
    chronicle = cast.dm.reads("chronicle", herald.pk)
    assert "Quintain" in chronicle
    copy = restored(new_dm("nimue"), cast.dm.get("backup").content).campaign
    assert copy.tournaments.get().ruleset == Quintain(guard=2)
    rides = [[ride.events for bout in each.bouts.all() for ride in bout.rides.all()] for each in (cast.campaign, copy)]
    assert rides[0] == rides[1]


def test_the_rulebook_has_pages_for_it(cast):
    assert Quintain.in_short in cast.anna.reads(reverse("rules"))
    assert "Guard (2 to 4; normally 3) What a thrust" in cast.anna.reads(reverse("ruleset", args=["quintain"]))
    assert "One fall decides." in cast.anna.reads(reverse("crib", args=["quintain"]))
