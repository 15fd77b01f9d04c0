"""No phone is left behind, or left wondering who is waited for."""

import re

import pytest
from playwright.sync_api import expect

from jousting_site.settings import SCENE_LENGTH
from tests.cast import SAFE
from tests.wire import eventually
from tournaments.bouts.models import Bout

STILL = {"reduced_motion": "reduce"}


def at(bout):
    return re.compile(f"{bout.get_absolute_url()}$")


def test_a_challenger_in_the_yard_is_taken_to_the_bout_once_it_is_accepted(cast, screens):
    cast.bram.submit("challenge", opponent=cast.aldric.pk, ruleset="chainmail")
    challenge = Bout.objects.get()
    yard = cast.bram.submit("yard", ruleset="chainmail", temper="squire", knight=cast.brenna.pk).url
    bram = screens.open(yard, cast.bram)
    expect(bram.locator("form.pick")).to_be_visible()
    cast.anna.tap("answer-challenge", challenge.pk, answer="yes")
    expect(bram).to_have_url(at(challenge))


@pytest.mark.long
def test_an_onlooker_sees_who_is_waited_for_after_the_first_ride(cast, brisk_screens, settings):
    settings.SCENE_LENGTH = SCENE_LENGTH
    bout = cast.tourney([cast.aldric, cast.brenna], stands=True).call(1, 2)
    watcher = brisk_screens.open(bout.get_absolute_url(), cast.watcher, **STILL)
    waiting = watcher.locator("#current_ride .ride-waiting")
    expect(waiting).to_have_text("Waiting for Anna and Bram")
    cast.ride(bout, a=SAFE, b=SAFE)
    cast.bram.pick(bout, "b", SAFE)
    expect(watcher.locator("body.holding:not(.playing)")).to_be_attached()
    expect(waiting).to_have_text("Waiting for Anna")
    expect(waiting).to_be_in_viewport()


@pytest.mark.long
def test_screens_follow_an_undo_and_follow_again_when_it_is_taken_back(cast, brisk_screens):
    watcher = brisk_screens.open(cast.watcher.url("roster"), cast.watcher, **STILL)
    herald = cast.tourney([cast.aldric, cast.brenna], pace="one", format="double")
    first = eventually(Bout.objects.first)
    expect(watcher).to_have_url(at(first))
    cast.bram.tap("yield", first.rides.get().pk, side="b")
    second = eventually(Bout.objects.exclude(pk=first.pk).first)
    expect(watcher).to_have_url(at(second))
    herald.intervene("reopen", first)
    expect(watcher).to_have_url(at(first))
    herald.intervene("take-back", first)
    expect(watcher).to_have_url(at(second))
