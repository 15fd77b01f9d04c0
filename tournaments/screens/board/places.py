"""The standings and the podium."""

from dataclasses import replace
from functools import partial
from math import ceil
from typing import Any

from tournaments.screens.board.drawing import Box, ItemSize, NoRoom, Page, first_that_fits, grid, knight_height
from tournaments.screens.board.lettering import Face, height_of
from tournaments.tourneys.bracket import BracketLayout

PLACE_WIDTH, TALLY_WIDTH = 64, 96
NARROWEST, GAP = 560, 30
FIGURES = PLACE_WIDTH + TALLY_WIDTH
# Each as a share of the podium's height.
STEP_HEIGHTS = {1: 0.26, 2: 0.18, 3: 0.12}


def _label(row: dict[str, Any]) -> str:
    name, out = row["knight"].name, row["state"].out_as
    return f"{name} ({out})" if out else str(name)


def standings_pages(box: Box, bracket: BracketLayout) -> list[Page]:
    if bracket.has_knockout and bracket.draw.awaits_the_cut:
        tables = bracket.tables
        attempts = [partial(_tables_together, box, tables, count) for count in range(len(tables), 1, -1)]
        return first_that_fits([*attempts, lambda: [page for each in tables for page in _table_pages(box, **each)]])
    return _table_pages(box, "Final places" if bracket.draw.finished else "Standings", bracket.standings)


def standings_under(box: Box, bracket: BracketLayout, notice: str, *, height: int, size: int) -> list[Page]:
    top, rest = box.split_top(height)
    head = Page()
    head.text(top, notice, size, "heading", "middle")
    return [head + page for page in standings_pages(rest, bracket)]


def _tables_together(box: Box, tables: list[dict[str, Any]], to_a_page: int) -> list[Page]:
    across = max(1, min(to_a_page, int(box.width // (NARROWEST + GAP))))
    down = ceil(to_a_page / across)
    across = ceil(to_a_page / down)
    width, height = (box.width + GAP) / across - GAP, (box.height + GAP) / down - GAP
    pages: list[Page] = []
    for index, table in enumerate(tables):
        row, column = divmod(index % to_a_page, across)
        cell = Box(box.x + column * (width + GAP), box.y + row * (height + GAP), width, height)
        page, *overflow = _table_pages(cell, **table)
        if overflow:
            raise NoRoom
        pages.append(pages.pop() + page if index % to_a_page else page)
    return pages


def _table_pages(box: Box, title: str, rows: list[dict[str, Any]]) -> list[Page]:
    labels, pages = [_label(row) for row in rows], []
    cell = ItemSize(
        NARROWEST, 1000, lambda across: knight_height(labels, across - FIGURES) + 4, lambda across: across / 7.5
    )
    for headings, placed in grid(rows, box, cell):
        pages.append(page := Page())
        for heading in headings:
            words, key = heading.split_left(heading.width - FIGURES)
            if heading is headings[0]:
                page.heading(words, title)
            page.text(key, "Won–lost", 28, "faint", "end")
        for row, line in placed:
            standing, size = row["standing"], min(line.height * 0.62, line.width / 16)
            leads = row.get("through", standing.place == 1 and standing.wins)
            page.rect(line.centred(line.width, line.height - 4), "gilt" if leads else "card")
            place, rest = line.centred(line.width, line.height - 4).split_left(PLACE_WIDTH)
            name, tally = rest.split_left(line.width - FIGURES)
            page.text(place, str(standing.place), size, "heading", "middle", Face.DISPLAY)
            page.knight(name, row["knight"].arms, _label(row), "faint" if row["state"].is_out else "plain")
            page.text(tally, f"{standing.wins}–{standing.losses}", size, "strong", "middle")
    return pages


def podium_page(box: Box, bracket: BracketLayout) -> list[Page]:
    page = Page()
    if not bracket.podium:
        raise NoRoom
    top, rest = box.split_top(box.height * 0.19)
    page.text(top, bracket.verdict, 76, "heading", "middle", Face.DISPLAY)
    # Second place stands to the left of first.
    steps = sorted(bracket.podium, key=lambda step: step["place"] != 2)
    for step, column in zip(steps, rest.columns(len(steps), 1100 / len(steps) + 200), strict=True):
        above, block = column.split_top(column.height * (1 - STEP_HEIGHTS[step["place"]]))
        _stand(page, above, step["knights"], crowned=step["place"] == 1 and bool(bracket.champion))
        page.rect(block, f"step is-place-{step['place']}")
        page.text(block, str(step["place"]), block.height * 0.6, "numeral", "middle", Face.DISPLAY)
    return [page]


def _stand(page: Page, box: Box, knights: list[Any], *, crowned: bool) -> None:
    """The knights of one place, on their step: their shields abreast, over their names."""
    size = 52 if crowned else 42 if len(knights) <= 2 else 32
    size = min(size, int(box.width / 9))
    heights = [height_of(knight.name, box.width, size) + 12 for knight in knights]
    if sum(heights) > box.height * 0.7:
        raise NoRoom
    above, names = box.split_top(box.height - sum(heights) - 6)
    tall = min(above.height * (0.68 if crowned else 0.9), 290 if crowned else 200, box.width / len(knights) * 1.1)
    shields = replace(above, y=above.bottom - tall - 6, height=tall).centred(tall / 1.1 * len(knights), tall)
    if crowned:
        page.place("crown", replace(shields, y=shields.y - tall * 0.42, height=tall * 0.4))
    for knight, height in zip(knights, heights, strict=True):
        shield, shields = shields.split_left(tall / 1.1)
        page.place("shield", shield.centred(tall / 1.2, tall), arms=knight.arms)
        name, names = names.split_top(height)
        page.text(name, knight.name, size, "strong", "middle")
