"""Turns the board's pages by the clock, over a foot that stays."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

from django.utils.functional import cached_property
from django.utils.text import Truncator

from tournaments.core.live import Moment
from tournaments.screens.board.drawing import Box, Page
from tournaments.screens.board.lettering import LEAST_SIZE, Face, height_of, size_to_fit

PAGE_STAYS = timedelta(seconds=10)
# A bout's verdict covers the board at first.
FIRST_PAGE_LINGERS = timedelta(seconds=7)
EPOCH = datetime.fromtimestamp(0, UTC)
# The screen under its head, less a margin for TVs that crop their picture.
BOARD = Box(40, 14, 1840, 972)
FOLIO_WIDTH = 230
# Room for the longest cry, after the names of two knights.
LONGEST_LINE = 420


@dataclass
class Foot:
    """The lines under every page: the news or the prize, and then lesser notes."""

    cry: str = ""
    notes: str = ""

    @cached_property
    def _lines(self) -> list[tuple[str, str, int, float]]:
        room, lines = BOARD.width - FOLIO_WIDTH, []
        for whole, style, largest in (self.cry, "cry", 38), (self.notes, "plain", 30):
            if text := Truncator(whole).chars(LONGEST_LINE):
                size = size_to_fit(text, room, 90, largest, Face.TEXT) or LEAST_SIZE
                lines.append((text, style, size, height_of(text, room, size) + 6))
        return lines

    @property
    def body(self) -> Box:
        """What the foot leaves for the pages."""
        return BOARD.split_top(BOARD.height - max(sum(line[-1] for line in self._lines), 40) - 12)[0]

    def draw(self, number: int, count: int) -> Page:
        page = Page()
        rest, corner = BOARD.split_top(self.body.height + 12)[1].split_left(BOARD.width - FOLIO_WIDTH)
        for text, style, size, height in self._lines:
            line, rest = rest.split_top(height)
            page.text(line, text, size, style)
        if count > 1:
            page.text(corner.split_top(corner.height - 40)[1], f"Page {number} of {count}", 30, "strong", "end")
        return page


def turned(
    pages: list[Page], foot: Foot, moment: Moment, since: datetime = EPOCH, bout: int | None = None
) -> dict[str, Any]:
    """The page that is due, and its number. The turning starts at `since`, from the page that shows this bout."""
    turns = max((moment.now - since - FIRST_PAGE_LINGERS) // PAGE_STAYS, 0)
    if len(pages) > 1:
        # Asking is what has the region rendered again at that time.
        moment.is_past(since + FIRST_PAGE_LINGERS + (turns + 1) * PAGE_STAYS)
    first = next((at for at, page in enumerate(pages) if bout in page.bouts), 0)
    at = (first + turns) % len(pages)
    return {"number": at + 1, "page": pages[at] + foot.draw(at + 1, len(pages))}
