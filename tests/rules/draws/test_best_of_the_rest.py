from dataclasses import replace

from rules.draws import Result
from rules.draws.plan import TieBreak
from tests.rules.draws.tourney import Tourney


def test_the_loser_of_a_play_off_is_out_only_when_no_place_is_left_for_them():
    tourney = Tourney("round-robin", 9, groups=3, knockout=8)
    tourney.results = {each.key: Result(each.a, each.b, None) for each in tourney.draw.ready}
    marked = set()
    while not (draw := tourney.draw).qualified:
        if draw.ready:
            match = draw.ready[0]
            tourney.results[match.key] = Result(match.a, match.b, match.a)
        else:
            tourney.plan = replace(tourney.plan, tie_breaks=(*tourney.plan.tie_breaks, TieBreak(draw.ties[0])))
        marked |= {row.seed for table in tourney.draw.tables for row in table if row.why.startswith("Out")}
    assert len(draw.qualified) == 8
    assert marked == set(range(1, 10)) - draw.qualified
