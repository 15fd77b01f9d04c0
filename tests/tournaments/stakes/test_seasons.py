from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.cast import words
from tournaments.tourneys import progress


def rows(actor, name, of="knights"):
    season = actor.get("season", name=name).context["season"]
    return [(row.place, row.name, row.renown) for row in getattr(season, of)]


def test_a_seasons_tables_for_knights_and_banners(cast):
    cedric = cast.knight("Cedric")
    for season, banner, (first, second) in (("Spring & <b>", "Avanil", (1, 2)), ("SPRING & <b>", "avanil", (2, 1))):
        herald = cast.draft([cast.aldric, cast.brenna, cedric], format="round-robin", season=season, ransom=1)
        cast.dm.submit("new-banner", herald.pk, name=banner, arms="azure", entrants=[herald.entrant(1).pk])
        seeds = {each.knight_id: seed for seed, each in herald.open().now.entrants.items()}
        winner, loser = (seeds[[cast.aldric, cast.brenna][each - 1].pk] for each in (first, second))
        bout = herald.beats(winner, loser)
        herald.beats(winner, seeds[cedric.pk])
        herald.beats(loser, seeds[cedric.pk])
    cast.draft(more=2, season="A secret season")
    assert rows(cast.anna, "Spring & <b>") == [(1, "Aldric", 3), (1, "Brenna", 3)]
    cast.bram.tap("choose-ransom", herald.pk, bout=bout.pk, side=bout.winner, choice="mercy")
    assert rows(cast.anna, "Spring & <b>") == [(1, "Brenna", 4), (2, "Aldric", 3)]
    assert rows(cast.anna, "Spring & <b>", "banners") == [(1, "avanil", 3)]
    hall = cast.anna.reads("fame")
    assert "Spring & <b> A season of 2 tourneys" in hall
    assert "secret" not in hall
    assert cast.anna.get("season", name="A secret season").status_code == 302


def test_the_dm_gathers_old_tourneys_into_a_season_and_renames_it(cast):
    heralds = [cast.tourney([cast.aldric, cast.brenna]) for _ in range(2)]
    for herald in heralds:
        herald.beats(1, 2)
    assert "Tick at least one" in words(cast.dm.post("edit-season", name="Spring").text)
    cast.dm.submit("edit-season", name="Spring", tourneys=[each.pk for each in heralds])
    assert rows(cast.anna, "Spring") == [(1, "Aldric", 2)]
    cast.dm.submit(cast.dm.url("edit-season") + "?name=Spring", name="Summer", tourneys=heralds[0].pk)
    assert rows(cast.anna, "Summer") == [(1, "Aldric", 1)]
    assert cast.anna.get("season", name="Spring").url == cast.anna.url("fame")


def test_fame_derives_nothing_twice_and_asks_no_more_as_tourneys_are_ridden(cast, monkeypatch):
    monkeypatch.setattr("tournaments.chronicle.views.fame.TITLES_A_PAGE", 3)

    def cost():
        pages = [("fame",), ("knight", cast.aldric.pk)]
        for route in pages:
            cast.anna.get(*route)
        with monkeypatch.context() as patch, CaptureQueriesContext(connection) as queries:
            patch.delattr(progress.TourneyState, "draw_with")
            assert all(cast.anna.get(*route).status_code == 200 for route in pages)
        return len(queries)

    costs = []
    for more in (1, 4):
        for _ in range(more):
            cast.tourney([cast.aldric, cast.brenna], season="Spring").beats(1, 2)
        cast.tourney(more=2, name="Abandoned")
        costs.append(cost())
    assert costs[0] == costs[1]
    assert "5 titles" in cast.anna.reads("knight", cast.aldric.pk)
    assert cast.anna.reads("knight", cast.aldric.pk, titles=2).count("Champion of") == 2
