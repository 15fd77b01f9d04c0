"""How to join, and who has arrived."""

from dataclasses import replace
from typing import Any

from tournaments.campaigns.models import Campaign
from tournaments.screens.board.drawing import Box, ItemSize, Page, grid, knight_height
from tournaments.screens.board.lettering import Face

GATE_WIDTH = 620
CAMERA_HINT = "Scan with the camera app, not the Control Centre's scanner, which forgets who you are."


def lobby_pages(box: Box, campaign: Campaign, address: str, guests: list[dict[str, Any]]) -> list[Page]:
    gate = Page()
    if campaign.joining_open:
        left, box = box.split_left(GATE_WIDTH, 70)
        code, words = left.centred(GATE_WIDTH, 880).split_top(560)
        gate.place("qr", code.centred(code.height, code.height), url=address + campaign.door_path)
        where, words = words.split_top(130)
        what, hint = words.split_top(120)
        gate.text(where, f"Scan it, or go to {address} and type", 40, anchor="middle")
        gate.text(what, campaign.join_code, 108, "code", "middle", Face.DISPLAY)
        gate.text(hint, CAMERA_HINT, 28, "faint", "middle")
    if not guests:
        gate.text(box, "Waiting for knights", 80, "heading", "middle", Face.DISPLAY)
        return [gate]
    return [gate + page for page in _arrivals(box, guests)]


def _arrivals(box: Box, guests: list[dict[str, Any]]) -> list[Page]:
    entries = [
        (each["knights"][0].arms, each["knights"][0].name, each["name"])
        if each["knights"]
        else ("argent", each["name"], "Watching")
        for each in guests
    ]
    names, pages = {name for entry in entries for name in entry[1:]}, []
    cell = ItemSize(350, 900, lambda across: 2 * knight_height(names, across), lambda across: across / 4.5)
    for headings, placed in grid(entries, box, cell):
        pages.append(page := Page())
        page.heading(replace(headings[0], width=headings[-1].right - headings[0].x), "Who has arrived")
        for (arms, name, player), row in placed:
            room = page.shield(row, arms)
            needed = 2 * (knight_height([name, player], row.width) - 4)
            upper, lower = (used := room.centred(room.width, max(needed, row.height * 0.8))).split_top(used.height / 2)
            page.text(upper, name, min(upper.height * 0.85, row.width / 11), "strong")
            page.text(lower, player, min(lower.height * 0.65, row.width / 15), "faint")
    return pages
