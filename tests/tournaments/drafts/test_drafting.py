import pytest

from tests.cast import words
from tests.forms import OpenForm
from tournaments.drafts.drafting import draft_revision


def names(herald):
    return [entrant.name for entrant in herald.now.entrants.values()]


def test_the_field_is_filled_in_one_step_with_knights_who_stay_off_the_roster(cast):
    herald = cast.draft([cast.aldric, cast.brenna], more=12, lowest=3, highest=9, seeding="level")
    levels = [entrant.sheet.level for entrant in herald.now.entrants.values()]
    assert len(set(names(herald))) == 14
    assert levels == sorted(levels, reverse=True)
    assert 3 <= levels[-1] <= levels[0] <= 9
    assert cast.campaign.knights.on_roster().count() == 2


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"format": "single", "more": 1}, "takes 2 to 128 knights, not 1"),
        ({"format": "round-robin", "more": 33}, "takes 2 to 32 knights, not 33"),
        ({"format": "swiss", "more": 2}, "takes 3 to 128 knights, not 2"),
        ({"format": "double", "more": 129}, "less than or equal to 128"),
    ],
)
def test_a_field_outside_the_formats_limits_is_refused_and_nothing_is_stored(cast, fields, cause):
    response = cast.dm.post("new-tourney", name="Too many", ruleset="chainmail", seeding="random", **fields)
    assert cause in words(response.text)
    assert (cast.campaign.tournaments.count(), cast.campaign.knights.count()) == (0, 2)


def test_players_knights_are_kept_apart_until_the_final(cast):
    herald = cast.tourney([cast.aldric, cast.brenna], more=6, seeding="random", apart=True)
    halves = [{1, 8, 4, 5}, {2, 7, 3, 6}]
    players = {seed for seed, entrant in herald.now.entrants.items() if not entrant.knight.is_site}
    assert [len(players & half) for half in halves] == [1, 1]


def test_a_draft_is_the_dms_alone_and_changes_until_it_opens(cast):
    cedric = cast.knight("Cedric")
    herald = cast.draft([cast.aldric, cast.brenna], more=1)
    assert cast.anna.get("tourney", herald.pk).status_code == 404
    assert "Harvest" not in cast.anna.reads("hall")
    seen = draft_revision(herald.now)
    cast.dm.submit("enter", herald.pk, knight=cedric.pk)
    cast.dm.tap("move-entrant", herald.pk, herald.entrant(3).pk, scratch="yes")
    cast.dm.tap("move-entrant", herald.pk, herald.entrant(3).pk, seed=1)
    assert "Seeds run from 1 to 3" in cast.dm.refused("move-entrant", herald.pk, herald.entrant(1).pk, seed=4)
    cast.dm.submit("amend", herald.pk, name="Spring", format="round-robin", ruleset="birthright")
    assert names(herald) == ["Cedric", "Aldric", "Brenna"]
    assert cast.campaign.knights.count() == 3
    assert "moved on" in cast.dm.refused("open-tourney", herald.pk, revision=seen)
    herald.open()
    assert "Round robin · Birthright" in cast.anna.reads("tourney", herald.pk)
    assert "already open" in cast.dm.refused("reseed", herald.pk, seeding="random")
    assert "Only a Swiss" in cast.dm.post("enter", herald.pk, more=1).text


def test_a_draft_shows_simulated_title_chances(cast):
    herald = cast.draft([cast.knight("A Veteran", level=17), cast.aldric], ruleset="revisited")
    draft = cast.dm.reads("console", herald.pk)
    assert "from the computed odds" in draft
    assert int(draft.split("Chance of the title A Veteran ")[1][:2]) == pytest.approx(91, abs=3)


def test_swiss_takes_a_late_entrant_from_the_next_round(cast):
    herald = cast.tourney([cast.aldric], more=3, format="swiss")
    cast.dm.submit("enter", herald.pk, knight=cast.brenna.pk)
    assert "wait for the next round" in cast.bram.reads("tourney", herald.pk)
    herald.beats(1, 3)
    herald.beats(2, 4)
    cast.dm.tap("pair-round", herald.pk, 2)
    assert "moved on" in cast.dm.refused("pair-round", herald.pk, 2)
    assert {seed for pairing in herald.now.tournament.pairings[1] for seed in pairing[:2]} == {1, 2, 3, 4, 5, None}


def test_an_id_too_large_for_the_database_is_refused_by_name(cast):
    terms = {"name": "Harvest", "format": "single", "ruleset": "chainmail", "seeding": "hand", "more": 2}
    assert "not on the roster" in cast.dm.post("new-tourney", knights="9" * 30, **terms).text
    assert cast.dm.post("enter", cast.draft(more=2).pk, knight="9" * 30).status_code == 200


def test_two_masks_never_read_alike(cast):
    herald = cast.draft([cast.aldric], more=2)
    first, second, stale = (OpenForm(cast.dm, "mask", herald.pk, herald.entrant(seed).pk) for seed in (2, 3, 3))
    assert first.save()
    assert OpenForm(cast.dm, "mask", herald.pk, herald.entrant(3).pk).values["alias"] == "The Red Knight"
    assert not second.save(alias="the black\N{ZERO WIDTH JOINER} knight")
    assert "already rides as The Black Knight" in second.text
    assert not second.save(alias="ALDRIC")
    assert second.save(alias="The Stranger")
    assert not stale.save(alias="The Pilgrim")
    assert "is now “The Stranger”" in stale.text


def test_terms_left_open_keep_what_another_dm_changed(cast):
    herald = cast.draft(more=4)
    mine = OpenForm(cast.dm, "amend", herald.pk)
    assert OpenForm(cast.dm, "amend", herald.pk).save(wagers="on", format="double")
    assert mine.save(prize="A hawk")
    tournament = herald.now.tournament
    assert (tournament.prize, tournament.wagers, tournament.format) == ("A hawk", True, "double")


def test_a_boon_form_left_open_does_not_replace_another_boon_unasked(cast):
    herald = cast.tourney(more=2, ruleset="revisited")
    mine, theirs = (OpenForm(cast.dm, "entrant", herald.pk, herald.entrant(1).pk, having="boon-label") for _ in "ab")
    assert theirs.save(boon="", **{"boon-label": "A favour", "boon-level": 1})
    assert not mine.save(boon="", **{"boon-label": "A cut girth"})
    assert "is now “A favour”" in mine.text
    assert mine.save(boon="")
    assert "hp · A cut girth" in cast.dm.reads("console", herald.pk)
