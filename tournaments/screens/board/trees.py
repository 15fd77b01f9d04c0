"""The rounds of an elimination around the one in play: as a tree where that fits, and otherwise as a grid."""

from dataclasses import dataclass, field, replace
from functools import partial
from itertools import product
from statistics import mean

from rules.draws import Status
from tournaments.screens.board.cards import NARROWEST, best_height, draw_card, least_height, round_pages
from tournaments.screens.board.drawing import GUTTER, HEADING, MOST_COLUMNS, Box, NoRoom, Page, first_that_fits
from tournaments.tourneys.bracket import Card, RoundColumn

WIDEST = 1300

# A round, and a position in it.
Spot = tuple[int, int]


@dataclass
class Tree:
    """Consecutive rounds, with the row of each bout. A bye takes no row."""

    rounds: list[RoundColumn]
    third: RoundColumn | None = None
    rows: dict[Spot, float] = field(default_factory=dict, init=False)
    height: float = field(default=0, init=False)

    def __post_init__(self) -> None:
        last = len(self.rounds) - 1
        for position in range(len(self.rounds[last].cards)):
            self._place((last, position))
        if self.third:
            # Under the final, with room for a heading.
            self.height = max(self.height, self.rows.get((last, 0), 0) + 2.6)

    def feeders(self, spot: Spot) -> list[Spot]:
        round, position = spot
        each = len(self.rounds[round - 1].cards) // len(self.rounds[round].cards) if round else 0
        return [(round - 1, position * each + at) for at in range(each)]

    def card(self, spot: Spot) -> Card:
        return self.rounds[spot[0]].cards[spot[1]]

    def _place(self, spot: Spot) -> None:
        for feeder in self.feeders(spot):
            self._place(feeder)
        if fed_from := [self.rows[feeder] for feeder in self.feeders(spot) if feeder in self.rows]:
            self.rows[spot] = mean(fed_from)
        elif self.card(spot).match.number:
            self.rows[spot] = self.height
            self.height += 1

    @property
    def cards(self) -> list[Card]:
        return [card for round in [*self.rounds, *filter(None, [self.third])] for card in round.bouts]

    def draw(self, page: Page, columns: list[Box], row_height: float, next_bout: int | None) -> None:
        def row(round: int, at: float) -> Box:
            return replace(columns[round], y=columns[round].y + HEADING + at * row_height, height=row_height)

        for at, round in enumerate(self.rounds):
            top = min(row for spot, row in self.rows.items() if spot[0] == at and self.card(spot).match.number)
            page.heading(replace(columns[at], y=columns[at].y + top * row_height, height=HEADING), round.title)
        for spot, level in self.rows.items():
            box = row(spot[0], level)
            for feeder in filter(self.rows.__contains__, self.feeders(spot)):
                start, bend = row(feeder[0], self.rows[feeder]), box.x - GUTTER / 2
                page.line((start.right, start.middle), (bend, start.middle), (bend, box.middle), (box.x, box.middle))
            if self.card(spot).match.number:
                draw_card(page, box, self.card(spot), next_bout)
            else:
                page.line((box.x, box.middle), (box.right, box.middle))
        if self.third:
            box = row(len(self.rounds) - 1, self.height - 1)
            page.heading(replace(box, y=box.y - HEADING, height=HEADING), self.third.title)
            draw_card(page, box, self.third.cards[0], next_bout)


@dataclass
class Branch:
    """One side of a draw: the winners', the losers' or a play-off, without the rounds that hold only byes."""

    rounds: list[RoundColumn]
    third: RoundColumn | None = None

    @property
    def in_play(self) -> list[RoundColumn]:
        """The rounds with a bout that could be ridden now."""
        rounds = [*self.rounds, *filter(None, [self.third])]
        return [round for round in rounds if any(card.match.status == Status.READY for card in round.cards)]

    def tree(self, most_rounds: int, looking_back: bool) -> Tree:
        count = len(self.rounds)
        first = next((at for at, round in enumerate(self.rounds) if round.undecided), count - 1)
        if looking_back:
            first = min(first, max(count - most_rounds, first - 1, 0))
        shown = self.rounds[first : first + most_rounds]
        tree = Tree(shown, self.third if first + most_rounds >= count else None)
        if any(round not in (*shown, tree.third) for round in self.in_play):
            raise NoRoom
        return tree


def _tree_page(box: Box, branches: list[Branch], most: int, looking_back: bool, next_bout: int | None) -> list[Page]:
    """The branches one above another."""
    trees = [branch.tree(most, looking_back) for branch in branches]
    count, rows = max(len(tree.rounds) for tree in trees), sum(tree.height for tree in trees)
    across = box.columns(count, WIDEST)[0].width
    if across < NARROWEST:
        raise NoRoom
    headings = len(trees) * (HEADING + GUTTER / 2) - GUTTER / 2
    room = (box.height - headings) / rows
    least = least_height([card for tree in trees for card in tree.cards], across)
    if room < least:
        raise NoRoom
    row_height = min(room, max(least, best_height(across)))
    page, rest = Page(), box.centred(box.width, headings + rows * row_height)
    for tree in trees:
        band, rest = rest.split_top(HEADING + tree.height * row_height + GUTTER / 2)
        tree.draw(page, band.columns(count, WIDEST), row_height, next_bout)
    return [page]


def tree_pages(box: Box, branches: list[Branch], next_bout: int | None) -> list[Page]:
    """If one page will do, it shows as many rounds as fit: those to come, and then the one that was ridden last."""
    views = product(range(MOST_COLUMNS, 1, -1), (True, False))
    try:
        return first_that_fits(partial(_tree_page, box, branches, *view, next_bout) for view in views)
    except NoRoom:
        if len(branches) > 1:
            return [page for branch in branches if branch.in_play for page in tree_pages(box, [branch], next_bout)]
    return [page for round in branches[0].in_play for page in round_pages(box, round.title, round.bouts, next_bout)]
