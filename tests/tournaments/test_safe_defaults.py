"""What a form does when nobody changes it. Forms, presets and rulesets that are added later are found by themselves."""

import json

import pytest
from bs4 import BeautifulSoup
from django.urls import reverse

from rules.rulesets import RULESETS
from tests.forms import OpenForm
from tests.tournaments.test_routes import routes
from tournaments.drafts.presets import PRESETS


@pytest.fixture(params=["a new campaign", "after a deadly bout"])
def cast(cast, request):
    if request.param == "after a deadly bout":
        cast.bout(cast.knight("Cade"), cast.knight("Dunstan"), revisited_deadly=True)
    return cast


def test_no_form_opens_on_rules_that_can_kill(cast):
    offered = set()
    for name in (name for name, parameters in routes() if parameters == ("campaign_id",)):
        for actor in (cast.dm, cast.anna):
            response = actor.client.get(reverse(name, args=[cast.campaign.pk]))
            form = (response.context or {}).get("form")
            if "ruleset" not in getattr(form, "fields", ()):
                continue
            offered.add(name)
            shown = OpenForm(actor, name, having="ruleset").values
            for key in RULESETS:
                form.data, form.is_bound = shown | {"ruleset": key}, True
                form.full_clean()
                assert not form.rules.can_kill, (name, key)
    assert offered >= {"new-bout", "yard", "challenge", "new-tourney"}


@pytest.mark.parametrize("preset", PRESETS)
def test_only_by_the_book_is_deadly(cast, preset):
    page = BeautifulSoup(cast.dm.get("new-tourney").text, "html.parser")
    copied_by_the_page = json.loads(page.select_one(f"[name=preset][value={preset}]")["data-terms"])
    as_shown = OpenForm(cast.dm, "new-tourney", having="preset").values | copied_by_the_page | {"more": 2}
    for sent in ({}, {name: value for name, value in as_shown.items() if value is not None}):
        cast.dm.submit("new-tourney", **sent | {"preset": preset})
        assert cast.campaign.tournaments.first().ruleset.can_kill == (preset == "by-the-book")


def test_deadly_rules_that_were_chosen_hold_in_a_draft(cast):
    draft = cast.draft(more=2, ruleset="revisited", revisited_deadly=True)
    assert OpenForm(cast.dm, "amend", draft.pk).save(name="Renamed")
    assert draft.now.tournament.ruleset.can_kill


@pytest.mark.parametrize(("level", "foes"), [(1, (1, 5)), (15, (13, 19)), (40, (38, 40))])
def test_generated_knights_suit_the_players_level(cast, level, foes):
    cast.dm.submit("edit-sheet", cast.aldric.pk, name="Aldric", level=level)
    cast.dm.submit("edit-sheet", cast.brenna.pk, name="Brenna", level=level)
    for route in (("new-tourney",), ("enter", cast.draft(more=2).pk)):
        shown = OpenForm(cast.dm, *route, having="lowest").values
        assert (int(shown["lowest"]), int(shown["highest"])) == foes
