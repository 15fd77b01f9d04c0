"""Each kind of laptop gets its own build of cloudflared."""

import io
import os
import platform
import tarfile
from pathlib import Path

import pytest

from tests.online.laptop import publish, release_server
from tournaments.core.refusals import Refused
from tournaments.core.tunnel import program

PROGRAM = b"the program"


@pytest.fixture
def release(tmp_path, settings, monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setenv("NO_PROXY", "*")
    with release_server(tmp_path) as url:
        settings.DATA_FOLDER, settings.CLOUDFLARED_RELEASE = tmp_path, f"{url}/latest"
        yield lambda name, content: publish(tmp_path, url, [name], content)


def archived(content):
    packed, entry = io.BytesIO(), tarfile.TarInfo("cloudflared")
    entry.size = len(content)
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        archive.addfile(entry, io.BytesIO(content))
    return packed.getvalue()


@pytest.mark.parametrize(
    ("system", "machine", "name"),
    [
        ("Windows", "AMD64", "cloudflared-windows-amd64.exe"),
        ("Windows", "ARM64", "cloudflared-windows-amd64.exe"),
        ("Darwin", "arm64", "cloudflared-darwin-arm64.tgz"),
        ("Darwin", "x86_64", "cloudflared-darwin-amd64.tgz"),
        ("Linux", "aarch64", "cloudflared-linux-arm64"),
    ],
)
def test_the_right_build_is_kept_until_it_is_old(release, monkeypatch, system, machine, name):
    monkeypatch.setattr(platform, "system", lambda: system)
    monkeypatch.setattr(platform, "machine", lambda: machine)
    release(name, archived(PROGRAM) if name.endswith(".tgz") else PROGRAM)
    path = program.download()
    assert (program.find(), Path(path).read_bytes()) == (path, PROGRAM)
    os.utime(path, (0, 0))
    assert program.find() is None


def test_a_computer_with_no_build_is_told_what_to_do(release):
    release("cloudflared-abacus", PROGRAM)
    with pytest.raises(Refused, match="Install cloudflared yourself"):
        program.download()
