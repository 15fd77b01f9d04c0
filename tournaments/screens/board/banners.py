"""The banners' standings: a strip under a tourney's pages, or pages of their own if they are many."""

from collections.abc import Callable

from tournaments.banners.scores import BannerScore
from tournaments.screens.board.drawing import Box, ItemSize, NoRoom, Page, first_that_fits, grid, knight_height
from tournaments.screens.board.lettering import Face

MOST_IN_A_STRIP = 6
STRIP_HEIGHT, POINTS_WIDTH, GAP = 72, 76, 10


def with_banners(box: Box, scores: list[BannerScore], pages_in: Callable[[Box], list[Page]]) -> list[Page]:
    if not scores:
        return pages_in(box)

    def over_a_strip() -> list[Page]:
        if len(scores) > MOST_IN_A_STRIP:
            raise NoRoom
        above, below = box.split_top(box.height - STRIP_HEIGHT - GAP)
        strip = Page()
        for score, column in zip(scores, below.split_top(GAP)[1].columns(len(scores), 520), strict=True):
            _draw(strip, column, score)
        return [page + strip for page in pages_in(above)]

    return first_that_fits([over_a_strip, lambda: pages_in(box) + _own_pages(box, scores)])


def _own_pages(box: Box, scores: list[BannerScore]) -> list[Page]:
    names, pages = [str(score.banner) for score in scores], []
    size = ItemSize(
        560, 1000, lambda across: knight_height(names, across - POINTS_WIDTH) + 4, lambda across: across / 7
    )
    for headings, placed in grid(scores, box, size):
        pages.append(page := Page())
        page.heading(headings[0], "The banners, by bouts won")
        for score, line in placed:
            _draw(page, line.centred(line.width, line.height - 4), score)
    return pages


def _draw(page: Page, box: Box, score: BannerScore) -> None:
    page.rect(box, "gilt" if score.leads else "card")
    name, points = box.split_left(box.width - POINTS_WIDTH)
    page.knight(name, score.banner.arms, str(score.banner), "strong")
    page.text(points, str(score.points), min(box.height * 0.7, 52), "heading", "middle", Face.DISPLAY)
