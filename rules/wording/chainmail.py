"""Chainmail in words. It has no luck, so a wrong guess is told beside a right one."""

from collections.abc import Sequence

from rules import events as ev
from rules.chainmail import CELLS, Chainmail
from rules.state import BoutState, Side
from rules.wording.generic import PLAIN_WORDS, Account, Wording, aim_against, find

CELL_WORDS = {"M": "miss", "G": "glances off", "B": "lance breaks", "H": "helm off", "U": "unhorses", "I": "injures"}
SCORED_FOR = {"B": "a broken lance", "H": "a struck helm", "U": "an unhorsing", "I": "an injury"}


class ChainmailWording(Wording[Chainmail]):
    @property
    def what_wins(self) -> str:
        return "most points in three rides wins, and a tie starts again"

    def account(self, side: Side, events: Sequence[ev.Event], after: BoutState) -> Account:
        cell, worth = find(ev.CellRead, side, events), self.ruleset.attacker_points
        assert cell
        if "U" in cell.letters:
            lance = f", less {-worth['B']} for a broken lance" if "B" in cell.letters else ""
            return Account(f"The right guess: {{knight}} unhorsed {{foe}}, for {worth['U']} points{lance}.")
        points = f"{sum(worth.get(letter, 0) for letter in cell.letters):+}"
        right = next(PLAIN_WORDS[aim] for aim, row in CELLS.items() if "U" in row[cell.against - 1])
        instead = f"Aiming {right} would have unhorsed."
        if "H" in cell.letters:
            return Account(f"A good guess: {{knight}} struck the helm, for {points}. {instead}")
        deed = {"M": "missed", "G": "glanced off", "B": f"broke, for {points}"}[cell.letters]
        return Account(f"A wrong guess: {{knights}} lance {deed}. {instead}")

    def cost(self, event: ev.Event) -> str | None:
        match event:
            case ev.LanceBroke():
                # The account has told of it.
                return ""
            case ev.Scored(letter="I"):
                return f"An injury cost {{knight}} {-event.change} points."
        return None

    def sum_of(self, event: ev.Event) -> str:
        match event:
            case ev.CellRead():
                meaning = ", ".join(CELL_WORDS[letter] for letter in event.letters)
                return f"{aim_against(event.aim, event.against)}: the table reads {event.letters} ({meaning})"
            case ev.Scored():
                return f"{event.change:+} for {SCORED_FOR[event.letter]}, making {event.points}"
        return super().sum_of(event)
