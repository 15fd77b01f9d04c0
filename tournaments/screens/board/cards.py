"""Bouts as cards: one card, and a round of them in a grid."""

from collections.abc import Iterable
from dataclasses import replace

from tournaments.screens.board.drawing import PADDING, Box, ItemSize, Page, grid, knight_height
from tournaments.tourneys.bracket import Card, Slot

NARROWEST, WIDEST = 420, 900
# The strip that holds a bout's number.
STRIP = 52
LEAST_GAP = 10


def _label(slot: Slot) -> str:
    if not slot.knight:
        return slot.placeholder
    return f"{slot.knight.name} ({slot.out})" if slot.out else slot.knight.name


def least_height(cards: Iterable[Card], across: float) -> float:
    """Of a row that can hold any of these cards."""
    return 2 * knight_height({_label(slot) for card in cards for slot in card.slots}, across - STRIP) + LEAST_GAP


def best_height(across: float) -> float:
    return across * 0.37


def draw_card(page: Page, row: Box, card: Card, next_bout: int | None) -> None:
    number = card.match.number
    box = row.centred(row.width, max(row.height * 0.86, least_height([card], row.width) - LEAST_GAP))
    strip, slots = box.split_left(STRIP)
    state = "next" if number and number == next_bout else card.match.status
    page.rect(box, "card")
    page.rect(strip, f"strip is-{state}")
    if number:
        page.bouts.add(number)
        page.text(
            strip.centred(STRIP - 4, strip.height), str(number), 24 + box.height / 20, f"number is-{state}", "middle"
        )
    for slot, half in zip(card.slots, slots.split_top(slots.height / 2), strict=True):
        if slot.fate == "won":
            page.rect(half, "gilt")
        if slot.knight:
            style = "strong" if slot.fate == "won" else "faint" if slot.fate or slot.out else "plain"
            page.knight(half, slot.knight.arms, _label(slot), style)
        else:
            room = replace(half, x=half.x + PADDING, width=half.width - 2 * PADDING)
            page.text(room, slot.placeholder, min(half.height * 0.6, half.width / 14), "faint")
    page.line((slots.x, slots.middle), (slots.right, slots.middle))
    page.rect(box, f"frame is-{state}")


def round_pages(box: Box, title: str, cards: list[Card], next_bout: int | None) -> list[Page]:
    pages = []
    cell = ItemSize(NARROWEST, WIDEST, lambda across: least_height(cards, across), best_height)
    for headings, placed in grid(cards, box, cell):
        pages.append(page := Page())
        page.heading(replace(headings[0], width=headings[-1].right - headings[0].x), title)
        for card, row in placed:
            draw_card(page, row, card, next_bout)
    return pages
