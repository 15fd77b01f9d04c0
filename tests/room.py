"""The open pages of a game night, kept as the hub keeps them, and the forms on them."""

import json
from dataclasses import dataclass
from datetime import datetime
from difflib import unified_diff
from functools import reduce

from bs4 import BeautifulSoup
from django.db.models import Model
from django.forms import model_to_dict
from django.test import TestCase
from django.utils import timezone

from tournaments.bouts.models import Bout
from tournaments.core.live import Moment, Readings, changed
from tournaments.tourneys.progress import TourneyState


@dataclass
class Shown:
    html: str | None
    next_change: datetime | None


class Room:
    """Renders every region after every act, and fails if one has changed that the hub would have left asleep.

    It also fails if the hub would have kept a reading that no longer holds.
    """

    def __init__(self):
        self.pages, self.shown, self.readings = {}, {}, Readings()

    def look_at(self, pages):
        """Have these pages open, and no others. Each is an actor and a URL."""
        self.pages = {page: self.pages.get(page) or _regions_of(*page) for page in pages}
        regions, readings = dict.fromkeys(region for regions in self.pages.values() for region in regions), Readings()
        self.shown = {region: self.shown.get(region) or _render(region, readings) for region in regions}

    def check(self, name, act):
        """Returns whether the act changed the campaign."""
        changes = []

        def hear(change, **signal):
            changes.append(change)

        changed.connect(hear)
        with TestCase.captureOnCommitCallbacks(execute=True):
            act()
        changed.disconnect(hear)
        readings, kept = Readings(), reduce(Readings.after, changes, self.readings)
        kept_and_used = Readings(kept.tick, dict(kept.rows))
        for region, before in self.shown.items():
            after = _render(region, readings)
            if kept.rows:
                from_kept = _render(region, kept_and_used)
                assert from_kept.html == after.html, f"{name} left {region} old rows:\n{_diff(from_kept, after)}"
            is_due = before.next_change and before.next_change <= timezone.now()
            if is_due or any(change.touches(frozenset(region.watches)) for change in changes):
                self.shown[region] = after
            else:
                assert after.html == before.html, (
                    f"{name} changed {region}, and sent {changes}:\n{_diff(before, after)}"
                )
        for key in kept.rows.keys() & readings.rows.keys():
            if kept.rows[key][1]:
                assert _stored(kept.rows[key][0]) == _stored(readings.rows[key][0]), f"{name} left {key} outdated."
        self.readings = Readings(changes[-1].tick if changes else kept.tick, readings.rows)
        self.pages = {
            page: regions
            for page, regions in self.pages.items()
            if None not in (self.shown[each].html for each in regions)
        }
        return bool(changes)

    def controls(self):
        """Each actor's live buttons and forms."""
        for (actor, _), regions in self.pages.items():
            for html in (self.shown[region].html for region in regions):
                if html and "hx-post" in html:
                    yield from ((actor, each) for each in BeautifulSoup(html, "html.parser").select("[hx-post]"))


def _regions_of(actor, url):
    return getattr(actor.client.get(f"{url}?live"), "regions", ())


def _render(region, readings):
    moment = Moment(readings)
    return Shown(region.render_if_current(moment), moment.next_change)


def _stored(rows):
    """The fields of each row in a reading that outlasts a change, and of a bout's riders and their guests."""
    if isinstance(rows, dict):
        # What is derived from a tourney's rows is filled in only as it is asked for.
        return {key: each for key, each in rows.items() if not isinstance(each, TourneyState)}
    if isinstance(rows, list | tuple):
        return list(map(_stored, rows))
    if isinstance(rows, TourneyState):
        # Only pages that read a tourney afresh show an entrant's orders.
        field = [(model_to_dict(each, exclude=["orders"]), each.knight) for each in rows.entrants.values()]
        return _stored([rows.tournament, field, rows.interventions, rows.banners, rows.meetings, rows.kept_points])
    if isinstance(rows, Bout):
        # What a rider has watched is noted by no action, and no region reads it from here.
        riders = [(model_to_dict(rider, exclude=["rides_watched"]), str(rider.guest)) for rider in rows.sides.values()]
        return model_to_dict(rows), riders
    return model_to_dict(rows) if isinstance(rows, Model) else rows


def _diff(before, after):
    return "\n".join(unified_diff(str(before.html).splitlines(), str(after.html).splitlines(), n=1, lineterm=""))


def filled_in(control, random):
    """What a browser would send for a button or a form, with any choices made at random."""
    form = control if control.name == "form" else control.find_parent("form")
    sent = {}
    for field in form.select("input[name]:not([disabled]), select[name]") if form else ():
        name, kind = field["name"], field.get("type")
        if kind == "radio":
            sent[name] = [random.choice(form.select(f"[name='{name}']:not([disabled])"))["value"]]
        elif field.name == "select":
            sent[name] = [random.choice(field.select("option"))["value"]]
        elif kind != "checkbox" or field.has_attr("checked"):
            is_typed = kind != "hidden" and (field.has_attr("required") or field.has_attr("inputmode"))
            sent.setdefault(name, []).append(random.randint(2, 4) if is_typed else field.get("value", ""))
    submits = control.select("button[type=submit]")
    button = random.choice(submits) if submits else control
    if button.has_attr("name"):
        sent[button["name"]] = button.get("value", "")
    for element in reversed([control, *control.parents]):
        sent |= json.loads(element.get("hx-vals:inherited", "{}"))
    return sent | json.loads(control.get("hx-vals", "{}"))
