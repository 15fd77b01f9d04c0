"""What DMs did by hand, and what they carried back to the sheets."""

from typing import Any

from rules.sheet import RANGES, Sheet
from tournaments.backups.reading.bouts import StoredBout
from tournaments.backups.reading.part import Part
from tournaments.backups.reading.roster import read_changed_figures
from tournaments.backups.reading.tourneys import StoredTourney, read_seeds
from tournaments.bouts.models import Bout
from tournaments.campaigns.models import Campaign, Knight
from tournaments.chronicle.models import SheetChange
from tournaments.core import limits
from tournaments.tourneys.models import Intervention

Kind = Intervention.Kind

ABOUT_AN_ENTRANT = (Kind.MEND, Kind.BOON, Kind.WITHDRAW, Kind.REINSTATE)
VOIDED_BY_A_REWIND = (Kind.MEND, Kind.WITHDRAW)
MENDED = ("hp", "lance_bonus", "shield_bonus", "helm")
AIDED = ("level", "lance_bonus", "shield_bonus", "constitution", "strength", "dexterity", "armor_class")
LARGEST_BOON = 40
GEAR = ("lance_bonus", "helm")
MOST_HP = RANGES["max_hp"][1]


def store_interventions(
    listed: Part, campaign: Campaign, tourneys: list[StoredTourney], bouts: list[StoredBout]
) -> None:
    homes = {fixture.bout_id: tourney for tourney in tourneys for fixture in tourney.fixtures}
    read: list[Intervention] = []
    voiding: list[tuple[Intervention, list[Intervention]]] = []
    for part in listed.each("intervention"):
        tourney, bout = part["tourney"].among_or_none(tourneys, "tourney"), part["bout"].among_or_none(bouts, "bout")
        part.require(tourney or bout, "it concerns neither a tourney nor a bout")
        part.require(not tourney or tourney.tournament.opened_at, "a draft has no interventions")
        part.require(not bout or homes.get(bout.pk) is tourney, "its bout and its tourney do not go together")
        each = Intervention(
            campaign=campaign,
            tournament=tourney.tournament if tourney else None,
            entrant=part["seed"].among_or_none(tourney.entrants if tourney else [], "seed"),
            bout_id=bout.pk if bout else None,
            kind=part["kind"].choice(Kind),
            text=part["text"].text(2 * limits.LINE_LENGTH),
            tick=part["tick"].tick(),
            made_at=part["made_at"].time(),
            voided=part["voided"].flag(),
        )
        part.require(not read or each.tick >= read[-1].tick, "its tick is before that of the one above")
        part.require(not each.voided or each.kind in (*VOIDED_BY_A_REWIND, Kind.BOON), f"no {each.kind} can be voided")
        part.require(each.entrant or each.kind not in ABOUT_AN_ENTRANT, f"a {each.kind} needs a seed")
        if each.kind == Kind.REWIND:
            part.require(not read or each.tick > read[-1].tick, "a rewind has a tick of its own")
            each.details = _read_rewind(part, each, tourney, bout)
            if voided := _read_voided(part["details"]["interventions"], each, read):
                voiding.append((each, voided))
        else:
            each.details = _read_details(part["details"], each)
        read.append(each)
    for start in range(0, len(read), 2000):
        Intervention.objects.bulk_create(read[start : start + 2000])
    for rewind, voided in voiding:
        rewind.details["interventions"] = [each.pk for each in voided]
    Intervention.objects.bulk_update([rewind for rewind, _ in voiding], ["details"], batch_size=200)


def _read_details(part: Part, intervention: Intervention) -> dict[str, Any]:
    if intervention.kind == Kind.MEND and intervention.entrant:
        return read_changed_figures(part, MENDED, intervention.entrant.sheet.to_data())
    if intervention.kind == Kind.BOON:
        changes = part["changes"].present(AIDED)
        return {
            "label": part["label"].text(limits.NAME_LENGTH),
            "changes": {name: each.number(-LARGEST_BOON, LARGEST_BOON) for name, each in changes.items()},
            "secret": part["secret"].flag(),
        }
    return {}


def _read_rewind(
    part: Part, rewind: Intervention, tourney: StoredTourney | None, bout: StoredBout | None
) -> dict[str, Any]:
    if not bout:
        raise part.fault("a rewind needs a bout")
    before: dict[str, Any] = {"outcome": None, "rides": []}
    # Only the order that last moved a bout can be taken back.
    if rewind.tick == bout.moved_tick:
        if not bout.before_order:
            raise part.fault("its bout lacks a before_order")
        before = bout.before_order
    fixtures, size = (tourney.fixtures, len(tourney.entrants)) if tourney else ([], 0)
    return before | {
        "fixtures": [each.among(fixtures, "fixture").pk for each in part["details"]["fixtures"].each("voided fixture")],
        "interventions": [],
        "play_off": read_seeds(part["details"]["play_off"], size),
    }


def _read_voided(listed: Part, rewind: Intervention, earlier: list[Intervention]) -> list[Intervention]:
    voided = [each.among(earlier, "earlier intervention") for each in listed.each("voided intervention")]
    fitting = all(each.tournament_id == rewind.tournament_id and each.kind in VOIDED_BY_A_REWIND for each in voided)
    listed.require(fitting, "a rewind voids only the mendings and withdrawals of its own tourney")
    return voided


def store_sheet_changes(
    listed: Part, knights: list[Knight], tourneys: list[StoredTourney], bouts: list[StoredBout]
) -> None:
    # A sheet may have been edited since, so old figures are held only to what any sheet allows.
    any_sheet = Sheet("unnamed", max_hp=MOST_HP).to_data()
    changes = {}
    for part in listed.each("sheet change"):
        knight = part["knight"].among(knights, "knight")
        tourney, bout = part["tourney"].among_or_none(tourneys, "tourney"), part["bout"].among_or_none(bouts, "bout")
        part.require(bool(tourney) != bool(bout), "it must come from either a tourney or a bout")
        part.require(not bout or bout.kind == Bout.Kind.SINGLE, "its bout is not a single bout")
        before, after = (read_changed_figures(part[key], ("hp", *GEAR), any_sheet) for key in ("before", "after"))
        part.require(before.keys() == after.keys(), "before and after must name the same figures")
        cause = {"tournament_id": tourney.tournament.pk if tourney else None, "bout_id": bout.pk if bout else None}
        key = (knight.pk, *cause.values())
        part.require(key not in changes, "that toll was already carried back")
        toll = _read_toll(part["toll"], any_sheet)
        changes[key] = SheetChange(knight=knight, toll=toll, before=before, after=after, **cause)
    SheetChange.objects.bulk_create(changes.values(), batch_size=2000)


def _read_toll(part: Part, any_sheet: dict[str, Any]) -> dict[str, Any]:
    gear = {}
    for name, pair in part["gear"].present(GEAR).items():
        gear[name] = [each.value for each in pair.each(name)]
        pair.require(len(gear[name]) == 2, "it must be what was lost and what was left")
        for value in gear[name]:
            pair.check(Sheet.from_data, any_sheet | {name: value})
    return {"wounds": part["wounds"].number(0, MOST_HP), "died": part["died"].flag(), "gear": gear}
