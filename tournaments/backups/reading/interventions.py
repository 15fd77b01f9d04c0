"""What DMs did by hand."""

from dataclasses import replace
from typing import Any

from tournaments.backups.checking.nodes import Node
from tournaments.backups.reading.bouts import StoredBout
from tournaments.backups.reading.details import LONGEST_TEXT, read_details
from tournaments.backups.reading.loader import Loader
from tournaments.backups.reading.tourneys import StoredTourney, read_seeds
from tournaments.tourneys import old_sentences
from tournaments.tourneys.details import KINDS, AboutEntrant, Boon, BoutIntervention, Mended, Withdrew
from tournaments.tourneys.models import Intervention

VOIDABLE = (Mended, Withdrew)


def store_interventions(
    loader: Loader, listed: Node, tourneys: dict[int, StoredTourney], bouts: dict[int, StoredBout]
) -> None:
    homes = {fixture.bout_id: tourney for tourney in tourneys.values() for fixture in tourney.fixtures}
    read: list[Intervention] = []
    voiding: list[tuple[Intervention, list[Intervention]]] = []
    for entry in listed.each("intervention"):
        node = _with_its_kind(entry) if loader.version < 3 else entry
        each = loader.row(Intervention, node)
        tourney, bout = tourneys.get(each.tournament_id or 0), bouts.get(each.bout_id or 0)
        node.require(tourney or bout, "it concerns neither a tourney nor a bout")
        node.require(not tourney or tourney.tournament.opened_at, "a draft has no interventions")
        node.require(not bout or homes.get(bout.pk) is tourney, "its bout and its tourney do not go together")
        if not node["seed"].is_null:
            each.entrant = node["seed"].among(tourney.entrants if tourney else [], "seed")
        node.require(not read or each.tick >= read[-1].tick, "its tick is before that of the one above")
        each.kind = node["kind"].choice(KINDS)
        kind = KINDS[each.kind]
        can_be_voided = issubclass(kind, (*VOIDABLE, Boon))
        node.require(can_be_voided or not each.voided, f"“{each.kind}” cannot be voided")
        node.require(each.entrant or not issubclass(kind, AboutEntrant), f"“{each.kind}” needs a seed")
        each.details = read_details(node["details"], kind, each.entrant)
        if issubclass(kind, BoutIntervention):
            node.require(not read or each.tick > read[-1].tick, "an order on a bout has a tick of its own")
            each.before_order = _read_before(node, each, tourney, bout)
            if voided := _read_voided(node["before_order"]["interventions"], each, read):
                voiding.append((each, voided))
        read.append(each)
    loader.store(read)
    for intervention, voided in voiding:
        intervention.before_order = replace(intervention.before, interventions=[each.pk for each in voided]).to_data()
        intervention.save(update_fields=["before_order"])


def _with_its_kind(node: Node) -> Node:
    """An entry of version 1 or 2, as version 3 has it."""
    old = node["details"].mapping()
    kind, details = old_sentences.read(
        node["kind"].choice(old_sentences.OLD_KINDS),
        node["text"].text(LONGEST_TEXT),
        old,
        has_entrant=not node["seed"].is_null,
        has_bout=not node["bout"].is_null,
    )
    return node.changed(kind=kind, details=details, before_order=old)


def _read_before(
    node: Node, intervention: Intervention, tourney: StoredTourney | None, bout: StoredBout | None
) -> dict[str, Any]:
    if not bout:
        raise node.fault(f"“{intervention.kind}” needs a bout")
    before: dict[str, Any] = {"outcome": None, "rides": []}
    # Only the intervention that last moved a bout can be taken back.
    if intervention.tick == bout.moved_tick:
        if not bout.before_order:
            raise node.fault("its bout lacks a before_order")
        before = bout.before_order
    fixtures, size = (tourney.fixtures, len(tourney.entrants)) if tourney else ([], 0)
    voided = node["before_order"]["fixtures"].each("voided fixture")
    return before | {
        "fixtures": [each.among(fixtures, "fixture").pk for each in voided],
        "interventions": [],
        "play_off": read_seeds(node["before_order"]["play_off"], size),
    }


def _read_voided(listed: Node, intervention: Intervention, earlier: list[Intervention]) -> list[Intervention]:
    voided = [each.among(earlier, "earlier intervention") for each in listed.each("voided intervention")]
    fitting = all(
        each.tournament_id == intervention.tournament_id and isinstance(each.what, VOIDABLE) for each in voided
    )
    listed.require(fitting, "an order voids only the mendings and withdrawals of its own tourney")
    return voided
