"""An intervention's details, checked by the types of its kind's fields."""

from dataclasses import MISSING, fields
from typing import Any, Literal, get_args, get_origin

from rules.sheet import BOON_FIELDS, LARGEST_BOON
from tournaments.backups.checking import values
from tournaments.backups.checking.nodes import LARGEST, Node
from tournaments.core import limits
from tournaments.tourneys.details import KINDS, BoutIntervention, CorrectedDie, Details
from tournaments.tourneys.models import Entrant

LONGEST_TEXT = 2 * limits.LINE_LENGTH
MENDED = ("hp", "lance_bonus", "shield_bonus", "helm")
# They are lettered.
MOST_GROUPS = 26


def read_details(node: Node, kind: type[Details | CorrectedDie], entrant: Entrant | None = None) -> dict[str, Any]:
    """A file may lack a field that has a default."""
    given = [each for each in fields(kind) if each.default is MISSING or each.name in node.mapping()]
    return {each.name: _read(node[each.name], each.name, each.type, entrant) for each in given}


def _read(node: Node, name: str, annotation: Any, entrant: Entrant | None) -> Any:
    """First by name, for the fields whose type says too little."""
    match name:
        case "values" if entrant:
            return values.changed_figures(node, MENDED, entrant.sheet.to_data())
        case "changes":
            return {key: each.number(-LARGEST_BOON, LARGEST_BOON) for key, each in node.present(BOON_FIELDS).items()}
        case "label":
            return node.text(limits.NAME_LENGTH)
        case "group":
            return node.number(0, MOST_GROUPS)
        case "dice":
            return [read_details(each, CorrectedDie) for each in node.each("die")]
        case "order" if node.is_null:
            return None
        case "order":
            kind = node["kind"].choice(BoutIntervention.kinds())
            return {"kind": kind, "details": read_details(node["details"], KINDS[kind])}
    if annotation is bool:
        return node.flag()
    if annotation is int:
        return node.number(0, LARGEST)
    if annotation is str:
        return node.text(LONGEST_TEXT, blank=True)
    if get_origin(annotation) is Literal:
        return node.choice(get_args(annotation))
    raise TypeError(f"{name} needs a case of its own.")
