"""The people of the tests. They act only through real URLs."""

import re
from contextlib import contextmanager, suppress
from copy import deepcopy
from html import unescape
from random import Random

from bs4 import BeautifulSoup
from django.test import Client
from django.urls import Resolver404, resolve, reverse

from tests.forms import as_the_page_sends
from tests.jobs import run_to_the_end
from tournaments.autopilot.riding_out import ride_out
from tournaments.bouts.models import Bout, Ride
from tournaments.campaigns.models import Campaign, User
from tournaments.core.chance import chance_from
from tournaments.core.live import Moment
from tournaments.tourneys.progress import TourneyState
from tournaments.tourneys.running import ticket

PASSWORD = "a long lance"
# Under Chainmail Revisited, between equal knights: a strike of 1 misses, and one of 20 unhorses.
STEADY = {"aim": "CP", "position": 4}
# Under Chainmail: the first of these unhorses the second and stays up. Two SAFE picks glance off each other.
WINNING, LOSING, SAFE = {"aim": "FP", "position": 4}, {"aim": "SF", "position": 4}, {"aim": "SC", "position": 4}
NOT_WORDS = re.compile(
    r"""<!--.*?-->|<(script|style|template)\b.*?</\1>|<[/!?]?[a-z](?:[^>"']+|"[^"]*"|'[^']*')*+>""",
    re.DOTALL | re.IGNORECASE,
)


class LoadedDice(Random):
    def __init__(self, faces):
        super().__init__(0)
        self.faces = list(faces)

    def randint(self, low, high):
        return self.faces.pop(0)


@contextmanager
def dice(*faces):
    """The site's next dice show these faces, and it must roll exactly that many."""
    loaded = LoadedDice(faces)
    with chance_from(loaded):
        yield
    assert not loaded.faces


def words(html):
    """The text of some HTML. Parsing it would take as long as the site took to make it."""
    return " ".join(unescape(NOT_WORDS.sub(" ", html)).split())


class Actor:
    """One browser. A route is given by name, with the campaign left out: `get("bout", bout.pk)`."""

    def __init__(self, campaign=None):
        self.client, self.campaign = Client(), campaign

    def __deepcopy__(self, memo):
        twin = Actor()
        twin.client.cookies = deepcopy(self.client.cookies)
        vars(twin).update({name: deepcopy(value, memo) for name, value in vars(self).items() if name != "client"})
        return twin

    def url(self, route, *arguments):
        return route if route.startswith("/") else reverse(route, args=[self.campaign.pk, *arguments])

    def get(self, route, *arguments, **query):
        return self.client.get(self.url(route, *arguments), query or None)

    def post(self, route, *arguments, **data):
        """Send a form, as a plain page does."""
        return self._send(self.url(route, *arguments), data, {})

    def attempt(self, route, *arguments, **data):
        """Tap a button on a live page."""
        return self._send(self.url(route, *arguments), data, {"HX-Request": "true"})

    def _send(self, url, data, headers):
        with suppress(Resolver404):
            data = as_the_page_sends(resolve(url.partition("?")[0]).url_name, data, lambda: self.client.get(url).text)
        return self.client.post(url, data, headers=headers)

    def tap(self, route, *arguments, **data):
        response = self.attempt(route, *arguments, **data)
        assert response.status_code in (200, 204), response.text
        return response

    def refused(self, route, *arguments, **data):
        """Tap a button that must be refused, and return the reason."""
        response = self.attempt(route, *arguments, **data)
        assert response.status_code in (400, 409), response.status_code
        return response.text

    def submit(self, route, *arguments, **data):
        response = self.post(route, *arguments, **data)
        assert response.status_code == 302, words(response.text)
        return response

    def destroy(self, route, *doomed, **data):
        """Confirm a deletion or a removal. The last of `doomed` is what goes; with none, it is the campaign."""
        named = [self.campaign, *doomed][-1]
        named.refresh_from_db()
        return self.submit(route, *(each.pk for each in doomed), confirm=str(named), **data)

    def html(self, route, *arguments, **query):
        return self.with_stream(self.get(route, *arguments, **query))

    def with_stream(self, response):
        """A page, followed by all that its stream would carry."""
        assert response.status_code == 200
        stream_url = response.context and response.context.get("stream_url")
        regions = self.client.get(stream_url).regions if stream_url else ()
        moment = Moment()
        return response.text + "".join(region.render(moment) for region in regions)

    def reads(self, route, *arguments, **query):
        return words(self.html(route, *arguments, **query))

    def pick(self, bout, side, pick=STEADY):
        self.tap("pick", open_ride(bout).pk, side=side, **pick)


def open_ride(bout):
    return bout.rides.get(status__in=[Ride.Status.PICKING, Ride.Status.ROLLING])


def new_dm(name):
    dm = Actor()
    dm.user = User.objects.create_user(name, password=PASSWORD)
    dm.client.force_login(dm.user, backend="django.contrib.auth.backends.ModelBackend")
    dm.submit(reverse("new-campaign"), name=f"{name.title()}'s campaign")
    dm.campaign = Campaign.objects.get(dms=dm.user)
    return dm


class Cast:
    """A campaign with its DM, two players (Anna plays Aldric, and Bram plays Brenna) and a guest who only watches."""

    def __init__(self):
        self.dm = new_dm("morgan")
        self.campaign = self.dm.campaign
        self.aldric, self.brenna = self.knight("Aldric"), self.knight("Brenna")
        self.anna, self.bram = self.join("Anna", self.aldric), self.join("Bram", self.brenna)
        self.watcher = self.join("Wilma")
        self.aldric.refresh_from_db()
        self.brenna.refresh_from_db()

    def knight(self, name, **fields):
        sheet = {"name": name, "level": 5, "hit_points": 40, "played_by": "player", "temper": "squire"}
        self.dm.submit("new-knight", **sheet | fields)
        return self.campaign.knights.get(name=name)

    def join(self, name, knight=None):
        actor = Actor(self.campaign)
        actor.submit(self.campaign.door_path, name=name, knight=knight.pk if knight else "")
        actor.guest = self.campaign.guests.get(name=name, removed=False)
        return actor

    def bout(self, a=None, b=None, ruleset="revisited", **fields):
        pair = {"a": (a or self.aldric).pk, "b": (b or self.brenna).pk}
        self.dm.submit("new-bout", **pair | {"ruleset": ruleset, "revisited_deadly": True} | fields)
        return Bout.objects.last()

    def ride(self, bout, *faces, a=STEADY, b=STEADY):
        """Anna and Bram ride once, with the site's dice showing these faces."""
        self.anna.pick(bout, "a", a)
        with dice(*faces):
            self.bram.pick(bout, "b", b)
        bout.refresh_from_db()

    def draft(self, knights=(), **fields):
        terms = {"name": "Harvest Tourney", "format": "single", "ruleset": "chainmail", "seeding": "hand"}
        if fields.get("format") == "pas-d-armes":
            return self._draft_a_bridge(list(knights), **terms | fields)
        self.dm.submit("new-tourney", **terms | {"knights": [knight.pk for knight in knights]} | fields)
        return Herald(self.dm, self.campaign.tournaments.first())

    def _draft_a_bridge(self, knights, more=0, **terms):
        """Its form takes only the holder, so the rest are entered afterwards."""
        holder, more = (knights.pop(0).name, more) if knights else ("Sir Hold", more - 1)
        self.dm.submit("new-tourney", holder=holder, **terms)
        herald = Herald(self.dm, self.campaign.tournaments.first())
        for knight in knights:
            self.dm.submit("enter", herald.pk, knight=knight.pk)
        if more:
            self.dm.submit("enter", herald.pk, more=more)
        return herald

    def tourney(self, knights=(), **fields):
        """An open tourney. Its seeds are the given knights by name, and then `more` generated ones."""
        return self.draft(knights, **fields).open()


class Herald:
    """The DM at one tourney's console. Knights are named by seed."""

    def __init__(self, dm, tournament):
        self.dm, self.tournament, self.pk = dm, tournament, tournament.pk

    @property
    def now(self):
        self.tournament.refresh_from_db()
        return TourneyState.of(self.tournament)

    def open(self):
        button = BeautifulSoup(self.dm.get("console", self.pk).text, "html.parser").find(attrs={"name": "revision"})
        self.dm.tap("open-tourney", self.pk, revision=button["value"])
        return self

    def ticket(self, a, b):
        return ticket(next(match for match in self.now.uncalled if {match.a, match.b} == {a, b}))

    def call(self, a, b, **fields):
        self.dm.tap("call", self.pk, ticket=self.ticket(a, b), **fields)
        return Bout.objects.last()

    def intervene(self, route, bout, **fields):
        """Intervene in a bout, and confirm it if asked. Returns the list of what it voided."""
        bout.refresh_from_db()
        fields["moved"] = bout.moved_tick
        response, voided = self.dm.post(route, bout.pk, **fields), []
        if response.status_code == 200:
            voided = response.context["consequences"].lines
            response = self.dm.post(route, bout.pk, **fields, fallout=response.context["consequences"].revision)
        assert response.status_code == 302, words(response.text)
        bout.refresh_from_db()
        return voided

    def beats(self, winner, loser):
        bout = self.call(winner, loser)
        self.intervene("declare", bout, winner="a" if bout.fixture.a == winner else "b")
        return bout

    def entrant(self, seed):
        return self.tournament.entrants.get(seed=seed)

    def tend(self, seed, deed, **fields):
        self.dm.tap("tend", self.pk, self.entrant(seed).pk, deed, **fields)

    def reinstate(self, seed):
        page = BeautifulSoup(self.dm.get("entrant", self.pk, self.entrant(seed).pk).text, "html.parser")
        self.tend(seed, "reinstate", effect=page.find(attrs={"name": "effect"})["value"])

    def ride_on(self):
        self.dm.tap("ride-on", self.pk, ticket=ticket(next(filter(self.now.is_the_sites, self.now.uncalled))))
        run_to_the_end(ride_out, self.tournament.campaign_id, self.pk)
