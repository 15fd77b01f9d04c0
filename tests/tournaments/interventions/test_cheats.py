from datetime import timedelta

import pytest

from tests.cast import Actor, Herald, dice
from tests.tournaments.backups.saga import come_back, restored
from tournaments.stands.models import Scheme

# The seeds, which go by name. Aldric meets the Count, and Brenna the Baron.
ALDRIC, BRENNA, BARON, COUNT = 1, 2, 3, 4
CHEAT = "A strapped saddle"


@pytest.fixture
def herald(cast):
    baron = cast.knight("The Baron", played_by="dm")
    draft = cast.draft([cast.aldric, cast.brenna, baron, cast.knight("The Count")], ruleset="revisited", stands=True)
    cast.dm.submit("mask", draft.pk, draft.entrant(BARON).pk, alias="The Black Knight")
    return draft.open()


def give(herald, seed=BARON, **changes):
    boon = {"label": CHEAT, "seat_edge": 4, "secret": True, "lasting": True} | changes
    fields = {f"boon-{name}": value for name, value in boon.items()}
    herald.dm.submit("entrant", herald.pk, herald.entrant(seed).pk, boon="", **fields)
    return herald.now.states[seed].boon


def page_for(herald, cheat):
    return herald.dm.url("expose", herald.pk, cheat.entrant_id, cheat.pk)


def filled_in(herald, cheat, title):
    form = herald.dm.get(page_for(herald, cheat)).context["form"]
    return form.initial | {"sequel": next(key for key, each in form.sequels.items() if title in each.title)}


def expose(herald, cheat, title="Nothing"):
    herald.dm.submit(page_for(herald, cheat), **filled_in(herald, cheat, title))


def scheme(herald, actor, kind="scout", **answer):
    actor.tap("scheme", herald.pk, kind=kind, seed=BARON, words="I pick the lock")
    herald.dm.tap("answer-scheme", Scheme.objects.last().pk, **{"answer": "works"} | answer)


def bonus_in(bout):
    return bout.riders.get(name="The Baron").sheet.seat_edge


def ride(herald, bout):
    """Both miss."""
    herald.dm.pick(bout, "a")
    with dice(1, 1):
        herald.dm.pick(bout, "b")


def table(cast):
    return cast.bram.reads(f"/table/{cast.campaign.table_key}/")


@pytest.mark.parametrize(("lasting", "in_the_final"), [(False, 0), (True, 4)])
def test_a_boon_lasts_for_one_bout_or_until_it_is_ended(herald, lasting, in_the_final):
    give(herald, lasting=lasting)
    assert bonus_in(herald.beats(BARON, BRENNA)) == 4
    herald.beats(ALDRIC, COUNT)
    assert bonus_in(herald.call(ALDRIC, BARON)) == in_the_final


def test_a_cheat_that_was_ended_can_still_be_exposed_after_a_backup(cast, herald):
    cheat = give(herald)
    herald.beats(ALDRIC, COUNT)
    herald.beats(BARON, BRENNA)
    scheme(herald, cast.watcher, reply="Straps!")
    herald.tend(BARON, "take-boon", boon=cheat.pk)
    dm = restored(cast.dm, cast.dm.get("backup").content)
    herald = Herald(dm, dm.campaign.tournaments.get())
    assert f"“{CHEAT}” The DM tells you: “Straps!”" in come_back(dm, "Wilma").reads("tourney", herald.pk)
    assert bonus_in(herald.call(ALDRIC, BARON)) == 0
    expose(herald, *herald.now.states[BARON].cheats)
    dm = restored(dm, dm.get("backup").content)
    assert f"exposed as a cheat by Wilma: {CHEAT}!" in dm.reads("tourney", dm.campaign.tournaments.get().pk)


def test_a_thief_finds_the_cheat_and_only_the_herald_tells_the_room(cast, clock, herald):
    cast.watcher.submit("character", character="Pip", calling="a thief")
    cheat = give(herald)
    bout = herald.beats(BARON, BRENNA)
    scheme(herald, cast.watcher, reply="He sleeps badly")
    assert f"You found a secret: “{CHEAT}” The DM tells you: “He sleeps badly”" in cast.watcher.reads("hall")
    assert page_for(herald, cheat) in cast.dm.html("hall")
    pages = [("tourney", herald.pk), ("bout", bout.pk), ("chronicle", herald.pk), ("hall",)]
    for secret in (CHEAT, "sleeps", "Pip"):
        assert not any(secret in cast.anna.html(*each) for each in pages)
    assert "Pip the thief sets out to spy on The Black Knight, and succeeds" in cast.dm.reads("chronicle", herald.pk)
    expose(herald, cheat)
    assert f"A cheat is exposed! The Black Knight “{CHEAT}” Found out by Pip the thief." in table(cast)
    assert f"exposed as a cheat by Pip the thief: {CHEAT}!" in cast.anna.reads("chronicle", herald.pk)
    for secret in ("Baron", "sleeps", "pick the lock"):
        assert not any(secret in cast.anna.html(*each) for each in pages)
    assert page_for(herald, cheat) not in cast.dm.html("hall")
    assert "come out already" in cast.dm.refused(page_for(herald, cheat))
    assert herald.now.states[BARON].boons == []
    clock.shift(timedelta(seconds=11))
    assert "A cheat is exposed" not in table(cast)


def test_a_scout_learns_nothing_later_and_a_victim_is_no_cheat(cast, herald):
    scheme(herald, cast.watcher)
    scheme(herald, cast.anna, "meddle")
    cheat = give(herald)
    assert CHEAT not in cast.watcher.html("tourney", herald.pk)
    assert herald.now.states[BARON].cheats == [cheat]
    bout = herald.call(BARON, BRENNA)
    expose(herald, cheat)
    assert bonus_in(bout) == -2
    assert "girth" not in cast.bram.html("bout", bout.pk)


def test_in_mid_bout_the_herald_waits_for_the_scene_and_an_undo_sheds_the_cheat(cast, clock, herald):
    cheat, bout = give(herald), herald.call(BARON, BRENNA)
    ride(herald, bout)
    expose(herald, cheat)
    assert "A cheat is exposed" not in table(cast)
    clock.shift(timedelta(seconds=12))
    assert "A cheat is exposed" in table(cast)
    assert bonus_in(bout) == 4
    herald.intervene("undo-ride", bout)
    assert bonus_in(bout) == 0
    assert "no longer be taken back" in cast.dm.refused("take-back", bout.pk, moved=bout.moved_tick)


def test_a_bout_can_start_again_without_the_cheat(cast, clock, herald):
    cheat, bout = give(herald), herald.call(BARON, BRENNA)
    ride(herald, bout)
    clock.shift(timedelta(seconds=30))
    expose(herald, cheat, "Start the bout again")
    clock.shift(timedelta(seconds=1))
    assert "A cheat is exposed" in table(cast)
    assert (bonus_in(bout), bout.rides.filter(status="resolved").count()) == (0, 0)


def test_a_forfeit_says_what_it_voids_and_is_refused_if_play_has_moved_on(cast, herald):
    cheat = give(herald)
    herald.beats(BARON, BRENNA)
    herald.beats(ALDRIC, COUNT)
    stale = filled_in(herald, cheat, "forfeit")
    herald.beats(ALDRIC, BARON)
    assert "Play has moved on" in cast.dm.post(page_for(herald, cheat), **stale).text
    assert "Brenna wins it. This voids Final" in cast.dm.reads(page_for(herald, cheat))
    expose(herald, cheat, "forfeit")
    assert [(match.a, match.b) for match in herald.now.uncalled] == [(ALDRIC, BRENNA)]


@pytest.mark.parametrize("penalty", ["forfeit", "disqualified"])
@pytest.mark.parametrize("final", ["to come", "riding", "won"])
def test_a_cheat_can_lose_the_title(herald, final, penalty):
    herald.beats(BARON, BRENNA)
    herald.beats(ALDRIC, COUNT)
    cheat = give(herald)
    if final != "to come":
        (herald.call if final == "riding" else herald.beats)(BARON, ALDRIC)
    expose(herald, cheat, penalty)
    assert herald.now.draw.champion == ALDRIC


def test_a_guest_joins_as_a_character_whose_banner_bears_their_name(cast):
    guest, door = Actor(cast.campaign), cast.campaign.door_path
    typed = {"name": "Cora", "knight": "character", "calling": "wizard"}
    assert "already goes by Anna" in guest.post(door, character="Anna", **typed).text
    assert not cast.campaign.guests.filter(name="Cora").exists()
    guest.submit(door, character="Zed", **typed)
    assert "You play Zed the wizard" in guest.reads("hall")
    assert "Zed's banner" in guest.reads("tourney", cast.tourney(more=8, deal=True).pk)
