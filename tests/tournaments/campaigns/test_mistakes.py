"""A player's slips at the door and with their knight, and the ways back from them."""

import pytest
from django.urls import reverse

from tests.cast import Actor, open_ride, words
from tests.forms import OpenForm


@pytest.fixture
def knocking(cast):
    phone = Actor(cast.campaign)
    phone.submit(reverse("this-is-me", args=[cast.campaign.join_key, cast.anna.guest.pk]))
    return phone


def door(actor):
    return words(actor.get(actor.campaign.door_path).text)


def test_a_tap_on_the_wrong_name_is_cancelled(cast, knocking):
    claim, cancel = cast.anna.guest.claims.get(), reverse("withdraw-claim", args=[cast.campaign.join_key])
    Actor().submit(cancel)
    assert "Cancel: that is not me" in door(knocking)
    knocking.submit(cancel)
    assert "did not let" not in door(knocking)
    assert "cancelled" in cast.dm.refused("answer-claim", claim.pk, answer="yes")


def test_a_refused_device_is_told_once(cast, knocking):
    assert "did not let" not in door(knocking)
    cast.dm.tap("answer-claim", cast.anna.guest.claims.get().pk)
    assert "The DM did not let this device in" in door(knocking)
    assert "did not let" not in door(knocking)


def test_the_door_and_the_hall_say_how_to_scan(cast):
    assert "Control Centre" in door(Actor(cast.campaign))
    assert "Control Centre" in cast.dm.reads("hall")


def test_a_knight_given_up_is_free_and_leaves_no_pick_behind(cast):
    bout = cast.bout()
    cast.anna.pick(bout, "a")
    assert "You do not play Aldric" in cast.bram.refused("give-up-knight", cast.aldric.pk)
    cast.anna.tap("give-up-knight", cast.aldric.pk)
    assert list(cast.campaign.knights.free()) == [cast.aldric]
    assert open_ride(bout).picks == {}


def test_giving_up_does_not_name_a_hidden_knight(cast):
    assert cast.anna.attempt("give-up-knight", cast.knight("Mordred", played_by="dm").pk).status_code == 404


def test_a_lender_is_told_and_the_borrower_can_give_the_knight_back(cast):
    cast.dm.submit("move-seat", cast.aldric.pk, guest=cast.watcher.guest.pk)
    assert "Your knight Aldric is lent to Wilma" in cast.anna.reads("hall")
    assert "You ride for Anna" in cast.watcher.reads("hall")
    cast.watcher.tap("give-up-knight", cast.aldric.pk)
    cast.aldric.refresh_from_db()
    assert (cast.aldric.guest, cast.aldric.lender) == (cast.anna.guest, None)


def test_with_sheets_locked_a_player_enrols_a_name_and_no_figures(cast):
    form = OpenForm(cast.watcher, "new-knight", having="name")
    cast.dm.submit("settings", name="Ours", sheets_locked=True)
    assert not form.save(name="Titan", level=40)
    assert "takes only a name" in form.text
    assert form.save()
    sheet = cast.campaign.knights.get(name="Titan").sheet
    assert (sheet.level, sheet.max_hp, sheet.warrior) == (1, 10, True)
    assert cast.knight("Giant", level=40).sheet.level == 40


@pytest.mark.parametrize(
    ("clash", "shown"), [({"charge_tincture": "vert"}, "vert.fess-or"), ({"second": "vert"}, "vert.owl-argent")]
)
def test_a_clashing_tincture_keeps_the_rest_of_the_preview(cast, clash, shown):
    chosen = {"field": "vert", "design": "fess", "second": "or", "charge": "owl", "charge_tincture": "argent"}
    preview = cast.anna.get("edit-arms", cast.aldric.pk, **chosen | clash).text
    assert "would be invisible" in preview
    assert reverse("arms", args=[shown]) in preview


def test_the_hall_shows_a_knight_in_one_coat(cast):
    cast.dm.submit("edit-arms", cast.aldric.pk, field="vert")
    cast.anna.tap("yield", open_ride(cast.bout()).pk, side="a")
    cast.anna.submit("edit-arms", cast.aldric.pk, field="purpure")
    hall = cast.anna.html("hall")
    assert "Recent bouts" in hall
    assert reverse("arms", args=["vert"]) not in hall


def test_a_guest_is_told_to_wait_in_the_hall_though_the_dm_has_tried_a_bout(cast):
    ride = open_ride(cast.bout())
    assert "Keep this page open" not in cast.watcher.html("hall")
    cast.anna.tap("yield", ride.pk, side="a")
    assert "Keep this page open" in cast.watcher.html("hall")
