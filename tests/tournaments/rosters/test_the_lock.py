"""An import is planned with no lock, so the roster can change under it."""

from contextlib import contextmanager

import pytest
from django.db import IntegrityError, connection
from django.test.utils import CaptureQueriesContext

from rules.sheet import Sheet
from tournaments.campaigns.knights import add_knight, fit_out
from tournaments.campaigns.models import Knight
from tournaments.core.refusals import Refused
from tournaments.jobs.models import Job
from tournaments.rosters import importing, staging
from tournaments.rosters.choices import Choices
from tournaments.rosters.models import ImportedRow
from tournaments.rosters.tables import table_from_paste


@pytest.fixture
def just_before_the_lock(monkeypatch):
    """A list of things to happen, one each time that an import has planned and is about to lock."""
    happenings, changing = [], importing.changing

    def interrupted(campaign_id):
        if happenings:
            happenings.pop()()
        return changing(campaign_id)

    monkeypatch.setattr(importing, "changing", interrupted)
    return happenings


def store(desk, roster):
    return importing.import_roster(desk.campaign.pk, table_from_paste(roster), Choices())


def test_under_the_lock_no_knight_is_read_and_the_queries_do_not_grow(desk, monkeypatch):
    counts, changing = [], importing.changing

    @contextmanager
    def watched(campaign_id):
        with changing(campaign_id), CaptureQueriesContext(connection) as queries, monkeypatch.context() as patch:
            for slow in ("__init__", "sheet"):
                patch.setattr(Knight, slow, property(lambda knight: pytest.fail("A knight was read under the lock.")))
            yield
        counts.append(len(queries))

    monkeypatch.setattr(importing, "changing", watched)
    for size, arms in [(2, "Azure"), (4, "Gules"), (300, "Vert")]:
        store(desk, "Name,Level,Arms\n" + "".join(f"Sir {each},{size % 40},{arms}\n" for each in range(size)))
    assert counts[1] == counts[2]
    rows = ImportedRow.objects.select_related("knight")
    assert [row.values["name"] == row.knight.name and row.knight.sheet.level for row in rows] == [20] * 300


def test_a_wound_taken_during_the_planning_is_kept(desk, just_before_the_lock):
    desk.imports("Name,Level,HP\nOrla,5,46")
    just_before_the_lock.append(lambda: desk.edit("Orla", hp=22))
    store(desk, "Name,Level,HP\nOrla,6,46")
    assert (desk.sheet("Orla").level, desk.sheet("Orla").hp) == (6, 22)


def test_a_knight_who_joins_during_the_planning_is_not_doubled(desk, just_before_the_lock):
    just_before_the_lock.append(lambda: add_knight(desk.campaign.pk, Knight(sheet=Sheet("Orla"))))
    assert "has joined the roster" in desk.accept(desk.preview("Name,Level\nOrla,6\nPip,3")).text
    assert [sheet for sheet, _, _ in desk.knights()] == [Sheet("Orla")]


def test_a_roster_that_never_stands_still_is_refused(desk, just_before_the_lock):
    desk.imports("Name,HP\nOrla,46")
    just_before_the_lock += [lambda hp=hp: desk.edit("Orla", hp=hp) for hp in range(importing.ATTEMPTS)]
    assert "kept changing" in desk.accept(desk.preview("Name\nPip")).text
    assert len(desk.knights()) == 1


def test_a_failure_midway_stores_nothing(desk):
    def failing(execute, sql, *rest):
        if sql.startswith(f'INSERT INTO "{ImportedRow._meta.db_table}"'):
            raise IntegrityError
        return execute(sql, *rest)

    with connection.execute_wrapper(failing), pytest.raises(IntegrityError):
        store(desk, "Name\nOrla\nPip")
    assert desk.knights() == []


def test_nothing_shows_until_the_last_step_and_no_copy_is_left(desk, just_before_the_lock, monkeypatch):
    monkeypatch.setattr(staging, "KNIGHTS_AT_A_TIME", 2)
    desk.imports("Name,Level\nOrla,5")
    orla, seen = desk.campaign.knights.get(), []
    just_before_the_lock.append(lambda: seen.extend(desk.campaign.knights.on_roster().values_list("figures__level")))
    store(desk, "Name,Level\nOrla,6\nPip,2\nQuin,3")
    assert seen == [(5,)]
    assert [sheet.level for sheet, _, _ in desk.knights()] == [6, 2, 3]
    assert desk.campaign.knights.on_roster().get(name="Orla") == orla
    assert not Job.objects.exists()


def test_what_a_killed_import_staged_is_cleared_away(desk, worker):
    desk.imports("Name,Level\nOrla,5")
    before, knights = desk.knights(), [desk.campaign.knights.get(), Knight(sheet=Sheet("Pip"))]
    fit_out(desk.campaign, knights[1:])
    never_left = staging.staged(desk.campaign.pk, knights)
    key = never_left.__enter__()
    assert len(desk.knights()) == 3
    worker.wait(staging.ABANDONED_AFTER)
    assert desk.knights() == before
    with pytest.raises(Refused, match="took too long"):
        staging.bring_in(key, ["name"], len(knights))


def test_imported_arms_reach_the_bout_being_ridden(cast):
    bout = cast.bout()
    store(cast, "Name,Arms\nAldric,Azure")
    assert bout.riders.get(side="a").arms == cast.campaign.knights.get(name="Aldric").arms == "azure"
