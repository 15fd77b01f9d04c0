"""Knockouts after a league, challengers, and changes to a draw by hand."""

import json
from datetime import timedelta
from io import StringIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.urls import reverse

from tests.cast import Herald, words
from tournaments.banners.scores import banner_scores, seeds_still_in
from tournaments.bouts.models import Bout
from tournaments.campaigns.models import Campaign
from tournaments.chronicle.export import export
from tournaments.tourneys.running import ticket
from tournaments.tourneys.ties import latest_broken, open_ties

# Six knights, of whom 1, 4 and 5 are in Group A.
GROUPS = {"more": 6, "format": "round-robin", "groups": 2, "knockout": 4}
IN_ORDER, B_ALL_LEVEL = "1>4 1>5 4>5 2>3 2>6 3>6", "1>4 1>5 4>5 2>3 3>6 6>2"


def ride(herald, results):
    return {each: herald.beats(*map(int, each.split(">"))) for each in results.split()}


def ready(herald):
    return [(match.a, match.b) for match in herald.now.draw.ready]


def names(herald, title, *seeds):
    return f"{title}: {' against '.join(herald.entrant(seed).name for seed in seeds)}"


def refusal(dm, route, *arguments, **data):
    response = dm.post(route, *arguments, **data)
    if response.status_code == 302:
        response = dm.client.get(response.url, follow=True)
    return words(response.text)


def assert_survives_a_backup(herald):
    backup = herald.dm.get("backup").getvalue()
    herald.dm.submit(reverse("restore"), file=SimpleUploadedFile("backup.json", backup))
    restored = Herald(herald.dm, Campaign.objects.latest("pk").tournaments.first()).now
    assert restored.tournament.pk != herald.pk
    assert (restored.draw, export(restored, for_dm=True)) == (herald.now.draw, export(herald.now, for_dm=True))


def test_groups_lead_to_a_knockout_with_longer_last_rounds(cast):
    herald = cast.tourney(**GROUPS, ruleset="revisited", semi_final_falls=2, final_falls=3, third_place=True)
    assert "The top 2 of each group go through" in cast.anna.reads("tourney", herald.pk)
    bouts = ride(herald, f"{IN_ORDER} 1>3 4>2 2>3 4>1")
    falls = [bouts[each].ruleset.options["falls_to_lose"] for each in ("1>4", "1>3", "2>3", "4>1")]
    assert falls == [1, 2, 1, 3]
    exported = cast.anna.get("export", herald.pk).json()
    assert [each["group"] for each in exported["entrants"]] == [1, 2, 2, 1, 1, 2]
    assert [each["stage"] for each in exported["bouts"]][6:] == ["knockout", "knockout", "third", "knockout"]
    assert [(each["seed"], each["place"]) for each in exported["standings"]] == [
        *[(4, 1), (1, 2), (2, 3), (3, 4), (5, 5), (6, 5)]
    ]
    for page in ("chronicle", "chronicle-markdown"):
        story = words(cast.anna.get(page, herald.pk).text)
        assert all(each in story for each in ("in 2 groups, then a knockout of the top 4", "Group B", "Semi-final"))
    assert_survives_a_backup(herald)


def test_a_draft_keeps_a_field_that_fills_its_shape(cast):
    terms = {"name": "Thin", "ruleset": "chainmail", "seeding": "hand", **GROUPS}
    assert "needs at least 8 knights, not 6" in refusal(cast.dm, "new-tourney", **terms | {"knockout": 8})
    assert "2 groups need a knockout" in refusal(cast.dm, "new-tourney", **terms | {"knockout": 0})
    herald = cast.draft(**GROUPS | {"more": 4})
    assert "takes 4 to 32 knights, not 3" in cast.dm.refused("move-entrant", herald.pk, herald.entrant(4).pk, scratch=1)
    assert "takes 6 to 48 knights, not 4" in refusal(cast.dm, "amend", herald.pk, **terms | {"groups": 3})
    plain = cast.draft(**GROUPS | {"format": "single", "groups": "many", "name": "Plain"}).tournament
    assert (plain.groups, plain.knockout) == (1, 0)


def test_changing_a_groups_result_voids_only_the_bouts_whose_knights_change(cast):
    herald = cast.tourney(**GROUPS)
    bouts = ride(herald, f"{IN_ORDER} 1>3 2>4 1>2")
    before = herald.now.draw
    voided = herald.intervene("declare", bouts["4>5"], winner="b")
    assert voided == [names(herald, "Semi-final", 2, 4), names(herald, "Final", 1, 2)]
    assert ready(herald) == [(2, 5)]
    herald.intervene("take-back", bouts["4>5"])
    assert herald.now.draw == before
    assert herald.intervene("reopen", bouts["4>5"]) == voided
    assert herald.now.meetings["knockout-1-1v3"].bout_id == bouts["1>3"].pk
    assert_survives_a_backup(herald)


def test_a_final_stands_when_its_knights_only_change_seeds(cast):
    herald = cast.tourney(more=3, format="round-robin", knockout=2)
    first = ride(herald, "1>3 2>3 1>2")["1>2"]
    herald.beats(1, 2)
    assert herald.intervene("reopen", first) == []
    assert herald.intervene("declare", first, winner="b") == []
    assert (herald.now.draw.champion, herald.now.draw.tables[0][0].seed) == (1, 2)


def test_a_withdrawal_gives_up_a_place_before_the_knockout_and_a_walkover_during_it(cast):
    herald = cast.tourney(**GROUPS)
    ride(herald, IN_ORDER)
    herald.tend(3, "withdraw")
    assert ready(herald) == [(1, 6), (2, 4)]
    herald.beats(1, 6)
    herald.reinstate(3)
    herald.tend(4, "withdraw")
    assert ready(herald) == [(1, 2)]
    assert_survives_a_backup(herald)


def test_the_dm_breaks_a_tie_by_choice_or_by_a_play_off(cast):
    herald, dm = cast.tourney(**GROUPS), cast.dm
    ride(herald, B_ALL_LEVEL)
    assert "are level for 2 places in the knockout from Group B" in dm.reads("console", herald.pk)
    tie = open_ties(herald.now)[0].ticket
    choose = f"{dm.url('choose-from-tie', herald.pk)}?tie={tie}"
    assert "Tick 2 of them, not 1" in refusal(dm, choose, chosen=[6])
    dm.submit(choose, chosen=[3, 6])
    assert ready(herald) == [(1, 6), (3, 4)]
    assert "by the DM's choice" in cast.anna.reads("tourney", herald.pk)
    assert "moved on" in dm.refused("tie-play-off", herald.pk, tie=tie)
    called = herald.call(1, 6)
    dm.tap("reopen-tie", herald.pk, tie=tie)
    assert Bout.objects.get(pk=called.pk).status == Bout.Status.VOIDED
    dm.tap("tie-play-off", herald.pk, tie=tie)
    ride(herald, "6>3 2>3")
    assert (herald.now.draw.qualified, latest_broken(herald.now)) == ({1, 2, 4, 6}, None)
    assert_survives_a_backup(herald)


@pytest.mark.parametrize("pace", ["one", "all"])
def test_a_tourney_that_runs_itself_plays_off_a_tie_and_rides_a_challenge(cast, worker, pace):
    herald = cast.tourney(**GROUPS, pace=pace, ruleset="revisited", revisited_deadly=False)
    cast.dm.tap("pause", herald.pk)
    ride(herald, B_ALL_LEVEL)
    cast.dm.tap("carry-on", herald.pk, deaths=0)

    def run():
        for _ in range(200):
            worker.wait(timedelta(seconds=20))
            if herald.now.is_over:
                return

    run()
    assert "The heralds order a play-off for 2 places" in cast.anna.reads("tourney", herald.pk)
    if not herald.now.draw.champion:
        herald.intervene("declare", Bout.objects.last(), winner="a")
    cast.dm.submit("challenger", herald.pk, name="Mordred", level=9, stake="title")
    run()
    assert (herald.now.is_over, Bout.objects.last().fixture.match_key) == (True, "challenge-1-1")


def test_a_masked_challenger_takes_the_title_and_an_undone_final_takes_it_back(cast):
    herald, dm = cast.tourney([cast.aldric, cast.brenna], deal=True), cast.dm
    mordred = {"name": "Mordred", "level": 9, "alias": "The Black Knight", "stake": "title"}
    assert "only once every bout is decided" in refusal(dm, "challenger", herald.pk, **mordred)
    final = herald.beats(1, 2)
    assert "Aldric is the champion" in refusal(dm, "challenger", herald.pk, name="aldric", level=1, stake="title")
    dm.submit("challenger", herald.pk, **mordred)
    assert herald.now.reigning_champion == 1
    herald.beats(3, 1)
    for page in ("tourney", "chronicle", "chronicle-markdown", "export"):
        assert "Mordred" not in cast.anna.get(page, herald.pk).text
    assert "The Black Knight is champion" in cast.anna.reads("tourney", herald.pk)
    exported = dm.get("export", herald.pk).json()
    assert [each["seed"] for each in exported["standings"]] == [3, 1, 2]
    assert (exported["bouts"][1]["stage"], exported["bouts"][1]["for_title"]) == ("challenge", True)
    assert_survives_a_backup(herald)
    assert herald.intervene("declare", final, winner="b") == ["A challenge for the title: Aldric against Mordred"]
    assert ready(herald) == [(2, 3)]


def test_a_champion_who_loses_for_honour_keeps_the_title_in_the_hall_of_fame(cast):
    herald = cast.tourney([cast.aldric, cast.brenna])
    herald.beats(1, 2)
    cast.dm.submit("challenger", herald.pk, name="Brenna", level=1, stake="honour")
    herald.beats(2, 1)
    assert (herald.now.draw.champion, len(herald.now.entrants)) == (1, 2)
    assert [each.tournament for each in cast.dm.get("knight", cast.aldric.pk).context["titles"]] == [herald.tournament]


def test_a_challenge_can_be_called_off(cast):
    herald = cast.tourney([cast.aldric, cast.brenna])
    herald.beats(1, 2)
    before = herald.now.draw
    cast.dm.submit("challenger", herald.pk, name="Mordred", level=9, stake="title")
    named = ticket(herald.now.uncalled[0])
    cast.dm.tap("call-off", herald.pk, ticket=named)
    assert (herald.now.draw, cast.campaign.knights.filter(name="Mordred").exists()) == (before, False)
    assert "moved on" in cast.dm.refused("call-off", herald.pk, ticket=named)


def test_a_substitute_takes_the_seed_of_a_knight_who_has_not_ridden(cast):
    herald, dm = cast.tourney([cast.aldric], more=3), cast.dm
    herald.beats(2, 3)
    assert "has ridden" in refusal(dm, "substitute", herald.pk, herald.entrant(2).pk, name="Brenna", level=1)
    forfeited, absent = herald.call(1, 4), herald.entrant(1)
    herald.tend(1, "withdraw")
    herald.intervene("reopen", forfeited)
    assert "already entered" in refusal(dm, "substitute", herald.pk, absent.pk, name=herald.entrant(4).name, level=1)
    dm.submit("substitute", herald.pk, absent.pk, name="Brenna", level=1)
    assert dm.post("substitute", herald.pk, absent.pk, name="Kay", level=1).status_code == 404
    assert herald.call(1, 4).sides["a"].guest == cast.bram.guest
    assert "Brenna rides in place of Aldric" in cast.anna.reads("tourney", herald.pk)
    assert_survives_a_backup(herald)


def test_two_knights_swap_only_in_a_round_that_nobody_has_ridden(cast):
    herald, dm = cast.tourney(more=8), cast.dm
    herald.call(1, 8)
    dm.submit("swap", herald.pk, herald.entrant(8).pk, other="main-1:2")
    assert ready(herald) == [(1, 2), (4, 5), (8, 7), (3, 6)]
    bouts = ride(herald, "1>2 4>5 8>7 3>6")
    assert "no longer change places" in refusal(dm, "swap", herald.pk, herald.entrant(1).pk, other="main-1:3")
    dm.submit("swap", herald.pk, herald.entrant(1).pk, other="main-2:3")
    ride(herald, "3>4 8>1")
    assert herald.intervene("reopen", bouts["3>6"]) == [names(herald, "Semi-final", 3, 4)]
    assert_survives_a_backup(herald)


def test_a_swiss_takes_more_or_fewer_rounds(cast):
    herald, dm = cast.tourney(more=4, format="swiss", knockout=2), cast.dm
    ride(herald, "1>3 2>4")
    dm.tap("pair-round", herald.pk, 2)
    herald.call(1, 2)
    dm.submit("swiss-rounds", herald.pk, swiss_rounds=1)
    assert [match.stage for match in herald.now.uncalled] == ["knockout"]
    dm.submit("swiss-rounds", herald.pk, swiss_rounds=3)
    dm.tap("pair-round", herald.pk, 2)
    dm.submit("swap", herald.pk, herald.entrant(2).pk, other="main-2:3")
    assert "have met before" in cast.anna.reads("tourney", herald.pk)
    ride(herald, "1>3 2>4")
    assert "from 2 to 20 rounds" in refusal(dm, "swiss-rounds", herald.pk, swiss_rounds=1)
    dm.submit("swiss-rounds", herald.pk, swiss_rounds=2)
    herald.beats(2, 1)
    assert "only until play goes on" in refusal(dm, "swiss-rounds", herald.pk, swiss_rounds=3)
    assert_survives_a_backup(herald)


def test_a_deal_keeps_a_banners_knights_in_different_groups_and_in_play_until_the_cut(cast):
    herald = cast.tourney(**GROUPS, deal=True)
    group_of = herald.now.draw.group_of
    assert [sorted(map(group_of.get, each.seeds)) for each in banner_scores(herald.now)] == [[1, 2]] * 3
    ride(herald, "1>4 1>5 4>5")
    assert seeds_still_in(herald.now) == {1, 2, 3, 4, 5, 6}
    ride(herald, "2>3 2>6 3>6")
    assert seeds_still_in(herald.now) == {1, 2, 3, 4}


def test_a_simulation_rides_groups_and_their_knockout(db):
    out, flags = StringIO(), ["--format", "round-robin", "--knights", "9", "--groups", "3", "--seed", "1"]
    with pytest.raises(CommandError, match="3 groups need a knockout"):
        call_command("simulate_tournament", *flags)
    call_command("simulate_tournament", *flags, "--knockout", "4", stdout=out)
    exported = json.loads(out.getvalue())
    stages = [bout["stage"] for bout in exported["bouts"]]
    assert (exported["finished"], stages.count("main"), stages.count("knockout")) == (True, 9, 3)
    assert "play-off" in stages
