"""Who is told what, and when."""

import re
from datetime import timedelta

import pytest
from django.urls import reverse

from tests.cast import LOSING, SAFE, WINNING, Actor, words
from tournaments.campaigns.models import Knight
from tournaments.jobs.models import Job
from tournaments.notices.models import Presence

MINUTE, HOUR = timedelta(minutes=1), timedelta(hours=1)
A_WHILE = 5 * MINUTE
ANNAS_ID = "80351110224678912"
ALL = {"turns": True, "reminders": True, "results": True, "champions": True}


def test_with_no_channel_there_is_no_job_and_no_trace(cast):
    cast.ride(cast.bout(ruleset="chainmail"), a=WINNING, b=LOSING)
    cast.anna.tap("present")
    assert not Job.objects.exists()
    assert not Presence.objects.exists()
    for actor in (cast.anna, cast.dm):
        hall = actor.get("hall").text
        assert "Notices" not in words(hall)
        assert "presence.js" not in hall


def test_removing_the_last_channel_leaves_no_job(cast, discord):
    cast.bout()
    cast.anna.tap("present")
    assert "presence.js" in cast.anna.get("hall").text
    cast.dm.tap("stop-notices")
    assert not Job.objects.exists()
    assert not Presence.objects.exists()


def test_one_turn_is_one_message_on_each_channel(cast, discord, phone, worker):
    cast.anna.submit("notices", **ALL, discord_id=ANNAS_ID)
    bout = cast.bout(ruleset="chainmail")
    worker.wait(A_WHILE)
    link = f"[Open](<https://lists.example.org{bout.get_absolute_url()}>)"
    assert discord.said == [
        f"<@{ANNAS_ID}>: Aldric is to pick against Brenna (ride 1, A joust). {link}\n"
        f"**Bram**: Brenna is to pick against Aldric (ride 1, A joust). {link}"
    ]
    assert discord.pinged == [ANNAS_ID]
    [shown] = phone.shown
    assert (shown["title"], shown["path"]) == ("Your turn · Morgan's campaign", bout.get_absolute_url())
    assert shown["body"] == "Aldric is to pick against Brenna (ride 1, A joust)."
    cast.bram.pick(bout, "b", SAFE)
    worker.wait(timedelta(days=20))
    assert (len(discord.said), len(phone.shown)) == (1, 1)
    assert not Job.objects.exists()
    cast.anna.pick(bout, "a", SAFE)
    worker.wait(A_WHILE)
    assert (len(discord.said), phone.bodies[1:]) == (2, ["Aldric is to pick against Brenna (ride 2, A joust)."])


def test_a_result_goes_hidden_and_apart_from_the_next_turn(cast, discord, phone, worker):
    cast.anna.submit("notices", **ALL, discord_id=ANNAS_ID)
    herald = cast.tourney([cast.aldric, cast.brenna], more=2)
    herald.beats(2, 3)
    herald.beats(1, 4)
    worker.wait(MINUTE / 2)
    herald.call(1, 2)
    worker.wait(A_WHILE)
    results, turns = discord.said
    assert "The DM declares Aldric the winner.||" in results
    assert "Aldric" not in re.sub(r"\|\|.*?\|\|", "", results)
    assert (ANNAS_ID in results, ANNAS_ID in turns, "winner" in turns) == (False, True, False)
    result, turn = phone.shown
    assert result["body"] == "A bout has ended."
    assert turn["body"].startswith("Aldric is to pick against Brenna")


def test_a_turn_replaces_the_last_turn_and_a_result_does_not(cast, phone, worker):
    bout = cast.bout(ruleset="chainmail")
    for a, b in ((SAFE, SAFE), (WINNING, LOSING)):
        worker.wait(A_WHILE)
        cast.ride(bout, a=a, b=b)
    worker.wait(A_WHILE)
    for first, second, result in (phone.topics, [each["tag"] for each in phone.shown]):
        assert first == second != result


def test_a_turn_names_no_round_or_foe_while_a_ride_that_led_to_it_is_unwatched(cast, discord, phone, worker):
    cast.ride(cast.bout(ruleset="chainmail", clock=24 * 3600), a=WINNING, b=LOSING)
    worker.wait(A_WHILE)
    cast.bout(b=cast.knight("Cade"), ruleset="chainmail", clock=24 * 3600)
    worker.wait(A_WHILE)
    assert phone.bodies[-1] == "Aldric is to pick. 23 hours left."
    assert "against" not in discord.said[-1]


@pytest.mark.parametrize(("clock_of", "is_told"), [(24 * 3600, True), (60, False)])
def test_a_weeks_pause_is_told_and_so_is_its_end(cast, discord, phone, worker, clock_of, is_told):
    herald = cast.tourney([cast.aldric, cast.brenna], clock=clock_of, pace="all")
    cast.dm.tap("pause", herald.pk)
    worker.wait(timedelta(days=5))
    cast.dm.tap("carry-on", herald.pk, deaths=0)
    worker.wait(A_WHILE)
    told = ["Harvest Tourney is paused, and waits for the DM.", "Harvest Tourney is no longer paused."]
    for messages in (discord.said, phone.bodies):
        assert [each.partition(" [Open]")[0] for each in messages if "paused" in each] == (told if is_told else [])


def test_nothing_is_sent_before_its_scene(cast, discord, worker, settings):
    settings.SCENE_LENGTH = 10 * MINUTE
    herald = cast.tourney([cast.aldric, cast.brenna])
    cast.ride(herald.call(1, 2), a=WINNING, b=LOSING)
    cast.bout(cast.knight("Cade"), cast.knight("Dara"))
    worker.wait(9 * MINUTE)
    [turns] = discord.said
    assert "**DM**: Cade is to pick" in turns
    assert "Aldric" not in turns
    worker.wait(A_WHILE)
    result, champion = discord.said[1].splitlines()
    assert "Aldric wins on points." in result
    assert champion.startswith("Harvest Tourney has its champion. ||Aldric is the champion of Harvest Tourney!||")


def test_a_masked_knight_is_tied_to_no_name_and_no_player(cast, discord, phone, worker):
    cast.bram.submit("notices", **ALL, discord_id=ANNAS_ID)
    herald = cast.draft([cast.aldric, cast.brenna])
    cast.dm.submit("mask", herald.pk, herald.entrant(2).pk, alias="The Black Knight")
    bout = herald.open().call(1, 2)
    worker.wait(A_WHILE)
    cast.ride(bout, a=LOSING, b=WINNING)
    worker.wait(A_WHILE)
    everything = " ".join([*discord.said, *phone.bodies])
    assert "The Black Knight is to pick" in everything
    assert "The Black Knight is the champion" in everything
    assert not any(secret in everything for secret in ("Brenna", "Bram", ANNAS_ID))


@pytest.mark.parametrize(
    ("name", "sent"),
    [
        ("@everyone **x**", "\\@\u200beveryone \\*\\*x\\*\\*"),
        (f"<@{ANNAS_ID}>", f"\\<\\@\u200b{ANNAS_ID}\\>"),
        ("[a](http://b.c) ||`_~", "\\[a\\](http\\:\\/\\/b.c) \\|\\|\\`\\_\\~"),
    ],
)
def test_a_name_pings_nobody_and_stays_text(cast, discord, phone, worker, name, sent):
    cast.bout(b=cast.knight(name))
    worker.wait(A_WHILE)
    assert f"Aldric is to pick against {sent} (ride 1" in discord.said[0]
    assert discord.posts[0]["allowed_mentions"] == {"parse": [], "users": []}
    assert discord.pinged == []
    assert name in phone.bodies[0]


def test_what_is_undone_in_time_is_never_sent(cast, discord, worker):
    herald = cast.tourney([cast.aldric, cast.brenna])
    cast.ride(bout := herald.call(1, 2), a=WINNING, b=LOSING)
    worker.wait(MINUTE)
    herald.intervene("undo-ride", bout)
    worker.wait(A_WHILE)
    [said] = discord.said
    assert ["is to pick" in line for line in said.splitlines()] == [True, True]


def test_what_is_undone_too_late_is_corrected_once(cast, discord, phone, worker):
    herald = cast.tourney([cast.aldric, cast.brenna])
    cast.ride(bout := herald.call(1, 2), a=WINNING, b=LOSING)
    worker.wait(timedelta(days=5))
    herald.intervene("declare", bout, winner="b")
    worker.wait(timedelta(days=1))
    _, corrected = discord.said
    assert "Aldric" not in "".join(phone.bodies)
    assert phone.bodies[1].startswith("Correction: a result has been taken back.\nA bout has ended.")
    bout_undone, title_undone, result, champion = corrected.splitlines()
    assert bout_undone.endswith("Aldric wins on points.” no longer stands.||")
    assert title_undone.endswith("taken back. ||“Aldric is the champion of Harvest Tourney!” no longer stands.||")
    assert "The DM declares Brenna the winner.||" in result
    assert "||Brenna is the champion of Harvest Tourney!||" in champion


def test_players_who_were_called_hear_that_the_bout_is_off(cast, discord, worker):
    herald = cast.tourney([cast.aldric, cast.brenna])
    bout = herald.call(1, 2)
    worker.wait(A_WHILE)
    herald.intervene("put-back", bout)
    worker.wait(A_WHILE)
    assert discord.said[1:] == ["Correction\\: the bout between Aldric and Brenna is called off."]


def test_a_player_who_is_looking_is_told_nothing_until_they_look_away(cast, phone, worker):
    bout = cast.bout(ruleset="chainmail")
    for _ in range(10):
        cast.anna.tap("present")
        worker.wait(MINUTE)
    assert phone.shown == []
    worker.wait(A_WHILE)
    assert len(phone.shown) == 1
    cast.ride(bout, a=WINNING, b=LOSING)
    worker.wait(MINUTE)
    cast.anna.tap("present")
    worker.wait(A_WHILE)
    assert len(phone.shown) == 1


@pytest.mark.parametrize("room", ["the table screen is on", "three are looking"])
def test_a_table_in_one_room_hears_only_of_its_champion(cast, discord, phone, worker, room):
    def talk_for(minutes):
        for _ in range(minutes):
            if room == "the table screen is on":
                Actor().tap(reverse("table-present", args=[cast.campaign.table_key]))
            else:
                for actor in (cast.dm, cast.bram, cast.watcher):
                    actor.tap("present")
            worker.wait(MINUTE)

    herald = cast.tourney([cast.aldric, cast.brenna], more=2)
    for pair in ((1, 4), (2, 3), (1, 2)):
        bout = herald.call(*pair)
        talk_for(8)
        herald.intervene("declare", bout, winner="a")
    worker.wait(timedelta(days=1))
    assert phone.bodies == ["Harvest Tourney has its champion."]
    assert [len(said.splitlines()) for said in discord.said] == [1]


def test_a_shared_chronicle_does_not_report_as_the_table_screen(cast, discord):
    herald = cast.tourney([cast.aldric, cast.brenna])
    herald.beats(1, 2)
    cast.dm.post("share-chronicle", herald.pk)
    assert "presence.js" in Actor().get(reverse("table", args=[cast.campaign.table_key])).text
    shared = Actor().get(reverse("shared-chronicle", args=[herald.now.tournament.shared_link.key]))
    assert cast.campaign.table_key not in shared.text


def test_each_guest_chooses_their_own(cast, discord, phone, services, worker):
    brams = services.subscribe(cast.bram, worker)
    cast.anna.submit("notices", champions=True, discord_id=ANNAS_ID)
    cast.bram.submit("notices", results=True)
    bout = cast.tourney([cast.aldric, cast.brenna]).call(1, 2)
    worker.wait(A_WHILE)
    cast.ride(bout, a=WINNING, b=LOSING)
    worker.wait(A_WHILE)
    assert phone.bodies == ["Harvest Tourney has its champion."]
    assert brams.bodies == ["A bout has ended."]
    assert discord.pinged == []
    assert "17 to 20 digits" in cast.anna.post("notices", discord_id="anna#1234").text


def test_a_new_channel_hears_of_waiting_turns_but_no_old_results(cast, clock, services, worker):
    cast.ride(cast.bout(ruleset="chainmail"), a=WINNING, b=LOSING)
    worker.wait(A_WHILE)
    cast.bout(ruleset="birthright")
    services.connect_discord(cast.dm, worker)
    worker.wait(A_WHILE)
    [said] = services.said
    assert ["is to charge" in line for line in said.splitlines()] == [True, True]


@pytest.mark.long
def test_a_large_field_fits_discords_limit_and_loses_no_turn(cast, discord, worker):
    knights = [cast.knight(f"{number:02}{'*' * 38}") for number in range(24)]
    herald = cast.tourney(knights, format="round-robin")
    for _ in range(10):
        match = herald.now.uncalled[0]
        herald.beats(match.a, match.b)
    matches = herald.now.callable_now(set())
    for match in matches:
        herald.call(match.a, match.b)
    worker.wait(2 * A_WHILE)
    everything = "\n".join(discord.said)
    assert everything.count("2 earlier bouts have ended too.") == 1
    assert (everything.count("The DM declares"), everything.count("is to pick")) == (8, 2 * len(matches))


def test_only_a_player_who_has_not_answered_is_reminded_and_once(cast, discord, phone, worker):
    bout = cast.bout(clock=24 * 3600)
    worker.wait(A_WHILE)
    cast.bram.pick(bout, "b")
    worker.down_for(10 * HOUR)
    worker.wait(17 * HOUR)
    assert phone.bodies == ["Aldric is to pick against Brenna (ride 1, A joust). 23 hours left."]
    worker.wait(6 * HOUR)
    assert phone.bodies[1:] == ["Time is nearly out. Aldric is to pick against Brenna (ride 1, A joust). 6 hours left."]
    assert [said.count("is to pick") for said in discord.said] == [2, 1]


def test_a_turn_that_is_first_told_with_its_reminder_is_one_line(cast, clock, services, worker):
    cast.bout(clock=24 * 3600)
    worker.wait(20 * HOUR)
    phone = services.subscribe(cast.anna, worker)
    worker.wait(3 * HOUR)
    assert phone.bodies == ["Time is nearly out. Aldric is to pick against Brenna (ride 1, A joust). 3 hours left."]


def test_a_clock_for_the_table_sends_no_turn(cast, phone, worker):
    cast.bout(ruleset="chainmail", clock=60)
    worker.wait(HOUR)
    assert phone.bodies == ["A bout has ended."]


def test_many_turns_are_split_to_fit_the_smallest_push_bridge(cast, phone, worker):
    for number in range(6):
        own, foe = (cast.knight(f"{letter}{number}{'騎' * 58}") for letter in "ab")
        Knight.objects.filter(pk=own.pk).update(guest=cast.anna.guest)
        cast.bout(own, foe, ruleset="chainmail")
    worker.wait(A_WHILE)
    assert [body.count("is to pick") for body in phone.bodies] == [4, 2]
