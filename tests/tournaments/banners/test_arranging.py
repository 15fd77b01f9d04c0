import json

from tests.cast import SAFE, new_dm, open_ride, words
from tests.tournaments.backups.saga import come_back, herald_of, restored, upload
from tests.tournaments.banners.test_dealing import a_bout_of, held, riders


def exported(actor, herald):
    return json.loads(actor.get("export", herald.pk).content)


def points(actor, herald):
    return {each["name"]: each["points"] for each in exported(actor, herald)["banners"]}


def make_banner(cast, herald, name, seeds):
    cast.dm.submit("new-banner", herald.pk, name=name, arms="azure", entrants=[herald.entrant(s).pk for s in seeds])


def test_one_tap_deals_a_draft_and_another_leaves_no_trace(cast):
    herald = cast.draft(more=6)
    cast.dm.tap("deal", herald.pk)
    assert len(held(herald)) == 3
    cast.dm.tap("deal", herald.pk, stop="yes")
    assert "banner" not in json.dumps(exported(cast.dm, herald.open()))
    assert "already open" in cast.dm.refused("deal", herald.pk)
    assert "not dealt" in cast.dm.refused("deal-in", herald.pk, cast.watcher.guest.pk)


def test_the_dm_keeps_a_knight_and_an_absent_guest_out_of_the_deal(cast):
    herald = cast.draft([cast.brenna], more=6, deal=True)
    cast.dm.tap("keep-out", herald.pk, herald.entrant(2).pk)
    cast.dm.tap("hand-back", herald.pk, cast.bram.guest.pk)
    assert held(herald)["Bram"] == [1]
    assert sorted(held(herald)["Anna"] + held(herald)["Wilma"]) == [3, 4, 5, 6, 7]
    cast.dm.tap("keep-out", herald.pk, herald.entrant(2).pk, deal="yes")
    cast.dm.tap("deal-in", herald.pk, cast.bram.guest.pk)
    assert sorted(map(len, held(herald).values())) == [2, 2, 3]


def test_two_realms_are_seeded_apart_scored_and_named_in_the_chronicle(cast):
    herald = cast.draft([cast.aldric], more=3)
    make_banner(cast, herald, "Avanil <b>", [1, 4])
    make_banner(cast, herald, "Boeruine", [seed for seed, each in herald.now.entrants.items() if not each.banner])
    herald.open()
    assert all(herald.entrant(each.a).banner != herald.entrant(each.b).banner for each in herald.now.uncalled)
    assert [each.dealt_to for each in herald.now.entrants.values()] == [None] * 4
    while matches := herald.now.uncalled:
        herald.beats(*sorted((matches[0].a, matches[0].b), key=lambda seed: herald.entrant(seed).banner_id))
    assert points(cast.watcher, herald) == {"Avanil <b>": 3, "Boeruine": 0}
    assert {each["banner"] for each in exported(cast.watcher, herald)["entrants"]} == {"Avanil <b>", "Boeruine"}
    for route in ("chronicle", "tourney"):
        assert "The honours go to Avanil <b>, for 3 bouts won." in cast.watcher.reads(route, herald.pk)
    assert "The honours go to Avanil" in cast.watcher.get("chronicle-markdown", herald.pk).text


def test_a_bad_banner_is_refused_with_its_cause(cast):
    herald = cast.draft(more=4)
    make_banner(cast, herald, "Avanil", [1])
    good = {"name": "Boeruine", "arms": "azure", "entrants": [herald.entrant(2).pk]}
    for bad, cause in [
        ({"name": "avanil"}, "already a banner called"),
        ({"arms": "plaid"}, "not arms that the site knows"),
        ({"entrants": []}, "at least one knight"),
        ({"entrants": ["9" * 30]}, "has been removed"),
    ]:
        assert cause in words(cast.dm.post("new-banner", herald.pk, **good | bad).text)
    assert "already open" in words(cast.dm.post("new-banner", herald.open().pk, **good).text)
    assert herald.tournament.banners.count() == 1


def test_only_its_guest_reads_a_dealt_sheet_and_only_while_she_holds_it(cast):
    herald = cast.tourney(more=6, deal=True, ruleset="revisited")
    knight = herald.entrant(held(herald)["Wilma"][0]).knight
    assert "Armour class" in cast.watcher.reads("knight", knight.pk)
    assert "Armour class" not in cast.anna.reads("knight", knight.pk)
    assert "You ride for these knights." in cast.watcher.reads("hall")
    cast.watcher.tap("hand-back", herald.pk, cast.watcher.guest.pk)
    for page in (["knight", knight.pk], ["tourney", herald.pk], ["hall"]):
        assert "Armour class" not in cast.watcher.reads(*page)


def test_handing_back_in_mid_bout_discards_a_waiting_pick_and_the_dm_can_deal_her_back(cast, worker):
    herald = cast.tourney(more=8, deal=True)
    before = held(herald)
    bout, side, _, _ = a_bout_of(cast, herald, cast.watcher)
    cast.watcher.pick(bout, side, SAFE)
    cast.watcher.tap("hand-back", herald.pk, cast.watcher.guest.pk)
    worker.run()
    assert open_ride(bout).picks == {}
    assert cast.watcher.attempt("pick", open_ride(bout).pk, side=side, **SAFE).status_code == 404
    assert "no dealt knights" in cast.watcher.refused("hand-back", herald.pk, cast.watcher.guest.pk)
    cast.dm.tap("deal-in", herald.pk, cast.watcher.guest.pk)
    assert "Wilma" in riders(bout)
    assert held(herald) == before


def test_a_bout_that_is_reopened_after_its_guest_has_left_is_the_sites(cast):
    herald = cast.tourney(more=8, deal=True)
    bout, side, _, _ = a_bout_of(cast, herald, cast.watcher)
    herald.intervene("declare", bout, winner=side)
    cast.dm.destroy("remove-guest", cast.watcher.guest)
    herald.intervene("reopen", bout)
    assert bout.riders.get(side=side).is_site


def test_a_late_guest_takes_a_share_but_no_points_and_nobody_from_the_lists(cast):
    herald = cast.tourney(more=16, deal=True)
    for match in herald.now.uncalled:
        herald.beats(match.a, match.b)
    match = herald.now.uncalled[0]
    bout, before = herald.call(match.a, match.b), points(cast.dm, herald)
    riding, tam = riders(bout), cast.join("Tam")
    assert cast.dm.url("deal-in", herald.pk, tam.guest.pk) in cast.dm.html("console", herald.pk)
    cast.dm.tap("deal-in", herald.pk, tam.guest.pk)
    assert held(herald)["Tam"]
    assert not {match.a, match.b} & set(held(herald)["Tam"])
    assert riders(bout) == riding
    assert points(cast.dm, herald) == before | {"Tam's banner": 0}
    assert "already dealt in" in cast.dm.refused("deal-in", herald.pk, tam.guest.pk)


def test_a_guest_who_comes_too_late_is_told_that_no_knight_can_be_spared(cast):
    herald, tam = cast.tourney(more=3, deal=True), cast.join("Tam")
    assert "No knight can be spared" in cast.dm.refused("deal-in", herald.pk, tam.guest.pk)
    assert herald.tournament.banners.count() == 3


def test_a_late_swiss_entrant_is_dealt_to_the_smallest_banner(cast):
    herald = cast.tourney(more=5, deal=True, format="swiss")
    cast.dm.submit("enter", herald.pk, more=1)
    assert list(map(len, held(herald).values())) == [2, 2, 2]


def test_a_backup_restores_the_deal_in_mid_bout(cast):
    herald = cast.draft(more=8, deal=True)
    cast.dm.tap("keep-out", herald.pk, herald.entrant(8).pk)
    herald.open().beats(1, 8)
    cast.dm.tap("hand-back", herald.pk, cast.bram.guest.pk)
    match = next(each for each in herald.now.uncalled if {each.a, each.b} & set(held(herald)["Wilma"]))
    side = "a" if match.a in held(herald)["Wilma"] else "b"
    herald.call(match.a, match.b)
    backup = cast.dm.get("backup").content
    dm = restored(new_dm("nimue"), backup)
    assert dm.get("backup").content == backup
    copy, wilma = herald_of(dm, "Harvest Tourney"), come_back(dm, "Wilma")
    assert exported(wilma, copy) == exported(cast.watcher, herald)
    wilma.pick(dm.campaign.bouts.last(), side, SAFE)
    dm.destroy("delete-campaign")


def test_a_backup_with_a_knight_under_another_tourneys_banner_is_refused(cast):
    for _ in range(2):
        cast.draft(more=4, deal=True)
    backup = json.loads(cast.dm.get("backup").content)
    backup["tourneys"][0]["entrants"][0]["banner"] = len(backup["banners"])
    assert "another tourney's banner" in words(upload(cast.dm, json.dumps(backup).encode()).text)
