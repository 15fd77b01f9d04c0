"""Setting up a channel, and all the ways in which one can fail."""

import json
import logging
import socket
from datetime import timedelta

import pytest
from django.urls import reverse

from tests.cast import Actor, new_dm, words
from tests.tournaments.backups.saga import restored
from tests.tournaments.notices.services import HANG, TOKEN, WEBHOOK
from tournaments.jobs.models import Job
from tournaments.notices import transport
from tournaments.notices.forms import SubscriptionForm, WebhookForm
from tournaments.notices.models import Channel

MINUTE, DAY = timedelta(minutes=1), timedelta(days=1)
HOOK = f"api/webhooks/123456789012345678/{TOKEN}"


def test_a_new_webhook_is_tested_and_the_dm_sees_how_it_fared(cast, services, worker):
    cast.dm.submit("notices", webhook=f" {WEBHOOK} ")
    assert "Sending a test" in cast.dm.reads("notices")
    worker.run()
    assert "Delivered" in cast.dm.reads("notices")
    services.answers = [403]
    cast.dm.tap("test-notices")
    cast.dm.tap("test-notices")
    worker.run()
    assert "Discord refused the message (error 403)." in cast.dm.reads("notices")
    assert services.said == ["The herald of Morgan's campaign will cry its notices here."]


def test_the_dm_can_test_a_guests_phone_and_another_guest_cannot(cast, phone, worker):
    assert "nothing to test" in cast.bram.refused("test-notices", guest=cast.anna.guest.pk)
    assert "nothing to test" in new_dm("mordred").refused("test-notices", guest=cast.anna.guest.pk)
    cast.dm.tap("test-notices", guest=cast.anna.guest.pk)
    worker.run()
    assert phone.bodies == ["Notices reach this device."]
    assert "Anna Push: Delivered" in cast.dm.reads("notices")


def test_a_wrong_address_is_refused_and_never_contacted(cast, clock, services, worker):
    wrong = f"http://127.0.0.1:{services.port}/{HOOK}"
    page = cast.dm.post("notices", webhook=wrong).text
    assert "That is not a Discord webhook's address" in words(page)
    assert TOKEN not in page
    subscription = services.new_phone(cast.anna).subscription | {"endpoint": wrong}
    assert "is not Google's, Mozilla's" in cast.anna.refused("subscribe", **subscription)
    cast.bout()
    worker.wait(DAY)
    assert services.requests == []


@pytest.mark.parametrize(
    ("address", "is_taken"),
    [
        *((f"https://{host}/{HOOK}", True) for host in ("discordapp.com", "ptb.discord.com", "canary.discord.com")),
        *((f"https://{host}/{HOOK}", False) for host in ("discord.com.example.org", "discord.com@example.org")),
        *((f"https://{host}/{HOOK}", False) for host in ("discord.com:8443", "notdiscord.com", "example.org")),
        *((WEBHOOK + tail, False) for tail in ("/../../users", "/slack", "?thread_id=1", "#x", "\nx")),
        (f"http://discord.com/{HOOK}", False),
    ],
)
def test_which_webhooks_are_taken(address, is_taken):
    assert WebhookForm({"webhook": address}).is_valid() == is_taken


@pytest.mark.parametrize(
    ("origin", "is_taken"),
    [
        *((f"https://{host}", True) for host in ("web.push.apple.com", "updates.push.services.mozilla.com")),
        ("https://jmt17.google.com", True),
        ("https://sites.google.com", False),
        ("https://wns2-par02p.notify.windows.com", True),
        *((f"https://{host}", False) for host in ("fcm.googleapis.com.example.org", "storage.googleapis.com")),
        *((f"https://{host}", False) for host in ("fcm.googleapis.com@example.org", "example.org\\.push.apple.com")),
        *((f"https://{host}", False) for host in ("web.push.apple.com:8443", "notpush.apple.com")),
        ("http://fcm.googleapis.com", False),
    ],
)
def test_which_push_services_are_taken(origin, is_taken):
    assert SubscriptionForm({"endpoint": f"{origin}/w/?token=a%2b"}).has_error("endpoint") != is_taken


@pytest.mark.parametrize("damage", [{"p256dh": "B" + "A" * 86}, {"auth": "short"}, {"auth": "é"}])
def test_keys_that_cannot_encrypt_are_refused(cast, services, damage):
    assert "keys that cannot be used" in cast.anna.refused(
        "subscribe", **services.new_phone(cast.anna).subscription | damage
    )


def test_push_is_not_offered_without_https(cast, services, settings):
    subscription, settings.PUBLIC_URL = services.new_phone(cast.anna).subscription, ""
    assert "Turn on" not in cast.anna.reads("notices")
    assert "HTTPS" in cast.anna.refused("subscribe", **subscription)


@pytest.mark.parametrize("status", [302, 307])
@pytest.mark.parametrize("channel", ["discord", "phone"])
def test_no_redirect_is_followed(cast, services, worker, request, channel, status):
    request.getfixturevalue(channel)
    services.requests.clear()
    services.answers = [(status, {"Location": f"http://127.0.0.1:{services.port}/elsewhere"}, b"")]
    cast.bout()
    worker.wait(DAY)
    assert len(services.requests) == 1
    assert f"refused the message (error {status})" in cast.dm.reads("notices")


@pytest.mark.parametrize(
    "answer", [(429, {}, b'{"retry_after": 900.5, "global": false}'), (429, {"Retry-After": 900}, b"Slow down")]
)
def test_a_429_is_waited_out(cast, discord, worker, answer):
    discord.answers = [answer]
    bout = cast.bout()
    worker.wait(10 * MINUTE)
    cast.anna.pick(bout, "a")
    worker.wait(6 * MINUTE)
    assert discord.said == []
    assert "slow down. It will be tried again." in cast.dm.reads("notices")
    worker.wait(2 * MINUTE)
    [said] = discord.said
    assert "Brenna is to pick" in said
    assert "Aldric is to pick" not in said


def test_a_500_is_tried_again_but_not_for_ever(cast, discord, worker):
    discord.answers = [500, 502]
    bout = cast.bout()
    worker.wait(DAY)
    assert len(discord.said) == 1
    discord.answers = [500] * 9
    cast.ride(bout, 1, 1)
    worker.wait(DAY)
    assert len(discord.answers) == 4
    assert not Job.objects.exists()
    assert "Not delivered" in cast.dm.reads("notices")


def test_a_message_that_may_have_arrived_is_not_repeated(cast, discord, worker, monkeypatch):
    monkeypatch.setattr(transport, "TIMEOUT_SECONDS", 0.2)
    discord.answers = [HANG]
    cast.bout()
    worker.wait(DAY)
    assert discord.said == []
    assert "did not answer in time" in cast.dm.reads("notices")


@pytest.mark.parametrize("status", [401, 404])
def test_a_webhook_that_is_gone_is_dropped_and_the_dm_is_told(cast, discord, worker, status):
    discord.answers = [status]
    bout = cast.bout()
    worker.wait(DAY)
    cast.ride(bout, 1, 1)
    assert not Job.objects.exists()
    assert "Discord no longer knows this address" in cast.dm.reads("hall")
    discord.connect_discord(cast.dm, worker)
    worker.wait(DAY)
    assert len(discord.said) == 1
    assert "no longer knows" not in cast.dm.reads("hall")


@pytest.mark.parametrize("status", [404, 410])
def test_a_subscription_that_is_gone_is_ended(cast, phone, services, worker, status):
    services.answers = [status]
    bout = cast.bout()
    worker.wait(DAY)
    cast.ride(bout, 1, 1)
    worker.wait(DAY)
    assert phone.shown == []
    assert "Turn on again" in cast.anna.reads("notices")
    told = [each for each in (cast.anna, cast.bram) if "Notices are not reaching this device" in each.reads("hall")]
    assert told == [cast.anna]
    cast.anna.tap("stop-notices")
    assert "not reaching" not in cast.anna.reads("hall")


def test_each_device_of_a_guest_has_its_own_push(cast, phone, services, worker):
    laptop = Actor(cast.campaign)
    laptop.submit(reverse("this-is-me", args=[cast.campaign.join_key, cast.anna.guest.pk]))
    cast.dm.tap("answer-claim", cast.anna.guest.claims.get().pk, answer="yes")
    assert "Notices are on" not in laptop.reads("notices")
    browser, bout = services.subscribe(laptop, worker), cast.bout()
    worker.wait(DAY)
    laptop.tap("stop-notices")
    cast.ride(bout, 1, 1)
    worker.wait(DAY)
    assert (len(phone.shown), len(browser.shown)) == (2, 1)


def test_a_fresh_subscription_serves_the_devices_other_campaigns(cast, phone, services, worker):
    elsewhere, without_push = (Actor(new_dm(name).campaign) for name in ("nimue", "mordred"))
    for actor in (elsewhere, without_push):
        actor.client = cast.anna.client
        actor.submit(actor.campaign.door_path, name="Anna")
    fresh = services.subscribe(elsewhere, worker)
    cast.bout()
    worker.wait(DAY)
    assert (len(phone.shown), len(fresh.shown)) == (0, 1)
    assert not without_push.campaign.channels.exists()


def test_a_handshake_that_times_out_has_sent_nothing_and_is_tried_again(monkeypatch):
    monkeypatch.setattr(transport, "TIMEOUT_SECONDS", 0.2)
    monkeypatch.setenv("no_proxy", "*")
    with socket.create_server(("127.0.0.1", 0)) as mute:
        url = f"https://127.0.0.1:{mute.getsockname()[1]}/"
        delivery = transport.post("Discord", url, b"{}", {}, gone=(), causes={})
    assert (delivery.may_have_arrived, delivery.retry_after) == (False, timedelta(0))


def test_a_webhook_may_name_a_thread(cast, services, worker):
    cast.dm.submit("notices", webhook=f"{WEBHOOK}?thread_id=987654321098765432")
    worker.run()
    assert services.requests[0].endswith(f"{TOKEN}?thread_id=987654321098765432&wait=true")
    assert len(services.said) == 1


@pytest.mark.parametrize(
    ("status", "code", "cause"),
    [(400, 220001, "is a forum"), (400, 240000, "blocks the link"), (403, 40333, "Cloudflare"), (400, [], "error 400")],
)
def test_the_dm_is_told_in_the_hall_why_discord_refuses(cast, discord, worker, status, code, cause):
    discord.answers = [(status, {}, json.dumps({"code": code, "message": "No"}).encode())]
    cast.bout()
    worker.wait(DAY)
    assert cause in cast.dm.reads("notices")
    assert cause not in cast.anna.reads("hall")
    assert cause in cast.dm.reads("hall")
    cast.dm.tap("test-notices")
    worker.run()
    assert cause not in cast.dm.reads("hall")


@pytest.mark.parametrize("how", ["turned off", "removed", "signed out"])
def test_a_device_that_has_left_gets_nothing_more(cast, phone, worker, how):
    cast.tourney([cast.aldric, cast.brenna]).beats(1, 2)
    if how == "turned off":
        cast.anna.tap("stop-notices")
    elif how == "removed":
        cast.dm.destroy("remove-guest", cast.anna.guest)
    else:
        cast.dm.tap("sign-out-guest", cast.anna.guest.pk)
    worker.wait(DAY)
    assert phone.shown == []


def test_with_no_internet_the_webhook_is_still_never_shown_logged_or_backed_up(cast, discord, worker, caplog):
    caplog.set_level(logging.DEBUG)
    discord.close()
    cast.bout()
    jobs = json.dumps(list(Job.objects.values("key", "data")))
    worker.wait(DAY)
    assert not Job.objects.exists()
    page = cast.dm.html("notices")
    assert "The site may have no internet." in page
    for text in (
        page,
        cast.anna.html("notices"),
        cast.dm.html("settings"),
        cast.dm.get("backup").text,
        caplog.text,
        jobs,
    ):
        assert TOKEN not in text


def test_a_backup_keeps_choices_and_no_channel(cast, discord, phone):
    cast.anna.submit("notices", turns=True, discord_id="80351110224678912")
    backup = cast.dm.get("backup").content
    assert phone.endpoint.encode() not in backup
    dm = restored(new_dm("nimue"), backup)
    [choices] = json.loads(dm.get("backup").content)["notice_choices"]
    assert (choices["turns"], choices["results"], choices["discord_id"]) == (True, False, "80351110224678912")
    assert not dm.campaign.channels.exists()


def test_deleting_a_tourney_or_the_campaign_sends_nothing(cast, discord, worker):
    herald = cast.tourney([cast.aldric, cast.brenna])
    herald.beats(1, 2)
    worker.wait(DAY)
    cast.dm.destroy("delete-tourney", herald.tournament)
    worker.wait(DAY)
    cast.bout()
    cast.dm.destroy("delete-campaign")
    worker.wait(DAY)
    assert len(discord.said) == 1
    assert not Channel.objects.exists()
