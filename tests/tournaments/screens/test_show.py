"""The show, as the table screen and the DM see it while the clock moves."""

from datetime import timedelta
from random import Random

import pytest
from bs4 import BeautifulSoup
from django.utils import timezone

from tests.cast import LOSING, SAFE, WINNING, Actor, words
from tournaments.autopilot import show
from tournaments.core.chance import chance_from
from tournaments.core.live import Moment
from tournaments.screens.table import TableScreen

PICTURES = ".introduction, .highlight, .is-death, .is-unmasking, .is-champion, .ride, .board"


class Table:
    def __init__(self, cast, clock):
        self.key, self.clock = cast.campaign.table_key, clock

    def look(self, after=0):
        """The name of the picture that is on the screen this many seconds later."""
        self.clock.shift(timedelta(seconds=after))
        self.moment = Moment()
        self.html = TableScreen(self.key, "http://127.0.0.1").render(self.moment)
        self.words = words(self.html)
        classes = BeautifulSoup(self.html, "html.parser").select_one(PICTURES)["class"]
        return next(name for name in classes[::-1] if f".{name}," in f"{PICTURES},").removeprefix("is-")

    def watch(self):
        """Each picture and its seconds, found as the stream finds them, up to the board or the last change."""
        seen = []
        while (picture := self.look()) != "board" and self.moment.next_change:
            wait = self.moment.next_change - self.moment.now
            seen.append((picture, wait.total_seconds()))
            self.clock.shift(wait)
        return [*seen, picture]


@pytest.fixture
def table(cast, clock):
    return Table(cast, clock)


def foes(cast, *levels):
    return [cast.knight(f"Foe {at}", level=level, played_by="site") for at, level in enumerate(levels, 1)]


def masked(cast, seed, knights, **terms):
    herald = cast.draft(knights, show=True, **terms)
    cast.dm.submit("mask", herald.pk, herald.entrant(seed).pk, alias="The Black Knight")
    return herald.open()


def test_a_call_opens_with_an_introduction_that_holds_up_no_pick(cast, table):
    cast.dm.submit("edit-sheet", cast.aldric.pk, name="Aldric", known_as="The Unready", notes="Fears geese.")
    cast.ride(cast.bout(ruleset="chainmail"), a=WINNING, b=LOSING)
    table.look(20)
    herald = cast.tourney([cast.aldric, cast.brenna], show=True, wagers=True)
    table.look()
    assert "Next Final against Aldric Brenna" in table.words
    bout = herald.call(1, 2)
    cast.anna.pick(bout, "a", SAFE)
    assert table.look() == "introduction"
    assert "Aldric The Unready Unbeaten, with one win Ready Brenna Won 0, lost 1 Waiting for Bram" in table.words
    assert "They have met once, and Aldric won." in table.words
    whole = Actor().reads(f"/table/{table.key}/")
    assert "Chance to win" in whole
    assert "Wagers" in whole
    assert "geese" not in whole + cast.anna.html("bout", bout.pk)
    cast.bram.pick(bout, "b", SAFE)
    assert table.look() == "ride"


def test_without_the_show_nothing_of_it_appears(cast, table):
    herald = cast.tourney(more=4)
    herald.ride_on()
    assert herald.now.draw.finished
    assert table.look() == "board"
    assert "prompter" not in cast.dm.html("console", herald.pk)


def test_the_dm_reads_the_private_lines_and_has_the_taunt_cried(cast, table):
    herald = masked(cast, 2, [cast.aldric], more=1)
    bout, foe = herald.call(1, 2), herald.entrant(2).knight
    manner = foe.notes.splitlines()[0]
    assert manner in cast.dm.reads("console", herald.pk)
    button = BeautifulSoup(cast.dm.html("bout", bout.pk), "html.parser").select_one(".prompter button")
    cast.dm.tap(button["hx-post"], text=button["value"])
    assert table.look() == "introduction"
    assert f"The Black Knight says: {foe.taunt}" in table.words
    assert "Announce the taunt" not in cast.dm.reads("bout", bout.pk)
    public = table.words + cast.anna.reads("bout", bout.pk) + cast.anna.reads("tourney", herald.pk)
    assert not any(secret in public for secret in (foe.name, foe.known_as, manner))


def test_a_mask_hides_the_record_and_the_past_meetings(cast, table):
    [foe] = foes(cast, 5)
    cast.dm.tap("declare", (grudge := cast.bout(b=foe)).pk, moved=grudge.moved_tick, winner="b")
    masked(cast, 2, [cast.aldric, foe]).call(1, 2)
    assert table.look(20) == "introduction"
    assert "Won 0, lost 1" in table.words
    assert "no herald has seen New to these lists" in table.words
    assert "They have never met." in table.words


def test_highlights_play_before_the_bracket_and_the_final_is_staged(cast, table):
    herald = cast.tourney(more=4, show=True)
    herald.ride_on()
    assert list(herald.now.riding) == ["main-2-1"]
    free_at = timezone.now() + 2 * show.HIGHLIGHT + show.INTRODUCTION
    assert show.stage_free_at(herald.tournament) == free_at
    assert table.watch() == [("highlight", 6), ("highlight", 6), "introduction"]


def test_a_masked_knights_bout_is_never_ridden_off_stage(cast, table):
    herald = masked(cast, 1, [], more=4)
    assert "The show stages" in cast.dm.refused("call", herald.pk, ticket=herald.ticket(1, 4), then="ride")
    herald.ride_on()
    assert [(each.a, each.b) for each in herald.now.riding.values()] == [(1, 4)]


def test_of_dozens_of_highlights_six_play_and_the_upsets_are_kept(cast, table):
    with chance_from(Random(1)):
        herald = cast.tourney(more=32, show=True)
        herald.ride_on()
    acts = show.ShowSchedule(cast.campaign.pk, Moment()).acts
    assert [act.is_upset for act in acts] == [True] * 6
    table.look()
    assert "An upset!" in table.words
    assert table.watch() == [("highlight", 6)] * 6 + ["introduction"]


def test_the_dm_skips_the_highlights_and_later_ones_still_play(cast, table):
    herald = cast.tourney(more=8, show=True)
    cast.dm.tap("call", herald.pk, ticket=[herald.ticket(1, 8), herald.ticket(4, 5)], then="ride")
    assert table.look(2) == "highlight"
    assert "Skip them" in cast.dm.reads("console", herald.pk)
    cast.dm.tap("skip-highlights", herald.pk)
    assert table.look() == "board"
    assert "Skip them" not in cast.dm.reads("console", herald.pk)
    table.look(1)
    herald.call(2, 7, then="ride")
    assert table.watch() == [("highlight", 6), "board"]


def test_a_live_ride_ends_the_highlights(cast, table):
    herald = cast.tourney([cast.aldric, cast.brenna], more=2, show=True, format="round-robin")
    herald.call(3, 4, then="ride")
    bout = herald.call(1, 2)
    assert table.look(1) == "highlight"
    cast.ride(bout, a=SAFE, b=SAFE)
    assert table.watch() == [("ride", 7), "ride"]


def slay_brenna(cast):
    herald = cast.tourney([cast.aldric, cast.brenna], show=True, ruleset="revisited", revisited_deadly=True)
    bout = herald.call(1, 2)
    cast.ride(bout, 20, 1, 5, 100)
    return herald, bout


def test_a_death_and_the_champion_follow_the_scene(cast, table):
    slay_brenna(cast)
    assert table.watch() == [("ride", 7), ("ride", 4), ("death", 8), ("champion", 14), "board"]
    table.look(-15)
    assert "Slain Brenna Final: fell to the lance of Aldric." in table.words
    table.look(8)
    assert "Champion of Harvest Tourney Aldric Won one bout in a field of 2. Three cheers for Anna!" in table.words


def test_an_undo_takes_the_moment_away(cast, table):
    herald, bout = slay_brenna(cast)
    assert table.look(12) == "death"
    herald.intervene("undo-ride", bout)
    assert table.watch() == ["introduction"]


def test_an_unmasking_waits_for_the_ride_and_the_mask_stays_on_until_then(cast, table, worker):
    herald = masked(cast, 2, [cast.aldric, cast.brenna])
    bout = herald.call(1, 2)
    cast.ride(bout, a=SAFE, b=SAFE)
    table.look(2)
    herald.tend(2, "unmask")
    for seconds in (0, 7):
        worker.wait(timedelta(seconds=seconds))
        assert table.look() == "ride"
        assert "Brenna" not in table.html
    worker.wait(timedelta(seconds=2))
    assert table.look() == "unmasking"
    assert "The Black Knight lifts the visor… Brenna" in table.words
    # A ride that cuts in early sends it back to wait.
    table.look(1)
    cast.ride(bout, a=SAFE, b=SAFE)
    assert table.watch() == [("ride", 7), ("ride", 4), ("unmasking", 8), "ride"]
    assert "Brenna" in table.words


def test_a_dealt_champions_guest_is_cheered(cast, table):
    herald = cast.tourney(more=2, show=True, deal=True)
    herald.beats(1, 2)
    assert table.look() == "champion"
    assert f"Three cheers for {cast.campaign.guests.get(pk=herald.entrant(1).dealt_to)}!" in table.words
