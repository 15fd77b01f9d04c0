"""Tourneys held in memory, so that the table screen can be drawn at hundreds of stages without riding a bout."""

from dataclasses import astuple
from datetime import timedelta
from itertools import cycle, islice
from random import Random

from django.template.loader import render_to_string
from django.utils import timezone

from rules.draws import pair_swiss_round
from rules.draws.plan import TieBreak
from tournaments.campaigns.models import Campaign, Knight
from tournaments.core.live import Moment
from tournaments.heraldry.arms import roll_arms
from tournaments.screens.table import tourney_board
from tournaments.tourneys.models import Banner, Entrant, Intervention, Tournament
from tournaments.tourneys.progress import Meeting, TourneyState

CAMPAIGN = Campaign(pk=1, name="The Marches", join_code="WMWMWM")
SHORT = ["Aldric", "Dame Brenna", "Sir Gawain", "Orla of Tull", "Fitzwilliam", "Zoë d’Arcy", "Piers the Red"]
LONG = ["Dame Isolde of the Silver Marches", "Sir Kay", "Wilhelmina Montgomery-Wemyss", "Иван Фёдорович Щербаков"]
WIDE = ["W" * 30, "WWWWWWWW WWWWWWWWWWWW WWWWWWWW", "M" * 30, "Щ" * 30, "騎" * 30, "Æ" * 30, "<b>Ann</b> & co"]
LONGEST = ["W" * 60, "Sir Bertrand Fitzwilliam Montgomery of the Black Tower Keep", "Kay", "﷽" * 60]


class Staged:
    def __init__(self, format, size, names=SHORT, banners=0, **terms):
        self.random, self.at = Random(size), timezone.now() - timedelta(minutes=5)
        self.tournament = Tournament(
            pk=1, campaign=CAMPAIGN, format=format, opened_at=self.at, **{"name": "Harvest Tourney"} | terms
        )
        self.meetings, self.interventions, self.entrants = {}, [], {}
        for seed, name in enumerate(islice(cycle(names), size), 1):
            # The seed makes each name unique, and no longer.
            unique = f"{name[: -len(str(seed))]}{seed}" if size > len(names) else name
            knight = Knight(pk=seed, name=unique, arms=roll_arms(self.random).code)
            self.entrants[seed] = Entrant(pk=seed, seed=seed, knight=knight)
        self.banners = [
            Banner(pk=pk, name=f"{names[pk % len(names)][:57]} {pk}", arms=roll_arms(self.random).code)
            for pk in range(1, banners + 1)
        ]
        for entrant, banner in zip(self.entrants.values(), cycle(self.banners)):
            entrant.banner = banner
        if self.tournament.format == "pas-d-armes":
            self.tournament.comers = list(self.entrants)[1:]
        self._pair()

    @property
    def now(self):
        return TourneyState(
            self.tournament, Moment(), self.entrants, self.meetings, self.interventions, banners=self.banners
        )

    def _pair(self):
        if (now := self.now).draw.needs_pairing:
            self.tournament.pairings.append([astuple(each) for each in pair_swiss_round(now.draw, now.withdrawn)])

    def decide(self, match, side):
        banners = (self.entrants[seed].banner_id for seed in (match.a, match.b))
        self.meetings[match.key] = Meeting(
            0, match.key, match.a, match.b, None, 1, side, "points", 0, self.at, *banners
        )

    def ride(self, side=None):
        """Decide the bouts of the next round that are ready. Side b always wins a first final, to force a second."""
        ready = self.now.uncalled
        for match in ready:
            if (match.stage, match.round) == (ready[0].stage, ready[0].round):
                self.decide(match, side or ("b" if match.stage == "final" else self.random.choice("ab")))
        self._pair()

    def all_level(self):
        """Ride out a round robin of an odd number so that every knight shares first place."""
        for match in self.now.uncalled:
            self.decide(match, "a" if (match.a - match.b) % len(self.entrants) % 2 else "b")
        return self

    def stages(self):
        """Yields before each round, and at the end. A tie for first, or for a knockout, is played off."""
        while True:
            yield self
            if (draw := self.now.draw).ties:
                orders = (*draw.plan.tie_breaks, *map(TieBreak, draw.ties))
                self.tournament.rulings = self.tournament.ruled(tie_breaks=orders)
            elif draw.holder and not (draw.ready or draw.finished):
                self.tournament.ended_at = self.at
            elif not draw.finished:
                self.ride()
            elif draw.play_off_offer:
                self.tournament.play_off = list(draw.play_off_offer)
            else:
                return

    def note(self, what, seed=None, recent=False):
        made_at = timezone.now() + timedelta(hours=1) if recent else self.at
        self.interventions.append(
            Intervention(kind=what.kind, details=what.to_data(), entrant_id=seed, tick=1, made_at=made_at)
        )

    def pages(self):
        return turned_pages(lambda moment: tourney_board(self.now, moment))


def turned_pages(board):
    """The HTML of every page, found as the stream finds them: by rendering again whenever the last render asks to."""
    found, now = {}, timezone.now()
    while now:
        moment = Moment()
        moment.now = now
        context = board(moment)
        if context["number"] in found:
            break
        found[context["number"]] = render_to_string("screens/table_board.html", context | {"campaign": CAMPAIGN})
        now = moment.next_change
    return [found[number] for number in sorted(found)]
