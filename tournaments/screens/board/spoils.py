"""What each knight is owed or owes, on pages that follow the podium."""

from tournaments.screens.board.drawing import Box, ItemSize, Page, grid, knight_height
from tournaments.stakes.spoils import Spoils

SUM_WIDTH = 190


def spoils_pages(box: Box, spoils: Spoils) -> list[Page]:
    accounts = [each for each in spoils.accounts if each.net or each.sealed]
    if not accounts:
        return []
    names, pages = [each.knight.name for each in accounts], []
    size = ItemSize(640, 1000, lambda across: knight_height(names, across - SUM_WIDTH) + 4, lambda across: across / 7.5)
    for headings, placed in grid(accounts, box, size):
        pages.append(page := Page())
        page.heading(headings[0], f"The spoils, in {spoils.tournament.coin}")
        for account, line in placed:
            card = line.centred(line.width, line.height - 4)
            page.rect(card, "gilt" if account.net > 0 and not account.sealed else "card")
            name, figure = card.split_left(card.width - SUM_WIDTH)
            page.knight(name, account.knight.arms, account.knight.name, "plain")
            # A sum that left out a sealed ransom would mislead.
            words = "sealed" if account.sealed else f"{account.net:+,}".replace("-", "\N{MINUS SIGN}")
            page.text(figure, words, min(card.height * 0.6, 44), "strong", "middle")
    return pages
