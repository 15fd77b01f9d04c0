"""The dice and arithmetic of a ride, in words. With sums withheld, the dice are still shown."""

from rules import events as ev
from rules.picks import Aim, Position

CELL_WORDS = {"M": "miss", "G": "glances off", "B": "lance breaks", "H": "helm off", "U": "unhorses", "I": "injures"}


def sum_of(event: ev.Event, *, in_full: bool) -> str | None:
    """What follows the knight's name in the log, or None for an event that is no roll."""
    bare, full = _wordings(event) or (None, None)
    return (full or bare) if in_full else bare


def _wordings(event: ev.Event) -> tuple[str, str] | None:
    match event:
        case ev.Strike():
            blow, needs = _blow(event.aim, event.against), event.needs
            terms = _terms(f"{blow} is worth {event.base}", magic_lance=event.lance, magic_shield=-event.shield)
            takes = f"{needs['G']} to glance, {needs['B']} to break a lance and {needs['UB']} to unhorse"
            full = f"{terms}. The d20 {event.die} makes it {event.total}. At these levels it takes {takes}."
            return f"{blow}: d20 {event.die}", full
        case ev.CellRead():
            meaning = ", ".join(CELL_WORDS[letter] for letter in event.letters)
            return f"{_blow(event.aim, event.against)}: the table reads {event.letters} ({meaning})", ""
        case ev.Initiative():
            die = f"Initiative: d10 {event.die}"
            terms = _terms(die, levels_ahead=event.level - event.opposing_level, skill=event.skill)
            return die, f"{terms}, making {event.total}. The higher strikes first."
        case ev.Attack():
            die = f"Attack: d20 {event.die}"
            return die, die + _check(event, f"Strength {event.strength}", skill=event.skill)
        case ev.Defence():
            die, might = f"Defence: d20 {event.die}", event.might - event.attacker_might
            checked = f" (counts as {event.checked})" if event.checked != event.die else ""
            changes = {"armour_class": -event.armor_class, "might": might, "skill": event.skill}
            return die, die + checked + _check(event, f"Dexterity {event.dexterity}", **changes)
        case ev.DamageRoll():
            less = f" - {event.die - event.damage} = {event.damage}" if event.damage != event.die else ""
            return f"{event.cause.capitalize()} damage: d{event.sides} {event.die}{less}", ""
        case ev.LanceSnapRoll():
            return f"Lance: d10 {event.die}; {event.snaps_on} or less snaps", ""
        case ev.InjuryChance():
            return f"The fall: d100 {event.die}; {event.injured_on} or less injures", ""
        case ev.InjuryRoll():
            helm = f", struck helm +{event.bonus} = {event.die + event.bonus}" if event.bonus else ""
            cost = "the worst on the table" if event.share is None else f"{event.share}% of full hit points"
            return f"Injury: d100 {event.die}{helm}; {cost}", ""
        case ev.ConstitutionRoll():
            die = f"Constitution: d100 {event.die}"
            return die, f"{die}; {event.chance} or less stays conscious"
    return None


def _blow(aim: str, against: int) -> str:
    return f"{Aim(aim).label} against {Position(against).label}"


def _check(check: ev.Attack | ev.Defence, ability: str, **modifiers: int) -> str:
    if not check.succeeded:
        return f" is over {ability}, and fails."
    return f" is within {ability}. {_terms('The die', **modifiers)} scores {check.score}."


def _terms(first: str, **modifiers: int) -> str:
    named = (f"{value:+} for {name.replace('_', ' ')}" for name, value in modifiers.items() if value)
    return ", ".join([first, *named])
