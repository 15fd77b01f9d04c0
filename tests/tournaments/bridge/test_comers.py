import json
from datetime import timedelta

import pytest
from django.urls import reverse

from tests.cast import LOSING, WINNING, Actor, Herald, new_dm, open_ride
from tests.tournaments.backups.saga import carry_back, herald_of, pages, restored, upload
from tournaments.bouts.models import Bout

# Dice under Chainmail Revisited. The first leaves side b hurt.
A_THROWS_B, B_KILLS_A = (20, 1, 5, 10, 1), (1, 20, 1, 100)


class BridgeHerald(Herald):
    def sent(self, name, **fields):
        return {"challenger": name, "comers": len(self.now.tournament.comers), **fields}

    def comes(self, name, **fields):
        """Returns their bout, if it was called."""
        url = self.dm.tap("next-challenger", self.pk, **self.sent(name, **fields))["HX-Redirect"]
        return None if url == self.tournament.console_url else Bout.objects.last()

    def turned_away(self, name, **fields):
        return self.dm.refused("next-challenger", self.pk, **self.sent(name, **fields))

    def won_by(self, side):
        bout = Bout.objects.get(fixture__tournament=self.pk, over_at=None)
        self.intervene("declare", bout, winner=side)
        return bout

    def end(self):
        self.dm.tap("end-pas", self.pk, comers=len(self.now.tournament.comers))


def hold(cast, challenger="Sir Kay", **terms):
    terms = {"preset": "hold-the-bridge", "ruleset": "chainmail", "holder": "Aldric", "level": 3} | terms
    cast.dm.submit("new-tourney", challenger=challenger, **terms)
    return BridgeHerald(cast.dm, cast.campaign.tournaments.first())


def table(cast):
    return Actor().reads(reverse("table", args=[cast.campaign.table_key]))


def test_the_preset_calls_the_first_bout_on_a_bridge(cast):
    bridge, bout = hold(cast, clock=60), Bout.objects.get()
    assert (bridge.tournament.format, bout.title, bout.clock) == (
        "pas-d-armes",
        "The Passage of Arms · Challenge 1",
        60,
    )
    assert [(each.name, each.sheet.level, each.is_site) for each in bout.riders.all()] == [
        ("Aldric", 5, False),
        ("Sir Kay", 3, True),
    ]
    html = cast.anna.html("bout", bout.pk)
    assert "art/bridge.svg" in html
    assert "art/barrier.svg" not in html
    assert hold(cast, "").tournament.name == "The Passage of Arms (2)"


def test_a_faulty_beginning_stores_nothing(cast):
    for fields, fault in [({"holder": ""}, "Name the knight"), ({"challenger": "ALDRIC"}, "needs someone else")]:
        sent = {"preset": "hold-the-bridge", "holder": "Aldric", "challenger": "Kay"} | fields
        assert fault in cast.dm.post("new-tourney", **sent).text
    assert not cast.campaign.tournaments.exists()


def test_a_bracket_takes_no_notice_of_the_hidden_boxes(cast):
    herald = cast.tourney(more=2, holder="Aldric", challenger="Kay", level="x", backdrop="bridge", takes_over=True)
    assert (len(herald.now.entrants), herald.tournament.backdrop, herald.tournament.takes_over) == (2, "lists", False)
    assert "not Hold the bridge" in cast.dm.refused("next-challenger", herald.pk, challenger="Kay", comers=0)


def test_every_screen_tells_who_holds_it_to_the_end(cast, clock):
    bridge = hold(cast, show="")
    bridge.won_by("a")
    assert "You hold the bridge" in cast.anna.reads("tourney", bridge.pk)
    assert bridge.comes("brenna").sides["b"].guest == cast.bram.guest
    bridge.won_by("b")
    clock.shift(timedelta(seconds=8))
    for seen in (cast.watcher.reads("tourney", bridge.pk), cast.dm.reads("console", bridge.pk), table(cast)):
        assert "Brenna holds the bridge 1 bout won, and none lost." in seen
    bridge.end()
    assert "Brenna is champion" in table(cast)
    assert "in which Aldric holds the bridge against all comers" in cast.watcher.reads("chronicle", bridge.pk)
    assert "Champion of The Passage of Arms" in cast.watcher.reads("knight", cast.brenna.pk)
    export = cast.dm.get("export", bridge.pk).json()
    assert (export["format"], export["holder"], export["finished"]) == ("pas-d-armes", 3, True)
    assert [(each["a"], each["b"], each["winner"]) for each in export["bouts"]] == [(1, 2, 1), (1, 3, 3)]

    assert bridge.comes("Aldric").sides["a"].name == "Brenna"
    assert not bridge.now.draw.finished


def test_no_screen_says_that_the_place_has_changed_hands_until_the_ride_is_told(cast, clock):
    bridge = hold(cast, "Brenna")
    cast.ride(bout := Bout.objects.get(), a=LOSING, b=WINNING)
    assert "Aldric holds the bridge" in cast.watcher.reads("tourney", bridge.pk)
    assert "Next challenger" not in cast.dm.reads("bout", bout.pk)
    assert bridge.comes("Sir Kay") is None
    clock.shift(timedelta(seconds=8))
    assert "Start Brenna against Sir Kay" in cast.dm.reads("console", bridge.pk)


def test_those_who_cannot_come_are_told_why(cast):
    bridge = hold(cast)
    assert "has a challenge to ride already" in bridge.turned_away("Sir Kay")
    assert "being ridden" in cast.dm.refused("end-pas", bridge.pk, comers=1)
    bridge.won_by("a")
    assert "Aldric holds the bridge, and needs" in bridge.turned_away("Aldric")
    assert "Name the challenger" in bridge.turned_away(" ")
    assert "moved on" in bridge.turned_away("Sir Bors", comers=0)
    assert "would hide nothing" in bridge.turned_away("Sir Kay", alias="The Red Knight")
    bridge.tend(2, "withdraw")
    assert "Sir Kay is withdrawn" in bridge.turned_away("Sir Kay")
    assert len(bridge.now.entrants) == 2


def test_ending_sends_away_those_who_wait(cast):
    bridge = hold(cast)
    assert (bridge.comes("Sir Bors"), bridge.comes("Brenna")) == (None, None)
    bridge.won_by("a")
    bridge.end()
    assert (list(bridge.now.draw.matches), bridge.now.draw.champion) == (["main-1-1"], 1)
    assert "ended already" in cast.dm.refused("end-pas", bridge.pk, comers=1)


@pytest.mark.parametrize(("takes_over", "voided"), [(True, ["Challenge 2: Aldric against Brenna"]), ("", [])])
def test_a_changed_result_voids_later_bouts_only_if_the_holder_changes(cast, takes_over, voided):
    bridge = hold(cast, takes_over=takes_over)
    first = bridge.won_by("a")
    bridge.comes("Brenna")
    bridge.won_by("a")
    assert bridge.intervene("declare", first, winner="b") == voided
    assert [(match.a, match.b) for match in bridge.now.uncalled] == [(2, 3)] * len(voided)


def test_wounds_carry_and_a_dead_holder_leaves_the_place_to_the_next(cast):
    bridge = hold(cast, "Brenna", ruleset="revisited", revisited_deadly=True, takes_over="")
    cast.ride(first := Bout.objects.get(), *A_THROWS_B)
    assert bridge.comes("Brenna").sides["b"].sheet.hp == first.riders.last().hp_after < 40
    cast.ride(fatal := Bout.objects.last(), *B_KILLS_A)
    assert bridge.now.states[1].dead
    assert "Nobody holds the bridge" in cast.dm.reads("console", bridge.pk)
    assert bridge.comes("Sir Kay") is None
    assert bridge.comes("Sir Bors").sides["a"].name == "Sir Kay"
    assert "Sir Kay finds the bridge unheld, and takes it up." in cast.anna.reads("chronicle", bridge.pk)
    assert len(bridge.intervene("undo-ride", fatal)) == 2
    assert bridge.now.draw.holder == 1


def test_a_masked_holder_and_a_masked_comer_stay_secret(cast):
    bridge = hold(cast, "", holder="Mordred", holder_level=9, show="")
    assert "Chance of the title" in cast.dm.reads("console", bridge.pk)
    cast.dm.submit("mask", bridge.pk, bridge.entrant(1).pk, alias="The Black Knight")
    bout = bridge.open().comes("Lancelot", alias="The Red Knight")
    bridge.won_by("b")
    seen = table(cast) + cast.anna.html("bout", bout.pk)
    seen += "".join(cast.anna.html(route, bridge.pk) for route in ("tourney", "chronicle"))
    assert "The Red Knight holds the bridge" in seen
    assert "Mordred" not in seen
    assert "Lancelot" not in seen


def test_the_stands_scheme_on_the_holder_between_challengers_and_comers_are_dealt(cast):
    bridge = hold(cast, ruleset="revisited", deal=True)
    assert Bout.objects.get().sides["b"].guest == cast.bram.guest
    bridge.won_by("a")
    cast.watcher.tap("scheme", bridge.pk, seed=1, kind="favour")
    cast.dm.tap("answer-scheme", bridge.tournament.schemes.get().pk, answer="works")
    bout = bridge.comes("Sir Bors")
    assert (bout.sides["a"].boon, bout.sides["b"].guest) == ("Wilma's favour", cast.watcher.guest)
    cast.bram.tap("call-ride", open_ride(bout).pk, guess="a")


@pytest.mark.parametrize("pace", ["one", "all"])
def test_one_that_runs_itself_rides_its_queue_and_then_waits(cast, clock, worker, pace):
    bridge = BridgeHerald(cast.dm, cast.tourney(format="pas-d-armes", more=3, pace=pace, takes_over=True).tournament)

    def ride_all():
        for _ in range(200):
            worker.wait(timedelta(seconds=30))
            if not bridge.now.draw.ready:
                break
        return len(bridge.now.meetings)

    assert (ride_all(), bridge.now.draw.finished) == (2, False)
    bridge.end()
    worker.run()
    assert bridge.comes("Sir Kay")
    assert ride_all() == 3


def test_a_single_joust_becomes_one_with_its_wounds_and_orders(cast):
    bout = cast.bout()
    cast.ride(bout, 1, 1)
    bout.refresh_from_db()
    cast.dm.tap("undo-ride", bout.pk, moved=bout.moved_tick)
    assert "moved on" in cast.dm.refused("hold-on", bout.pk, challenger="Sir Kay")
    cast.ride(bout, *A_THROWS_B)
    carry_back(cast.dm, "bout-aftermath", "bout-aftermath", bout.pk)
    cast.brenna.refresh_from_db()
    hurt = cast.brenna.sheet.hp
    assert "Next challenger" in cast.dm.reads("bout", bout.pk)
    cast.dm.tap("hold-on", bout.pk, challenger="Sir Kay", level=2)
    assert "moved on" in cast.dm.refused("hold-on", bout.pk, challenger="Sir Kay")
    bridge = BridgeHerald(cast.dm, cast.campaign.tournaments.get())
    bridge.won_by("a")
    assert "2 bouts won" in cast.anna.reads("tourney", bridge.pk)
    bridge.end()
    assert bridge.now.states[2].sheet.hp == hurt < 40
    assert cast.brenna.sheet_changes.get().tournament == bridge.tournament
    assert pages(restored(new_dm("nimue"), cast.dm.get("backup").content), as_dm=True) == pages(cast.dm, as_dm=True)


def test_a_backup_keeps_the_queue_and_the_place_and_refuses_a_strange_comer(cast):
    bridge = hold(cast, backdrop="crossroads")
    bridge.comes("Brenna")
    backup, nimue = json.loads(cast.dm.get("backup").content), new_dm("nimue")
    again = herald_of(restored(nimue, backup), "The Passage of Arms")
    assert again.now.draw == bridge.now.draw
    assert "art/crossroads.svg" in again.dm.html("bout", Bout.objects.last().pk)
    backup["tourneys"][0]["comers"].append(9)
    assert "names seed 9" in upload(nimue, backup).text


@pytest.mark.parametrize("carried_back", [False, True])
def test_a_knight_slain_elsewhere_is_neither_offered_nor_let_in(cast, carried_back):
    cast.ride(fatal := cast.bout(), *B_KILLS_A)
    if carried_back:
        carry_back(cast.dm, "bout-aftermath", "bout-aftermath", fatal.pk)
    assert "Aldric cannot ride" in cast.dm.post("new-tourney", preset="hold-the-bridge", holder="Aldric").text
    bridge = hold(cast, holder="Brenna")
    assert "Send in Aldric" not in cast.dm.reads("console", bridge.pk)
    assert "Aldric cannot ride" in bridge.turned_away("Aldric")


def test_a_comer_who_has_since_been_slain_elsewhere_cannot_come_again(cast):
    bridge = hold(cast, "Aldric", holder="Sir Kay")
    bridge.won_by("a")
    cast.ride(cast.bout(), *B_KILLS_A)
    assert "Slain in A joust" in bridge.turned_away("Aldric")


def test_ending_keeps_a_holder_who_has_just_taken_the_place_up(cast):
    bridge = hold(cast)
    bridge.won_by("a")
    bridge.tend(1, "withdraw")
    bridge.comes("Brenna")
    bridge.end()
    assert (bridge.now.draw.holder, bridge.now.draw.champion) == (3, 3)


def test_the_level_beside_a_strangers_name_is_never_ignored(cast):
    bridge = hold(cast)
    bridge.won_by("a")
    assert "Sir Kay came at level 3" in bridge.turned_away("Sir Kay", level=9)
    assert bridge.comes("Sir Kay", level=3).sides["b"].sheet.level == 3


def test_its_chronicle_names_the_season(cast):
    assert "It counts towards Spring." in cast.anna.reads("chronicle", hold(cast, season="Spring").pk)


def test_a_comer_who_waits_can_be_struck_out_once_and_may_come_later(cast):
    bridge = hold(cast)
    bridge.comes("Sir Bors")
    bridge.comes("Brenna")
    assert "moved on" in cast.dm.refused("strike-out", bridge.pk, seed=2)
    cast.dm.tap("strike-out", bridge.pk, seed=3)
    assert "moved on" in cast.dm.refused("strike-out", bridge.pk, seed=3)
    bridge.comes("Sir Bors")
    assert [match.b for match in bridge.now.draw.matches.values()] == [2, 4, 3]
    assert "moved on" in cast.dm.refused("strike-out", cast.tourney(more=2).pk, seed=2)


def test_one_who_never_rode_gets_no_prize_and_gives_no_renown(cast):
    bridge = hold(cast, prizes="50, 40, 30, 20, 10", season="Spring")
    for name in ("Struck", "Withdrawn", "Sent Away"):
        bridge.comes(name)
    cast.dm.tap("strike-out", bridge.pk, seed=3)
    bridge.tend(4, "withdraw")
    bridge.won_by("a")
    bridge.end()
    assert [each["prize"] for each in cast.dm.get("export", bridge.pk).json()["spoils"]] == [50, 40, 0, 0, 0]
    season = cast.dm.get("season", name="Spring").context["season"]
    assert [(row.name, row.renown) for row in season.knights] == [("Aldric", 1)]
