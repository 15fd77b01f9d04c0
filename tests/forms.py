"""A form as a browser holds it, for tests that leave one open while something else happens."""

import json
import re
from math import ceil, log2

from bs4 import BeautifulSoup

# The routes whose forms carry `as_shown`.
EDITS = {"settings", "rename-guest", "move-seat", "edit-sheet", "edit-arms", "edit-gear", "edit-season"}
EDITS |= {"amend", "mask", "entrant", "restake", "scheme-boon"}
# The lists from which a page always sends a choice.
USUAL_TERMS = {"pace": "hand", "backdrop": "lists"}
USUAL_CHOICES = {"new-tourney": USUAL_TERMS, "amend": USUAL_TERMS}


def as_the_page_sends(route, typed, open_page):
    """What a test typed, with what its page would add. `open_page` returns that page's HTML, if it is needed."""
    if route == "new-tourney" and "preset" in typed and "format" not in typed:
        return from_preset(open_page(), typed)
    added = USUAL_CHOICES.get(route, {})
    if route in EDITS and not any(name.endswith("as_shown") for name in typed):
        added = added | dict(re.findall(r'name="([\w-]*as_shown)" value="([^"]*)"', open_page()))
    return added | typed


def from_preset(html, typed):
    """The form for a new tourney, once presets.js has filled in the chosen preset."""
    chosen = BeautifulSoup(html, "html.parser").find("input", attrs={"name": "preset", "value": typed["preset"]})
    form, size = chosen.find_parent("form"), int(chosen["data-field-size"] or 0)
    knights = typed.get("knights", [box["value"] for box in form.select("[name=knights][checked]")])
    more = max(size, 2 ** ceil(log2(len(knights) or 1))) - len(knights) if size else ""
    values = values_of(form) | json.loads(chosen["data-terms"]) | {"knights": knights, "more": more} | typed
    del values["csrfmiddlewaretoken"]
    return {name: value for name, value in values.items() if value is not None and value is not False}


def values_of(form):
    values = {}
    for control in form.select("input[name], select[name], textarea[name]"):
        if control.name == "textarea":
            values[control["name"]] = control.text.removeprefix("\n")
        elif control.name == "select":
            values[control["name"]] = (control.find(selected=True) or control.option)["value"]
        elif control.get("type") not in ("checkbox", "radio"):
            values[control["name"]] = control.get("value", "")
        elif control.has_attr("checked"):
            values[control["name"]] = control.get("value", "on")
    return values


class OpenForm:
    """The form of a page that has a control named `having`. `save` sends it, and keeps the page if it comes back."""

    def __init__(self, actor, route, *arguments, having="as_shown"):
        self.actor, self.url, self.having = actor, actor.url(route, *arguments), having
        self._read(actor.client.get(self.url))

    def save(self, **typed):
        """Type over some fields and send the form. False unticks a box. Returns whether the site took it."""
        data = {name: value for name, value in (self.values | typed).items() if value is not False}
        response = self.actor.client.post(self.url, data)
        if response.status_code != 302:
            self._read(response)
        return response.status_code == 302

    def _read(self, response):
        assert response.status_code == 200, response.text
        form = BeautifulSoup(response.text, "html.parser").find(attrs={"name": self.having}).find_parent("form")
        self.text = " ".join(form.get_text(" ").split())
        self.values = values_of(form)
