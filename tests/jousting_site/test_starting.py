import errno
import os
import re
import signal
import socket
import sys
from pathlib import Path

import psutil
import pytest
from django.core.management import call_command, get_commands

from jousting_site import environment
from jousting_site.data_folder import secret_key
from jousting_site.management.commands import runserver, serve
from tests.jousting_site.evening import Evening
from tests.jousting_site.host import JOUSTING, MANUAL, complaint, first_dm_link, own_site, run
from tests.server import ROOT, free_port
from tests.wire import Device, eventually
from tournaments.core import limits

# Root can write anywhere, unless it gives that up.
BOUND_BY_PERMISSIONS = ("setpriv", "--bounding-set=-dac_override", "--inh-caps=-all") if os.geteuid() == 0 else ()


@pytest.mark.long
def test_from_the_first_link_to_ctrl_c_with_streams_open(new_site, tmp_path):
    new_site.start()
    unused = first_dm_link(new_site)
    assert new_site.output.splitlines() == [
        f"Jousting is open at {new_site.url}/",
        "It serves this machine alone, so phones cannot reach it. HOST=0.0.0.0 lets them in.",
        f"Create the first DM with this one-time link: {unused}",
        f"Data is kept in {(tmp_path / 'data').resolve()}",
        "Ctrl-C stops the site.",
    ]
    new_site.stop()
    new_site.start()
    assert Device(new_site.url).get(unused).status_code == 404
    evening = Evening(new_site)
    bout, said = evening.ride_a_bout(), new_site.output

    with evening.anna.stream(bout) as annas, evening.dm.stream("hall") as dms:
        annas.until("current_ride")
        dms.until("lists")
        new_site.stop()
        assert (annas.last_words(), dms.last_words()) == ("closed", "closed")
    assert (new_site.process.returncode, new_site.output) == (0, said)

    new_site.start()
    assert "one-time link" not in new_site.output.removeprefix(said)
    assert evening.anna.get(bout).status_code == 200
    assert not (tmp_path / "data/backups").exists()


@pytest.mark.parametrize(
    ("host", "wifi", "public", "lines"),
    [
        ("0.0.0.0", "192.168.1.20", "", ["open at http://localhost:81/", "Wi-Fi go to http://192.168.1.20:81/"]),
        ("0.0.0.0", None, "", ["open at http://localhost:81/", "phones cannot reach it yet."]),
        ("::1", "192.168.1.20", "", ["open at http://[::1]:81/", "cannot reach it. HOST=0.0.0.0 lets them in."]),
        ("127.0.0.1", None, "https://j.example", ["open at https://j.example/", "on to http://127.0.0.1:81/"]),
    ],
)
def test_the_printed_addresses(host, wifi, public, lines, settings, monkeypatch):
    settings.PUBLIC_URL = public
    monkeypatch.setattr(serve, "wifi_address", lambda: wifi)
    *addresses, link, _, _ = serve.announcement(host, 81, "key")
    assert all(said.endswith(line) for said, line in zip(addresses, lines, strict=True))
    assert link.endswith(f" {lines[0].removeprefix('open at ')}invite/key/")


def test_a_port_in_use_gets_one_line(new_site):
    with socket.create_server(("127.0.0.1", new_site.port)):
        assert f"port {new_site.port}: address already in use. Set PORT" in complaint(run(new_site))


@pytest.mark.parametrize(
    ("locked", "mode", "words"),
    [
        (".", 0o500, "Cannot write to the data folder {folder}: permission denied."),
        ("jousting.sqlite3", 0o400, "Cannot write to the database {folder}/jousting.sqlite3."),
    ],
)
def test_data_that_cannot_be_written_gets_one_line(locked, mode, words, tmp_path):
    secret_key(tmp_path)
    (tmp_path / "jousting.sqlite3").touch()
    (tmp_path / locked).chmod(mode)
    site = own_site(tmp_path, (*BOUND_BY_PERMISSIONS, *JOUSTING))
    assert words.format(folder=tmp_path.resolve()) in complaint(run(site))


def test_a_database_that_cannot_be_used_gets_one_line(tmp_path):
    (tmp_path / "jousting.sqlite3").write_text("A shopping list, saved in the wrong place.")
    assert "Cannot use the database: file is not a database." in complaint(run(own_site(tmp_path)))
    absent = f"postgres://nobody:hunter2@127.0.0.1:{free_port()}/jousting"
    said = complaint(run(own_site(tmp_path), DATABASE_URL=absent))
    assert "Connection refused" in said
    assert "hunter2" not in said


def test_several_workers_need_postgresql(new_site):
    assert "Several workers need PostgreSQL" in complaint(run(new_site, WORKERS="2"))


def test_a_data_folder_that_is_a_file_is_refused(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(SystemExit, match="Cannot write to the data folder"):
        secret_key(tmp_path / "file")


@pytest.mark.parametrize("has_links", [True, False])
def test_the_secret_key_is_made_once_and_is_private(has_links, tmp_path, monkeypatch):
    def refuse(*paths):
        raise OSError(errno.EPERM, "Operation not permitted")

    if not has_links:
        monkeypatch.setattr(Path, "hardlink_to", refuse)
    key = secret_key(tmp_path)
    assert len(key) >= 50
    assert secret_key(tmp_path) == key
    assert [(file.name, file.stat().st_mode & 0o777) for file in tmp_path.iterdir()] == [("secret_key", 0o600)]


READERS = {
    "PORT": lambda: environment.number("PORT", default=8000, highest=65535),
    "JOUSTING_URL": environment.public_url,
    "DATABASE_URL": environment.database,
}


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *(("PORT", value) for value in ("eighty", "0", "65536", "-1")),
        *(("JOUSTING_URL", value) for value in ("j.example", "https://", "https://j.example/lists", "ftp://j.example")),
        *(
            ("JOUSTING_URL", value)
            for value in ("https://j.example:99999", "https://a@j.example", "https://j.example?a")
        ),
        *(("DATABASE_URL", value) for value in ("jousting", "mysql://a@b/c", "postgres://a@b", "postgres://a@b:x/c")),
    ],
)
def test_a_wrong_setting_is_named(name, value, monkeypatch):
    monkeypatch.setenv(name, value)
    with pytest.raises(SystemExit, match=f"^{name} must be"):
        READERS[name]()


@pytest.mark.parametrize(
    ("given", "origin"),
    [("HTTPS://J.Example:443/", "https://j.example"), (" http://[::1]:8080", "http://[::1]:8080"), ("", "")],
)
def test_the_public_address_is_spelt_as_browsers_spell_it(given, origin, monkeypatch):
    monkeypatch.setenv("JOUSTING_URL", given)
    assert environment.public_url() == origin


def test_help_names_real_commands_and_settings_and_touches_nothing(new_site, tmp_path):
    said = run(new_site, "help").stdout
    assert {"backup", "changepassword"} < set(re.findall(r"^  jousting (\w+)", said, re.M)) <= {"help", *get_commands()}
    assert all(f"| `{name}` |" in MANUAL for name in re.findall(r"\b[A-Z_]{4,}\b", said.partition("Settings")[2]))
    assert not (tmp_path / "data").exists()


def test_the_manual_lists_every_limit():
    listed = re.findall(r"\| ([\d,]+)(?: ([KM]B))? \|", MANUAL.partition("## Limits")[2])
    in_code = [value for name, value in vars(limits).items() if isinstance(value, int) and name != "MEGABYTE"]
    units = {"": 1, "KB": 1024, "MB": limits.MEGABYTE}
    assert sorted(int(figure.replace(",", "")) * units[unit] for figure, unit in listed) == sorted(in_code)


@pytest.mark.parametrize(
    ("given", "host", "port"), [("", "127.0.0.1", ""), ("81", "127.0.0.1", "81"), ("[::1]:81", "::1", "81")]
)
def test_runserver_stays_on_loopback_unless_told(given, host, port, monkeypatch):
    monkeypatch.setenv("HOST", "")
    monkeypatch.setenv("PORT", "")
    monkeypatch.setattr(runserver, "call_command", lambda *command, **options: None)
    call_command("runserver", given)
    assert (os.environ["HOST"], os.environ["PORT"]) == (host, port)


@pytest.mark.long
def test_runserver_carries_streams_and_stops_whole(tmp_path):
    site = own_site(tmp_path, (sys.executable, str(ROOT / "manage.py"), "runserver"))
    with site:
        Evening(site).ride_a_bout()
        assert f"open at {site.url}/" in site.output
        children = psutil.Process(site.process.pid).children()
        site.stop(signal.SIGINT)
        eventually(lambda: not any(child.is_running() and child.status() != "zombie" for child in children))
    assert "Traceback" not in site.output
