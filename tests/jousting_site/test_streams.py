"""Which streams the real server keeps open, and which it ends."""

from contextlib import ExitStack
from pathlib import Path

import psutil
from django.db import connection
from django.urls import reverse

from jousting_site.handler import THREADS
from tests.cast import PASSWORD, Actor
from tests.jousting_site.host import JOUSTING, casts_site, complaint, run
from tests.wire import Device, eventually
from tournaments.campaigns.models import Claim
from tournaments.core import limits
from tournaments.core.live import Lane


def signed_in(site, cast, password=PASSWORD):
    laptop = Device(site.url, cast.campaign.pk)
    laptop.submit(reverse("login"), username="morgan", password=password)
    return laptop


def watching(pages, device, *route):
    """An open stream that has had its first render."""
    stream = pages.enter_context(device.stream(*route))
    stream.until("stage" if route[0].startswith("/table/") else "gate")
    return stream


def test_losing_access_ends_those_streams_and_no_others(site, cast):
    dm, tablet = Device.of(cast.dm, site.url), signed_in(site, cast)
    anna, bram, wilma = (Device.of(actor, site.url) for actor in (cast.anna, cast.bram, cast.watcher))
    door, table = cast.campaign.door_path, reverse("table", args=[cast.campaign.table_key])
    with ExitStack() as pages:
        dms, tablets, annas, brams, wilmas = (watching(pages, each, "hall") for each in (dm, tablet, anna, bram, wilma))
        wilmas_other, tv = watching(pages, wilma, "stream"), watching(pages, Device(site.url), table)

        dm.tap("remove-guest", cast.watcher.guest.pk, confirm="Wilma")
        assert wilmas.last_words() == wilmas_other.last_words() == "gone"
        assert wilma.get("hall", live="").status_code == 404

        new_phone = Device(site.url, cast.campaign.pk)
        new_phone.submit(f"{door}{cast.anna.guest.pk}/")
        at_the_door = watching(pages, new_phone, door)
        dms.until("gate", "says it is <b>Anna")
        dm.tap("answer-claim", Claim.objects.get().pk, answer="yes")
        assert at_the_door.last_words() == "gone"
        new_phones = watching(pages, new_phone, "hall")

        new_phone.tap("change-code")
        assert annas.last_words() == "gone"

        tablet.submit(reverse("logout"))
        assert tablets.last_words() == "gone"

        dm.tap("change-join-code")
        assert tv.last_words() == "gone"

        dm.submit("new-bout", a=cast.aldric.pk, b=cast.brenna.pk, ruleset="chainmail")
        for stream in (dms, brams, new_phones):
            stream.until("lists", "Aldric")


def test_changepassword_signs_a_dm_out_and_lifts_the_lock_out(site, cast):
    laptop, guesser = signed_in(site, cast), Device(site.url)
    tries = [guesser.post(reverse("login"), username="Morgan", password="a guess").status_code for _ in range(8)]
    assert tries[-1] == 429
    assert complaint(run(site, "changepassword", "mordred")).endswith("Name one of the site's DMs: morgan")
    with ExitStack() as pages:
        stream = watching(pages, laptop, "hall")
        done = run(site, "changepassword", "MORGAN", typed="a longer lance\n" * 2)
        assert "morgan has a new password" in done.stdout
        assert stream.last_words() == "gone"
    assert laptop.get("hall").status_code == 404
    assert signed_in(site, cast, "a longer lance").get("hall").status_code == 200


def test_a_commands_change_reaches_an_open_page(site, cast, tmp_path):
    (tmp_path / "roster.csv").write_text("Name,Level\nSir Latecomer,3\n")
    with ExitStack() as pages:
        stream = watching(pages, Device.of(cast.watcher, site.url), "hall")
        assert run(site, "import_knights", tmp_path / "roster.csv", "--campaign", cast.campaign.pk).returncode == 0
        assert stream.until("company", "Sir Latecomer")


def test_one_device_has_only_so_many_streams(transactional_db, cast):
    with casts_site(WORKERS="1") as site, ExitStack() as pages:
        anna = Device.of(cast.anna, site.url)
        # What a page sends when it has lost its stream. It must not count as one, nor hold up the next request.
        assert anna.http.head(f"{anna.url('hall')}?live").status_code == 204
        streams = [watching(pages, anna, "hall") for _ in range(limits.STREAMS_PER_DEVICE)]
        with anna.stream("hall") as one_more:
            assert one_more.last_words() == "crowded"
        watching(pages, Device.of(cast.bram, site.url), "hall")

        def is_let_in():
            with anna.stream("hall") as stream:
                return stream.next_event() == "ping"

        streams[0].response.close()
        assert eventually(is_let_in)


def test_open_streams_hold_no_thread_or_database_connection(transactional_db, cast):
    table = reverse("table", args=[cast.campaign.table_key])
    with_few_files = ("sh", "-c", 'ulimit -Sn 100 && exec "$@"', "sh", *JOUSTING)
    with casts_site(with_few_files, WORKERS="1") as site, ExitStack() as pages:
        for number in range(150):
            watching(pages, Device.of(Actor(cast.campaign), site.url, headers={"Cookie": f"device={number}"}), table)
        server, database = psutil.Process(site.process.pid), Path(connection.settings_dict["NAME"]).name
        sockets = [each for each in server.net_connections() if each.raddr]
        to_phones = [each for each in sockets if each.laddr.port == site.port]
        to_sqlite = [file for file in server.open_files() if Path(file.path).name == database]
        # Those for requests, one for each lane, the poll's, and the listener's.
        most = THREADS + len(Lane) + 2
        assert len(to_phones) >= 150
        assert 0 < len(sockets) - len(to_phones) + len(to_sqlite) <= most
        assert server.num_threads() <= most + 2
