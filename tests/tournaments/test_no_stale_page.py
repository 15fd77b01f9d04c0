"""After any action, every live region whose HTML changed was woken.

A seeded player taps whatever the open pages offer, so a new live button or region is tried with no change here.
A new live page goes in `Night.pages`, and an action that is reached only from a page of its own in `Night.forms`.
"""

from collections import Counter
from datetime import timedelta
from functools import partial
from random import Random

import pytest
from bs4 import BeautifulSoup
from django.urls import resolve, reverse
from django.utils import timezone

from tests.cast import LOSING, WINNING, Actor, Herald
from tests.room import Room, filled_in
from tests.tournaments.backups.saga import restored
from tests.tournaments.bouts.test_orders_ahead import leave
from tests.tournaments.rosters.desk import Desk
from tournaments.bouts.models import Bout, Ride
from tournaments.bouts.watching import mark_watched, unwatched
from tournaments.campaigns import topics
from tournaments.campaigns.changes import changing
from tournaments.campaigns.models import Claim
from tournaments.core.chance import chance_from
from tournaments.core.live import Region, changed
from tournaments.jobs.running import due_jobs
from tournaments.screens.online import Online
from tournaments.tourneys.ties import open_ties
from tournaments.wagers.regions import Purses

STEPS = 110
SCENE = timedelta(seconds=8)
# Every other step is one of these, so that bouts get ridden.
PLAY = ("pick", "enter-die", "place-bet", "set-price", "call", "call-ride", "answer-challenge")


class Night:
    """It begins with a knight wounded, one tourney's first bout called, another in draft, and someone knocking."""

    def __init__(self, cast, clock, random):
        self.cast, self.campaign, self.random = cast, cast.campaign, random
        self.room, self.tried, self.acted = Room(), Counter(), set()
        self.knocker, self.screen = Actor(), Actor()
        self.grudge = cast.bout()
        cast.ride(self.grudge, 20, 1, 5, 10, 1)
        clock.shift(SCENE)
        self.bridge = cast.tourney(name="The Ford", format="pas-d-armes", more=1, takes_over=True, stands=True)
        terms = {"format": "round-robin", "ruleset": "revisited", "table_dice": "deciding", "wagers": True}
        terms |= {"prizes": "50, 20", "ransom": 5, "ransom_by_level": True, "season": "Spring"}
        self.herald = cast.tourney(
            [cast.aldric, cast.brenna], more=2, pace="one", stands=True, show=True, deal=True, **terms
        )
        self.herald.call(1, 2)
        cast.draft(more=4, name="Winter Tourney", format="swiss", deal=True)
        self.knocker.submit(reverse("this-is-me", args=[self.campaign.join_key, cast.join("Kit").guest.pk]))

    def pages(self):
        dm, anna, bram, watcher = self.cast.dm, self.cast.anna, self.cast.bram, self.cast.watcher
        self.campaign.refresh_from_db()
        yield self.screen, reverse("table", args=[self.campaign.table_key])
        if Claim.objects.exists():
            yield self.knocker, self.campaign.door_path
        for actor in (dm, anna):
            yield from ((actor, actor.url(*page)) for page in [["hall"], ["roster"], ["knight", self.cast.aldric.pk]])
        yield from ((actor, actor.url("tourney", self.herald.pk)) for actor in (anna, watcher))
        yield from ((actor, actor.url("spoils", self.herald.pk)) for actor in (dm, anna))
        yield watcher, watcher.url("watch")
        yield watcher, watcher.url("knight", self.herald.entrant(3).knight_id)
        yield from ((dm, dm.url(route)) for route in ("notices", "devices"))
        for pk in sorted({self.bridge.pk, self.herald.pk, self.campaign.tournaments.latest("pk").pk}):
            yield dm, dm.url("console", pk)
        bouts = self.campaign.bouts.order_by("over_at", "-pk")
        unfinished = bouts.filter(over_at=None)
        for bout in dict.fromkeys(
            [unfinished.filter(kind=Bout.Kind.TOURNEY).first(), bouts.latest("moved_tick", "pk")]
        ):
            if bout:
                yield from ((actor, bout.get_absolute_url()) for actor in (dm, anna, bram, watcher))

    def forms(self):
        """An actor, a URL, and what they type there. For None, they fill in the page's own form at random."""
        cast, dm, pk, random = self.cast, self.cast.dm, self.herald.pk, self.random
        knight, name = random.choice([cast.aldric, cast.brenna]).pk, f"Name {2 * self.tried.total():.0f}"
        entrant, bout = self.herald.entrant(random.randint(1, 4)).pk, self.campaign.bouts.latest("moved_tick", "pk").pk
        rules = {"ruleset": random.choice(["chainmail", "revisited"])}
        knocked_for = self.campaign.guests.filter(removed=False).exclude(name__in=["Anna", "Bram", "Wilma"]).last()
        yield Actor(), self.campaign.door_path, {"name": name}
        if knocked_for:
            yield self.knocker, reverse("this-is-me", args=[self.campaign.join_key, knocked_for.pk]), {}
            yield self.knocker, reverse("withdraw-claim", args=[self.campaign.join_key]), {}
            yield dm, dm.url("rename-guest", knocked_for.pk), {"name": name}
            yield dm, dm.url("remove-guest", knocked_for.pk), {"confirm": knocked_for.name}
        yield dm, dm.url("settings"), {"name": name, "joining_open": True, "show_odds": random.random() < 0.7}
        yield dm, dm.url("change-join-code"), {}
        yield (
            dm,
            dm.url("new-knight"),
            {"name": name, "level": 5, "hit_points": 9, "played_by": "player", "temper": "squire"},
        )
        yield dm, dm.url("edit-sheet", knight), None
        yield dm, dm.url("edit-gear", knight), {"horse_name": name}
        yield dm, dm.url("edit-arms", knight), {"field": random.choice(["azure", "gules", "vert"])}
        yield dm, dm.url("move-seat", knight), {"guest": random.choice([cast.anna, cast.watcher]).guest.pk}
        yield dm, dm.url("new-bout"), {"a": knight, "b_name": name, "b_level": 5, **rules}
        for actor in (cast.anna, cast.bram, cast.watcher):
            seated = self.campaign.knights.exclude(guest=None)
            if own := seated.filter(guest=actor.guest).first():
                yield actor, dm.url("yard"), {"own": own.pk, "temper": random.choice(["squire", "habit"]), **rules}
                for foe in seated.exclude(guest=actor.guest):
                    yield actor, dm.url("challenge"), {"own": own.pk, "opponent": foe.pk, **rules}
        yield dm, dm.url("new-tourney"), {"name": name, "format": "single", "seeding": "hand", "more": 2, **rules}
        yield dm, dm.url("declare", bout), None
        for actor in (cast.anna, cast.watcher):
            kind = random.choice(["scout", "favour", "meddle"])
            yield actor, dm.url("scheme", pk), {"seed": random.randint(3, 4), "kind": kind}
        for draft in self.campaign.tournaments.filter(opened_at=None):
            yield dm, dm.url("mask", draft.pk, draft.entrants.last().pk), {"alias": name}
            banner = {"name": name, "arms": "azure", "entrants": draft.entrants.first().pk}
            yield dm, dm.url("new-banner", draft.pk), banner
        for banner in self.herald.tournament.banners.all()[:1]:
            yield dm, dm.url("edit-banner", pk, banner.pk), {"name": name, "arms": "gules"}
        yield dm, dm.url("tend", pk, entrant, "disqualify"), {"reason": name}
        yield dm, dm.url("restake", pk), {"prizes": "90", "ransom": random.randint(1, 9), "season": "Spring"}
        yield dm, dm.url("edit-season") + "?name=Spring", {"name": "Spring", "tourneys": pk}
        yield dm, dm.url("bout-aftermath", self.grudge.pk), None

    def send(self, actor, url, data):
        if data is None:
            form = BeautifulSoup(actor.get(url).text, "html.parser").select_one("main form[method=post]")
            data = filled_in(form, self.random) if form else {}
        answer = actor.post(url, **data)
        if answer.context and "fallout" in answer.context:
            actor.client.post(url, data | {"fallout": answer.context["fallout"].revision})

    def step(self, *, plays):
        """Do one of the things that have been tried least."""
        self.room.look_at(self.pages())
        taps = [(actor, each["hx-post"], filled_in(each, self.random)) for actor, each in self.room.controls()]
        offers = [(resolve(offer[1].partition("?")[0]).url_name, offer) for offer in [*taps, *self.forms()]]
        self.random.shuffle(offers)
        route, offer = min(offers, key=lambda each: ((each[0] in PLAY) != plays, self.tried[each[0]]))
        if has_acted := self.room.check(route, partial(self.send, *offer)):
            self.acted.add(route)
        # What was refused is soon tried again.
        self.tried[route] += 1 if has_acted else 0.5


def kinds_of_region(kind=Region):
    for each in kind.__subclasses__():
        if "slot" in vars(each) and each.__module__.startswith("tournaments."):
            yield each
        yield from kinds_of_region(each)


@pytest.mark.long
@pytest.mark.parametrize("seed", [0])
def test_whatever_an_action_changes_is_woken(cast, clock, worker, seed):
    random = Random(seed)
    with chance_from(random):
        night = Night(cast, clock, random)
        night.room.look_at(night.pages())
        # The tunnel's region needs a real server, and is tested on one.
        assert set(map(type, night.room.shown)) == set(kinds_of_region()) - {Online}, "Open its page in Night.pages."
        for step in range(STEPS):
            night.step(plays=step % 2 == 0)
            if Ride.objects.filter(told_at__gt=timezone.now()).exists() and random.random() < 0.7:
                night.room.check("Waiting", lambda: worker.wait(SCENE))
            elif due_jobs(timezone.now()).exists():
                night.room.check("A job", worker.step)
    assert len(night.acted) > 30, f"The site refused these: {set(night.tried) - night.acted}"


@pytest.mark.long
def test_whatever_the_clock_and_orders_ahead_change_is_woken(cast, clock, worker):
    dm, anna, bram, watcher, room = cast.dm, cast.anna, cast.bram, cast.watcher, Room()
    terms = {"ruleset": "revisited", "revisited_falls_to_lose": 9, "clock": 3600}
    herald = cast.tourney([cast.aldric, cast.brenna], **terms)
    watcher.tap("claim-knight", (cade := cast.knight("Cade")).pk)
    single = cast.bout(cade, cast.knight("Dunstan"), clock=86400)
    pages = [(dm, dm.url("console", herald.pk)), (watcher, single.get_absolute_url())]
    room.look_at(pages := pages + [(actor, actor.url("hall")) for actor in (anna, bram, watcher)])
    orders = anna.url("entrant-orders", herald.pk, herald.entrant(1).pk)
    assert room.check("Orders before the call", partial(leave, anna, orders, "CP-4"))
    assert room.check("The call", partial(herald.call, 1, 2))
    bout = Bout.objects.last()
    room.look_at(pages + [(actor, bout.get_absolute_url()) for actor in (dm, anna, bram)])
    acts = [
        partial(bram.pick, bout, "b"),
        partial(leave, anna, orders, "FP-4"),
        partial(leave, anna, orders, withdraw="yes"),
        partial(dm.tap, "pause", herald.pk),
        partial(dm.tap, "carry-on", herald.pk, deaths=0),
        partial(dm.tap, "pause-clock", single.pk),
        partial(worker.down_for, 10 * SCENE),
        partial(bram.pick, bout, "b"),
        partial(worker.wait, timedelta(hours=1)),
        partial(anna.tap, "come-back"),
        partial(dm.submit, "move-seat", cast.aldric.pk, guest=watcher.guest.pk),
    ]
    for act in acts:
        assert room.check(str(act), act), act
        room.check("Waiting", partial(worker.wait, SCENE))
        room.check("Catching up", lambda: mark_watched(anna.guest, unwatched(anna.guest, timezone.now())))


def test_the_console_offers_a_match_when_the_scene_of_its_knights_other_bout_ends(cast, clock):
    herald, room = cast.tourney([cast.aldric, cast.brenna]), Room()
    cast.ride(cast.bout(ruleset="chainmail"), a=WINNING, b=LOSING)
    room.look_at([(cast.dm, cast.dm.url("console", herald.pk))])
    room.check("Waiting", lambda: clock.shift(SCENE))
    assert cast.dm.url("call", herald.pk) in [control["hx-post"] for _, control in room.controls()]


def test_each_step_of_a_tourney_that_runs_itself_wakes_what_it_changes(cast, clock, worker):
    herald, room, dm = cast.tourney(more=4, pace="one", show=True), Room(), cast.dm
    table = reverse("table", args=[cast.campaign.table_key])
    room.look_at([(dm, dm.url("console", herald.pk)), (cast.anna, dm.url("hall")), (Actor(), table)])
    for route, fields in (("pause", {}), ("carry-on", {"deaths": 0})):
        assert room.check(route, partial(dm.tap, route, herald.pk, **fields))
    with chance_from(Random(0)):
        while not herald.now.tournament.paused:
            room.check("Waiting", lambda: clock.shift(2 * SCENE))
            room.check("A job", worker.step)
    assert herald.now.is_over


def test_each_change_to_a_draw_wakes_what_it_changes(cast, clock):
    knights, terms = [cast.aldric, cast.brenna], {"stands": True, "deal": True, "show": True}
    herald = cast.tourney(knights, more=2, format="swiss", knockout=2, **terms)
    room, dm, pk = Room(), cast.dm, herald.pk
    pages = [(dm, dm.url("console", pk)), (cast.anna, dm.url("hall")), (cast.anna, dm.url("tourney", pk))]
    pages.append((Actor(), reverse("table", args=[cast.campaign.table_key])))

    def act(route, *arguments, **data):
        clock.shift(10 * SCENE)
        room.shown = {}
        room.look_at(pages)
        assert room.check(route, partial(dm.post, route, *arguments, **data))

    herald.call(1, 3)
    act("substitute", pk, herald.entrant(3).pk, name="Kay", level=3)
    act("swap", pk, herald.entrant(3).pk, other="main-1:4")
    act("swiss-rounds", pk, swiss_rounds=1)
    for pair in (1, 4), (2, 3):
        herald.intervene("declare", herald.call(*pair), winner="nobody")
    tie = open_ties(herald.now)[0].ticket
    act("tie-play-off", pk, tie=tie)
    act("reopen-tie", pk, tie=tie)
    act(f"{dm.url('choose-from-tie', pk)}?tie={tie}", chosen=[1, 2])
    herald.beats(1, 2)
    act("challenger", pk, name="Mordred", level=9, stake="title")
    act("call-off", pk, ticket=herald.ticket(1, 5))


def test_a_joust_that_becomes_a_bridge_wakes_every_page_to_its_end(cast, clock):
    dm, room, bout = cast.dm, Room(), cast.bout(ruleset="chainmail")
    pages = [(actor, url) for actor in (dm, cast.anna) for url in (bout.get_absolute_url(), dm.url("hall"))]
    room.look_at([*pages, (Actor(), reverse("table", args=[cast.campaign.table_key]))])
    room.check("A ride", lambda: cast.ride(bout, a=WINNING, b=LOSING))
    room.check("Waiting", lambda: clock.shift(SCENE))
    assert room.check("Holding on", lambda: dm.tap("hold-on", bout.pk, challenger="Sir Kay"))
    bridge = Herald(dm, cast.campaign.tournaments.get())
    room.look_at([*room.pages, (dm, dm.url("console", bridge.pk)), (cast.bram, dm.url("tourney", bridge.pk))])
    assert room.check("Queueing", lambda: dm.tap("next-challenger", bridge.pk, challenger="Brenna", comers=2))
    room.check("A result", lambda: bridge.intervene("declare", Bout.objects.last(), winner="b"))
    assert room.check("Ending", lambda: dm.tap("end-pas", bridge.pk, comers=3))
    room.check("Waiting", lambda: clock.shift(SCENE))


def test_a_ride_wakes_its_callers_on_the_pages_of_other_bouts(cast, clock):
    others = [cast.knight(name, played_by="dm") for name in ("Cade", "Dunstan")]
    herald = cast.tourney([cast.aldric, *others, cast.brenna], stands=True, wagers=True, ruleset="chainmail")
    called, watched, room = herald.call(1, 4), herald.call(2, 3), Room()
    room.look_at([(cast.watcher, watched.get_absolute_url())])
    room.check("A call", lambda: cast.watcher.tap("call-ride", called.rides.get().pk, guess="neither"))
    room.check("A ride", lambda: [cast.dm.pick(called, side) for side in "ab"])
    room.check("Waiting", lambda: clock.shift(SCENE))
    purse = f"Your purse: <b>{100 + cast.watcher.guest.guesses.get().pays}</b>"
    assert any(purse in shown.html for shown in room.shown.values())


def test_heralds_lines_boons_imports_restores_and_deleting_wake_what_they_change(cast, clock):
    herald, room, dm = cast.tourney([cast.aldric, cast.brenna], more=2, ruleset="revisited"), Room(), cast.dm
    bout, desk = herald.call(1, 4), Desk("spare")
    desk.campaign, desk.client = cast.campaign, dm.client
    pages = [dm.url("hall"), dm.url("roster"), dm.url("knight", cast.brenna.pk), dm.url("tourney", herald.pk)]
    room.look_at([(actor, url) for actor in (dm, cast.anna) for url in (*pages, bout.get_absolute_url())])
    room.look_at([*room.pages, (dm, dm.url("console", herald.pk))])
    room.look_at([*room.pages, (Actor(), reverse("table", args=[cast.campaign.table_key]))])
    boon = {"boon": "", "boon-label": "A lady's favour", "boon-level": 2}
    acts = [
        partial(dm.tap, "proclaim", bout.pk, text="Oyez"),
        partial(dm.tap, "tourney-herald", herald.pk, text="Hear ye"),
        partial(dm.submit, "entrant", herald.pk, herald.entrant(2).pk, **boon),
        partial(desk.imports, "name,level\nBrenna,9\nSir Kay,4"),
        partial(restored, dm, dm.get("backup").content),
        partial(dm.destroy, "delete-tourney", herald.tournament),
    ]
    for act in acts:
        assert room.check(str(act), act) or act.func is restored, act


def test_a_repeated_guess_wakes_only_its_guesser(cast, django_capture_on_commit_callbacks):
    ride, heard = cast.tourney([cast.aldric, cast.brenna], stands=True).call(1, 2).rides.get(), []

    def hear(change, **signal):
        heard.append(set(change.topics))

    changed.connect(hear)
    with django_capture_on_commit_callbacks(execute=True):
        for _ in range(2):
            cast.watcher.tap("call-ride", ride.pk, guess="a")
    changed.disconnect(hear)
    assert heard == [{topics.guesses_by(cast.watcher.guest.pk), topics.guesses_on(ride.bout_id)}] * 2


def test_a_region_that_misses_a_topic_is_caught(cast, monkeypatch):
    monkeypatch.setattr(Purses, "watches", tuple(set(Purses.watches) - {topics.BETS}))
    herald, room = cast.tourney([cast.aldric, cast.brenna], wagers=True), Room()
    bout = herald.call(1, 2)
    room.look_at([(cast.anna, cast.anna.url("tourney", herald.pk))])
    with pytest.raises(AssertionError, match="A bet changed Purses"):
        room.check("A bet", lambda: cast.watcher.tap("place-bet", bout.pk, side="a", stake=5, pays="2.00", bets_seen=0))


def test_a_reading_that_misses_a_topic_is_caught(cast, monkeypatch):
    monkeypatch.setattr(topics, "rides_of", lambda bout_id: (topics.bout(bout_id),))
    bout, room = cast.bout(), Room()
    room.look_at([(cast.anna, bout.get_absolute_url())])
    room.check("A herald's line", lambda: cast.dm.tap("proclaim", bout.pk, text="Oyez"))
    with pytest.raises(AssertionError, match=r"A pick left CurrentRide.* old rows"):
        room.check("A pick", lambda: cast.anna.pick(bout, "a"))


def test_a_kept_row_is_caught_though_no_region_shows_what_changed(cast):
    bout, room = cast.bout(), Room()
    room.look_at([(cast.anna, bout.get_absolute_url())])
    room.check("A herald's line", lambda: cast.dm.tap("proclaim", bout.pk, text="Oyez"))

    def revise():
        with changing(cast.campaign.pk, topics.NOTICES) as action:
            action.campaign.bouts.update(moved_tick=action.tick)

    with pytest.raises(AssertionError, match=r"A revision left .* outdated"):
        room.check("A revision", revise)
