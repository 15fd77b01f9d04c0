"""An evening's play on an empty site, by HTTP alone, for tests that cannot reach the site's database."""

import re

from bs4 import BeautifulSoup

from rules.record import replay
from tests.cast import LOSING, WINNING
from tests.jousting_site.host import first_dm_link
from tests.wire import Device


class Evening:
    """The first DM founds a campaign, and Anna and Bram join it with a knight each."""

    def __init__(self, site, device=None):
        device = device or (lambda: Device(site.url))
        self.dm = device().found_campaign(first_dm_link(site))
        for name in ("Aldric", "Brenna"):
            self.dm.submit("new-knight", name=name, level=5, hit_points=40, played_by="player", temper="squire")
        form = BeautifulSoup(self.dm.get("new-bout").text, "html.parser")
        self.knights = [option["value"] for option in form.select("[name=a] option") if option["value"]]
        self.join_link = re.search(r"https?://[^\"<]+/j/[\w-]+/", self.dm.get("hall").text)[0]
        self.anna, self.bram = device(), device()
        for phone, name, knight in zip((self.anna, self.bram), ("Anna", "Bram"), self.knights, strict=True):
            phone.campaign_id = self.dm.campaign_id
            phone.submit(self.join_link, name=name, knight=knight)

    def call_bout(self):
        """Returns the address of the bout, and that of its first ride's picks."""
        bout = self.dm.submit("new-bout", a=self.knights[0], b=self.knights[1], ruleset="chainmail")
        return bout, re.search(r'hx-post="([^"]+/pick/)"', self.anna.get(bout).text)[1]

    def ride_a_bout(self):
        """Aldric unhorses Brenna, and both phones are told so. Returns the bout's address."""
        bout, pick = self.call_bout()
        with self.anna.stream(bout) as annas, self.bram.stream(bout) as brams:
            self.anna.tap(pick, side="a", **WINNING)
            brams.until("current_ride", "is-ready")
            self.bram.tap(pick, side="b", **LOSING)
            for stream in (annas, brams):
                stream.until("current_ride", "data-over")
        assert self.winner_of(bout) == "a"
        return bout

    def winner_of(self, bout):
        return replay(self.dm.get(f"{bout}record.json").json()).state.outcome.winner
