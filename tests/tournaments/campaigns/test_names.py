"""One rule for when two names are the same, for guests, knights and campaigns."""

import pytest
from django.urls import reverse
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.cast import Actor, words
from tests.forms import OpenForm
from tournaments.core.names import free_name, name_key, tidy_name

TWINS = [
    ("Zoë", "Zoe\u0308"),
    ("Zoë", "Zo\u200dë"),
    ("Zoë", "Ｚｏë"),
    ("Zoë", "Zoe\u034f\u0308\ufe0f"),
    ("d'Arcy", "D’ARCY"),
    ("Anne-Marie", "Anne\u2011Mar\u00adie"),
    ("Sir Kay", "Sir\u2800Kay\u3164"),
    ("Иван", "ИВАН"),
    ("Strauß", "STRAUSS"),
]


def refusal(response):
    assert response.status_code == 200
    return words(response.text)


@pytest.mark.parametrize(("first", "twin"), TWINS)
def test_a_name_that_reads_like_another_is_taken(cast, first, twin):
    cast.join(first)
    assert "has already joined" in refusal(Actor().post(cast.campaign.door_path, name=twin, knight=""))
    assert "already a player called" in refusal(cast.dm.post("rename-guest", cast.anna.guest.pk, name=twin))
    cast.knight(first)
    assert "already a knight called" in refusal(cast.anna.post("new-knight", name=twin))
    assert "already a knight called" in refusal(cast.anna.post("edit-sheet", cast.aldric.pk, name=twin))


@pytest.mark.parametrize(("one", "other"), [("Zoe", "Zoë"), ("Ann", "Anne"), ("Ann Marie", "Annmarie"), ("🐉", "🦁")])
def test_names_that_read_differently_are_two(one, other):
    assert name_key(one) != name_key(other)


@pytest.mark.parametrize(
    "name", ["علی\u200cرضا", "👩\u200d🚀", "❤\ufe0f", "🏴\U000e0067\U000e0062\U000e007f", "d’Arcy"]
)
def test_a_name_keeps_the_marks_that_spell_it(name):
    assert tidy_name(name) == name


def test_control_characters_are_dropped(cast):
    cast.anna.submit("edit-sheet", cast.aldric.pk, name="\u202eAl\x07dric\x1b \t the\u200b Bold")
    cast.aldric.refresh_from_db()
    assert cast.aldric.name == "Aldric the Bold"


@pytest.mark.parametrize("name", ["\u200b", "\u200d \u200d", "\u3164", "\u2800\ufe0f", "\x07"])
def test_a_name_that_shows_nothing_is_refused(cast, name):
    assert "is required" in refusal(Actor().post(cast.campaign.door_path, name=name, knight=""))


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.text(st.characters() | st.sampled_from(" e\u0308\u200d\u200b\u3164\ufe0f´"), max_size=12))
def test_tidying_is_done_in_one_pass_and_keeps_the_key(name):
    tidy = tidy_name(name)
    assert (tidy_name(tidy), name_key(tidy)) == (tidy, name_key(name))


def test_a_free_name_is_numbered_within_the_length_of_a_name():
    taken = ["x" * 60]
    for _ in range(11):
        taken.append(free_name(taken[0], taken, "restored"))
    assert len(set(taken)) == 12
    assert {len(name) for name in taken} == {60}
    assert (taken[1][-11:], taken[-1][-14:]) == (" (restored)", " (restored 11)")


def test_a_player_is_not_told_of_a_hidden_knights_name_but_the_dm_is(cast):
    hidden = cast.knight("d'Arcy", played_by="dm")
    assert "already a knight called" in refusal(cast.dm.post("edit-sheet", cast.brenna.pk, name="D’Arcy"))
    cast.anna.submit("edit-sheet", cast.aldric.pk, name="d’Arcy")
    cast.dm.submit("edit-sheet", hidden.pk, name="D'Arcy", level=9, played_by="site")
    assert "already a knight called" in refusal(
        cast.dm.post("edit-sheet", hidden.pk, name="D'Arcy", played_by="player")
    )


def test_a_dms_campaigns_have_different_names(cast):
    founded = cast.dm.client.post(reverse("new-campaign"), {"name": "MORGAN’S campaign"}, follow=True)
    assert "so this one is MORGAN’S campaign (2)" in words(founded.text)
    form = OpenForm(cast.dm, "settings")
    assert not form.save(name="Morgan's campaign (2)")
    assert "You already have a campaign called" in form.text
    assert form.save(name="Morgan's Campaign")
