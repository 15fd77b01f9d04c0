"""A whole Game night of sixteen knights, on a TV and four phones that are never sent anywhere."""

import re
from collections import Counter
from datetime import timedelta
from random import Random

import pytest
from playwright.sync_api import expect

from tests.browser.screens import TV
from tournaments.autopilot import pacing, show
from tournaments.bouts.models import Bout, Ride

STILL = {"reduced_motion": "reduce"}
DECISION = timedelta(seconds=10)

# Does what the phone offers for one ride, if it is on the screen with no scrolling, and says what that was.
ANSWER = """({ ride, aim, position, guess }) => {
  if (document.readyState !== "complete") return false;
  const inView = (selector) => [...document.querySelectorAll(selector)].find((each) => {
    const { top, bottom, width } = each.getBoundingClientRect();
    return width && top >= 0 && bottom <= innerHeight;
  });
  // A verdict holds a phone for eight real seconds, which the brisk clock cannot shorten.
  if (document.body.matches(".ended.holding")) document.body.classList.remove("holding");
  inView("[data-onward]")?.click();
  const commit = inView(`form.pick[hx-post*="/rides/${ride}/"] [type=submit].is-main`);
  if (commit) {
    if (aim === null) return "rides";
    const choose = (name, place) => {
      const radios = commit.form.querySelectorAll(`[name=${name}]:enabled`);
      radios[Math.floor(place * radios.length)].click();
    };
    choose("aim", aim);
    choose("position", position);
    commit.click();
    return "rides";
  }
  const button = inView(`#guess-${guess}[hx-post*="/rides/${ride}/"]`);
  if (button?.getAttribute("aria-pressed") === "true") return "calls";
  button?.click();
  return false;
}"""

AT_THE_RESULT = """() => {
  if (document.body.matches(".ended.holding")) document.body.classList.remove("holding");
  return location.pathname.includes("/tourneys/");
}"""


def next_ride(page, after):
    """The ride that opens after this one, or None once there is a champion."""
    for _ in range(600):
        if ride := Ride.objects.filter(status=Ride.Status.PICKING, pk__gt=after).first():
            return ride
        if Bout.objects.exclude(over_at=None).count() == 15:
            return None
        page.wait_for_timeout(50)
    raise AssertionError("The night has stopped.")


@pytest.mark.long
def test_everyone_plays_every_ride_of_a_game_night(brisk_screens, cast):
    screens, random = brisk_screens, Random(0)
    guests = [cast.anna, cast.bram, cast.watcher, cast.join("Theo")]
    phones = {actor.guest: screens.open(actor.url("hall"), actor, **STILL) for actor in guests}
    table = screens.open(f"/table/{cast.campaign.table_key}/", device=TV, **STILL)
    dm = screens.open(cast.dm.url("hall"), cast.dm, **STILL)
    dm.get_by_role("link", name="A tourney").click()
    dm.get_by_role("button", name="Draft the draw").click()
    dm.get_by_role("button", name="Open the tourney").click()

    picks, shown, ride = Counter(), [], None
    while ride := next_ride(table, ride.pk if ride else 0):
        shown.append(ride)
        question = {"ride": ride.pk, "aim": None, "position": None}
        roles = {
            guest: phone.wait_for_function(
                ANSWER, arg=question | {"guess": random.choice(["a", "b", "neither"])}, polling=150
            ).json_value()
            for guest, phone in phones.items()
        }
        for guest in (guest for guest, role in roles.items() if role == "rides"):
            pick = {"aim": random.random(), "position": random.random()}
            with phones[guest].expect_response("**/pick/") as answer:
                phones[guest].wait_for_function(ANSWER, arg=question | pick, polling=150)
            picks[guest] += answer.value.ok

    expect(table.locator("body")).to_contain_text(re.compile("champion", re.IGNORECASE))
    for phone in phones.values():
        phone.wait_for_function(AT_THE_RESULT, polling=150)
    bouts = len({ride.bout_id for ride in shown})
    length = (
        len(shown) * (show.USUAL_SCENE_LENGTH + DECISION)
        + bouts * max(pacing.READING, show.HOLD + show.INTERVAL)
        + (15 - bouts) * show.HIGHLIGHT
        + show.CHAMPION
    )
    # Every guest answered each of these, so none may have passed them by.
    assert len(shown) == Ride.objects.filter(bout__in={ride.bout_id for ride in shown}).count()
    assert min(picks[guest] for guest in phones) >= 10, picks
    assert length < timedelta(minutes=30)
