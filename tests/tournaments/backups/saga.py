"""A campaign with some of everything in it, and the means to restore one and look it over."""

import json
from pathlib import Path
from random import Random

from bs4 import BeautifulSoup
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from tests.cast import LOSING, SAFE, STEADY, WINNING, Actor, Herald, dice, open_ride, words
from tournaments.bouts.models import Bout
from tournaments.campaigns.models import Campaign, Claim
from tournaments.core.chance import chance_from

SAMPLE = Path(__file__).with_name("version-1.json")


def sample(version=1):
    return json.loads(SAMPLE.with_name(f"version-{version}.json").read_bytes())


def carry_back(dm, page, route, pk):
    revision = BeautifulSoup(dm.get(page, pk).text, "html.parser").find(attrs={"name": "revision"})["value"]
    dm.submit(route, pk, revision=revision)


def live_a_saga(cast):
    """It stops in the middle of the Midsummer Tourney, whose herald it returns."""
    with chance_from(Random(1)):
        _singles_and_practice(cast)
        _lesser_tourneys(cast)
        return _midsummer(cast)


def _singles_and_practice(cast):
    dm, single = cast.dm, cast.bout()
    cast.ride(single, 1, 1)
    dm.tap("proclaim", single.pk, text="Oyez! <b>Æthelflæd</b> & “friends” 🐎")
    cast.ride(single, 20, 1, 5, 10, 1)
    carry_back(dm, "bout-aftermath", "bout-aftermath", single.pk)
    cast.watcher.submit("yard", ruleset="birthright", temper="squire")
    cast.watcher.tap("pick", open_ride(Bout.objects.last()).pk, side="a")
    cast.anna.submit("challenge", ruleset="chainmail", opponent=cast.brenna.pk)
    dm.destroy("remove-guest", cast.join("Gone").guest)
    dm.submit("move-seat", cast.knight("Lent").pk, guest=cast.bram.guest.pk)
    dm.submit("move-seat", cast.campaign.knights.get(name="Lent").pk, guest=cast.watcher.guest.pk)


def _lesser_tourneys(cast):
    swiss = cast.tourney(name="Winter Swiss", format="swiss", more=3, swiss_rounds=2)
    swiss.tend(2, "disqualify", reason="a spiked lance")
    swiss.reinstate(2)
    swiss.ride_on()
    spring = cast.tourney([cast.aldric, cast.brenna], name="Spring Cup", more=1)
    spring.beats(2, 3)
    cast.ride(final := spring.call(1, 2), a=SAFE, b=SAFE)
    cast.ride(final, a=WINNING, b=LOSING)
    cast.draft([cast.brenna], name="Next Year", format="double", more=1)


def _midsummer(cast):
    dm, black = cast.dm, cast.knight("Mordred", played_by="dm", lance_bonus="+1")
    terms = {"ruleset": "revisited", "revisited_deadly": True, "table_dice": "deciding", "wounds_carry": True}
    herald = cast.draft([cast.aldric, cast.brenna, black], name="Midsummer Tourney", more=1, wagers=True, **terms)
    dm.post("mask", herald.pk, herald.entrant(3).pk, alias="The Black Knight")
    herald.open()
    boon = {"boon": "", "boon-label": "A cut girth", "boon-level": -2, "boon-secret": True}
    dm.submit("entrant", herald.pk, herald.entrant(3).pk, **boon)
    dm.tap("tourney-herald", herald.pk, text="Let the lists be opened.")

    first = herald.call(1, 4)
    dm.tap("set-price", first.pk, side="a", pays="2.50")
    cast.watcher.tap("place-bet", first.pk, side="a", stake=10, pays="2.50", bets_seen=0)
    with dice(1):
        dm.tap("pick", open_ride(first).pk, side="a", **STEADY)
    herald.intervene("declare", first, winner="a", why="the horse bolted")
    herald.intervene("reopen", first)
    with dice(1, 50):
        cast.anna.pick(first, "a")
        cast.anna.tap("enter-die", open_ride(first).pk, die="a.strike", face=20)

    second = herald.call(2, 3)
    for undone in (True, False):
        cast.bram.pick(second, "a")
        dm.pick(second, "b")
        cast.bram.tap("enter-die", open_ride(second).pk, die="a.strike", face=20)
        if undone:
            with dice(50):
                dm.tap("enter-die", open_ride(second).pk, die="b.strike", face=1)
            cast.anna.pick(herald.call(1, 2), "a")
            dm.submit(
                "entrant", herald.pk, herald.entrant(3).pk, mend="", hp=9, lance_bonus=1, shield_bonus=0, helm="none"
            )
            assert len(herald.intervene("undo-ride", second)) == 2
    return herald


def upload(dm, content):
    content = content if isinstance(content, bytes) else json.dumps(content).encode()
    return dm.client.post(reverse("restore"), {"file": SimpleUploadedFile("backup.json", content)})


def restored(dm, content):
    """The same DM, in the restored campaign."""
    response = upload(dm, content)
    assert response.status_code == 302, response.context["form"].errors
    again = Actor(Campaign.objects.latest("pk"))
    again.client = dm.client
    again.get("hall")
    return again


def come_back(dm, name):
    guest = Actor(dm.campaign)
    guest.guest = dm.campaign.guests.get(name=name, removed=False)
    guest.get(dm.campaign.door_path)
    guest.client.post(reverse("this-is-me", args=[dm.campaign.join_key, guest.guest.pk]))
    dm.tap("answer-claim", Claim.objects.get().pk, answer="yes")
    return guest


def herald_of(dm, name):
    return Herald(dm, dm.campaign.tournaments.get(name=name))


def pages(actor, *, as_dm):
    """The words of each page that shows the campaign's story, in an order that does not depend on ids."""
    campaign, routes = actor.campaign, [("roster",), ("fame",)]
    for tournament in campaign.tournaments.all():
        routes += [("console", tournament.pk)] * as_dm
        if tournament.opened_at:
            routes += [(route, tournament.pk) for route in ("tourney", "chronicle", "chronicle-markdown", "export")]
    routes += [("knight", knight.pk) for knight in campaign.knights.all() if as_dm or not knight.is_private]
    for bout in campaign.bouts.all():
        routes += [("bout", bout.pk)]
        routes += [("bout-aftermath", bout.pk)] if as_dm and bout.kind == "single" else []

    def read(route):
        # The order of a ride's dice is whatever the database gives.
        is_json = route[0] == "export"
        return json.dumps(actor.get(*route).json(), sort_keys=True) if is_json else words(actor.html(*route))

    return [read(route).replace(campaign.name, "") for route in routes]


def row_counts():
    ours = [app for app in apps.get_app_configs() if app.name.startswith("tournaments.")]
    return {model.__name__: model.objects.count() for app in ours for model in app.get_models()}
