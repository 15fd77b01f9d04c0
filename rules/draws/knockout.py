"""A round robin or a Swiss that ends in an elimination of its best."""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import product

from rules.draws.bracket import Bracket, single, swapped
from rules.draws.cut import UNKNOWN, Cut, last_number, make_cut, share_of_wins
from rules.draws.draw import UNDECIDED, Draw, Match, Stage, Standing
from rules.draws.elimination import Slot, champion_of, fill, how_far
from rules.draws.league import league_stage
from rules.draws.ledger import Ledger
from rules.draws.plan import Plan, Result
from rules.draws.ranking import Tally, disqualified_last, places

# While a league's bouts are ridden again, every way in which they could end is tried. That is 3 to this power.
MOST_REOPENED = 3
LEVEL_IN_THE_LEAGUE = "Shared: level on place and on share of wins"


def derive_knockout(plan: Plan, ledger: Ledger) -> Draw:
    league = league_stage(plan, ledger)
    bracket = swapped(single(plan.knockout, plan.third_place, Stage.KNOCKOUT), plan.swaps)
    if league.ready or league.needs_pairing:
        cut, matches = _sure_so_far(league, bracket, ledger)
    else:
        cut, matches = _after(league, bracket, ledger)
    before = [*league.matches.values(), *cut.play_offs]
    keys = {planned.key: match.key for planned, match in zip(bracket.fixtures, matches, strict=True)}
    feeders = {keys[key]: [keys[each] for each in sources] for key, sources in bracket.feeders.items()}
    waiting = any(match.status in UNDECIDED for match in (*before, *matches))
    finished = not (waiting or league.needs_pairing or cut.ties)
    standings = _standings(league, cut, how_far(bracket, matches, ledger), Tally.of(plan.seeds, matches))
    tables = [[replace(row, why=cut.reasons.get(row.seed, row.why)) for row in table] for table in league.tables]
    return replace(
        league,
        matches={match.key: match for match in (*before, *matches)},
        standings=standings,
        tables=tuple(disqualified_last(table, ledger.disqualified) for table in tables),
        finished=finished,
        champion=champion_of(matches[-1], standings, ledger) if finished else None,
        ties=tuple(cut.ties),
        _feeders=cut.feeders | feeders,
    )


def _after(league: Draw, bracket: Bracket, ledger: Ledger) -> tuple[Cut, list[Match]]:
    """The cut and the knockout's matches, for a league that is decided."""
    bouts = last_number(league.matches.values())
    cut = make_cut(league.plan, league.tables, ledger, bouts)
    return cut, fill(bracket, cut.line_up, ledger, last_number(cut.play_offs, bouts), keyed_by_knights=True)


def _sure_so_far(league: Draw, bracket: Bracket, ledger: Ledger) -> tuple[Cut, list[Match]]:
    """Nothing is sure until the knockout has begun. After that, a reopened bout leaves all that it cannot change."""
    plan, bouts = league.plan, last_number(league.matches.values())
    # A walkover that is not stored ends when its knight is reinstated, so it is as open as a bout.
    unsettled = [match for key, match in league.matches.items() if match.b and key not in ledger.results]
    if plan.passed_over is None or league.needs_pairing or len(unsettled) > MOST_REOPENED:
        return Cut(), fill(bracket, _placeholders(plan), ledger, bouts)
    endings = [_after(league_stage(plan, each), bracket, each) for each in _endings(unsettled, ledger)]
    sure = set.intersection(*({*map(_essence, (*cut.play_offs, *matches))} for cut, matches in endings))
    cut, matches = endings[0]
    play_offs = [match for match in cut.play_offs if _essence(match) in sure]
    blanks = fill(bracket, [UNKNOWN] * plan.knockout, ledger, last_number(cut.play_offs, bouts))
    matches = [match if _essence(match) in sure else blank for match, blank in zip(matches, blanks, strict=True)]
    return Cut(play_offs=play_offs, feeders=cut.feeders), matches


def _essence(match: Match) -> Hashable:
    return match.key, frozenset({match.a, match.b}), match.status, match.winner


def _endings(unsettled: list[Match], ledger: Ledger) -> Iterator[Ledger]:
    pairs = {match.key: (match.a or 0, match.b or 0) for match in unsettled}
    for results in product(*([Result(a, b, winner) for winner in (a, b, None)] for a, b in pairs.values())):
        yield replace(ledger, results={**ledger.results, **dict(zip(pairs, results, strict=True))})


def _placeholders(plan: Plan) -> list[Slot]:
    def words(place: int) -> str:
        ordinal = {1: "1st", 2: "2nd", 3: "3rd"}.get(place, f"{place}th")
        return f"{ordinal} in {'a group' if plan.groups > 1 else 'the standings'}"

    return [words(seed // plan.groups + 1) for seed in range(plan.knockout)]


def _standings(league: Draw, cut: Cut, depths: dict[int, tuple[int, str]], knockout: Tally) -> list[Standing]:
    """The qualifiers by how far they got, and then the others as they stood in the league."""
    rows: dict[int, Standing] = {}
    for table in league.tables:
        # Whoever lost a tie stands behind those of their group who went through.
        behind = sum(row.seed in depths for row in table) + 1
        for row in table:
            rows[row.seed] = replace(row, place=max(row.place, behind)) if row.seed in cut.reasons else row

    def score(row: Standing) -> tuple[int | Fraction, ...]:
        return (1, depths[row.seed][0]) if row.seed in depths else (0, -row.place, share_of_wins(row))

    standings = []
    for seed, place, shared in places({seed: score(row) for seed, row in rows.items()}):
        why = (depths[seed][1] if seed in depths else LEVEL_IN_THE_LEAGUE) if shared else ""
        wins, losses = rows[seed].wins + knockout.wins[seed], rows[seed].losses + knockout.losses[seed]
        standings.append(Standing(seed, place, wins, losses, None, why))
    return standings
