"""The image, built by buildah and run as compose.yaml says, but on this machine's loopback."""

import json
import os
import re
import ssl
import subprocess
from contextlib import contextmanager, suppress

import httpx
import psutil
import pytest

from tests.jousting_site.evening import Evening
from tests.jousting_site.test_public import NAME, ON_LOOPBACK, PUBLIC, ToCaddy
from tests.server import ROOT, Server, free_port
from tests.wire import PATIENCE, Device, eventually

pytestmark = pytest.mark.container


def output_of(*command, **options):
    return subprocess.check_output(command, text=True, **options).strip()


def services(**settings):
    environment = {"PATH": os.environ["PATH"]} | settings
    config = output_of("docker-compose", "--env-file", os.devnull, "config", "--format=json", cwd=ROOT, env=environment)
    return json.loads(config)["services"]


@pytest.fixture(scope="module")
def buildah(tmp_path_factory):
    """The command, with a store of its own that holds the image `jousting`."""
    folder = tmp_path_factory.mktemp("image")
    command = ("buildah", "--storage-driver=vfs", f"--root={folder}/store", f"--runroot={folder}/run")
    suite = re.search(r"BASE=debian:(\w+)", (ROOT / "Dockerfile").read_text())[1]
    subprocess.run(["mmdebstrap", "--quiet", "--variant=minbase", suite, folder / "base.tar"], check=True)
    base = output_of(*command, "from", "scratch")
    output_of(*command, "add", base, folder / "base.tar", "/")
    # pip in the build must trust whatever this machine does.
    output_of(*command, "copy", base, "/etc/ssl/certs/ca-certificates.crt", "/etc/trusted.crt")
    output_of(*command, "config", "--env=PIP_CERT=/etc/trusted.crt", base)
    output_of(*command, "commit", "--quiet", "--rm", base, "base")
    options = ("--isolation=chroot", "--format=docker", "--pull-never", "--build-arg=BASE=localhost/base")
    subprocess.run([*command, "build", *options, "--tag=jousting", ROOT], check=True)
    yield command
    output_of(*command, "rmi", "--all", "--force")


class Containers:
    """They share a volume and nothing else. Each that serves is new, and is thrown away when it stops."""

    def __init__(self, buildah, volume):
        self.buildah, self.volume, self.port = buildah, volume, free_port()
        self.image = json.loads(output_of(*buildah, "inspect", "--type=image", "jousting"))["Docker"]["config"]
        service = services(DOMAIN=NAME)["site"]
        [self.mount] = (each["target"] for each in service["volumes"])
        self.settings = service["environment"] | {"HOST": "127.0.0.1", "PORT": self.port}
        self.for_commands = self._new()
        # Docker makes a new volume from the image's own folder, with its owner and mode.
        output_of("cp", "--archive", output_of(*buildah, "mount", self.for_commands) + self.mount, volume)

    def _new(self):
        return output_of(*self.buildah, "from", "--pull-never", "jousting")

    def _runner(self, name):
        settings = [f"--env={key}={value}" for key, value in self.settings.items()]
        return [*self.buildah, "run", "--isolation=chroot", f"--volume={self.volume}:{self.mount}", *settings, name]

    def run(self, *command):
        return subprocess.run([*self._runner(self.for_commands), *command], capture_output=True, text=True)

    def are_healthy(self):
        return self.run("sh", "-c", self.image["Healthcheck"]["Test"][1]).returncode == 0

    @contextmanager
    def serving(self):
        site = Server([*self._runner(name := self._new()), *self.image["Cmd"]])
        site.url = f"http://127.0.0.1:{self.port}"
        within = psutil.Process(site.start().process.pid).children(recursive=True)
        [site.inside] = (each for each in within if each.name() == "jousting")
        try:
            yield site
        finally:
            site.inside.terminate()
            site.process.wait(PATIENCE)
        output_of(*self.buildah, "rm", name)
        assert "Traceback" not in site.output, site.output


@contextmanager
def caddy_before(site_port, folder):
    """Runs the Caddyfile that compose.yaml mounts, and gives a way to make a device that goes through it."""
    port, service = free_port(), services(DOMAIN=NAME)["caddy"]
    recipe = (ROOT / service["volumes"][0]["source"]).read_text().replace("site:8000", f"127.0.0.1:{site_port}")
    (folder / "Caddyfile").write_text(ON_LOOPBACK.format(port=port, folder=folder) + recipe)

    def device():
        trust = ssl.create_default_context(cafile=folder / "pki/authorities/local/root.crt")
        return Device(PUBLIC, transport=ToCaddy(port, verify=trust))

    def answers():
        with suppress(OSError, httpx.TransportError):
            return device().get("/healthz")

    environment = {"PATH": os.environ["PATH"], "HOME": folder} | service["environment"]
    with subprocess.Popen(["caddy", "run"], cwd=folder, env=environment) as caddy:
        try:
            eventually(answers)
            yield device
        finally:
            caddy.kill()


def test_the_data_outlives_its_containers_and_is_backed_up_and_restored_in_them(buildah, tmp_path):
    containers = Containers(buildah, tmp_path / "volume")
    assert not containers.are_healthy()
    with caddy_before(containers.port, tmp_path) as device:
        with containers.serving() as site:
            assert site.inside.uids().effective != 0
            assert containers.are_healthy()
            evening = Evening(site, device)
            before = evening.ride_a_bout()
            odds = evening.dm.get("new-bout", a=evening.knights[0], b=evening.knights[1], ruleset="revisited")
            assert "50%" in odds.text
            backup = containers.run("jousting", "backup").stdout.strip()
            after, _ = evening.call_bout()
        with containers.serving():
            assert [evening.anna.get(bout).status_code for bout in (before, after)] == [200, 200]
            assert "Stop it" in containers.run("jousting", "restore", backup).stderr
        assert "Restored" in containers.run("jousting", "restore", backup).stdout
        with containers.serving():
            assert [evening.anna.get(bout).status_code for bout in (before, after)] == [200, 404]


def test_only_caddy_is_published_and_the_domain_is_asked_for(capfd):
    postgres = {"COMPOSE_FILE": "compose.yaml:deploy/postgres.yaml", "DATABASE_PASSWORD": "a long lance"}
    found = services(DOMAIN=NAME, **postgres)
    assert {name: "ports" in service for name, service in found.items()} == {
        "caddy": True,
        "database": False,
        "site": False,
    }
    with pytest.raises(subprocess.CalledProcessError):
        services()
    assert "Put DOMAIN=" in capfd.readouterr().err
