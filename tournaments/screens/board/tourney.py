"""Chooses the pages that show a tourney as it stands."""

from collections.abc import Callable
from functools import partial

from rules.draws import Format, Stage
from tournaments.screens.board.cards import round_pages
from tournaments.screens.board.drawing import Box, NoRoom, Page, first_that_fits
from tournaments.screens.board.headline import headline_page
from tournaments.screens.board.places import podium_page, standings_pages, standings_under
from tournaments.screens.board.trees import Branch, tree_pages
from tournaments.tourneys.bracket import BracketLayout, RoundColumn
from tournaments.tourneys.ties import open_ties

Part = Callable[[Box], list[Page]]

STANDINGS_WIDTHS = (720, 600, 1200)
GAP = 60


def tourney_pages(box: Box, bracket: BracketLayout) -> list[Page]:
    next_bout = bracket.next_card.match.number if bracket.next_card else None
    if bracket.draw.finished:
        podium = partial(_with_standings, box, bracket, partial(podium_page, bracket=bracket))
        # Some endings fit no podium.
        return first_that_fits([podium, partial(standings_under, box, bracket, bracket.verdict, height=110, size=64)])
    if bracket.headline:
        return _with_standings(box, bracket, partial(headline_page, headline=bracket.headline))
    if [match.stage for match in bracket.draw.ready[:1]] == [Stage.CHALLENGE]:
        challenge = next(round for round in _rounds(bracket, Stage.CHALLENGE) if round.undecided)
        part = partial(round_pages, title=challenge.title, cards=challenge.cards, next_bout=next_bout)
        return _with_standings(box, bracket, part)
    if (
        bracket.has_knockout
        and not any(round.undecided for round in _rounds(bracket, Stage.MAIN))
        and not bracket.draw.needs_pairing
    ):
        return _knockout_pages(box, bracket, next_bout)
    if not bracket.is_league:
        third = next(iter(_rounds(bracket, Stage.THIRD)), None)
        sides = [Branch(_rounds(bracket, Stage.MAIN, Stage.FINAL), third), Branch(_rounds(bracket, Stage.LOSERS))]
        return tree_pages(box, [side for side in sides if side.rounds], next_bout)
    if not bracket.has_knockout and (play_off := _rounds(bracket, Stage.PLAY_OFF)):
        return _with_standings(box, bracket, partial(tree_pages, branches=[Branch(play_off)], next_bout=next_bout))
    if not (rounds := _rounds(bracket, Stage.MAIN)):
        return standings_pages(box, bracket)
    shown = next((round for round in rounds if round.undecided), rounds[-1])
    of = bracket.draw.plan.swiss_length if bracket.tournament.format == Format.SWISS else len(rounds)
    part = partial(round_pages, title=f"{shown.title} of {of}", cards=shown.cards, next_bout=next_bout)
    return _with_standings(box, bracket, part)


def _knockout_pages(box: Box, bracket: BracketLayout, next_bout: int | None) -> list[Page]:
    """Once the league is ridden: any tie for the last places, then its play-off, and then the knockout."""
    if bracket.draw.ties:
        tie = open_ties(bracket.tourney)[0]
        notice = f"{len(tie.tie.seeds)} knights are level for {tie.stake}"
        return standings_under(box, bracket, notice, height=80, size=52)
    if play_off := next((round for round in _rounds(bracket, Stage.PLAY_OFF) if round.undecided), None):
        part = partial(round_pages, title=play_off.title, cards=play_off.bouts, next_bout=next_bout)
        return _with_standings(box, bracket, part)
    third = next(iter(_rounds(bracket, Stage.THIRD)), None)
    rounds = _rounds(bracket, Stage.KNOCKOUT)
    return tree_pages(box, [Branch(rounds, third)], next_bout) if rounds else standings_pages(box, bracket)


def _rounds(bracket: BracketLayout, *stages: Stage) -> list[RoundColumn]:
    sections = [section for section in bracket.sections if section["stage"] in stages]
    return [column for section in sections for column in section["columns"] if column.bouts]


def _with_standings(box: Box, bracket: BracketLayout, part: Part) -> list[Page]:
    """Side by side if one page holds both, and otherwise each on pages of its own."""

    def beside(standings_width: int) -> list[Page]:
        left, right = box.split_left(box.width - standings_width - GAP, GAP)
        if len(places := standings_pages(right, bracket)) > 1 or len(pages := part(left)) > 1:
            raise NoRoom
        return [pages[0] + places[0]]

    attempts: list[Callable[[], list[Page]]] = [partial(beside, each) for each in STANDINGS_WIDTHS]
    return first_that_fits([*attempts, lambda: part(box) + standings_pages(box, bracket)])
