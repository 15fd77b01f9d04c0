"""Whatever anyone types or imports is text: on every page of the tour, all that it links to, and its stream.

Every stored text is marked up unless `MADE_BY_THE_SITE` names it, so a new field, form or page is swept with no change.
"""

import json
import re
from copy import deepcopy
from random import Random

import pytest
from bs4 import BeautifulSoup
from crispy_forms.templatetags.crispy_forms_filters import as_crispy_form
from django import forms
from django.apps import apps
from django.db import models, transaction
from django.db.models import F, Value
from django.db.models.functions import Concat, Left

from tests.browser.tour import tour
from tests.cast import Actor
from tests.room import filled_in
from tournaments.core.live import Moment

# It would close an attribute, make an element, and break a template that it became part of.
MARKUP = "\"'><xy>{%x%}"
MADE_BY_THE_SITE = {
    *("arms", "join_code", "password", "credential", "kind", "status", "side", "winner", "reason", "call", "digest"),
    *("ruleset_key", "match_key", "key", "join_key", "table_key", "backdrop", "table_dice", "temper", "path", "code"),
}
TEXT_FIELDS = (models.CharField, models.TextField)
TYPED_IN_JSON = ("name", "label", "alias", "known_as", "why", "text")


def marked_up(data):
    if isinstance(data, list):
        return list(map(marked_up, data))
    if not isinstance(data, dict):
        return data
    return {
        key: value[:15] + MARKUP if key in TYPED_IN_JSON and isinstance(value, str) and value else marked_up(value)
        for key, value in data.items()
    }


def mark_up_all_that_is_stored():
    for model in (each for each in apps.get_models() if each.__module__.startswith("tournaments.")):
        for field in model._meta.concrete_fields:
            rows, name = model._base_manager.all(), field.name
            if type(field) is models.JSONField:
                for pk, data in rows.values_list("pk", name):
                    if marked_up(data) != data:
                        rows.filter(pk=pk).update(**{name: marked_up(data)})
            elif isinstance(field, TEXT_FIELDS) and not field.choices and name not in MADE_BY_THE_SITE:
                # The id keeps them distinct.
                text = Concat(Left(name, 8), F("pk"), Value(MARKUP), output_field=models.TextField())
                text = Value(MARKUP) if (field.max_length or 99) < 30 else text
                rows.exclude(**{name: ""}).update(**{name: text})


class Sweep:
    def __init__(self):
        self.tried, self.shown, self.faults = set(), set(), set()

    def read(self, response):
        if response.status_code == 404 or not re.search("html|svg", response.get("Content-Type", "")):
            return BeautifulSoup("", "html.parser")
        html, route = response.text, response.resolver_match.url_name
        if stream_url := response.context and response.context.get("stream_url"):
            regions = getattr(response.client.get(stream_url), "regions", ())
            html += "".join(region.render_if_current(Moment()) or "" for region in regions)
        if "<xy" in html:
            self.faults.add((route, html.partition("<xy")[0][-120:]))
        if "&lt;xy" in html:
            self.shown.add(route)
        page = BeautifulSoup(html, "html.parser")
        for control in page.select("[hx-vals]"):
            json.loads(control["hx-vals"])
        return page

    def is_new(self, role, url, *more):
        key = (role, re.sub(r"\d+|[?#].*", "", url), *more)
        is_new = key not in self.tried
        self.tried.add(key)
        return is_new

    def visit(self, role, actor, path):
        page = self.read(actor.client.get(path))
        for form in page.select("form[method=post], form[hx-post]"):
            self.type_in(role, actor, form, path)
        for link in page.select("a[href^='/'], [hx-get^='/']"):
            url = link.get("href") or link["hx-get"]
            if not url.startswith("/static/") and self.is_new(role, url):
                self.visit(role, actor, url)

    def type_in(self, role, actor, form, path):
        """Errors and messages repeat what was typed. Markup goes in each box in turn."""
        url = form.get("hx-post") or form.get("action") or path
        given = filled_in(form, Random(0))
        for box in form.select("textarea[name], input[name][type=text], input[name]:not([type])"):
            if url.startswith("/") and self.is_new(role, url, box["name"]):
                with transaction.atomic():
                    self.read(deepcopy(actor).client.post(url, given | {box["name"]: MARKUP}, follow=True))
                    transaction.set_rollback(True)


@pytest.mark.long
def test_no_element_comes_from_what_anyone_typed(cast):
    sweep, roles = Sweep(), {"dm": cast.dm, "player": cast.anna, "onlooker": cast.watcher, "stranger": Actor()}
    for _, actor, path in tour(cast):
        with transaction.atomic():
            mark_up_all_that_is_stored()
            for role, each in roles.items():
                if each is actor or sweep.is_new(role, path) or "/bouts/" in path or (not actor and role == "stranger"):
                    sweep.visit(role, deepcopy(each), path)
            transaction.set_rollback(True)
    assert sweep.faults == set()
    assert sweep.shown >= {"edit-banner", "bout", "table", "console", "chronicle", "roster-import", "settings"}


@pytest.mark.parametrize("render", [as_crispy_form, forms.Form.as_div, forms.Form.as_p])
def test_a_forms_labels_help_choices_and_errors_are_text(render):
    class Hostile(forms.Form):
        line = forms.CharField(label=MARKUP, help_text=MARKUP, error_messages={"required": MARKUP})
        tick = forms.BooleanField(label=MARKUP, help_text=MARKUP)
        one = forms.ChoiceField(choices=[(MARKUP, MARKUP)], widget=forms.RadioSelect, label=MARKUP, help_text=MARKUP)
        several = forms.MultipleChoiceField(choices=[(MARKUP, MARKUP)], widget=forms.CheckboxSelectMultiple)
        listed = forms.ChoiceField(choices=[(MARKUP, [(MARKUP, MARKUP)])])

    form = Hostile({})
    form.add_error(None, MARKUP)
    assert "&lt;xy" in render(form)
    assert "<xy" not in render(form)


def test_a_guests_name_is_text_on_the_form_of_their_banner(cast):
    guest = cast.join("<i hx-post=/c/1/delete/>").guest
    herald = cast.draft(more=8, deal=True)
    page = BeautifulSoup(cast.dm.html("edit-banner", herald.pk, guest.banners.get().pk), "html.parser")
    assert guest.name in page.text
    assert not page.select("i[hx-post]")
