import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import fields

import pytest
from django.apps import apps
from django.db import connections, transaction

from rules.rulesets import RULESETS
from rules.sheet import Sheet
from tests.cast import LOSING, SAFE, WINNING, Cast, new_dm
from tests.tournaments.backups.saga import live_a_saga, restored
from tournaments.backups import writing
from tournaments.backups.format import FIGURES, OPTIONS
from tournaments.chronicle.models import SharedLink

JOUSTER = "name figures arms played_by guest temper favourite"
RULES = "ruleset_key options table_dice"
# Held in the file, as a value or by where the entry stands.
CARRIED = {
    "Campaign": "name joining_open sheets_locked show_odds show_hints last_rules created_at",
    "Guest": "campaign name joined_at removed",
    "Knight": f"{JOUSTER} campaign lender on_roster retired",
    "Bout": f"{RULES} campaign kind title one_device status winner reason begun called_tick moved_tick "
    "called_at over_at",
    "Rider": f"{JOUSTER} bout side knight alias boon figures_unaided",
    "Ride": "bout number status picks dice told_at",
    "Remark": "bout after_ride text is_heralds",
    "Tournament": f"{RULES} campaign name format third_place swiss_rounds prize wounds_carry wagers pairings play_off "
    "opened_at",
    "Entrant": "tournament knight seed entered_sheet alias",
    "Fixture": "tournament match_key a b bout walkover_winner voided",
    "Intervention": "campaign tournament entrant bout kind text details tick made_at voided",
    "Price": "bout side pays",
    "Bet": "tournament bout guest side stake pays",
    "SheetChange": "knight tournament bout toll before after",
    "ImportSettings": "campaign take_out_dexterity ascending_ac",
    "ImportedRow": "knight values",
}
WORKED_OUT = {
    "Campaign": "tick",
    "Rider": "hp_after died lance_lost helm_lost",
    "Ride": "awaited events state_after opened_at",
}
LEFT_OUT = {
    "Campaign": "dms join_code join_key table_key",
    "Guest": "credential admitted_at",
    "Bout": "called_by rules_revision",
    "Remark": "author",
    "Intervention": "author",
}
LEFT_OUT_WHOLE = {"User", "Invite", "Claim", "WrongGuess", "SharedLink", "TableReplay", "Restoration", "Job"}


def test_every_field_is_carried_or_named_as_left_out():
    """If this fails, see “Changing the format” in docs/backups.md."""
    ours = [app for app in apps.get_app_configs() if app.name.startswith("tournaments.")]
    stored = {
        f"{model.__name__}.{field.name}"
        for app in ours
        for model in app.get_models()
        for field in [*model._meta.fields, *model._meta.many_to_many]
        if model.__name__ not in LEFT_OUT_WHOLE and not field.primary_key
    }
    tables = (CARRIED, WORKED_OUT, LEFT_OUT)
    assert stored == {f"{model}.{name}" for table in tables for model, names in table.items() for name in names.split()}
    assert {"name", *FIGURES} == {field.name for field in fields(Sheet)}
    assert {key: tuple(kind().options) for key, kind in RULESETS.items() if kind().options} == OPTIONS


def test_it_holds_nothing_that_lets_anyone_in(cast):
    herald = live_a_saga(cast)
    link = SharedLink.objects.create(tournament=herald.tournament)
    campaign, text = cast.campaign, cast.dm.get("backup").text
    credentials = campaign.guests.exclude(credential="").values_list("credential", flat=True)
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
                assert herald.order("reopen", first)
            backups.add(cast.dm.get("backup").content)
            transaction.set_rollback(True)
    assert len(backups) == 1


def test_the_bytes_do_not_depend_on_ids(cast):
    live_a_saga(cast)
    backup = cast.dm.get("backup").content
    twice = restored(new_dm("nimue"), restored(new_dm("viviane"), backup).get("backup").content)
    assert twice.get("backup").content == backup


def test_the_download_waits_for_a_scene_to_end(cast, clock, settings):
    cast.ride(cast.bout(), 20, 1, 50)
    assert cast.dm.get("backup").hold_seconds == settings.TELLING.total_seconds()
    clock.shift(settings.TELLING)
    assert cast.dm.get("backup").hold_seconds == 0


def test_play_goes_on_during_a_backup_which_sees_none_of_it(transactional_db, monkeypatch):
    cast = Cast()
    bout = cast.bout()
    before, read_guests = cast.dm.get("backup").content, writing._Writer._guests

    def play():
        cast.ride(bout, 20, 1, 50)
        cast.knight("Latecomer")
        connections.close_all()

    def interrupted(writer):
        with ThreadPoolExecutor() as elsewhere:
            elsewhere.submit(play).result()
        return read_guests(writer)

    with monkeypatch.context() as patch:
        patch.setattr(writing._Writer, "_guests", interrupted)
        assert cast.dm.get("backup").content == before
    assert json.loads(cast.dm.get("backup").content)["bouts"][0]["outcome"] == {"winner": "a", "reason": "falls"}
