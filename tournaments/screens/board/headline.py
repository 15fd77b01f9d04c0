"""A format's headline between bouts: one knight, over their tally."""

from tournaments.screens.board.drawing import Box, Page
from tournaments.screens.board.lettering import Face
from tournaments.tourneys.formats import Headline


def headline_page(box: Box, headline: Headline) -> list[Page]:
    page = Page()
    arms, words = box.split_top(box.height * (0.5 if headline.knight else 0.2))
    if headline.knight:
        tall = arms.height * 0.9
        page.place("shield", arms.centred(tall / 1.2, tall), arms=headline.knight.arms)
    title, words = words.split_top(box.height * 0.28)
    page.text(title, headline.title, 80, "heading", "middle", Face.DISPLAY)
    tally, words = words.split_top(box.height * 0.11)
    page.text(tally, headline.tally, 58, "strong", "middle")
    page.text(words.split_top(box.height * 0.11)[0], headline.terms, 34, "faint", "middle")
    return [page]
