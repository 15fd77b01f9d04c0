"""A tourney kept as the site keeps one, so that tests read like play."""

from dataclasses import replace

from rules.draws import Format, Pairing, Plan, Result, Status, derive, pair_swiss_round
from rules.draws.plan import TieBreak


class Tourney:
    def __init__(self, format, size, **options):
        self.plan = Plan(Format(format), size, **options)
        self.results = {}
        self.withdrawn = set()

    @property
    def draw(self):
        return derive(self.plan, self.results, self.withdrawn)

    @property
    def places(self):
        return {standing.seed: standing.place for standing in self.draw.standings}

    @property
    def ready(self):
        return [(match.a, match.b) for match in self.draw.ready]

    def record(self, match, winner):
        self.results[match.key] = Result(match.a, match.b, winner)

    def ride(self, bouts):
        """`1>4` is a win for seed 1, and `2x3` a bout that nobody won."""
        for bout in bouts.split():
            a, b = map(int, bout.replace("x", ">").split(">"))
            match = next(match for match in self.draw.ready if {match.a, match.b} == {a, b})
            self.record(match, a if ">" in bout else None)
        return self

    def announce(self, *pairings):
        self.plan = replace(self.plan, pairings=(*self.plan.pairings, tuple(pairings)))

    def swiss_round(self, bouts):
        self.announce(*(Pairing(*map(int, bout.split(">"))) for bout in bouts.split()))
        return self.ride(bouts)

    def pair(self):
        self.announce(*pair_swiss_round(self.draw, self.withdrawn))
        return self.plan.pairings[-1]

    def set_play_off(self):
        self.plan = replace(self.plan, play_off=self.draw.play_off_offer)

    def amend(self, **changes):
        self.plan = replace(self.plan, **changes)
        return self

    def break_tie(self, *chosen):
        """With nobody chosen, by a play-off."""
        return self.amend(tie_breaks=(*self.plan.tie_breaks, TieBreak(self.draw.ties[0], chosen)))

    def store_walkovers(self, keys=None):
        for match in self.draw.matches.values():
            if match.status is Status.WALKOVER and (keys is None or match.key in keys):
                self.results[match.key] = Result(match.a, match.b, match.winner, walkover=True)

    def finish(self, winner=min):
        while not (draw := self.draw).finished:
            if draw.needs_pairing:
                self.pair()
            elif draw.ties:
                self.break_tie()
            else:
                assert draw.ready, "the tourney is stuck"
            for match in draw.ready:
                self.record(match, winner(match.a, match.b))
        return draw


def bouts(draw):
    return [match for match in draw.matches.values() if match.status is not Status.BYE]
