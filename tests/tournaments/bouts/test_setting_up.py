"""Setting a bout up: the rules that it will have, the odds that are quoted, and who is free to ride."""

import pytest

from tests.cast import open_ride, words
from tests.forms import OpenForm
from tournaments.bouts.models import Bout


@pytest.fixture
def pair(cast):
    return {"a": cast.aldric.pk, "b": cast.brenna.pk}


@pytest.fixture
def remembered(cast):
    bout = cast.bout(revisited_falls_to_lose=3, revisited_forced_seat=True, table_dice="deciding")
    cast.anna.tap("yield", open_ride(bout).pk, side="a")


@pytest.mark.parametrize("typed", [{}, {"a": "", "a_name": "Sir Kay", "a_level": 9}])
def test_the_strangers_who_ride_are_those_who_were_weighed(cast, typed):
    form = OpenForm(cast.dm, "new-bout", having="a")
    corners = cast.dm.get("new-bout", **form.values | typed).context["corners"]
    assert form.save(**typed)
    riders = Bout.objects.get().sides.values()
    assert [rider.sheet for rider in riders] == [corner["knight"].sheet for corner in corners]
    assert [rider.knight.on_roster for rider in riders] == [not typed, False]


def test_a_bad_level_stops_only_a_stranger(cast):
    form = OpenForm(cast.dm, "new-bout", having="a")
    assert not form.save(b_name="Sir Kay", b_level=41)
    assert "less than or equal to 40" in form.text
    assert form.save(b=cast.brenna.pk)


@pytest.mark.usefixtures("remembered")
def test_practice_says_the_rules_that_it_remembers(cast):
    house_rules = "House rules: the forced seat."
    practice = f"3 falls decide, nobody can die, the site rolls. {house_rules}"
    assert practice in cast.anna.reads("yard")
    assert practice in cast.anna.reads("challenge")
    cast.anna.submit("challenge", opponent=cast.brenna.pk, ruleset="revisited")
    assert practice in cast.bram.reads("hall")


@pytest.mark.parametrize("falls", ["0", "many"])
def test_a_bad_house_rule_stops_only_its_own_ruleset(cast, pair, falls):
    refusal = cast.dm.post("new-bout", **pair, ruleset="revisited", revisited_falls_to_lose=falls)
    assert list(refusal.context["form"].errors) == ["revisited_falls_to_lose"]
    assert cast.dm.get("new-bout", **pair, ruleset="chainmail", revisited_falls_to_lose=falls).context["corners"]
    assert cast.bout(ruleset="chainmail", revisited_falls_to_lose=falls).ruleset_key == "chainmail"
    assert cast.draft(more=2, birthright_falls_to_lose=falls).tournament.ruleset_key == "chainmail"


def test_the_odds_say_how_often_nobody_wins(cast):
    a, b = (cast.knight(name, level=1, hit_points=6) for name in ("Page", "Squire"))
    weighed = cast.dm.get("new-bout", a=a.pk, b=b.pk, ruleset="birthright")
    rest = 1 - sum(corner["win"] for corner in weighed.context["corners"])
    assert rest > 0.01
    assert f"struck down at once: {rest:.0%}" in words(weighed.text)
    assert f"nobody wins {rest:.0%}" in cast.watcher.reads("bout", cast.bout(a, b, "birthright").pk)


def test_odds_that_rest_on_picks_say_that_they_assume_best_play(cast, pair):
    weighed = cast.dm.reads("new-bout", **pair, ruleset="chainmail")
    assert "assumes best play" in weighed
    assert "Nobody wins" not in weighed
    assert "at best play" in cast.watcher.reads("bout", cast.bout(ruleset="chainmail").pk)


def test_the_form_says_how_it_weighs_the_hurt(cast):
    spent, hurt = cast.knight("Spent", hit_points="0/30"), cast.knight("Hurt", hit_points="4/30")
    weighed = cast.dm.reads("new-bout", a=spent.pk, b=hurt.pk, ruleset="birthright")
    assert "Spent is at 0 hit points and cannot ride yet. These odds are for when they are healed to 30." in weighed
    assert "Hurt is weighed as wounded, at 4 of 30 hit points." in weighed


def test_a_knight_is_not_weighed_against_themselves(cast):
    weighed = cast.dm.get("new-bout", a=cast.aldric.pk, b=cast.aldric.pk, ruleset="chainmail")
    assert "someone else to ride against" in weighed.text
    assert "%" not in weighed.text


def test_a_busy_knights_refusal_links_to_their_bout(cast):
    link = f'<a href="{cast.bout().get_absolute_url()}">Go to that bout</a>'
    assert link in cast.dm.post("new-bout", a=cast.knight("Fresh").pk, b=cast.brenna.pk, ruleset="chainmail").text
    assert link in cast.dm.post("new-bout", a=cast.aldric.pk, b_level=1, ruleset="chainmail").text


def test_new_arms_reach_an_unfinished_bout_and_no_other(cast):
    finished = cast.bout()
    cast.anna.tap("yield", open_ride(finished).pk, side="a")
    riding = cast.bout()
    cast.anna.submit("edit-arms", cast.aldric.pk, field="vert")
    assert [bout.riders.get(side="a").arms for bout in (finished, riding)] == [cast.aldric.arms, "vert"]
