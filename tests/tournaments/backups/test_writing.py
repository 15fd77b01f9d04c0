import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connections, transaction

from tests.cast import LOSING, SAFE, WINNING, Cast, new_dm
from tests.tournaments.backups.saga import live_a_saga, restored
from tournaments.backups import writing
from tournaments.chronicle.models import SharedLink


def test_it_holds_nothing_that_lets_anyone_in(cast):
    herald = live_a_saga(cast)
    link = SharedLink.objects.create(tournament=herald.tournament)
    campaign, text = cast.campaign, cast.dm.get("backup").text
    credentials = campaign.guests.exclude(devices=None).values_list("devices__credential", flat=True)
    for secret in (campaign.join_code, campaign.join_key, campaign.table_key, link.key, *credentials):
        assert secret not in text
    assert cast.dm.user.password not in text
    assert cast.dm.user.username not in text


@pytest.mark.parametrize("voided", [False, True])
def test_the_bytes_are_the_same_whichever_pick_is_waiting(cast, clock, voided):
    herald = cast.tourney([cast.aldric, cast.brenna], more=1)
    first = herald.beats(2, 3)
    final, backups = herald.call(1, 2), set()
    for pick in (WINNING, LOSING, SAFE):
        with transaction.atomic():
            cast.anna.pick(final, "a", pick)
            if voided:
                assert herald.intervene("reopen", first)
            backups.add(cast.dm.get("backup").content)
            transaction.set_rollback(True)
    assert len(backups) == 1


@pytest.mark.long
def test_the_bytes_do_not_depend_on_ids(cast):
    live_a_saga(cast)
    backup = cast.dm.get("backup").content
    twice = restored(new_dm("nimue"), restored(new_dm("viviane"), backup).get("backup").content)
    assert twice.get("backup").content == backup


def test_the_download_waits_for_a_scene_to_end(cast, clock, settings):
    cast.ride(cast.bout(), 20, 1, 50)
    assert cast.dm.get("backup").hold_seconds == settings.SCENE_LENGTH.total_seconds()
    clock.shift(settings.SCENE_LENGTH)
    assert cast.dm.get("backup").hold_seconds == 0


def test_play_goes_on_during_a_backup_which_sees_none_of_it(transactional_db, monkeypatch):
    cast = Cast()
    bout = cast.bout()
    before, read_bouts = cast.dm.get("backup").content, writing._Writer._bouts

    def play():
        cast.ride(bout, 20, 1, 50)
        cast.knight("Latecomer")
        connections.close_all()

    def interrupted(writer):
        with ThreadPoolExecutor() as elsewhere:
            elsewhere.submit(play).result()
        return read_bouts(writer)

    with monkeypatch.context() as patch:
        patch.setattr(writing._Writer, "_bouts", interrupted)
        assert cast.dm.get("backup").content == before
    assert json.loads(cast.dm.get("backup").content)["bouts"][0]["outcome"] == {"winner": "a", "reason": "falls"}
