"""Every reader sees one moment of the campaign, however actions fall between its queries."""

from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from threading import Event

import pytest
from django.db import connection
from django.urls import reverse

from tests.browser.tour import tour
from tests.cast import Actor, Herald
from tests.wire import Device
from tournaments.bouts.models import Bout
from tournaments.campaigns.changes import locked
from tournaments.campaigns.models import Campaign
from tournaments.core.snapshot import snapshot


def rename_elsewhere(name):
    def rename():
        Campaign.objects.update(name=name)
        connection.close()

    with ThreadPoolExecutor(1) as thread:
        thread.submit(rename).result()


def test_a_snapshot_sees_no_later_commit_until_it_has_written(transactional_db, cast):
    with snapshot():
        before = Campaign.objects.get().name
        rename_elsewhere("Later")
        assert Campaign.objects.get().name == before
        with locked(cast.campaign.pk):
            Campaign.objects.update(show_odds=False)
        assert Campaign.objects.values_list("name", "show_odds").get() == ("Later", False)
        rename_elsewhere("Later still")
        assert Campaign.objects.get().name == "Later"
    assert Campaign.objects.get().name == "Later still"


@pytest.mark.long
def test_every_page_reads_play_in_a_snapshot_and_writes_only_outside_one(transactional_db, cast, settings):
    # Its one query comes before the view, and nothing is derived from it.
    settings.MIDDLEWARE = [each for each in settings.MIDDLEWARE if "clock" not in each]
    faults, state = set(), {}

    def watch(execute, sql, *query):
        if sql.startswith(("BEGIN", "COMMIT")):
            state["snapshot"] = "DEFERRED" in sql or "READ ONLY" in sql
        elif (state["snapshot"] and not sql.startswith("SELECT")) or (
            not (state["snapshot"] or connection.in_atomic_block) and ('"bouts_' in sql or '"tourneys_' in sql)
        ):
            faults.add((state["page"], sql[:60]))
        return execute(sql, *query)

    for name, actor, path in tour(cast):
        state.update(page=name, snapshot=False)
        with connection.execute_wrapper(watch):
            deepcopy(actor or Actor()).client.get(path)
    assert faults == set()


@pytest.mark.long
def test_readers_who_race_a_few_hundred_actions_get_no_error(server, cast):
    cast.dm.submit("new-tourney", preset="hold-the-bridge", holder="Brenna", challenger="Sir Kay", ruleset="chainmail")
    bridge, dm, stop = Herald(cast.dm, cast.campaign.tournaments.get()), Device.of(cast.dm, server.url), Event()
    pages = [dm.url(route, bridge.pk) for route in ("console", "tourney", "chronicle", "export")]
    pages += [dm.url("hall"), dm.url("fame"), reverse("table", args=[cast.campaign.table_key])]

    def read(start):
        reader, statuses = Device.of(cast.dm, server.url), set()
        with reader.stream("console", bridge.pk):
            while not stop.is_set():
                statuses |= {reader.get(page).status_code for page in pages[start:] + pages[:start]}
        return statuses

    with ThreadPoolExecutor(2) as threads:
        readers = [threads.submit(read, start) for start in (0, 3)]
        try:
            for comers in range(1, 101):
                bout = Bout.objects.last()
                dm.submit("declare", bout.pk, winner="a", moved=bout.moved_tick)
                dm.tap("next-challenger", bridge.pk, challenger=f"Sir {comers}", comers=comers)
        finally:
            stop.set()
    assert [reader.result() for reader in readers] == [{200}, {200}]
    assert "Could not render" not in server.output
