"""What DMs did by hand."""

from typing import Any

from rules.sheet import BOON_FIELDS, LARGEST_BOON
from tournaments.backups.reading import values
from tournaments.backups.reading.bouts import StoredBout
from tournaments.backups.reading.loader import Loader
from tournaments.backups.reading.nodes import Node
from tournaments.backups.reading.tourneys import StoredTourney, read_seeds
from tournaments.core import limits
from tournaments.tourneys.models import Intervention

Kind = Intervention.Kind

ABOUT_AN_ENTRANT = (Kind.MEND, Kind.BOON, Kind.WITHDRAW, Kind.REINSTATE)
VOIDED_BY_A_REWIND = (Kind.MEND, Kind.WITHDRAW)
MENDED = ("hp", "lance_bonus", "shield_bonus", "helm")


def store_interventions(
    loader: Loader, listed: Node, tourneys: dict[int, StoredTourney], bouts: dict[int, StoredBout]
) -> None:
    homes = {fixture.bout_id: tourney for tourney in tourneys.values() for fixture in tourney.fixtures}
    read: list[Intervention] = []
    voiding: list[tuple[Intervention, list[Intervention]]] = []
    for node in listed.each("intervention"):
        each = loader.row(Intervention, node)
        tourney, bout = tourneys.get(each.tournament_id or 0), bouts.get(each.bout_id or 0)
        node.require(tourney or bout, "it concerns neither a tourney nor a bout")
        node.require(not tourney or tourney.tournament.opened_at, "a draft has no interventions")
        node.require(not bout or homes.get(bout.pk) is tourney, "its bout and its tourney do not go together")
        each.entrant = node["seed"].among_or_none(tourney.entrants if tourney else [], "seed")
        node.require(not read or each.tick >= read[-1].tick, "its tick is before that of the one above")
        node.require(not each.voided or each.kind in (*VOIDED_BY_A_REWIND, Kind.BOON), f"no {each.kind} can be voided")
        node.require(each.entrant or each.kind not in ABOUT_AN_ENTRANT, f"a {each.kind} needs a seed")
        if each.kind == Kind.REWIND:
            node.require(not read or each.tick > read[-1].tick, "a rewind has a tick of its own")
            each.details = _read_rewind(node, each, tourney, bout)
            if voided := _read_voided(node["details"]["interventions"], each, read):
                voiding.append((each, voided))
        else:
            each.details = _read_details(node["details"], each)
        read.append(each)
    loader.store(read)
    for rewind, voided in voiding:
        rewind.details["interventions"] = [each.pk for each in voided]
        rewind.save(update_fields=["details"])


def _read_details(node: Node, intervention: Intervention) -> dict[str, Any]:
    if intervention.kind == Kind.MEND and intervention.entrant:
        return values.changed_figures(node, MENDED, intervention.entrant.sheet.to_data())
    if intervention.kind == Kind.BOON:
        changes = node["changes"].present(BOON_FIELDS)
        return {
            "label": node["label"].text(limits.NAME_LENGTH),
            "changes": {name: each.number(-LARGEST_BOON, LARGEST_BOON) for name, each in changes.items()},
            "secret": node["secret"].flag(),
        } | ({"extra": node["extra"].flag()} if "extra" in node.mapping() else {})
    return {}


def _read_rewind(
    node: Node, rewind: Intervention, tourney: StoredTourney | None, bout: StoredBout | None
) -> dict[str, Any]:
    if not bout:
        raise node.fault("a rewind needs a bout")
    before: dict[str, Any] = {"outcome": None, "rides": []}
    # Only the order that last moved a bout can be taken back.
    if rewind.tick == bout.moved_tick:
        if not bout.before_order:
            raise node.fault("its bout lacks a before_order")
        before = bout.before_order
    fixtures, size = (tourney.fixtures, len(tourney.entrants)) if tourney else ([], 0)
    return before | {
        "fixtures": [each.among(fixtures, "fixture").pk for each in node["details"]["fixtures"].each("voided fixture")],
        "interventions": [],
        "play_off": read_seeds(node["details"]["play_off"], size),
    }


def _read_voided(listed: Node, rewind: Intervention, earlier: list[Intervention]) -> list[Intervention]:
    voided = [each.among(earlier, "earlier intervention") for each in listed.each("voided intervention")]
    fitting = all(each.tournament_id == rewind.tournament_id and each.kind in VOIDED_BY_A_REWIND for each in voided)
    listed.require(fitting, "a rewind voids only the mendings and withdrawals of its own tourney")
    return voided
