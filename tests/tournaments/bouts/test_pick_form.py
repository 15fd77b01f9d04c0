"""What the pick form and Study tell a rider."""

import pytest
from bs4 import BeautifulSoup

from rules.chainmail import CELLS
from tests.cast import SAFE, dice, open_ride, words
from tournaments.bouts.models import Bout


def rider_controls(actor, bout):
    return BeautifulSoup(actor.get("bout", bout.pk).text, "html.parser").select_one("#rider_controls")


def rides_studied(actor, bout):
    return actor.get("study", bout.pk, side="a").context["past"]["rides"]


@pytest.mark.parametrize("ruleset", ["chainmail", "revisited"])
def test_each_seat_says_everywhere_that_it_is_open(cast, ruleset):
    seats = rider_controls(cast.anna, cast.bout(ruleset=ruleset)).select(".posture")
    assert words(str(seats[4])) == "Shield High Open: helm, top, centre, base"
    assert words(str(seats[3])) == "Steady Seat Open: centre; helm can be struck"
    for column, seat in enumerate(seats):
        marked = [mark["class"][0] for mark in seat.select(".is-open")]
        assert marked == [f"is-{aim.lower()}" for aim, row in CELLS.items() if "U" in row[column]]


@pytest.mark.parametrize(("ruleset", "named"), [("chainmail", "Aldric: ride 1."), ("birthright", "Charge! Aldric")])
def test_with_both_knights_on_one_phone_the_form_names_the_knight(cast, ruleset, named):
    cast.dm.submit("move-seat", cast.brenna.pk, guest=cast.anna.guest.pk)
    assert named in words(str(rider_controls(cast.anna, cast.bout(ruleset=ruleset))))


def test_one_device_is_passed_back_after_a_ride(cast):
    bout = cast.bout(ruleset="chainmail", one_device=True)
    assert "Pass this" not in cast.dm.reads("bout", bout.pk)
    for side in "ab":
        cast.dm.pick(bout, side, SAFE)
    assert "Pass this back to Aldric" in cast.dm.reads("bout", bout.pk)
    cast.dm.pick(bout, "a", SAFE)
    assert "Pass this to Brenna" in cast.dm.reads("bout", bout.pk)


@pytest.mark.parametrize(
    ("helm", "played_by", "bare"), [("none", "player", True), ("protective", "player", False), ("none", "dm", False)]
)
def test_a_foe_is_drawn_bareheaded_where_the_sheet_is_open(cast, helm, played_by, bare):
    bout = cast.bout(b=cast.knight("Foe", helm=helm, played_by=played_by))
    assert ("bare-head" in rider_controls(cast.anna, bout).select_one(".foe-helm")["src"]) == bare


def test_a_private_foe_is_drawn_bareheaded_once_all_have_seen_the_helm_go(cast):
    bout = cast.bout(b=cast.knight("Foe", helm="fragile", played_by="dm"))
    cast.anna.pick(bout, "a", {"aim": "HELM", "position": 4})
    with dice(12, 1):
        cast.dm.pick(bout, "b")
    assert "bare-head" in rider_controls(cast.anna, bout).select_one(".foe-helm")["src"]
    assert "bare-head" in cast.anna.get("study", bout.pk, side="a").text


def test_study_counts_no_practice_for_a_real_foe(cast):
    cast.bram.submit("yard", ruleset="chainmail", temper="squire")
    cast.bram.pick(Bout.objects.last(), "a")
    cast.anna.submit("challenge", opponent=cast.brenna.pk, ruleset="chainmail")
    friendly = Bout.objects.last()
    cast.bram.tap("answer-challenge", friendly.pk, answer="yes")
    cast.ride(friendly, a=SAFE, b=SAFE)
    bout = cast.bout(ruleset="chainmail")
    assert rides_studied(cast.anna, bout) == 0
    cast.ride(bout, a=SAFE, b=SAFE)
    assert rides_studied(cast.anna, bout) == 1


def test_study_counts_only_picks_under_the_bouts_ruleset(cast):
    studied = []
    for ruleset, faces in (("chainmail", ()), ("revisited", (1, 1)), ("chainmail", ())):
        bout = cast.bout(ruleset=ruleset)
        studied.append(rides_studied(cast.anna, bout))
        cast.ride(bout, *faces, a=SAFE, b=SAFE)
        cast.anna.tap("yield", open_ride(bout).pk, side="a")
    assert studied == [0, 0, 1]


def test_a_hint_gives_both_the_helm_and_the_lance(cast):
    study = BeautifulSoup(cast.dm.get("study", cast.bout().pk, side="a").text, "html.parser")
    helm_against_steady_seat = study.select(".hints tbody tr")[0].select("td")[3]
    assert words(str(helm_against_steady_seat)) == "15% helm 45% ✕20%"
