import json
from random import Random

import pytest

from rules.spoils import prize_shares
from tests.cast import LOSING, WINNING, new_dm, words
from tests.marks import first_is_quick
from tests.tournaments.backups.saga import herald_of, restored, upload
from tests.tournaments.bridge.test_comers import hold
from tournaments.chronicle.models import Placing
from tournaments.chronicle.summaries import summarise
from tournaments.core.chance import chance_from
from tournaments.screens.table import VERDICT_STAYS


def nets(actor, herald):
    return [each["net"] for each in actor.get("export", herald.pk).json()["spoils"]]


def choice(bout, what):
    return {"bout": bout.pk, "side": bout.winner, "choice": what}


def table(cast):
    return words(cast.watcher.html(f"/table/{cast.campaign.table_key}/"))


@pytest.mark.parametrize(
    ("places", "disqualified", "shares"),
    [
        ([1, 2, 3, 3], set(), [500, 200, 51, 50]),
        ([1, 1, 3], set(), [350, 350, 101]),
        ([2, 1], set(), [200, 500]),
        ([3, 1, 2], {1}, [0, 500, 200]),
        ([1, 1], {1, 2}, [0, 0]),
    ],
)
def test_shared_places_split_the_prizes_that_they_span(places, disqualified, shares):
    assert list(prize_shares([500, 200, 101], dict(enumerate(places, 1)), disqualified).values()) == shares


def test_a_tourney_for_prizes_and_ransoms(cast, clock):
    herald = cast.tourney([cast.aldric, cast.brenna], more=2, prizes="1000, 200 100", ransom=30, coin="marks")
    first = herald.beats(1, 4)
    herald.beats(3, 2)
    assert "Take 30 marks" in cast.anna.reads("bout", first.pk)
    assert "Show mercy" not in cast.bram.reads("tourney", herald.pk)
    assert nets(cast.bram, herald) == [30, -30, 30, -30]
    final = herald.beats(1, 3)
    cast.anna.tap("choose-ransom", herald.pk, **choice(final, "ransom"))
    cast.tourney(more=2, name="The next evening")
    assert "Show mercy" in cast.anna.reads("hall")
    cast.anna.tap("choose-ransom", herald.pk, **choice(first, "mercy"))
    assert "Show mercy" not in cast.anna.reads("hall")
    assert nets(cast.bram, herald) == [1030, 20, 200, 50]
    assert "Aldric is owed 1,030 marks A prize of 1,000, 30 won in ransom" in cast.bram.reads("chronicle", herald.pk)
    ending = cast.bram.get("chronicle-markdown", herald.pk).text
    assert ending.endswith("- Brenna is owed 20 marks: a prize of 50, 30 lost in ransom.\n")
    cast.dm.tap("choose-ransom", herald.pk, **choice(final, "mercy"))
    cast.dm.tap("choose-ransom", herald.pk, **choice(first, "ransom"))
    herald.tend(3, "disqualify", reason="a spiked lance")
    assert nets(cast.bram, herald) == [1030, 120, 30, 120]


def test_nothing_is_offered_or_owed_until_the_ride_is_told(cast, clock, settings):
    herald = cast.tourney([cast.aldric, cast.brenna], ransom=30, prizes="100", season="Spring")
    bout = herald.call(1, 2)
    cast.ride(bout, a=WINNING, b=LOSING)
    assert "Show mercy" not in cast.anna.reads("bout", bout.pk) + cast.anna.reads("hall")
    assert nets(cast.anna, herald) == [0, 0]
    assert not cast.anna.get("season", name="Spring").context["knights"]
    refusals = {cast.anna.refused("choose-ransom", herald.pk, bout=bout.pk, side=side, choice="mercy") for side in "ab"}
    assert len(refusals) == 1
    clock.shift(settings.SCENE_LENGTH)
    assert nets(cast.anna, herald) == [130, -30]
    assert "1 Aldric 1" in cast.anna.reads("season", name="Spring")
    clock.shift(VERDICT_STAYS)
    cast.anna.tap("choose-ransom", herald.pk, **choice(bout, "mercy"))
    assert "Aldric shows mercy to Brenna." in table(cast)
    assert "Aldric shows mercy to Brenna." in cast.bram.reads("bout", bout.pk)


def test_stale_taps_are_refused_kindly(cast):
    herald = cast.tourney([cast.aldric, cast.brenna], ransom=30)
    bout = herald.beats(1, 2)
    mercy = choice(bout, "mercy")
    assert "not yours" in cast.bram.refused("choose-ransom", herald.pk, **mercy)
    for _ in range(2):
        cast.anna.tap("choose-ransom", herald.pk, **mercy)
    assert "Ask the DM" in cast.anna.refused("choose-ransom", herald.pk, **choice(bout, "ransom"))
    herald.intervene("declare", bout, winner="b")
    assert "no longer" in cast.anna.refused("choose-ransom", herald.pk, **mercy)
    assert "no longer" in cast.dm.refused("choose-ransom", herald.pk, **mercy | {"bout": "9" * 30})
    assert nets(cast.anna, herald) == [-30, 30]
    herald.intervene("take-back", bout)
    assert nets(cast.anna, herald) == [0, 0]


def test_nobody_pays_for_a_bout_that_they_did_not_lose_in_the_lists(cast):
    herald = cast.tourney([cast.aldric, cast.brenna], more=2, format="round-robin", ransom=30)
    herald.intervene("declare", herald.call(1, 2), winner="nobody")
    herald.call(1, 3)
    herald.tend(3, "withdraw")
    assert nets(cast.dm, herald) == [0, 0, 0, 0]


def test_a_mask_hides_the_name_the_level_and_the_player(cast):
    mordred = cast.knight("Mordred", level=17)
    mo = cast.join("Mo", mordred)
    herald = cast.draft([cast.aldric, mordred], format="double", ransom=11, ransom_by_level=True, season="Spring")
    cast.dm.submit("mask", herald.pk, herald.entrant(2).pk, alias="The Black Knight")
    first = herald.open().beats(2, 1)
    assert "may yet" not in cast.anna.reads("spoils", herald.pk)
    mo.tap("choose-ransom", herald.pk, **choice(first, "mercy"))
    herald.beats(1, 2)
    routes = [(route, herald.pk) for route in ("spoils", "tourney", "chronicle")]
    seen = [cast.anna.reads(*route) for route in [*routes, ("fame",), ("hall",)]]
    seen += [cast.anna.get(route, herald.pk).text for route in ("chronicle-markdown", "export")]
    seen.append(words(season := cast.anna.html("season", name="Spring")))
    for text in seen:
        assert "The Black Knight" in text
        assert not any(secret in text for secret in ("Mordred", "187"))
    assert mordred.get_absolute_url() not in season
    assert "Take a sealed sum" in seen[1]
    assert nets(cast.dm, herald) == [187, -187]
    herald.tend(2, "unmask")
    assert nets(cast.anna, herald) == [187, -187]
    assert "Mordred 1 for mercy 1" in cast.anna.reads("season", name="Spring")


@pytest.mark.parametrize(("stake", "owed", "renown"), [("title", [40, 2, 105], [2, 1]), ("honour", [100, 35, 5], [1])])
def test_a_last_challenger_rides_for_the_ransom_and_perhaps_the_prize(cast, stake, owed, renown):
    herald = cast.tourney([cast.aldric, cast.brenna], prizes="100, 40, 7", ransom=5, season="Spring")
    herald.beats(1, 2)
    cast.dm.submit("challenger", herald.pk, name="Mordred", level=9, stake=stake)
    herald.beats(3, 1)
    assert nets(cast.anna, herald) == owed
    assert [row.renown for row in cast.anna.get("season", name="Spring").context["knights"]] == renown


def test_the_holder_of_a_bridge_ransoms_each_comer(cast):
    bridge = hold(cast, ransom=10, ransom_by_level=True, prizes="100", season="Spring")
    bridge.won_by("a")
    assert "Take 30 gp" in cast.anna.reads("tourney", bridge.pk)
    assert not cast.anna.get("season", name="Spring").context["knights"]
    bout = bridge.comes("Brenna")
    bridge.won_by("a")
    cast.anna.tap("choose-ransom", bridge.pk, bout=bout.pk, side="a", choice="mercy")
    assert "Aldric 1 for mercy 1" in cast.anna.reads("season", name="Spring")
    bridge.end()
    assert nets(cast.anna, bridge) == [130, -30, 0]
    assert "Aldric 1 for mercy 3" in cast.anna.reads("season", name="Spring")


def test_nobody_is_asked_for_ransom_or_mercy_for_a_dealt_knight(cast):
    herald = cast.tourney(more=6, format="round-robin", deal=True, ransom=5)
    own = [seed for seed, each in herald.now.entrants.items() if each.dealt_to == cast.watcher.guest.pk]
    foes = [seed for seed in range(1, 7) if seed not in own]
    bout = herald.beats(own[0], foes[0])
    for page in (["hall"], ["tourney", herald.pk], ["bout", bout.pk], ["spoils", herald.pk]):
        assert "mercy" not in cast.watcher.reads(*page).lower()
    assert "not yours" in cast.watcher.refused("choose-ransom", herald.pk, **choice(bout, "mercy"))
    assert nets(cast.dm, herald)[own[0] - 1] == 5


@pytest.mark.parametrize(
    ("fields", "fault"),
    [
        ({"prizes": "1,000"}, "no comma inside"),
        ({"prizes": "1,500, 700"}, "largest prize first"),
        ({"prizes": "a horse"}, "whole amounts"),
        ({"prizes": "5 " * 17}, "at most 16"),
        ({"ransom": -1}, "greater than or equal to 0"),
        ({"ransom_by_level": True}, "Give the amount for each level"),
    ],
)
def test_bad_stakes_are_refused(cast, fields, fault):
    herald = cast.tourney(more=2)
    assert fault in words(cast.dm.post("restake", herald.pk, **fields).text)


def test_the_stakes_can_change_in_the_draft_and_after(cast):
    herald = cast.draft([cast.aldric, cast.brenna], prizes="9, 3", ransom=2)
    assert 'value="9, 3"' in cast.dm.html("amend", herald.pk)
    herald.open().beats(1, 2)
    cast.dm.submit("restake", herald.pk, prizes="90", ransom=2, ransom_by_level=True)
    assert nets(cast.anna, herald) == [100, -10]


def test_without_stakes_there_is_no_trace(cast):
    herald = cast.tourney([cast.aldric, cast.brenna])
    bout = herald.beats(1, 2)
    routes = [("hall",), ("fame",), ("bout", bout.pk), ("tourney", herald.pk), ("chronicle", herald.pk)]
    seen = [cast.anna.reads(*route) for route in routes] + [cast.dm.reads("console", herald.pk), table(cast)]
    seen += [cast.dm.get(route, herald.pk).text for route in ("export", "chronicle-markdown")]
    for word in ("spoils", "ransom", "mercy", "season", "renown", "coin"):
        assert word not in "".join(seen).lower()


SHAPES = [
    {"format": "single", "third_place": True},
    {"format": "double", "deal": True},
    {"format": "round-robin"},
    {"format": "swiss"},
    {"format": "round-robin", "groups": 2, "knockout": 2},
]


def meddle(cast, herald, random):
    """Do one thing that a DM could. Whatever is out of place just now is refused, and changes nothing."""
    now, roll = herald.now, random.random()
    bouts = list(cast.campaign.bouts.filter(status="finished"))
    if bouts and roll < 0.3:
        cast.dm.attempt("choose-ransom", herald.pk, **choice(random.choice(bouts), random.choice(["mercy", "ransom"])))
    elif bouts and roll < 0.42:
        bout = random.choice(bouts)
        if roll < 0.36:
            herald.intervene("declare", bout, winner="b" if bout.winner == "a" else "a")
        else:
            herald.intervene("reopen", bout)
    elif roll < 0.46:
        entrant = herald.entrant(random.choice(list(now.entrants)))
        cast.dm.attempt("tend", herald.pk, entrant.pk, random.choice(["withdraw", "disqualify"]), reason="cheating")
    elif now.riding:
        bout = cast.campaign.bouts.get(pk=next(iter(now.riding.values())).bout_id)
        herald.intervene("declare", bout, winner=random.choice(["a", "b", "a", "b", "nobody"]))
    elif now.draw.needs_pairing:
        cast.dm.tap("pair-round", herald.pk, len(now.tournament.pairings) + 1)
    elif now.draw.ties and not now.uncalled:
        herald.intervene("declare", bouts[-1], winner="b" if bouts[-1].winner == "a" else "a")
    elif now.uncalled:
        herald.beats(*random.sample([now.uncalled[0].a, now.uncalled[0].b], 2))


@pytest.mark.parametrize(("seed", "shape"), first_is_quick(enumerate(SHAPES)))
def test_spoils_add_up_through_every_undo_and_a_backup(cast, seed, shape):
    random, prizes = Random(seed), [1001, 300, 77]
    with chance_from(random):
        stakes = {"prizes": "1001, 300, 77", "ransom": 7, "ransom_by_level": seed % 2 == 0, "season": "Spring"}
        herald = cast.tourney([cast.aldric, cast.brenna], more=2, **stakes | shape)
        for step in range(200):
            meddle(cast, herald, random)
            now, export = herald.now, cast.dm.get("export", herald.pk).json()
            spoils, paid = export["spoils"], prizes[: len(now.entrants) - len(now.disqualified)]
            assert sum(each["net"] for each in spoils) == sum(paid) * export["finished"]
            assert not any(each["prize"] for each in spoils if each["seed"] in now.disqualified)
            places = [each["place"] for each in export["standings"]] * export["finished"]
            renown = sum(a < b for a in places for b in places) + sum(each["mercies"] for each in spoils)
            assert sum(row.renown for row in cast.dm.get("season", name="Spring").context["knights"]) == renown
            kept = Placing.objects.order_by("entrant__seed").values_list("is_victor", "renown")
            assert list(kept) == [(each.is_victor, each.renown) for each in summarise(now)[1]]
            if export["finished"] and step > 15:
                break
    assert export["finished"]
    dm = restored(new_dm("nimue"), cast.dm.get("backup").content)
    assert dm.get("export", herald_of(dm, "Harvest Tourney").pk).json()["spoils"] == spoils
    assert sum(row.renown for row in dm.get("season", name="Spring").context["knights"]) == renown


def test_a_backup_with_damaged_prizes_is_refused(cast):
    cast.tourney(more=2, prizes="5")
    backup = json.loads(cast.dm.get("backup").content)
    backup["tourneys"][0]["prizes"] = ["five"]
    assert "prize 1" in words(upload(cast.dm, backup).text)
