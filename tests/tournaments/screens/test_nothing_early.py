"""No screen shows a result before it could be watched, or announces a secret.

The tests compare all that a player can load in two cases, which differ only in what that player must not know. The
pages are found by following links, so a page or a region that is added later is compared too.
"""

import re
from datetime import timedelta
from random import Random

import pytest
from bs4 import BeautifulSoup
from django.db import transaction
from django.urls import resolve

from tests.cast import LOSING, SAFE, WINNING, words
from tests.marks import first_is_quick
from tournaments.bouts.models import Bout
from tournaments.core.chance import chance_from

# A page goes by its route, since ids differ between two cases on PostgreSQL.
MOST_OF_A_ROUTE = 4
# A player's own code is made at random.
CODE = re.compile(r"\b[A-Z0-9]{4}-[A-Z0-9]{4}\b")


def all_within_reach(actor, *, ignoring="[data-nothing]"):
    """The words of every page of the campaign that links lead to from the hall, with their streams, and of the TV."""
    # A message that is left over from joining would show only the first time.
    actor.client.cookies.pop("messages", None)
    hall = actor.url("hall")
    waiting, found = [hall, f"/table/{actor.campaign.table_key}/"], {}
    for path in waiting:
        route = resolve(path).url_name
        if len(found.setdefault(route, [])) == MOST_OF_A_ROUTE:
            continue
        response = actor.client.get(path)
        if response.status_code != 200 or "html" not in response["Content-Type"]:
            found[route].append(str(response.status_code))
            continue
        soup = BeautifulSoup(actor.with_stream(response), "html.parser")
        for each in soup.select(ignoring):
            each.decompose()
        found[route].append(CODE.sub("", words(str(soup))))
        links = (re.split("[?#]", link["href"])[0] for link in soup.select(f"a[href^='{hall}']"))
        waiting += [link for link in dict.fromkeys(links) if link not in waiting]
    return found


def in_each_case(cases, play):
    seen = []
    for case in cases:
        with transaction.atomic(), chance_from(Random(0)):
            seen.append(play(case))
            transaction.set_rollback(True)
    return seen


def give_secret_boon(herald, seed, **changes):
    fields = {f"boon-{name}": value for name, value in (changes | {"label": "A charm", "secret": True}).items()}
    herald.dm.submit("entrant", herald.pk, herald.entrant(seed).pk, boon="", **fields)


def test_no_page_tells_how_a_ride_went_while_its_scene_plays(cast, clock):
    bout = cast.tourney([cast.aldric, cast.brenna], wagers=True, show=True, prizes="100").call(1, 2)

    def play(picks):
        cast.ride(bout, **picks)
        return all_within_reach(cast.watcher, ignoring=".ride")

    won, lost = in_each_case([{"a": WINNING, "b": LOSING}, {"a": LOSING, "b": WINNING}], play)
    assert {"bout", "tourney", "fame", "knight", "table"} <= won.keys()
    assert won == lost


@pytest.mark.parametrize("format", first_is_quick(["single", "swiss", "round-robin", "double"]))
def test_the_hall_and_the_tourney_wait_for_the_highlights(cast, clock, format):
    herald = cast.tourney(more=4, show=True, format=format, stands=True)

    def phone():
        read = f"{cast.watcher.reads('hall')} {cast.watcher.reads('tourney', herald.pk)} "
        return read.replace("The knights are riding. ", "")

    cast.watcher.client.cookies.pop("messages", None)
    before, console = phone(), cast.dm.reads("console", herald.pk)
    herald.ride_on()
    first, second = (each.get_absolute_url() for each in Bout.objects.all()[:2])
    clock.shift(timedelta(seconds=5))
    assert phone() == before
    assert cast.dm.reads("console", herald.pk) != console
    assert cast.dm.get("export", herald.pk).json()["bouts"]
    clock.shift(timedelta(seconds=1))
    assert first in cast.watcher.html("tourney", herald.pk)
    assert second not in cast.watcher.html("tourney", herald.pk) + cast.watcher.html("hall")
    cast.dm.tap("skip-highlights", herald.pk)
    clock.shift(timedelta(seconds=6))
    assert second in cast.watcher.html("tourney", herald.pk)


def test_no_other_page_tells_a_result_before_its_highlight(cast, clock):
    herald = cast.tourney(more=4, show=True)
    herald.ride_on()
    bout = Bout.objects.first()
    pages = [("fame",), ("knight", bout.sides["a"].knight_id), ("chronicle", herald.pk), ("export", herald.pk)]
    pages += [("bout", bout.pk), ("record", bout.pk)]
    assert {cast.watcher.get(*page).url for page in pages} == {herald.tournament.get_absolute_url()}
    assert {cast.dm.get(*page).status_code for page in pages} == {200}
    clock.shift(timedelta(seconds=13))
    assert {cast.watcher.get(*page).status_code for page in pages} == {200}


@pytest.mark.parametrize("show", first_is_quick([True, False]))
def test_an_unmasking_shows_nowhere_until_the_scene_is_over(cast, clock, worker, show):
    herald = cast.draft([cast.aldric, cast.brenna], show=show, stands=True, wagers=True)
    cast.dm.submit("mask", herald.pk, herald.entrant(2).pk, alias="The Black Knight")
    bout = herald.open().call(1, 2)
    cast.watcher.tap("call-ride", bout.rides.get().pk, guess="b")
    cast.ride(bout, a=SAFE, b=SAFE)
    before = all_within_reach(cast.watcher)
    herald.tend(2, "unmask")
    worker.run()
    assert all_within_reach(cast.watcher) == before
    worker.wait(timedelta(seconds=11))
    assert "Brenna" in cast.watcher.reads("bout", bout.pk)


@pytest.mark.parametrize(
    ("ruleset", "rides"),
    first_is_quick(
        [
            ("revisited", [(1, 1)]),
            ("revisited", [(1, 1), (20, 1, 50)]),
            ("birthright", [(9, 2, 5, 10, 20, 1, 1, 9, 1, 9)]),
        ]
    ),
)
@pytest.mark.long
def test_a_secret_boon_changes_nothing_that_players_read_but_figures(cast, ruleset, rides):
    type(cast.campaign).objects.update(show_odds=True, show_hints=True)
    herald = cast.tourney([cast.aldric, cast.brenna], ruleset=ruleset, wagers=True, stands=True, show=True)

    def play(is_given):
        if is_given:
            give_secret_boon(herald, 2, seat_edge=-2)
        bout = herald.call(1, 2)
        assert bool(bout.sides["b"].figures_unaided) == is_given
        for faces in rides:
            cast.ride(bout, *faces)
        # The strip's key names each band, and a figure can move a band off its end.
        pages = all_within_reach(cast.anna, ignoring=".strip")
        odds = re.findall(r"\d+%", cast.anna.reads("bout", bout.pk))
        return {route: re.sub(r"[-+]?\d+", "#", " ".join(each)) for route, each in pages.items()} | {"odds": odds}

    plain, meddled = in_each_case([False, True], play)
    assert "for skill and gear" in plain["bout"]
    assert meddled == plain


def test_a_lance_that_is_secretly_magic_breaks_like_any_other(cast):
    cast.dm.submit("edit-sheet", cast.brenna.pk, name="Brenna", level=5, shield_bonus="+2", played_by="player")
    herald = cast.tourney([cast.aldric, cast.brenna], ruleset="revisited")
    give_secret_boon(herald, 1, lance_bonus=1)
    bout = herald.call(1, 2)
    cast.ride(bout, 13, 1)
    assert "magic lance" in cast.dm.reads("bout", bout.pk)
    read = cast.watcher.reads("bout", bout.pk) + cast.watcher.reads("chronicle", herald.pk)
    assert "Aldric's lance broke" in read
    assert not re.search("magic|enchanted", read)


def test_a_private_sheets_bonuses_are_one_term(cast):
    baron = cast.knight("The Baron", played_by="dm", lance_bonus="+3", shield_bonus="+1", attack_edge=1)
    bout = cast.bout(cast.aldric, baron)
    cast.anna.pick(bout, "a")
    cast.dm.pick(bout, "b")
    assert "Top against Steady Seat is worth 4, +4 for skill and gear." in cast.anna.reads("bout", bout.pk)
    assert "+3 for magic lance" not in cast.anna.reads("bout", bout.pk)
    assert "+3 for magic lance, +1 for bonuses" in cast.dm.reads("bout", bout.pk)
