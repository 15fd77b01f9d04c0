"""One tourney from its draft to its end, with everyone doing things at random through real URLs."""

import json
from contextlib import suppress
from difflib import unified_diff
from functools import cached_property

from django.urls import resolve, reverse
from django.utils import timezone

from rules.record import replay
from tests.cast import Actor
from tests.tournaments.backups.saga import come_back, restored
from tests.tournaments.walk import checks, moves
from tests.tournaments.walk.moves import DRAFT, LEADING_TO, SCENE, NotNow, need
from tournaments.autopilot.pacing import halt_of
from tournaments.bouts.models import Bout, Remark, Ride
from tournaments.campaigns.models import Campaign
from tournaments.core.live import Lane, Moment
from tournaments.tourneys.progress import TourneyState
from tournaments.tourneys.rivalry import rivalry_of

# They note what a guest has seen, which is no action on the campaign.
NO_ACTIONS = ("watched", "since")
PAGES_OF_A_TOURNEY = ("tourney", "console", "spoils", "chronicle", "chronicle-markdown", "export")
PAGES_OF_A_BOUT = ("bout", "record", "study", "replay")
MOST_TAPS, MOST_STEPS_TO_END = 400, 100


class Walk:
    def __init__(self, cast, worker, random):
        self.dm, self.guests, self.worker, self.random = cast.dm, [cast.anna, cast.bram, cast.watcher], worker, random
        self.names, self.sent, self.taken = 0, [], set()

    def any(self, things):
        return self.random.choice(need(list(things)))

    def maybe(self, chance=0.5):
        return self.random.random() < chance

    def face(self, die):
        return self.random.randint(1, die.sides)

    def name(self):
        self.names += 1
        return f"Name {self.names}"

    @property
    def campaign(self):
        return self.dm.campaign

    @cached_property
    def now(self):
        return TourneyState.of(self.campaign.tournaments.get(pk=self.pk))

    @property
    def tournament(self):
        return self.now.tournament

    @property
    def bouts(self):
        return Bout.objects.filter(fixture__tournament=self.pk)

    def player_of(self, knight):
        return self.any(each for each in self.guests if each.guest.pk == knight.guest_id)

    def hand_of(self, knight):
        """The DM stands in now and then."""
        return self.player_of(knight) if knight.guest_id and self.maybe(0.9) else self.dm

    def admit(self, name):
        poorest = min(100, *checks.gold(self.tournament).values())
        self.guests.append(guest := Actor(self.campaign))
        guest.submit(self.campaign.door_path, name=name)
        guest.guest = self.campaign.guests.get(name=name, removed=False)
        self.late_purses[checks.who(guest.guest)] = max(poorest, 0)

    def get(self, actor, route, *arguments, **query):
        answer = actor.get(route, *arguments, **query)
        assert answer.status_code < 500
        return answer

    def tap(self, actor, route, *arguments, **data):
        return self.send(actor.attempt, actor.url(route, *arguments), data)

    def submit(self, actor, route, *arguments, **data):
        return self.send(actor.post, actor.url(route, *arguments), data)

    def send(self, post, url, data):
        """What it prints is shown when a walk fails."""
        print("The DM" if post.__self__ is self.dm else "A guest", url, data, end=" ")
        self.sent.append((post, url, data))
        assert len(self.sent) < MOST_TAPS, "The walk is going round in circles."
        route, campaign = resolve(url.partition("?")[0]), Campaign.objects.filter(pk=self.campaign.pk)
        tick, bets = campaign.get().tick, route.url_name == "place-bet" and self._bets_and_gold()
        answer = post(url, **data)
        has_acted = campaign.get().tick > tick
        print(answer.status_code, "" if has_acted else answer.text[:100] * (len(answer.text) < 300))
        assert answer.status_code < (400 if has_acted else 500)
        if has_acted or (route.url_name in NO_ACTIONS and answer.status_code < 400):
            self.taken |= {route.url_name, "disqualify" if "disqualify" in data else route.kwargs.get("deed")}
            self.taken |= {"spend-feat"} if "feat" in data else set()
            vars(self).pop("now", None)
        if bets and has_acted:
            (count, before), (new_count, after) = bets, self._bets_and_gold()
            name = checks.who(post.__self__.guest)
            assert (new_count, after) == (count + 1, before | {name: before[name] - data["stake"]})
            assert after[name] >= 0
        return answer

    def _bets_and_gold(self):
        return self.tournament.bets.count(), checks.gold(self.tournament)

    def wait(self, time, *, site_is_up=True):
        print(time, "passes" if site_is_up else "passes with the site down")
        (self.worker.wait if site_is_up else self.worker.down_for)(time)
        vars(self).pop("now", None)
        if Remark.objects.filter(text__startswith="Time ran out").exists():
            self.taken.add("deadline")

    def begin(self, terms, *, owed):
        """A pas d'armes may grow out of a joust. All else is drafted."""
        self.terms, self.sent = {"name": self.name(), "seeding": "random", "lowest": 1, "highest": 3} | terms, []
        self.late_purses, self.points = {}, checks.Points()
        knights = self.campaign.knights.filter(name__in=["Aldric", "Brenna"])
        for knight in knights:
            sheet = {"name": knight.name, "level": 2, "hit_points": 16, "played_by": "player", "temper": "squire"}
            self.submit(self.dm, "edit-sheet", knight.pk, **sheet)
        if terms["format"] == "pas-d-armes" and ("hold-on" in owed - self.taken or self.maybe(0.2)):
            self.submit(self.dm, "new-bout", a=knights[0].pk, b_name=self.name(), b_level=2, **self.terms)
            moves.intervene(self, "declare", joust := Bout.objects.last(), winner="a")
            self.wait(SCENE)
            self.tap(self.dm, "hold-on", joust.pk, challenger="Brenna")
        else:
            field = {"knights": [knight.pk for knight in knights], "holder": "Aldric"}
            self.submit(self.dm, "new-tourney", **field, **self.terms)
            if terms["format"] == "pas-d-armes":
                rest = {"knight": knights.get(name="Brenna").pk, "more": terms["more"], "lowest": 1, "highest": 3}
                self.submit(self.dm, "enter", self.campaign.tournaments.latest("pk").pk, **rest)
        self.pk = self.campaign.tournaments.latest("pk").pk
        if not self.tournament.opened_at:
            for _ in range(5):
                self.step(DRAFT, owed)
            while (owed - self.taken) & DRAFT.keys():
                self.step(DRAFT, owed)
            while not moves.open_tourney(self):
                moves.enter(self)

    def draw_every_bout(self):
        """Ties are too rare to wait for."""
        # A joust may be left over from the last tourney, and would keep its knight busy.
        for bout in self.campaign.bouts.filter(status=Bout.Status.RIDING, kind=Bout.Kind.SINGLE):
            moves.intervene(self, "declare", bout, winner="a")
        while self.now.uncalled:
            moves.declare_match(self, winner="nobody")
            self.wait(SCENE)

    def step(self, kind, owed):
        """Make one move, and most often one that the walk still owes. Then someone looks at a page."""
        names = self.random.sample(list(kind), len(kind))
        if self.maybe(0.7):
            wanted = [name for name in names if name in owed - self.taken]
            names = [*wanted, *(first for name in wanted for first in LEADING_TO[name] if first in kind), *names]
        for name in names:
            with suppress(NotNow):
                kind[name](self)
                break
        if self._untold().exists() and self.maybe(0.7):
            self.wait(SCENE)
        self.check()
        if self.maybe(0.3):
            with suppress(NotNow):
                self.look()

    def _untold(self):
        return Ride.objects.filter(told_at__gt=timezone.now())

    def check(self):
        if self.tournament.opened_at:
            checks.check_the_draw(self.now)
            checks.check_who_is_out(self.now)
            checks.check_the_riders(self.now)
            self.points.check(self.now)
            checks.check_the_gold(self.now, self.late_purses)
            checks.check_the_spoils(self.now)

    def look(self):
        actor = self.any([self.dm, self.any(self.guests)])
        entrant, bout = moves.an_entrant(self), self.bouts and self.any(self.bouts.order_by("-moved_tick", "-pk")[:3])
        urls = [actor.url(route, self.pk) for route in PAGES_OF_A_TOURNEY]
        urls += [actor.url("hall"), actor.url("fame"), actor.url("knight", entrant.knight_id)]
        urls += [actor.url("entrant", self.pk, entrant.pk), *[reverse("table", args=[self.campaign.table_key])] * 2]
        if bout:
            urls += [actor.url("bout", bout.pk)] * 4 + [actor.url("record", bout.pk), actor.url("replay", bout.pk, 1)]
            urls.append(f"{actor.url('study', bout.pk)}?side=a")
        print("Someone looks at", url := self.any(urls))
        if self.tournament.opened_at and (context := self.get(actor, url).context) and context.get("stream_url"):
            for region in getattr(actor.client.get(context["stream_url"]), "regions", ()):
                if region.lane in (Lane.LATER, Lane.SLOW):
                    region.render_if_current(Moment())

    def play_to_the_end(self):
        """The DM gives results and tends the fallen. A tourney that runs itself must do all the rest."""
        for _ in range(MOST_STEPS_TO_END):
            self.wait(2 * SCENE)
            self.check()
            now = self.now
            if now.is_over:
                break
            for bout in self.campaign.bouts.filter(status=Bout.Status.RIDING):
                moves.intervene(self, "declare", bout, winner=self.any("ab"))
            for state in now.down:
                moves.tend(self, "heal", state.entrant)
            if (rivalry := rivalry_of(now)) and rivalry.awaits_the_dm:
                self.tap(self.dm, "answer-nemesis", self.pk, choice="go-on")
            by_hand = [moves.call, moves.pair_round, moves.choose_from_tie, moves.play_off]
            ending = [] if now.draw.ready else [moves.end_bridge]
            for move in [moves.carry_on, *by_hand * (self.tournament.pace == "hand"), *ending]:
                with suppress(NotNow):
                    move(self)
        assert self.now.is_over, halt_of(self.now)
        assert not self.now.riding
        assert sorted(each.seed for each in self.now.draw.standings) == sorted(self.now.entrants)
        for bout in self.dm.get("export", self.pk).json()["bouts"]:
            if bout["record"]:
                replay(bout["record"])

    def go_on_from_a_backup(self):
        """The campaign is deleted and restored. It must read the same, and the walk goes on in it."""
        # The server holds a backup back in the same way.
        while untold := self._untold().order_by("told_at").last():
            self.wait(untold.told_at - timezone.now())
        # A guest is given no export until they have caught up.
        self.submit(self.guests[0], "since", skip="yes")
        print("The campaign is restored from a backup.")
        before, place = self._papers(), list(self.campaign.tournaments.all()).index(self.tournament)
        backup = self.dm.get("backup").content
        self.dm.destroy("delete-campaign")
        self.dm, self.sent = restored(self.dm, backup), []
        self.guests = [come_back(self.dm, each.guest.name) for each in self.guests]
        self.pk = self.campaign.tournaments.all()[place].pk
        del self.now
        after = self._papers()
        assert after == before, "\n".join(unified_diff(before.splitlines(), after.splitlines(), n=3, lineterm=""))
        self.taken.add("restore")

    def _papers(self):
        exports = [actor.get("export", self.pk).json() for actor in (self.dm, self.guests[0])]
        backup = json.loads(self.dm.get("backup").content)
        return json.dumps([backup, exports, checks.gold(self.tournament)], indent=1, sort_keys=True)
