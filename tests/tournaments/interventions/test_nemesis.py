from datetime import timedelta

import pytest

from tests.cast import Herald, words
from tests.tournaments.backups import saga
from tests.tournaments.interventions.test_cheats import expose
from tournaments.autopilot.pacing import halt_of

MASK = "The Black Knight"


@pytest.fixture
def mordred(cast):
    return cast.knight("Mordred", played_by="site")


def name(cast, herald, knight, **more):
    cast.dm.submit("nemesis", herald.pk, nemesis=knight.pk, hero=cast.aldric.pk, **more)
    return herald


def seed(herald, knight):
    return herald.tournament.entrants.get(knight=knight).seed


@pytest.fixture
def four(cast, mordred):
    """Aldric (1) meets Dara (4), and Brenna (2) meets the nemesis (3)."""

    def open_it(alias="", **terms):
        herald = cast.draft([cast.aldric, cast.brenna, cast.knight("Dara", played_by="site"), mordred], **terms)
        for place, known_as in enumerate(["Aldric", "Brenna", "Dara", "Mordred"], 1):
            cast.dm.tap("move-entrant", herald.pk, herald.tournament.entrants.get(knight__name=known_as).pk, seed=place)
        name(cast, herald, mordred, alias=alias)
        assert seed(herald, mordred) == 3
        return herald.open()

    return open_it


def restored(cast):
    dm = saga.restored(cast.dm, cast.dm.get("backup").getvalue())
    return Herald(dm, dm.campaign.tournaments.get())


def seen_by_players(cast, herald):
    routes = [("tourney", herald.pk), ("chronicle", herald.pk), ("export", herald.pk), ("hall",)]
    return "".join(cast.anna.html(*route) for route in routes)


def test_a_nemesis_stays_in_the_other_half_and_out_of_the_deal(cast, mordred):
    herald = name(cast, cast.draft([cast.aldric, cast.brenna], more=6, deal=True), mordred)
    assert len(herald.now.entrants) == 8
    assert "Mordred is the nemesis of Aldric" in cast.dm.reads("console", herald.pk)
    for _ in range(6):
        cast.dm.tap("reseed", herald.pk, seeding="random", apart="on")
        assert len({seed(herald, mordred), seed(herald, cast.aldric)} & {1, 4, 5, 8}) == 1
    entrant = herald.entrant(seed(herald, mordred))
    assert "no player rides" in cast.dm.refused("keep-out", herald.pk, entrant.pk, deal="yes")
    assert not entrant.dealt_to


@pytest.mark.parametrize(("format", "rounds"), [("round-robin", [3]), ("swiss", [])])
def test_in_a_league_they_meet_late(cast, mordred, format, rounds):
    herald = cast.draft([cast.aldric, mordred], more=2, format=format)
    cast.dm.tap("move-entrant", herald.pk, herald.entrant(2).pk, seed=3)
    name(cast, herald, mordred).open()
    pair = {seed(herald, mordred), seed(herald, cast.aldric)}
    assert [each.round for each in herald.now.draw.matches.values() if {each.a, each.b} == pair] == rounds


def test_their_bouts_are_never_ridden_off_stage(cast, mordred):
    herald = name(cast, cast.draft([cast.aldric, mordred], more=2), mordred).open()
    assert "Start it instead" in cast.dm.refused("call", herald.pk, ticket=herald.ticket(2, 3), then="ride")


def test_their_fall_pauses_the_night_until_the_dm_goes_on_and_follows_an_undo(cast, four, worker, clock):
    herald = four(MASK, pace="all")
    assert "moved on" in cast.dm.refused("answer-nemesis", herald.pk, choice="go-on")
    bout = herald.beats(2, 3)
    cast.dm.tap("carry-on", herald.pk, deaths=0)
    worker.wait(timedelta(minutes=1))
    assert len(herald.now.meetings) == 1
    assert halt_of(herald.now).words == f"{MASK} is knocked out. The tourney waits for the DM."
    assert f"Unmask {MASK}" in cast.dm.reads("console", herald.pk)
    assert not any(secret in seen_by_players(cast, herald) for secret in ("Mordred", "rival", "nemesis"))
    cast.dm.tap("answer-nemesis", herald.pk, choice="go-on")
    worker.wait(timedelta(minutes=1))
    assert len(herald.now.meetings) == 2

    herald.intervene("reopen", bout)
    assert "What follows?" not in cast.dm.reads("console", herald.pk)
    herald.intervene("declare", bout, winner="a")
    assert "What follows?" in cast.dm.reads("console", herald.pk)


def test_one_defeat_in_a_double_elimination_is_no_fall(cast, four):
    herald = four(format="double")
    herald.beats(2, 3)
    assert "What follows?" not in cast.dm.reads("console", herald.pk)


def test_they_come_back_as_the_last_challenger_and_the_chronicle_tells_it(cast, four):
    herald = four(MASK, ransom=10)
    spared = herald.beats(2, 3)
    cast.bram.tap("choose-ransom", herald.pk, bout=spared.pk, side="a", choice="mercy")
    cast.dm.tap("answer-nemesis", herald.pk, choice="challenge")
    assert "moved on" in cast.dm.refused("answer-nemesis", herald.pk, choice="challenge")
    herald.beats(1, 4)
    herald.tend(3, "unmask")
    herald.beats(1, 2)
    herald.beats(3, 1)
    assert herald.now.draw.champion == 3
    told = [
        f"Brenna meets {MASK}.",
        f"Brenna shows mercy to {MASK}.",
        f"{MASK} challenges the champion, for the title!",
        f"{MASK} lifts the visor, and is Mordred.",
        "Aldric has a sworn rival: Mordred.",
        "A challenge for the title: The rivals meet.",
        "Mordred has the last word",
    ]
    for text in (cast.anna.reads("chronicle", herald.pk), cast.anna.get("chronicle-markdown", herald.pk).text):
        assert sorted(told, key=text.index) == told


def test_a_cheat_exposed_under_a_mask_is_told_under_it(cast, four):
    herald = four(MASK)
    cheat = {"boon": "", "boon-label": "A strapped saddle", "boon-secret": True, "boon-lasting": True}
    cast.dm.submit("entrant", herald.pk, herald.entrant(3).pk, **cheat)
    expose(herald, herald.now.states[3].boon, "disqualified")
    herald.tend(3, "unmask")
    before, _, _ = cast.anna.reads("chronicle", herald.pk).partition("lifts the visor")
    assert f"{MASK} has a trick" in before
    assert f"{MASK} is exposed" in before
    assert "Mordred" not in before


def test_a_nemesis_at_the_bridge_is_secret_from_the_players(cast, mordred):
    herald = name(cast, cast.draft([cast.aldric, mordred], more=2, format="pas-d-armes"), mordred, alias=MASK).open()
    assert herald.entrant(seed(herald, mordred)).alias == MASK
    assert "What follows?" not in cast.dm.reads("console", herald.pk)
    assert not any(secret in seen_by_players(cast, herald) for secret in ("Mordred", "rival", "nemesis"))
    assert f"Aldric has a sworn rival: Mordred, masked as {MASK}." in cast.dm.reads("chronicle", herald.pk)


def test_rivals_who_never_met_are_offered_a_bout_that_moves_no_title(cast, four):
    herald = four()
    for pair in ((2, 3), (4, 1), (2, 4)):
        herald.beats(*pair)
    assert "never rode against Aldric" in cast.dm.reads("console", herald.pk)
    cast.dm.tap("answer-nemesis", herald.pk, choice="meet")
    assert "Mordred challenges Aldric, for honour!" in cast.anna.reads("tourney", herald.pk)
    assert herald.now.reigning_champion == 2
    herald = restored(cast)
    herald.beats(1, 3)
    assert herald.now.draw.champion == 2
    assert "never rode against" not in herald.dm.reads("console", herald.pk)
    assert "Aldric has the last word" in herald.dm.reads("chronicle", herald.pk)


def test_one_who_waits_is_secret_until_brought_on_and_survives_a_backup(cast, mordred, clock):
    herald = cast.draft([cast.aldric, cast.brenna, mordred], pace="all")
    name(cast, herald, mordred, waits="on", alias=MASK).open()
    assert "moved on" in cast.dm.refused("answer-nemesis", herald.pk, choice="challenge")
    herald.beats(1, 2)
    clock.shift(timedelta(seconds=10))
    assert "Your nemesis" in cast.dm.html("hall")
    assert not any(secret in seen_by_players(cast, herald) for secret in (MASK, "rival", "nemesis"))
    herald = restored(cast)
    assert "Mordred , the nemesis of Aldric, waits for the champion" in herald.dm.reads("console", herald.pk)
    herald.dm.tap("answer-nemesis", herald.pk, choice="challenge")
    assert herald.call(1, 3).sides["b"].alias == MASK


def test_a_generated_knight_cannot_wait(cast):
    herald = cast.draft([cast.aldric], more=3)
    sent = cast.dm.post("nemesis", herald.pk, nemesis=herald.entrant(2).knight_id, hero=cast.aldric.pk, waits="on")
    assert "Only a knight of your roster can wait" in words(sent.text)
    assert herald.now.tournament.nemesis is None


@pytest.mark.parametrize("alias", ["", MASK])
def test_the_table_bills_the_rivalry_unless_a_mask_hides_it(cast, mordred, alias):
    herald = name(cast, cast.draft([cast.aldric, mordred], show=True), mordred, alias=alias).open()
    herald.call(1, 2)
    table = cast.dm.reads(f"/table/{cast.campaign.table_key}/")
    assert ("The sworn rival of Aldric" in table, "Rival against rival!" in table) == (not alias, not alias)


def test_a_masked_players_bouts_are_not_told_as_the_partys(cast):
    herald = cast.draft([cast.aldric], more=1)
    cast.dm.submit("mask", herald.pk, herald.entrant(1).pk, alias=MASK)
    herald.open().beats(1, 2)
    assert "The party's story" in cast.dm.reads("chronicle", herald.pk)
    assert "The party's story" not in cast.bram.reads("chronicle", herald.pk)
