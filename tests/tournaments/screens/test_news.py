def test_a_finished_tourneys_page_tells_of_the_next_once_it_opens(cast):
    finished = cast.tourney([cast.aldric, cast.brenna])
    finished.beats(1, 2)
    draft = cast.draft(more=2, name="Yule Tourney")
    assert "has opened" not in cast.anna.reads("tourney", finished.pk)
    draft.open()
    assert "Yule Tourney has opened. See who rides" in cast.anna.reads("tourney", finished.pk)
