def refusal(cast, **fields):
    answer = cast.dm.destroy("remove-knight", cast.aldric, **fields)
    assert cast.campaign.knights.on_roster().contains(cast.aldric)
    return cast.dm.reads(answer.url)


def test_a_knight_who_only_practised_is_deleted_after_asking(cast):
    cast.anna.submit("yard", own=cast.aldric.pk, ruleset="revisited", temper="squire")
    assert "Delete Aldric?" in cast.dm.reads("remove-knight", cast.aldric.pk)
    assert cast.anna.post("remove-knight", cast.aldric.pk).status_code == 404
    cast.dm.destroy("remove-knight", cast.aldric)
    assert list(cast.campaign.knights.all()) == [cast.brenna]
    assert not cast.campaign.bouts.exists()


def test_a_knight_who_has_ridden_is_retired_and_can_be_recalled(cast, fell):
    fell(cast.bout())
    cast.anna.submit("yard", own=cast.aldric.pk, ruleset="revisited", temper="squire")
    assert "history has changed since you were asked" in refusal(cast)
    assert "Retire Aldric?" in cast.dm.reads("remove-knight", cast.aldric.pk)
    cast.dm.destroy("remove-knight", cast.aldric, retire="yes")
    cast.aldric.refresh_from_db()
    assert (cast.aldric.retired, cast.aldric.guest) == (True, None)
    assert [bout.kind for bout in cast.campaign.bouts.all()] == ["single"]
    assert "Aldric Retired 1 1 0" in cast.anna.reads("fame")
    assert "Bring back to the roster" in cast.dm.reads("knight", cast.aldric.pk)


def test_nobody_is_removed_from_a_bout_or_an_unfinished_tourney(cast, fell):
    bout = cast.bout()
    assert "Aldric is in a bout. Finish it first." in refusal(cast, retire="yes")
    fell(bout)
    herald = cast.draft([cast.aldric, cast.brenna])
    assert "is in the draft of Harvest Tourney" in refusal(cast, retire="yes")
    herald.open()
    assert "Aldric is in Harvest Tourney, which is not finished." in refusal(cast, retire="yes")
    herald.beats(1, 2)
    cast.dm.destroy("remove-knight", cast.aldric, retire="yes")
    assert "Aldric is champion" in cast.anna.reads("chronicle", herald.pk)
