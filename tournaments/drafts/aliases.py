"""No alias reads like another name in its tourney. The refusals name masked knights, so they are for a DM only."""

from collections.abc import Collection

from tournaments.core.names import free_name, name_key
from tournaments.core.refusals import Refused
from tournaments.tourneys.models import Entrant

USUAL_ALIASES = [f"The {colour} Knight" for colour in ("Black", "Red", "Green", "White", "Blue", "Grey", "Golden")]


def free_alias(field: Collection[Entrant]) -> str:
    taken = {name_key(name) for entrant in field for name in (entrant.name, entrant.alias)}
    return next((alias for alias in USUAL_ALIASES if name_key(alias) not in taken), free_name(USUAL_ALIASES[0], taken))


def check_alias(entrant: Entrant, field: Collection[Entrant]) -> None:
    """True names count even under a mask, since it may come off."""
    if not entrant.alias:
        return
    key = name_key(entrant.alias)
    for other in (entrant, *field):
        if key == name_key(other.name):
            clash = f"{other.name} is the name of a knight in this tourney"
        elif other != entrant and key == name_key(other.alias):
            clash = f"{other.name} already rides as {other.alias}"
        else:
            continue
        raise Refused(f"{clash}. Give {entrant.name} another alias, such as {free_alias(field)}.")


def check_names(newcomer: Entrant, field: Collection[Entrant]) -> None:
    check_alias(newcomer, field)
    for other in field:
        if other.alias and name_key(other.alias) == name_key(newcomer.name):
            raise Refused(f"{other.name} rides as {other.alias}, so no knight of that name can enter.")
