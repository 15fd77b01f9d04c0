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
            terms = _terms(f"base {event.base}", lance=event.lance, shield=-event.shield)
            needs = f"{event.needs['UB']} unhorses"
            if "U" not in event.result:
                needs += f", {event.needs['B']} breaks a lance" if event.result == "B" else f", {event.needs['G']} hits"
            blow = _blow(event.aim, event.against)
            return f"{blow}: d20 {event.die}", f"{blow}: {terms}, d20 {event.die} = {event.total}; {needs}"
        case ev.CellRead():
            meaning = ", ".join(CELL_WORDS[letter] for letter in event.letters)
            return f"{_blow(event.aim, event.against)}: the table reads {event.letters} ({meaning})", ""
        case ev.Initiative():
            die = f"Initiative: d10 {event.die}"
            return die, f"{_terms(die, level=event.level - event.opposing_level, skill=event.skill)} = {event.total}"
        case ev.Attack():
            die = f"Attack: d20 {event.die}"
            score = f"{_terms('succeeds', skill=event.skill)}, scores {event.score}" if event.succeeded else "fails"
            return die, f"{die} against Strength {event.strength} {score}"
        case ev.Defence():
            die, might = f"Defence: d20 {event.die}", event.might - event.attacker_might
            checked = f" (counts as {event.checked})" if event.checked != event.die else ""
            terms = _terms("succeeds", armour=-event.armor_class, might=might, skill=event.skill)
            score = f"{terms}, scores {event.score}" if event.succeeded else "fails"
            return die, f"{die}{checked} against Dexterity {event.dexterity} {score}"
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


def _terms(first: str, **modifiers: int) -> str:
    return ", ".join([first, *(f"{name} {value:+}" for name, value in modifiers.items() if value)])
