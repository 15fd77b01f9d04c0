"""A pas d'armes between bouts: whoever holds the place, over their tally."""

from tournaments.screens.board.drawing import Box, Page
from tournaments.screens.board.lettering import Face
from tournaments.tourneys.holding import Holding


def holder_page(box: Box, holding: Holding) -> list[Page]:
    page = Page()
    arms, words = box.split_top(box.height * (0.5 if holding.holder else 0.2))
    if holding.holder:
        tall = arms.height * 0.9
        page.place("shield", arms.centred(tall / 1.2, tall), arms=holding.holder.arms)
    headline, words = words.split_top(box.height * 0.28)
    page.text(headline, holding.headline, 80, "heading", "middle", Face.DISPLAY)
    tally, words = words.split_top(box.height * 0.11)
    page.text(tally, holding.tally, 58, "strong", "middle")
    page.text(words.split_top(box.height * 0.11)[0], holding.terms, 34, "faint", "middle")
    return [page]
