"""Carrying a toll back to the roster's sheets, and undoing that."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from typing import Any

from django.shortcuts import get_object_or_404

from tournaments.bouts.models import Bout
from tournaments.campaigns.changes import changing
from tournaments.campaigns.models import Knight
from tournaments.chronicle.models import SheetChange
from tournaments.chronicle.tolls import Casualty, casualties_of_bout, casualties_of_tourney
from tournaments.core.live import revision
from tournaments.core.refusals import Refused
from tournaments.tourneys.models import Tournament
from tournaments.tourneys.progress import Tourney

STALE = "The results or the sheets have changed since that was shown, so nothing was changed. Look again."
FIGURES = {"hp": "hit points", "lance_bonus": "lance", "helm": "helm"}


@dataclass(frozen=True)
class Account:
    """One knight's sheet, with what it owes and what has been taken from it. Either may be missing."""

    knight: Knight
    casualty: Casualty | None
    carried: SheetChange | None

    @property
    def is_held(self) -> bool:
        """Everyone reads a player's sheet, so a wound that appeared on it would tell them who wore the mask."""
        return bool(self.casualty and self.casualty.is_masked and not self.knight.is_private and not self.carried)

    @property
    def is_due(self) -> bool:
        owed = asdict(self.casualty.toll) if self.casualty else None
        return not self.is_held and owed != (self.carried.toll if self.carried else None)

    @property
    def is_edited(self) -> bool:
        """The sheet is no longer the one that rode in, in a figure that the toll touches."""
        if not self.casualty:
            return False
        toll, rode_in = self.casualty.toll, self.casualty.rode_in.to_data()
        return any(self.undone[name] != rode_in[name] for name in [*toll.gear, *["hp"] * bool(toll.wounds)])

    @property
    def kept(self) -> list[str]:
        """The figures that were edited after the toll was taken. An undo leaves them alone."""
        if not self.carried:
            return []
        figures, before, after = self.knight.figures, self.carried.before, self.carried.after
        return [name for name in FIGURES if name in after and figures[name] not in (after[name], before[name])]

    @property
    def undone(self) -> dict[str, Any]:
        before = self.carried.before if self.carried else {}
        figures: dict[str, Any] = self.knight.figures | {name: before[name] for name in before.keys() - {*self.kept}}
        return figures | {"hp": min(figures["hp"], figures["max_hp"])}

    @property
    def taking(self) -> dict[str, Any]:
        return self.casualty.toll.taken_from(self.undone) if self.casualty else {}

    @property
    def moves(self) -> list[str]:
        """What the next tap would change, or else what the last one did."""
        if self.carried and not self.is_due:
            return _moves(self.carried.before, self.carried.after)
        return _moves(self.knight.figures, self.undone | self.taking)


def _moves(before: dict[str, Any], after: dict[str, Any]) -> list[str]:
    def written(name: str, value: Any) -> str:
        return (f"{value:+}" if value else "plain") if name == "lance_bonus" else str(value)

    changed = [name for name in FIGURES if before.get(name) != after.get(name)]
    return [f"{FIGURES[name]} {written(name, before[name])} to {written(name, after[name])}" for name in changed]


class Reckoning:
    """Every account of one tourney or single bout. Strangers have no place on the roster, and so none here."""

    def __init__(self, cause: Tournament | Bout, casualties: list[Casualty]) -> None:
        self.passes_over_strangers = not all(each.knight.on_roster for each in casualties)
        carried = {change.knight_id: change for change in cause.sheet_changes.select_related("knight")}
        self.accounts = [
            Account(each.knight, each, carried.pop(each.knight.pk, None))
            for each in casualties
            if each.knight.on_roster
        ]
        self.accounts += [Account(change.knight, None, change) for change in carried.values()]
        self.due = [account for account in self.accounts if account.is_due]
        self.carried = [account for account in self.accounts if account.carried]

    @property
    def revision(self) -> str:
        """Names what the DM is looking at, so that a tap never makes a change that they were not shown."""
        return revision(repr([(each.knight.pk, each.is_due, bool(each.carried), each.moves) for each in self.accounts]))


def carry_back(cause: Tournament | Bout, seen_revision: str) -> None:
    """Where a result has changed since an earlier tap, its old toll is given back first."""
    with _reckoned(cause) as reckoning:
        if not reckoning.due:
            raise Refused("There is nothing more to carry back to the sheets.")
        if reckoning.revision != seen_revision:
            raise Refused(STALE)
        for account in reckoning.due:
            undone, after = account.undone, account.taking
            _write(account, undone | after)
            if account.casualty:
                before, toll = {name: undone[name] for name in after}, asdict(account.casualty.toll)
                cause.sheet_changes.create(knight=account.knight, toll=toll, before=before, after=after)


def undo(cause: Tournament | Bout, seen_revision: str) -> list[str]:
    """Returns a sentence for each sheet on which something had been edited since, and so was left alone."""
    with _reckoned(cause) as reckoning:
        if not reckoning.carried:
            raise Refused("Nothing has been carried back, so there is nothing to undo.")
        if reckoning.revision != seen_revision:
            raise Refused(STALE)
        left_alone = []
        for account in reckoning.carried:
            if kept := " and ".join(FIGURES[name] for name in account.kept):
                left_alone.append(f"{account.knight.name} keeps the {kept} set since.")
            _write(account, account.undone)
        return left_alone


@contextmanager
def _reckoned(cause: Tournament | Bout) -> Iterator[Reckoning]:
    with changing(cause.campaign_id) as turn:
        if isinstance(cause, Bout):
            casualties = casualties_of_bout(get_object_or_404(turn.campaign.bouts, pk=cause.pk))
        else:
            casualties = casualties_of_tourney(Tourney.of(get_object_or_404(turn.campaign.tournaments, pk=cause.pk)))
        yield Reckoning(cause, casualties)


def _write(account: Account, figures: dict[str, Any]) -> None:
    if account.carried:
        account.carried.delete()
    account.knight.figures = figures
    account.knight.save(update_fields=["figures"])
