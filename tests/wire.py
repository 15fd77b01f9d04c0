"""A DM or a phone on the real server, over real HTTP. A route is given by name, as with `tests.cast.Actor`."""

import json
import re
import ssl
import time
from contextlib import contextmanager

import httpx
from django.urls import reverse

from tests.forms import as_the_page_sends

# Long enough for a crowded machine. Only a test that is failing waits for it.
PATIENCE = 60
# Making a context for each client would take longer than most tests.
UNUSED_TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def eventually(check):
    """Wait until `check()` is true, and return it."""
    deadline = time.monotonic() + PATIENCE
    while not (result := check()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.02)
    return result


class Stream:
    """A page's stream. `regions` holds the newest HTML that has been read for each slot."""

    def __init__(self, response):
        self.response, self.regions = response, {}
        self._lines = response.iter_lines()

    def next_event(self):
        """The name of the next event: `ping`, `gone`, `crowded` or a region's slot. At the end, `closed`."""
        for line in self._lines:
            if line.startswith("event: "):
                return line.removeprefix("event: ")
            if line.startswith("data: {"):
                message = json.loads(line.removeprefix("data: "))
                self.regions[message["slot"]] = message["html"]
                return message["slot"]
        return "closed"

    def _read(self, deadline):
        assert time.monotonic() < deadline, f"It never came. The page shows {self.regions}"
        return self.next_event()

    def until(self, slot, pattern=""):
        """Read until a region matches a regular expression, and return the match."""
        deadline = time.monotonic() + PATIENCE
        while slot not in self.regions or not (match := re.search(pattern, self.regions[slot])):
            assert (event := self._read(deadline)) not in ("gone", "crowded", "closed"), f"The stream ended: {event}"
        return match

    def last_words(self):
        """Read to the end, and say how it came: `gone`, `crowded` or `closed`."""
        deadline = time.monotonic() + PATIENCE
        while (event := self._read(deadline)) not in ("gone", "crowded", "closed"):
            continue
        return event


class Device:
    """One browser, with its cookies. Options are passed on to `httpx.Client`."""

    def __init__(self, url, campaign_id=None, **options):
        self.campaign_id = campaign_id
        defaults = {"trust_env": False, "timeout": PATIENCE, "verify": UNUSED_TLS}
        self.http = httpx.Client(base_url=url, **defaults | options)

    @classmethod
    def of(cls, actor, url, **options):
        """One of the cast, with the same cookies, on the real server."""
        cookies = {name: morsel.value for name, morsel in actor.client.cookies.items()}
        return cls(url, actor.campaign.pk, cookies={"csrftoken": "t" * 32} | cookies, **options)

    def url(self, route, *arguments):
        """Of a whole link only the path is used: the site hands out its Wi-Fi address, and tests stay on loopback."""
        if "/" not in route:
            return reverse(route, args=[self.campaign_id, *arguments])
        return httpx.URL(route).raw_path.decode()

    def get(self, route, *arguments, **query):
        return self.http.get(self.url(route, *arguments), params=query or None)

    def _send(self, url, data, headers):
        if not any(cookie.name == "csrftoken" for cookie in self.http.cookies.jar):
            self.http.get(reverse("home"))
        *_, token = (cookie.value for cookie in self.http.cookies.jar if cookie.name == "csrftoken")
        origin = str(self.http.base_url).rstrip("/")
        return self.http.post(url, data=data, headers={"X-CSRFToken": token, "Origin": origin} | headers)

    def post(self, route, *arguments, **data):
        """Send a form, as a plain page does."""
        url = self.url(route, *arguments)
        return self._send(url, as_the_page_sends(route, data, lambda: self.http.get(url).text), {})

    def submit(self, route, *arguments, **data):
        """Send a form that must be accepted, and return where it leads."""
        response = self.post(route, *arguments, **data)
        assert response.status_code == 302, response.text
        return response.headers["Location"]

    def attempt(self, route, *arguments, **data):
        """Tap a button on a live page."""
        return self._send(self.url(route, *arguments), data, {"HX-Request": "true"})

    def tap(self, route, *arguments, **data):
        response = self.attempt(route, *arguments, **data)
        assert response.status_code in (200, 204), response.text
        return response

    @contextmanager
    def stream(self, route, *arguments):
        as_a_browser = {"Accept": "text/event-stream"}
        with self.http.stream("GET", f"{self.url(route, *arguments)}?live", headers=as_a_browser) as response:
            assert response.status_code == 200, response.status_code
            # Held here, because a stream that nobody holds would close.
            stream = Stream(response)
            yield stream

    def found_campaign(self, invite, name="morgan", password="a long lance"):
        """Become a DM by a one-time link, and found a campaign."""
        self.submit(invite, username=name, password1=password, password2=password)
        self.campaign_id = int(self.submit(reverse("new-campaign"), name="The Marches").split("/")[2])
        return self

    def close(self):
        self.http.close()
