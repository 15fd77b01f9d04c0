"""A band under the board's pages, which shows who rides next."""

from tournaments.screens.board.drawing import PADDING, Box, Page
from tournaments.screens.board.lettering import Face
from tournaments.tourneys.bracket import Card

HEIGHT, GAP = 96, 14
TITLE_WIDTH, AGAINST_WIDTH = 330, 130


def next_up(box: Box, card: Card) -> tuple[Box, Page]:
    """What is left of the box, and the band at its foot."""
    body, band = box.split_top(box.height - HEIGHT)
    title, pair = band.split_left(TITLE_WIDTH)
    a, rest = pair.split_left((pair.width - AGAINST_WIDTH) / 2)
    against, b = rest.split_left(AGAINST_WIDTH)
    page = Page()
    page.rect(pair, "gilt")
    page.rect(title, "strip is-next")
    upper, lower = title.centred(title.width - 2 * PADDING, HEIGHT - PADDING).split_top(HEIGHT / 2)
    page.text(upper, "Next", 42, "numeral", "middle", Face.DISPLAY)
    page.text(lower, card.match.title, 30, "numeral", "middle")
    page.text(against, "against", 32, "faint")
    for place, slot in zip((a, b), card.slots, strict=True):
        if slot.knight:
            page.knight(place, slot.knight.arms, slot.knight.name, "strong")
    page.rect(band, "frame is-next")
    return body.split_top(body.height - GAP)[0], page
