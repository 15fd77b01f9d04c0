import pytest

from tests.cast import Actor, new_dm


def records(actor, **query):
    rows = actor.get("fame", **query).context["records"]
    return [(row["name"], row["bouts"], row["wins"], row["losses"]) for row in rows]


def test_champions_titles_records_and_rivals(cast):
    herald = cast.tourney([cast.aldric, cast.brenna], format="double")
    for winner, loser in ((2, 1), (1, 2), (1, 2)):
        herald.beats(winner, loser)
    herald.intervene("declare", cast.bout(), winner="nobody")
    cast.tourney([cast.aldric, cast.brenna], name="Spring Lists")
    cast.draft([cast.aldric, cast.brenna], name="Secret Plans")
    hall = cast.watcher.reads("fame")
    assert "The champions Aldric Harvest Tourney" in hall
    assert "Spring Lists Under way" in hall
    assert "Secret Plans" not in hall
    assert "Secret Plans A draft" in cast.dm.reads("fame")
    assert records(cast.watcher) == [("Aldric", 4, 2, 1), ("Brenna", 4, 1, 2)]
    page = cast.watcher.reads("knight", cast.aldric.pk)
    for line in ("Champion of Harvest Tourney", "Brenna 4 bouts: won 2, lost 1", "Lost to Brenna", "Played by Anna"):
        assert line in page
    assert "Champion of" not in cast.watcher.reads("knight", cast.brenna.pk)


def test_practice_voided_and_untold_bouts_do_not_count(cast, clock, settings, fell):
    cast.anna.submit("yard", own=cast.aldric.pk, ruleset="revisited", temper="squire")
    herald = cast.tourney([cast.aldric, cast.brenna, cast.knight("Cedric")])
    herald.intervene("declare", cast.campaign.bouts.get(kind="practice"), winner="a")
    first = herald.beats(2, 3)
    herald.beats(1, 2)
    herald.intervene("declare", first, winner="b")
    fell(cast.bout())
    assert records(cast.dm) == [("Cedric", 1, 1, 0), ("Brenna", 1, 0, 1)]
    assert "No bouts yet" in cast.dm.reads("knight", cast.aldric.pk)
    clock.shift(settings.SCENE_LENGTH)
    assert ("Aldric", 1, 1, 0) in records(cast.dm)


@pytest.mark.parametrize("played_by", ["player", "dm"])
def test_a_masked_champion_is_nobody_to_the_players_until_unmasked(cast, mask, played_by):
    mordred = cast.knight("Mordred", played_by=played_by)
    herald = cast.draft([cast.aldric, mordred])
    mask(herald, 2)
    before = cast.anna.get("knight", mordred.pk)
    herald.open().beats(2, 1)
    assert records(cast.anna) == [("Aldric", 1, 0, 1)]
    for html in (cast.anna.html("fame"), cast.anna.html("knight", cast.aldric.pk)):
        assert "The Black Knight" in html
        assert not any(secret in html for secret in ("Mordred", mordred.arms, mordred.get_absolute_url()))
    after = cast.anna.get("knight", mordred.pk)
    assert before.status_code == after.status_code == (200 if played_by == "player" else 404)
    assert "Harvest" not in after.text
    assert "masked as The Black Knight" in cast.dm.reads("knight", mordred.pk)
    herald.tend(2, "unmask")
    assert "Champion of Harvest Tourney" in cast.anna.reads("knight", mordred.pk)


def test_a_dms_knight_is_unknown_until_seen_in_the_lists(cast):
    mordred = cast.knight("Mordred", played_by="site", temper="habit", hit_points=777)
    herald = cast.draft([cast.aldric, mordred])
    assert cast.anna.get("knight", mordred.pk).status_code == 404
    assert cast.anna.get("knight", mordred.pk, live="").status_code == 404
    herald.open()
    rumour = f"it's {mordred.habit.position.label} in the saddle, and the lance goes for the {mordred.habit.aim.words}"
    for secret in ("777/777", "Of habit", rumour):
        assert secret in cast.dm.reads("knight", mordred.pk)
        assert secret not in cast.anna.reads("knight", mordred.pk)


def test_a_knights_page_offers_only_what_the_viewer_may_do(cast):
    def offered(actor):
        html = actor.html("knight", cast.aldric.pk)
        routes = ("edit-sheet", "edit-arms", "move-seat", "remove-knight")
        return [route for route in routes if actor.url(route, cast.aldric.pk) in html]

    assert offered(cast.dm) == ["edit-sheet", "edit-arms", "move-seat", "remove-knight"]
    assert offered(cast.anna) == ["edit-sheet", "edit-arms"]
    assert offered(cast.bram) == []
    cast.campaign.sheets_locked = True
    cast.campaign.save(update_fields=["sheets_locked"])
    assert offered(cast.anna) == ["edit-arms"]
    assert "Hit points 40/40" in cast.bram.reads("knight", cast.aldric.pk)
    assert Actor(cast.campaign).get("fame").status_code == 404
    assert new_dm("rival").get("knight", cast.aldric.pk).status_code == 404


def test_long_lists_are_paged(cast):
    cast.tourney(more=52).ride_on()
    assert [len(records(cast.anna, records=page)) for page in (1, 2, 99, "nonsense")] == [50, 2, 2, 50]
