import pytest

from tests.cast import Herald


def figures(knight, *names):
    knight.refresh_from_db()
    return tuple(knight.figures[name] for name in names)


def hp(knight):
    return figures(knight, "hp")[0]


def edit(cast, knight, **fields):
    sheet = {"name": knight.name, "level": 5, "played_by": knight.played_by, "temper": "squire"}
    cast.dm.submit("edit-sheet", knight.pk, **sheet | fields)


def test_wounds_are_applied_once_and_undone_once(cast, fell, sheets):
    page = sheets(fell(cast.bout()))
    assert "Brenna: 10 hit points lost." in page.text
    assert hp(cast.brenna) == 40
    seen = page.revision
    assert "Applied: hit points 40 to 30." in page.apply(seen)
    assert "nothing more to carry back" in page.apply(seen)
    assert (hp(cast.aldric), hp(cast.brenna)) == (40, 30)
    seen = page.revision
    assert "To apply: hit points 40 to 30." in page.undo(seen)
    assert "nothing to undo" in page.undo(seen)
    assert hp(cast.brenna) == 40


@pytest.mark.parametrize("in_a_tourney", [False, True])
def test_a_broken_magic_lance_and_a_shattered_helm_leave_the_sheets(cast, fell, sheets, deadly, in_a_tourney):
    lancer = cast.knight("Lancer", lance_bonus="+1")
    showy = cast.knight("Showy", shield_bonus="+2", helm="fragile")
    herald = deadly([lancer, showy]).open() if in_a_tourney else None
    bout = herald.call(1, 2) if herald else cast.bout(lancer, showy)
    fell(bout, (18, 1, 1, 1), a={"aim": "HELM", "position": 4})
    page = sheets(herald or bout)
    assert "Lancer: the +1 lance broken. Showy: 4 hit points lost, the helm shattered." in page.apply()
    assert figures(lancer, "lance_bonus") + figures(showy, "hp", "helm") == (0, 36, "none")
    page.undo()
    assert figures(lancer, "lance_bonus") + figures(showy, "hp", "helm") == (1, 40, "fragile")

    edit(cast, lancer, hit_points=40, lance_bonus="+3")
    page.apply()
    assert figures(lancer, "lance_bonus") == (3,)


def test_the_slain_stay_on_the_roster_at_no_hit_points(cast, fell, sheets, deadly):
    herald = deadly([cast.aldric, cast.brenna], wounds_carry=False).open()
    fell(herald.call(1, 2), "slain")
    assert "The slain stay on the roster at 0 hit points" in sheets(herald).apply()
    assert hp(cast.brenna) == 0
    assert "cannot ride until healed" in cast.bram.reads("knight", cast.brenna.pk)


def test_wounds_that_were_healed_between_bouts_are_not_carried(cast, fell, sheets, deadly):
    herald = deadly([cast.aldric, cast.brenna], wounds_carry=False).open()
    fell(herald.call(1, 2))
    assert "Wounds were healed after each bout. There is nothing to carry back." in sheets(herald).text


def test_a_tap_made_before_the_sheet_was_edited_is_refused(cast, fell, sheets):
    page = sheets(fell(cast.bout()))
    seen = page.revision
    edit(cast, cast.brenna, hit_points=48)
    answer = page.apply(seen)
    assert "nothing was changed" in answer
    assert "This sheet has changed since it rode in." in answer
    assert hp(cast.brenna) == 48
    page.apply()
    assert hp(cast.brenna) == 38


def test_the_wounds_of_two_bouts_add_up_and_stop_at_nothing(cast, fell, sheets):
    pages = [sheets(fell(cast.bout(), how)) for how in ("wounded", "badly wounded", "badly wounded")]
    left = []
    for tap in [*(page.apply for page in pages), *(page.undo for page in reversed(pages))]:
        tap()
        left.append(hp(cast.brenna))
    assert left == [30, 10, 0, 10, 30, 40]


@pytest.mark.parametrize(("edited", "left"), [("25/40", 35), ("35/40", 40), ("30/32", 32), ("35/50", 45)])
def test_an_undo_gives_the_wounds_back_on_top_of_a_later_edit(cast, fell, sheets, edited, left):
    page = sheets(fell(cast.bout()))
    page.apply()
    edit(cast, cast.brenna, hit_points=edited)
    assert f"If undone: hit points {edited[:2]} to {left}." in page.text
    page.undo()
    assert hp(cast.brenna) == left


def test_the_sheets_follow_a_result_that_was_ridden_again(cast, fell, sheets, deadly):
    herald = deadly([cast.aldric, cast.brenna]).open()
    bout, page = fell(herald.call(1, 2)), sheets(herald)
    page.apply()
    herald.intervene("undo-ride", bout)
    assert "To apply: hit points 30 to 40. The results have changed" in page.text
    fell(bout, "badly wounded")
    page.apply()
    assert hp(cast.brenna) == 20
    page.undo()
    assert hp(cast.brenna) == 40


def test_what_a_reopened_single_bout_took_can_be_given_back(cast, fell, sheets, deadly):
    bout = fell(cast.bout())
    sheets(bout).apply()
    Herald(cast.dm, deadly([cast.aldric, cast.brenna]).tournament).intervene("reopen", bout)
    assert "This bout is not over yet." in sheets(bout).undo()
    assert hp(cast.brenna) == 40


def test_a_masked_players_sheet_waits_for_the_unmasking(cast, fell, sheets, deadly, mask):
    herald = deadly([cast.aldric, cast.brenna])
    mask(herald, 2)
    fell(herald.open().call(1, 2))
    page = sheets(herald)
    assert "Held back until unmasked" in page.apply()
    assert hp(cast.brenna) == 40
    herald.tend(2, "unmask")
    page.apply()
    assert hp(cast.brenna) == 30


def test_a_masked_private_sheet_takes_its_wounds_unseen(cast, fell, sheets, deadly, mask):
    mordred = cast.knight("Mordred", played_by="dm")
    herald = deadly([cast.aldric, mordred])
    mask(herald, 2)
    fell(herald.open().call(1, 2))
    before = cast.anna.reads("chronicle", herald.pk)
    sheets(herald).apply()
    assert hp(mordred) == 30
    assert cast.anna.reads("chronicle", herald.pk) == before


def test_a_stranger_is_passed_over_until_kept(cast, fell, sheets):
    stranger = cast.knight("Stranger", played_by="dm")
    page = sheets(fell(cast.bout(cast.aldric, stranger)))
    cast.campaign.knights.filter(pk=stranger.pk).update(on_roster=False)
    assert "Generated knights are passed over" in page.apply("anything")
    assert hp(stranger) == 40
    cast.dm.tap("keep-knight", stranger.pk)
    page.apply()
    assert hp(stranger) == 30


def test_nothing_is_carried_back_before_it_is_told(cast, clock, settings, fell, sheets):
    page = sheets(fell(cast.bout()))
    assert "hit points" not in page.apply("anything")
    clock.shift(settings.SCENE_LENGTH)
    page.apply()
    assert hp(cast.brenna) == 30


def test_only_a_dm_carries_back_and_never_from_practice(cast, fell, deadly):
    bout, herald = fell(cast.bout()), deadly([cast.aldric, cast.brenna]).open()
    assert cast.anna.get("bout-aftermath", bout.pk).status_code == 404
    assert cast.anna.post("carry-back", herald.pk).status_code == 404
    assert cast.dm.get("bout-aftermath", herald.call(1, 2).pk).status_code == 404
    cast.anna.submit("yard", own=cast.aldric.pk, ruleset="revisited", temper="squire")
    assert cast.dm.get("bout-aftermath", cast.campaign.bouts.last().pk).status_code == 404
