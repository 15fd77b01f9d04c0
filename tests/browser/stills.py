"""Pages that the test client rendered, shown in a browser whose clock stands still. They need no server."""

from bs4 import BeautifulSoup
from django.contrib.staticfiles import finders
from django.test import Client

from tests.browser.screens import SKIP_THE_SCENES
from tournaments.core.live import Moment

ORIGIN = "http://127.0.0.1:1"
SEEK = "time => document.getAnimations().forEach(animation => { animation.pause(); animation.currentTime = time; })"
LOADED = """async () => {
  const pictures = [...document.querySelectorAll("image, img")].map((each) => each.src ?? each.href.baseVal);
  await Promise.all([...new Set(pictures)].map((src) => Object.assign(new Image(), { src }).decode()));
  document.body.offsetHeight;
  await document.fonts.ready;
}"""


def whole_page(actor, path):
    """A page as it stands once its stream has filled in the slow regions."""
    response = actor.client.get(path)
    soup = BeautifulSoup(response.text, "html.parser")
    for region in actor.client.get(response.context["stream_url"]).regions:
        slot = soup.find(id=region.slot)
        if not slot.contents:
            slot.append(BeautifulSoup(region.render(Moment()), "html.parser"))
    del soup.body["data-stream"]
    return str(soup)


class Stills:
    def __init__(self, chromium, device, *, watches=False, **options):
        self.context = chromium.new_context(**device | options)
        self.context.route("**/*", self._answer)
        self.context.add_init_script("localStorage.clear()")
        if options.get("reduced_motion") and not watches:
            self.context.add_init_script(SKIP_THE_SCENES)
        self.page, self.html = self.context.new_page(), ""
        self.page.clock.install(time=0)
        self.page.clock.pause_at(1)
        # An animation that has run for a while is drawn from a picture of that moment, which differs from run to run.
        self.context.new_cdp_session(self.page).send("Animation.setPlaybackRate", {"playbackRate": 0})

    def _answer(self, route):
        path = route.request.url.removeprefix(ORIGIN)
        if path.startswith("/static/"):
            route.fulfill(path=finders.find(path.removeprefix("/static/")))
        elif path.startswith("/arms/"):
            route.fulfill(body=Client().get(path).content, content_type="image/svg+xml")
        else:
            route.fulfill(body=self.html, content_type="text/html; charset=utf-8")

    def show(self, html):
        self.html = html
        self.page.goto(ORIGIN)
        self.page.evaluate(LOADED)
        return self.page

    def frame(self, milliseconds):
        self.page.evaluate(SEEK, milliseconds)
        return self.page.screenshot()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.context.close()
