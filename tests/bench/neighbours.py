"""The slowest pick in one campaign while another does something long. It uses only routes and form fields."""

import html
import re
import time
from concurrent.futures import ThreadPoolExecutor
from random import Random

from tests.bench.phones import TOKEN
from tests.forms import USUAL_TERMS
from tests.wire import Device

SIZES = {"idle": 5, "swiss": 128, "champions": 16, "forecast": 24, "import": 2000, "restore": 2000}
SMALL_SIZES = {"idle": 1, "swiss": 8, "champions": 2, "forecast": 4, "import": 20, "restore": 63}
BETWEEN_PICKS = 0.05
# The site may go on deleting after it has answered.
SECONDS_AFTER_A_DELETE = 10
NINE_FALLS = {"ruleset": "revisited", "revisited_falls_to_lose": 9}


class Dm(Device):
    """The seeded DM, in a new campaign."""

    def __init__(self, server, way_in):
        cookies = {"csrftoken": TOKEN, "sessionid": way_in["dm"].removeprefix("sessionid=")}
        super().__init__(server.url, cookies=cookies, timeout=600)
        self.hall = "/".join(self.submit("/campaigns/new/", name="A campaign").split("/")[:3]) + "/"

    def found_on(self, path, pattern):
        return [html.unescape(each) for each in re.findall(pattern, self.get(path).raise_for_status().text)]

    def imports(self, roster):
        preview = self.post(f"{self.hall}knights/import/", cells=roster).text
        previewed = re.search(r'name="previewed" value="([^"]+)"', preview)[1]
        self.get(self.submit(f"{self.hall}knights/import/confirm/", previewed=previewed)).raise_for_status()

    def enrols(self, roster):
        """Returns the knights' ids."""
        self.imports(roster)
        return self.found_on(f"{self.hall}tourneys/new/", r'name="knights" value="(\d+)"')

    def drafts(self, roster, **terms):
        """Returns the console's path."""
        entry = {"name": "A tourney", "seeding": "hand", "knights": self.enrols(roster)}
        return self.submit(f"{self.hall}tourneys/new/", **USUAL_TERMS, **entry, **terms)

    def opens(self, console):
        revision = self.found_on(console, r'name="revision"\s+value="([^"]+)"')[0]
        self.tap(console.replace("console/", "open/"), revision=revision)

    def rides_out(self, console):
        ticket = self.found_on(console, r'(?s)/ride-on/".*?name="ticket"\s+value="([^"]+)"')[0]
        with self.stream(console) as stream:
            self.tap(console.replace("console/", "ride-on/"), ticket=ticket)
            while "Every bout is ridden" not in stream.regions.get("console", ""):
                assert (event := stream.next_event()) not in ("gone", "crowded", "closed"), event
        assert not self.found_on(console, "/ride-on/"), "Bouts are left to ride."


def roster_of(count, played_by="site", temper=None):
    random, rows = Random(1), ["Name,Level,HP,Con,AC,Played by,Temper"]
    for number in range(count):
        level = random.randint(3, 9)
        figures = [level, level * random.randint(5, 8), random.randint(12, 18), random.randint(0, 5)]
        picks_as = temper or random.choice(["squire", "habit", "champion"])
        rows.append(",".join(map(str, [f"Knight {number}", *figures, played_by, picks_as])))
    return "\n".join(rows)


class Neighbour(Dm):
    """Plays both knights of one bout after another."""

    def __init__(self, server, way_in):
        super().__init__(server, way_in)
        a, b = self.enrols("Name,Level,HP,Con,Played by\nAldric,5,200,18,DM\nBrenna,5,200,18,DM")
        self.terms = {"a": a, "b": b, **NINE_FALLS}
        self.bout = self.submit(f"{self.hall}bouts/new/", **self.terms)
        # The first ride loads code and templates.
        self.ride()

    def ride(self):
        """The milliseconds of each pick. Calling the next bout counts as one, or a wait could fall unseen in it."""
        offered, times = self.found_on(self.bout, r'hx-post="([^"]+/pick/)"'), []
        for side in "ab" if offered else [None]:
            started = time.perf_counter()
            if side:
                self.tap(offered[0], side=side, aim="SF", position=4)
            else:
                self.bout = self.submit(f"{self.hall}bouts/new/", **self.terms)
            times.append((time.perf_counter() - started) * 1000)
            time.sleep(BETWEEN_PICKS)
        return times

    def slowest_pick_during(self, work):
        with ThreadPoolExecutor(1) as thread:
            working, times = thread.submit(work), self.ride()
            while not working.done():
                times += self.ride()
            working.result()
        return max(times)


# Each sets its scene, and returns the work that is to run beside the picks.
def idle(dm, seconds, way_in):
    return lambda: time.sleep(seconds)


def swiss(dm, knights, way_in):
    dm.opens(console := dm.drafts(roster_of(knights), format="swiss", ruleset="revisited"))
    return lambda: dm.rides_out(console)


def champions(dm, knights, way_in):
    dm.opens(console := dm.drafts(roster_of(knights, temper="champion"), format="single", **NINE_FALLS))
    return lambda: dm.rides_out(console)


def forecast(dm, knights, way_in):
    console = dm.drafts(roster_of(knights), format="swiss", ruleset="revisited")

    def work():
        with dm.stream(console) as stream:
            while (event := stream.next_event()) != "title_chances":
                assert event not in ("gone", "crowded", "closed"), event

    return work


def importing(dm, knights, way_in):
    return lambda: dm.imports(roster_of(knights))


def restore(dm, bouts, way_in):
    backup = dm.get(f"{way_in['hall']}backup.json").raise_for_status().content

    def work():
        answer = dm.http.post("/restore/", files={"file": ("backup.json", backup)}, headers={"X-CSRFToken": TOKEN})
        assert answer.status_code == 302, answer.text
        newest = max(map(int, dm.found_on("/", r'href="/c/(\d+)/"')))
        hall = f"/c/{newest}/"
        [name] = dm.found_on(f"{hall}settings/", r'name="name" value="([^"]+)"')
        dm.submit(f"{hall}delete/", confirm=name)
        time.sleep(SECONDS_AFTER_A_DELETE)

    return work


PARTS = dict(zip(SIZES, (idle, swiss, champions, forecast, importing, restore), strict=True))


def measure(server, way_in, parts, sizes):
    """`way_in` is to a campaign with the bouts that are to be restored."""
    neighbour, worst = Neighbour(server, way_in), {}
    for part in parts:
        work = PARTS[part](Dm(server, way_in), sizes[part], way_in)
        worst[part] = neighbour.slowest_pick_during(work)
        yield {f"neighbour_{part}_ms": worst[part]}
    if worst.keys() == PARTS.keys():
        yield {"neighbour_worst_ms": max(figure for part, figure in worst.items() if part != "idle")}
