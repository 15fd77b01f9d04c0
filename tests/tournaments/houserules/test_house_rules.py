import json

import pytest
from bs4 import BeautifulSoup
from django.core.files.uploadedfile import SimpleUploadedFile

from rules.house import as_foreseen
from rules.picks import Aim
from rules.revisited import LEAST_TOTALS, Revisited
from rules.sheet import Sheet
from rules.state import BoutState, KnightState
from tests.cast import words
from tests.forms import OpenForm
from tournaments.bouts.models import Bout
from tournaments.bouts.picking import postures
from tournaments.bouts.progress import MOST_RIDES
from tournaments.core import solver
from tournaments.houserules.models import HouseRules

FILE = {"format": "jousting-house-rules", "version": 1, "name": "Lent", "ruleset": "revisited", "options": {}}
SAFE_SEAT = {f"matrix_{aim}_4": -10 for aim in Aim}


def make(cast, name="Highmoor", source="revisited", **typed):
    form = OpenForm(cast.dm, "copy-rules", source)
    assert form.save(house_name=name, **typed), form.text
    return HouseRules.objects.get(name=name)


def upload(cast, content):
    content = content if isinstance(content, bytes) else json.dumps(content).encode()
    return cast.dm.post("house-rules", file=SimpleUploadedFile("theirs.json", content))


def effect(cast, **typed):
    values = OpenForm(cast.dm, "copy-rules", "revisited").values | typed
    return words(cast.dm.get("house-rules-effect", "revisited", **values).text)


def rules_page(actor, *page):
    link = BeautifulSoup(actor.html(*page), "html.parser").select_one("main a[href^='/rules/revisited/']")
    return actor.client.get(link["href"])


def test_the_effect_follows_the_typing(cast):
    assert "3 of 8 aims, 3 of 6 seats" in effect(cast)
    assert "6 of 8 aims, 5 of 6 seats" in effect(cast, matrix_CP_6=0, matrix_DF_4=8, matrix_SF_2=10)
    assert "could not finish" in effect(cast, **SAFE_SEAT)
    assert "Base against Lean Left: Give a whole number from -10 to 30." in effect(cast, matrix_BASE_3="x")


def test_the_effect_never_waits_behind_another(cast):
    with solver._aside_turn:
        assert "Working it out" in effect(cast, matrix_CP_6=1)


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ({"matrix_FP_5": "31"}, "Fess Pale against Shield High: Give a whole number from -10 to 30."),
        ({"results_B_4": "19"}, "Total for B at levels −3 to +3: It cannot be above the 18"),
        ({"house_name": "for POINTS"}, "There are already rules called “for POINTS”."),
        (SAFE_SEAT, "would never finish"),
    ],
)
def test_a_fault_is_named_and_the_typing_kept(cast, typed, said):
    form = OpenForm(cast.dm, "copy-rules", "revisited")
    response = cast.dm.client.post(form.url, form.values | {"matrix_CP_1": 7} | typed)
    assert said in words(response.text)
    assert BeautifulSoup(response.text, "html.parser").find(attrs={"name": "matrix_CP_1"})["value"] == "7"
    assert not HouseRules.objects.exists()


@pytest.mark.parametrize("source", ["birthright", "chainmail", "for_points"])
def test_any_rules_can_be_copied_and_ridden_under(cast, source):
    bout = cast.bout(ruleset=make(cast, source=source).key)
    assert "Highmoor" in cast.anna.reads("bout", bout.pk)
    assert bout.ruleset_key == source.replace("for_points", "revisited")


def test_the_chances_and_the_seats_words_follow_the_tables(cast):
    house = make(cast, matrix_HELM_1=30)
    values = OpenForm(cast.dm, "new-bout", having="ruleset").values | {"ruleset": house.key}
    assert "Chances under Highmoor" in words(cast.dm.get("new-bout", **values).text)
    book, changed = (postures(rules)[0].open_to for rules in (Revisited(), house.ruleset))
    assert changed == (Aim.HELM, *book)


def test_two_editors_keep_each_others_cells(cast):
    house = make(cast)
    one, other = (OpenForm(cast.dm, "edit-house-rules", house.pk) for _ in range(2))
    assert one.save(matrix_FP_5=6)
    assert other.save(matrix_FP_1=8)
    assert HouseRules.objects.get().rules["options"]["matrix"] == {"FP": [8, 2, 4, 9, 6, 4]}


def test_a_bout_and_its_rules_page_outlive_an_edit_and_a_deletion(cast):
    house = make(cast, "<i>Highmoor</i>", matrix_CP_4=19, injury_chance=0)
    bout = cast.bout(ruleset=house.key)
    assert OpenForm(cast.dm, "edit-house-rules", house.pk).save(matrix_CP_4=0)
    assert "does not name" in cast.dm.refused("delete-house-rules", house.pk)
    cast.dm.destroy("delete-house-rules", house)
    assert "<i>Highmoor</i> · one fall decides" in cast.anna.reads("bout", bout.pk)
    page = rules_page(cast.anna, "bout", bout.pk)
    assert "Chief Pale against Steady Seat 4 19" in words(page.text)
    assert "<i>" not in page.text
    crib = cast.anna.client.get(BeautifulSoup(page.text, "html.parser").select_one("a[href*=crib]")["href"])
    assert [cell.text for cell in BeautifulSoup(crib.text, "html.parser").select(".is-changed")] == ["19"]
    cast.ride(bout, 1, 1, 50, 50)
    assert bout.rides.first().after.a.falls == 1


@pytest.mark.parametrize("house", ["{", "[]", '{"rides": 10}', '{"house_name": 5}'])
def test_a_rules_page_with_a_broken_address_is_not_found(client, db, house):
    assert client.get("/rules/revisited/", {"house": house}).status_code == 404


def test_house_rules_kill_only_when_the_bout_is_asked_to(cast):
    house = make(cast)
    assert house.ruleset.can_kill
    assert cast.bout(ruleset=house.key, **{f"{house.key}_deadly": True}).ruleset.can_kill
    values = OpenForm(cast.dm, "new-bout", having="ruleset").values
    assert values["ruleset"] == house.key
    assert f"{house.key}_deadly" not in values


def test_amending_a_draft_keeps_the_rules_that_it_has(cast):
    house = make(cast, falls_to_lose=2)
    herald = cast.draft([cast.aldric, cast.brenna], ruleset=house.key, final_falls=3)
    assert OpenForm(cast.dm, "amend", herald.pk).values["ruleset"] == house.key
    assert OpenForm(cast.dm, "edit-house-rules", house.pk).save(rides=2)
    form = OpenForm(cast.dm, "amend", herald.pk)
    assert "Highmoor (as it was)" in form.text
    assert form.save(name="Renamed")
    rules = herald.open().call(1, 2).ruleset
    assert (rules.name, rules.falls_to_lose, rules.rides) == ("Highmoor", 3, 0)


def test_a_tourney_for_points_shows_its_score_and_has_no_longer_final(cast):
    herald = cast.tourney([cast.aldric, cast.brenna], ruleset="for_points", final_falls=3)
    assert not herald.tournament.longer_rules
    assert "After 3 rides the most points wins" in words(rules_page(cast.watcher, "tourney", herald.pk).text)
    bout = herald.call(1, 2)
    for _ in range(3):
        cast.ride(bout, 12, 12)
    shown = cast.anna.reads("bout", bout.pk)
    for said in ("For points", "40/40 hp", "3 points", "The points are level, so the bout goes on."):
        assert said in shown
    cast.ride(bout, 12, 1)
    assert (bout.winner, bout.reason) == ("a", "points")
    assert "ends 4 points to 3" in cast.anna.reads("chronicle", herald.pk)


def test_the_yard_and_a_challenge_offer_house_rules_without_deaths(cast):
    house = make(cast, matrix_CP_6=0)
    cast.anna.submit("yard", ruleset=house.key, temper="champion")
    cast.anna.submit("challenge", ruleset=house.key, opponent=cast.brenna.pk)
    ridden_under = [(each.ruleset.name, each.ruleset) for each in Bout.objects.all()]
    assert ridden_under == [("Highmoor", house.ruleset.bloodless())] * 2


def test_knights_who_cannot_hurt_each_other_stop_at_the_limit_off_stage(cast):
    only_equals = {row: [60, 60, 60, totals[3], 60, 60, 60] for row, totals in LEAST_TOTALS.items()}
    upload(cast, FILE | {"options": {"results": only_equals}})
    field = [cast.knight(name, level=level, played_by="site") for name, level in (("Low", 1), ("High", 9))]
    herald = cast.tourney(field, ruleset=HouseRules.objects.get().key)
    herald.ride_on()
    bout = Bout.objects.get()
    assert (bout.status, bout.rides.count()) == ("riding", MOST_RIDES + 1)
    assert "have ridden 200 times with no winner" in cast.dm.reads("console", herald.pk)


def test_the_site_picks_for_a_long_bout_as_for_a_short_one():
    long, sheet = Revisited(rides=9), Sheet("A")
    leading = BoutState(KnightState(sheet, points=20), KnightState(sheet), joust_rides=5)
    assert as_foreseen(long, leading) == as_foreseen(long, long.start(sheet, sheet))
    assert as_foreseen(long, leading).joust_rides == 6
    assert as_foreseen(Revisited(rides=8), leading) == leading


def test_a_file_carries_the_rules_to_another_dm(cast):
    house = make(cast, "Tjost på Öland", rides=2, results_U_4=21)
    assert upload(cast, cast.dm.get("download-house-rules", house.pk).content).status_code == 302
    copy = HouseRules.objects.last()
    assert (copy.name, copy.rules) == ("Tjost på Öland (2)", house.rules)


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b"name,level", "it is damaged"),
        (b"[" * 60_000, "it is damaged"),
        (b" " * 70_000, "it is over 64 KB"),
        ({"format": "jousting-campaign"}, "it holds something other than house rules"),
        (FILE | {"version": 2}, "it is version 2"),
        (FILE | {"name": " "}, "its name is blank"),
        (FILE | {"options": {"ride": 3}}, "Chainmail Revisited has no option 'ride'"),
        (FILE | {"options": {"matrix": {"FP": [9, 2, 4, 9, 99, 4]}}}, "matrix: row FP, column 5 must be"),
    ],
    ids=range(8),
)
def test_a_bad_file_is_refused_by_name(cast, content, said):
    assert f"“theirs.json” was not added: {said}" in words(upload(cast, content).text)
    assert not HouseRules.objects.exists()


def test_the_bridge_is_held_under_house_rules(cast):
    house = make(cast, rides=1)
    cast.dm.submit("new-tourney", preset="hold-the-bridge", holder="Brenna", challenger="Aldric", ruleset=house.key)
    rules = Bout.objects.get().ruleset
    assert (rules.name, rules) == ("Highmoor", house.ruleset.bloodless())
