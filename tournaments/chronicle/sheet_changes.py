"""Carrying a toll back to the roster's sheets, and undoing that."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from typing import Any

from django.utils.functional import cached_property

from tournaments.bouts.models import Bout
from tournaments.campaigns.changes import changing
from tournaments.campaigns.models import Knight
from tournaments.chronicle.models import SheetChange
from tournaments.chronicle.toll_arithmetic import FIGURES, Revised, Step, revise
from tournaments.chronicle.tolls import Casualty, Toll, casualties_of_bout, casualties_of_tourney
from tournaments.core.live import revision
from tournaments.core.refusals import Refused, get_or_not_found
from tournaments.tourneys.models import Tournament
from tournaments.tourneys.progress import TourneyState

STALE = "The results or the sheets have changed since that was shown, so nothing was changed. Look again."


@dataclass(frozen=True)
class LedgerLine:
    """One knight's sheet, with what it owes and what has been taken from it. Either may be missing."""

    knight: Knight
    casualty: Casualty | None
    carried: SheetChange | None
    # What other tourneys and bouts have taken from the sheet since.
    later: list[SheetChange]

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
        if not self.casualty or self.carried:
            return False
        toll, rode_in = self.casualty.toll, self.casualty.rode_in.to_data()
        return any(self.knight.figures[name] != rode_in[name] for name in FIGURES if toll.claim(name))

    @cached_property
    def applied(self) -> Revised:
        return self._revised(self.casualty.toll if self.casualty else Toll())

    @cached_property
    def undone(self) -> Revised:
        return self._revised(Toll())

    def _revised(self, toll: Toll) -> Revised:
        step = self.step_of(self.carried) if self.carried else Step()
        return revise(self.knight.figures, step, [self.step_of(change) for change in self.later], toll)

    def step_of(self, change: SheetChange) -> Step:
        return Step.from_stored(Toll(**change.toll), change.before, change.after, self.knight.figures)

    @property
    def moves(self) -> list[str]:
        """What applying would change, or else what it did."""
        if self.carried and not self.is_due:
            return _moves(self.carried.before, self.carried.after)
        return _moves(self.knight.figures, self.applied.figures)

    @property
    def undo_moves(self) -> list[str]:
        return _moves(self.knight.figures, self.undone.figures)

    @property
    def undo_needs_a_note(self) -> bool:
        """An undo would not simply reverse the moves that are shown."""
        return bool(
            self.carried and (self.is_due or self.undo_moves != _moves(self.carried.after, self.carried.before))
        )


def _moves(before: dict[str, Any], after: dict[str, Any]) -> list[str]:
    def written(name: str, value: Any) -> str:
        return (f"{value:+}" if value else "plain") if name == "lance_bonus" else str(value)

    changed = [name for name in FIGURES if before.get(name) != after.get(name)]
    return [f"{FIGURES[name]} {written(name, before[name])} to {written(name, after[name])}" for name in changed]


class SheetLedger:
    """Every line of one tourney or single bout. Strangers have no place on the roster, and so none here."""

    def __init__(self, cause: Tournament | Bout, casualties: list[Casualty]) -> None:
        self.passes_over_strangers = not all(each.knight.on_roster for each in casualties)
        carried = {change.knight_id: change for change in cause.sheet_changes.select_related("knight")}
        since = SheetChange.objects.filter(knight__in=list(carried))

        def line(knight: Knight, casualty: Casualty | None) -> LedgerLine:
            change = carried.pop(knight.pk, None)
            later = [each for each in since if each.knight_id == knight.pk and each.pk > change.pk] if change else []
            return LedgerLine(knight, casualty, change, later)

        self.lines = [line(each.knight, each) for each in casualties if each.knight.on_roster]
        self.lines += [line(change.knight, None) for change in list(carried.values())]
        self.due = [line for line in self.lines if line.is_due]
        self.carried = [line for line in self.lines if line.carried]

    @property
    def revision(self) -> str:
        """Names what the DM is looking at, so that a tap never makes a change that they were not shown."""
        shown = [
            (each.knight.pk, each.casualty and str(each.casualty.toll), each.is_due, bool(each.carried))
            for each in self.lines
        ]
        return revision(repr([shown, [(each.moves, each.undo_moves) for each in self.lines]]))


def carry_back(cause: Tournament | Bout, seen_revision: str) -> None:
    """Where a result has changed since an earlier tap, the sheet moves by the difference between the tolls."""
    with _changing_sheets(cause) as ledger:
        if not ledger.due:
            raise Refused("There is nothing more to carry back to the sheets.")
        if ledger.revision != seen_revision:
            raise Refused(STALE)
        for line in ledger.due:
            _write(cause, line, line.applied)


def undo(cause: Tournament | Bout, seen_revision: str) -> list[str]:
    """Returns a sentence for each sheet whose gear had been replaced since, and so was left alone."""
    with _changing_sheets(cause) as ledger:
        if not ledger.carried:
            raise Refused("Nothing has been carried back, so there is nothing to undo.")
        if ledger.revision != seen_revision:
            raise Refused(STALE)
        left_alone = []
        for line in ledger.carried:
            if kept := " and ".join(FIGURES[name] for name in line.undone.kept):
                left_alone.append(f"{line.knight.name} keeps the {kept} set since.")
            _write(cause, line, line.undone)
        return left_alone


@contextmanager
def _changing_sheets(cause: Tournament | Bout) -> Iterator[SheetLedger]:
    with changing(cause.campaign_id) as action:
        if isinstance(cause, Bout):
            casualties = casualties_of_bout(get_or_not_found(action.campaign.bouts, pk=cause.pk))
        else:
            tournament = get_or_not_found(action.campaign.tournaments, pk=cause.pk)
            casualties = casualties_of_tourney(TourneyState.of(tournament))
        yield SheetLedger(cause, casualties)


def _write(cause: Tournament | Bout, line: LedgerLine, revised: Revised) -> None:
    for change, step in zip(line.later, revised.later, strict=True):
        if step != line.step_of(change):
            SheetChange.objects.filter(pk=change.pk).update(**step.to_stored(revised.figures))
    # A sheet's changes are in the order of their ids, so one that moves to the end is made anew.
    if line.carried and (revised.is_moved or not revised.step.toll):
        line.carried.delete()
    if revised.step.toll:
        cause.sheet_changes.update_or_create(knight=line.knight, defaults=revised.step.to_stored(revised.figures))
    line.knight.figures = revised.figures
    line.knight.save(update_fields=["figures"])
