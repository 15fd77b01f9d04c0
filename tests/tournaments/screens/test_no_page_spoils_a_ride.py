"""Every route, tried by a player whose bout was ridden while she was away. A new page is found by itself."""

from datetime import timedelta

import pytest
from django.urls import reverse

from tests.cast import LOSING, SAFE, Actor, words
from tests.tournaments.test_routes import routes


@pytest.mark.long
def test_no_page_tells_a_player_her_result_before_since_you_left(cast, clock, worker):
    herald = cast.tourney([cast.aldric, cast.brenna], clock=86400, season="Spring", ransom=10)
    cast.anna.submit("entrant-orders", herald.pk, herald.entrant(1).pk, rides="0-1", order=["SC-4", "FP-4"])
    cast.dm.post("share-chronicle", herald.pk)
    bout, key = herald.call(1, 2), herald.now.tournament.shared_link.key
    known = {"campaign_id": cast.campaign.pk, "tournament_id": herald.pk, "bout_id": bout.pk, "key": key}
    known |= {"knight_id": cast.aldric.pk, "entrant_id": herald.entrant(1).pk, "extension": "csv"}
    urls = {
        name: reverse(name, kwargs={each: known.get(each, 1) for each in parameters}) + "?name=Spring&side=a"
        for name, parameters in routes()
        if name != "since" and ("campaign_id" in parameters or name.startswith("shared-"))
    }

    def pages():
        answers = {name: cast.anna.client.get(url) for name, url in urls.items() if name != "stream"}
        return {name: words(each.text) for name, each in answers.items() if each.status_code == 200}

    before = pages()
    for pick in (SAFE, LOSING):
        cast.bram.pick(bout, "b", pick)
        worker.wait(timedelta(seconds=7))
    assert {"knight", "fame", "chronicle", "season", "spoils", "export", "shared-chronicle"} <= before.keys()
    assert {name for name, text in pages().items() if text != before.get(name)} == set()
    assert cast.anna.client.get(urls["knight"]).url == cast.anna.url("since")
    assert "Aldric is champion" in Actor().client.get(urls["shared-markdown"]).text

    cast.anna.submit("since", skip="yes")
    assert "Won against Brenna" in pages()["knight"]
