"""Setting a bout up: the rules that it will have, the odds that are quoted, and who is free to ride."""

import pytest
from bs4 import BeautifulSoup

from tests.cast import open_ride, words
from tournaments.bouts.models import Bout


def as_filled_in(html):
    """What a browser would send of the page's form."""
    form = BeautifulSoup(html, "html.parser").select_one("form.card")
    typed = form.select("input:not([type=radio], [type=checkbox]), input[checked]")
    chosen = {option.parent["name"]: option["value"] for option in form.select("option[selected]")}
    return {field["name"]: field.get("value", "on") for field in typed} | chosen


@pytest.fixture
def pair(cast):
    return {"a": cast.aldric.pk, "b": cast.brenna.pk}


@pytest.fixture
def remembered(cast):
    bout = cast.bout(revisited_falls_to_lose=3, revisited_forced_seat=True, table_dice="deciding")
    cast.anna.tap("yield", open_ride(bout).pk, side="a")


@pytest.mark.usefixtures("remembered")
@pytest.mark.parametrize(
    "rules",
    [
        {"ruleset": "chainmail"},
        {"ruleset": "revisited", "revisited_falls_to_lose": 2},
        {"ruleset": "birthright", "birthright_falls_to_lose": 1, "birthright_modified_checks": "on"},
    ],
)
def test_a_match_up_is_set_up_as_it_was_weighed(cast, pair, rules):
    weighed = cast.dm.get("match-up", **pair, **rules)
    link = BeautifulSoup(weighed.text, "html.parser").find("a", string="Set this bout up")["href"]
    cast.dm.submit(link, **as_filled_in(cast.dm.get(link).text))
    assert Bout.objects.last().ruleset == weighed.context["form"].rules


@pytest.mark.usefixtures("remembered")
def test_every_form_that_remembers_the_rules_says_them(cast):
    house_rules = "House rules: the forced seat."
    assert f"3 falls decide, nobody can die, riders roll real dice. {house_rules}" in cast.dm.reads("quick-joust")
    practice = f"3 falls decide, nobody can die, the site rolls. {house_rules}"
    assert practice in cast.anna.reads("yard")
    assert practice in cast.anna.reads("challenge")
    cast.anna.submit("challenge", opponent=cast.brenna.pk, ruleset="revisited")
    assert practice in cast.bram.reads("hall")


@pytest.mark.usefixtures("remembered")
@pytest.mark.parametrize("route", ["new-bout", "match-up", "new-tourney"])
def test_house_rules_in_force_are_not_folded_away(cast, route):
    page = BeautifulSoup(cast.dm.get(route).text, "html.parser")
    folds = [
        page.find(attrs={"name": f"{key}_falls_to_lose"}).find_parent("details") for key in ("revisited", "birthright")
    ]
    assert [fold.has_attr("open") for fold in folds] == [True, False]


@pytest.mark.parametrize("falls", ["0", "many"])
def test_a_bad_house_rule_stops_only_its_own_ruleset(cast, pair, falls):
    refusal = cast.dm.post("new-bout", **pair, ruleset="revisited", revisited_falls_to_lose=falls)
    assert list(refusal.context["form"].errors) == ["revisited_falls_to_lose"]
    assert cast.dm.get("match-up", **pair, ruleset="chainmail", revisited_falls_to_lose=falls).context["corners"]
    assert cast.bout(ruleset="chainmail", revisited_falls_to_lose=falls).ruleset_key == "chainmail"
    assert cast.draft(more=2, birthright_falls_to_lose=falls).tournament.ruleset_key == "chainmail"


def test_the_odds_say_how_often_nobody_wins(cast):
    a, b = (cast.knight(name, level=1, hit_points=6) for name in ("Page", "Squire"))
    weighed = cast.dm.get("match-up", a=a.pk, b=b.pk, ruleset="birthright")
    rest = 1 - sum(corner["win"] for corner in weighed.context["corners"])
    assert rest > 0.01
    assert f"Nobody wins {rest:.0%}" in words(weighed.text)
    assert f"nobody wins {rest:.0%}" in cast.watcher.reads("bout", cast.bout(a, b, "birthright").pk)


def test_odds_that_rest_on_picks_say_that_they_assume_best_play(cast, pair):
    weighed = cast.dm.reads("match-up", **pair, ruleset="chainmail")
    assert "assumes best play" in weighed
    assert "Nobody wins" not in weighed
    assert "at best play" in cast.watcher.reads("bout", cast.bout(ruleset="chainmail").pk)


def test_the_match_up_says_how_it_weighs_the_hurt(cast):
    spent, hurt = cast.knight("Spent", hit_points="0/30"), cast.knight("Hurt", hit_points="4/30")
    weighed = cast.dm.reads("match-up", a=spent.pk, b=hurt.pk, ruleset="birthright")
    assert "Spent is at 0 hit points and cannot ride yet. These odds are for when they are healed to 30." in weighed
    assert "Hurt is weighed as wounded, at 4 of 30 hit points." in weighed


def test_a_knight_is_not_weighed_against_themselves(cast):
    weighed = cast.dm.get("match-up", a=cast.aldric.pk, b=cast.aldric.pk, ruleset="chainmail")
    assert "someone else to ride against" in weighed.text
    assert not weighed.context["corners"]


def test_a_busy_knights_refusal_links_to_their_bout(cast):
    link = f'<a href="{cast.bout().get_absolute_url()}">Go to that bout</a>'
    assert link in cast.dm.post("new-bout", a=cast.knight("Fresh").pk, b=cast.brenna.pk, ruleset="chainmail").text
    assert link in cast.dm.post("quick-joust", a=cast.aldric.pk, foe="Foe", level=1, ruleset="chainmail").text


def test_new_arms_reach_an_unfinished_bout_and_no_other(cast):
    finished = cast.bout()
    cast.anna.tap("yield", open_ride(finished).pk, side="a")
    riding = cast.bout()
    cast.anna.submit("edit-arms", cast.aldric.pk, field="vert")
    assert [bout.riders.get(side="a").arms for bout in (finished, riding)] == [cast.aldric.arms, "vert"]
