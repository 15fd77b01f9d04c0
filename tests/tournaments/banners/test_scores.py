from collections import Counter
from contextlib import suppress
from datetime import timedelta
from random import Random

import pytest
from django.urls import reverse

from rules.draws import Status
from tests.cast import LOSING, WINNING, Actor, words
from tests.tournaments.banners.test_arranging import exported, points
from tests.tournaments.interventions.test_any_night import meddle
from tournaments.bouts.models import Bout
from tournaments.core.chance import chance_from
from tournaments.core.refusals import Refused


def play_on(herald, random):
    now = herald.now
    if now.riding:
        herald.intervene(
            "declare", Bout.objects.get(pk=next(iter(now.riding.values())).bout_id), winner=random.choice("ab")
        )
    elif now.draw.needs_pairing:
        herald.dm.tap("pair-round", herald.pk, len(now.tournament.pairings) + 1)
    elif ready := now.callable_now(set()):
        herald.call(ready[0].a, ready[0].b)


@pytest.mark.parametrize("format", ["single", "double", "round-robin", "swiss"])
@pytest.mark.long
def test_after_any_undo_a_banner_has_one_point_for_each_bout_that_its_knights_have_won(cast, format):
    random, totals = Random(format), []
    with chance_from(random):
        herald = cast.tourney([cast.aldric], more=6, format=format, deal=True)
        for step in range(30):
            ridden = Bout.objects.filter(status="finished", fixture__voided=False, reason="declared")
            if step % 10 > 7 and ridden and not herald.now.riding:
                herald.intervene("reopen", random.choice(ridden))
            elif step % 5 == 2:
                with suppress(Refused):
                    meddle(herald, random)
            else:
                play_on(herald, random)
            export = exported(cast.watcher, herald)
            banner_of = {each["seed"]: each["banner"] for each in export["entrants"] if "banner" in each}
            won = Counter(banner_of[bout["winner"]] for bout in export["bouts"] if bout["winner"] in banner_of)
            if format == "swiss":
                byes = [each.winner for each in herald.now.draw.matches.values() if each.status is Status.BYE]
                won.update(banner_of[seed] for seed in byes if seed in banner_of)
            assert Counter({each["name"]: each["points"] for each in export["banners"]}) == won
            totals.append(won.total())
    assert totals != sorted(totals), "No result was ever undone."


def test_a_point_waits_for_the_scene_that_wins_it(cast, clock):
    herald = cast.tourney([cast.aldric, cast.brenna], deal=True)
    cast.ride(herald.call(1, 2), a=WINNING, b=LOSING)
    assert [each["points"] for each in exported(cast.watcher, herald)["banners"]] == [0, 0]
    clock.shift(timedelta(seconds=10))
    assert [each["points"] for each in exported(cast.watcher, herald)["banners"]] == [1, 0]


def test_the_table_screen_cheers_the_guest_who_rode_a_dealt_champion(cast, clock):
    herald = cast.tourney(more=2, deal=True, show=True)
    herald.beats(1, 2)
    seen = ""
    for _ in range(8):
        seen += words(Actor().get(reverse("table", args=[cast.campaign.table_key])).text)
        clock.shift(timedelta(seconds=4))
    assert f"Three cheers for {herald.entrant(1).banner.guest}!" in seen


def test_a_guest_is_not_cheered_for_a_final_that_the_site_won_against_her(cast, clock):
    for guest in (cast.anna, cast.bram):
        cast.dm.destroy("remove-guest", guest.guest)
    herald = cast.tourney(more=2, deal=True, show=True)
    herald.beats(2, 1)
    seen = ""
    for _ in range(8):
        seen += words(Actor().get(reverse("table", args=[cast.campaign.table_key])).text)
        clock.shift(timedelta(seconds=4))
    assert "in a field of 2." in seen
    assert "Three cheers" not in seen


@pytest.mark.parametrize("format", ["round-robin", "swiss"])
def test_walkovers_and_byes_stay_with_the_banner_that_won_them(cast, format):
    for guest in (cast.anna, cast.bram):
        cast.dm.destroy("remove-guest", guest.guest)
    herald = cast.tourney(more=5, deal=True, format=format)
    if herald.now.draw.needs_pairing:
        cast.dm.tap("pair-round", herald.pk, 1)
    herald.tend(1, "withdraw")
    won = {"round-robin": 4, "swiss": 2}[format]
    cast.dm.destroy("remove-guest", cast.watcher.guest)
    cast.dm.tap("deal-in", herald.pk, cast.join("Wilma").guest.pk)
    assert points(cast.dm, herald) == {"Wilma's banner": won, "Wilma's banner (2)": 0}
    while herald.now.uncalled:
        match = herald.now.uncalled[0]
        herald.beats(match.a, match.b)
    if herald.now.draw.needs_pairing:
        cast.dm.tap("pair-round", herald.pk, 2)
    assert points(cast.dm, herald)["Wilma's banner"] == won


def test_a_play_off_earns_a_banner_nothing(cast):
    herald = cast.tourney(more=3, deal=True, format="round-robin")
    for winner, loser in ((1, 2), (2, 3), (3, 1)):
        herald.beats(winner, loser)
    cast.dm.tap("play-off", herald.pk)
    while ready := herald.now.uncalled:
        herald.beats(ready[0].a, ready[0].b)
    assert herald.now.draw.champion
    assert list(points(cast.dm, herald).values()) == [1, 1, 1]


def test_a_disqualified_champion_gives_their_banner_no_honours(cast):
    herald = cast.tourney([cast.aldric, cast.brenna], more=1, deal=True)
    herald.beats(2, 3)
    herald.beats(2, 1)
    assert "The honours go to Bram's banner" in cast.anna.reads("chronicle", herald.pk)
    herald.tend(2, "disqualify", reason="a spiked lance")
    assert points(cast.dm, herald)["Bram's banner"] == 0
    assert "The honours go to Bram's banner" not in cast.anna.reads("chronicle", herald.pk)
