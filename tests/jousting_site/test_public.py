"""A site with JOUSTING_URL set, by itself and behind the manual's Caddyfile."""

import os
import ssl
import subprocess
from contextlib import suppress

import httpx
import pytest
from axes.models import AccessAttempt

from tests.jousting_site.evening import Evening
from tests.jousting_site.host import casts_site, from_the_manual, run
from tests.server import free_port
from tests.wire import Device, eventually
from tournaments.campaigns.models import WrongGuess

NAME = "joust.example.org"
PUBLIC = f"https://{NAME}"
# Keeps Caddy to loopback and to a certificate of its own making, and out of the machine's trust store.
ON_LOOPBACK = """{{
    admin off
    default_bind 127.0.0.1
    https_port {port}
    auto_https disable_redirects
    local_certs
    skip_install_trust
    storage file_system {folder}
}}
"""


def test_the_deployment_checks_are_clean(new_site):
    done = run(new_site, "check", "--deploy", "--fail-level", "WARNING", JOUSTING_URL=PUBLIC)
    assert done.stdout.strip() == "System check identified no issues (2 silenced).", done.stderr


def test_only_its_own_name_and_only_its_proxy_are_believed(transactional_db):
    with casts_site(JOUSTING_URL=PUBLIC) as site:
        forwarded = {"Host": NAME, "X-Forwarded-Proto": "https"}
        proxy = Device(site.url, headers=forwarded)
        assert "max-age=31536000" in proxy.get("/").headers["Strict-Transport-Security"]
        assert proxy.http.get("/", headers={"Host": "elsewhere.example"}).status_code == 400
        assert Device(site.url).get("/join/").headers["Location"] == f"{PUBLIC}/join/"
    with casts_site(JOUSTING_URL=PUBLIC, FORWARDED_ALLOW_IPS="127.0.0.2") as elsewhere:
        assert Device(elsewhere.url, headers=forwarded).get("/").status_code == 301
    assert "Traceback" not in site.output


class ToCaddy(httpx.HTTPTransport):
    """Stands in for DNS: every request goes to Caddy's port on loopback, under the public name."""

    def __init__(self, port, **options):
        super().__init__(**options)
        self.port = port

    def handle_request(self, request):
        url = request.url.copy_with(host="127.0.0.1", port=self.port)
        extensions = request.extensions | {"sni_hostname": NAME}
        sent = httpx.Request(request.method, url, headers=request.headers, stream=request.stream, extensions=extensions)
        return super().handle_request(sent)


@pytest.fixture
def proxied(transactional_db, tmp_path):
    """The site behind Caddy, and a way to make a device that reaches it from a given address."""
    port, authority = free_port(), tmp_path / "pki/authorities/local/root.crt"

    def device(address="127.0.0.1", **options):
        trust = ssl.create_default_context(cafile=authority)
        return Device(PUBLIC, transport=ToCaddy(port, verify=trust, local_address=address), **options)

    def answers():
        with suppress(OSError, httpx.TransportError):
            return device().get("/healthz").text == "ok"

    with casts_site(JOUSTING_URL=PUBLIC) as site:
        recipe = from_the_manual("reverse_proxy").replace(":8000", f":{site.port}")
        (tmp_path / "Caddyfile").write_text(ON_LOOPBACK.format(port=port, folder=tmp_path) + recipe)
        with subprocess.Popen(
            ["caddy", "run"], cwd=tmp_path, env={"PATH": os.environ["PATH"], "HOME": tmp_path}
        ) as caddy:
            try:
                eventually(answers)
                yield site, device
            finally:
                caddy.kill()
    assert "Traceback" not in site.output, site.output


@pytest.mark.hosting
def test_a_bout_is_ridden_through_caddy(proxied):
    site, device = proxied
    assert f"one-time link: {PUBLIC}/invite/" in site.output
    evening = Evening(site, device)
    assert evening.join_link.startswith(f"{PUBLIC}/j/")
    bout = evening.ride_a_bout()

    cookies = {each.name: each.secure for who in (evening.dm, evening.anna) for each in who.http.cookies.jar}
    assert cookies == {"csrftoken": True, "sessionid": True, "device": True, "campaign": True}
    token = {"X-CSRFToken": evening.dm.http.cookies["csrftoken"]}
    for origin, status in (("https://elsewhere.example", 403), (PUBLIC, 302)):
        assert evening.dm.http.post("/logout/", headers=token | {"Origin": origin}).status_code == status

    with evening.anna.stream(bout) as stream:
        stream.until("current_ride")
        site.stop()
        assert stream.last_words() == "closed"


@pytest.mark.hosting
def test_throttles_see_the_clients_own_address_through_caddy(proxied):
    _, device = proxied
    guesser = device("127.0.0.2", headers={"X-Forwarded-For": "127.0.0.9"})
    guesser.post("/join/", code="WRONG")
    tries = [guesser.post("/login/", username="morgan", password="a guess").status_code for _ in range(8)]
    assert tries == [200] * 7 + [429]
    assert WrongGuess.objects.get().address == AccessAttempt.objects.get().ip_address == "127.0.0.2"
    assert device("127.0.0.3").post("/login/", username="morgan", password="a guess").status_code == 200
