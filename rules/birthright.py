"""Birthright: no picks, but initiative and opposed ability checks."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from rules import events as ev
from rules.dice import Dice, Die
from rules.picks import Pick
from rules.ruleset import Ruleset, judged_by_falls
from rules.sheet import LanceSkill, Sheet, net_edge
from rules.state import BoutState, Condition, KnightState, Side

SKILL = {LanceSkill.NONE: 0, LanceSkill.PROFICIENT: 1, LanceSkill.SPECIALIZED: 2}
# The highest Strength of each band, and its might.
MIGHT = {1: -4, 2: -2, 5: -1, 15: 0, 17: 1, 18: 2, 19: 7, 20: 8, 21: 9, 22: 10, 23: 11, 24: 12, 25: 14}
# The same for the percentile of an exceptional 18.
EXCEPTIONAL_MIGHT = {75: 3, 90: 4, 99: 5, 100: 6}
LANCE_SNAPS_ON = 5


def might(sheet: Sheet) -> int:
    exceptional = sheet.strength == 18 and sheet.exceptional
    table, score = (EXCEPTIONAL_MIGHT, sheet.exceptional) if exceptional else (MIGHT, sheet.strength)
    return next(value for highest, value in table.items() if score <= highest)


def initiative(side: Side, own: Sheet, opponent: Sheet, die: int) -> ev.Initiative:
    level, opposing = (sheet.level if sheet.warrior else sheet.level // 2 for sheet in (own, opponent))
    skill = SKILL[own.lance_skill]
    return ev.Initiative(side, die, level, opposing, skill, die + level - opposing + skill)


def attack(side: Side, attacker: Sheet, die: int, edge: int) -> ev.Attack:
    skill = SKILL[attacker.lance_skill]
    return ev.Attack(side, die, attacker.strength, skill, die + skill + edge, die <= attacker.strength, edge)


def unhorses(blow: ev.Attack, answer: ev.Defence) -> bool:
    return blow.succeeded and not (answer.succeeded and answer.score > blow.score)


@dataclass(frozen=True)
class Birthright(Ruleset):
    key = "birthright"
    title = "Birthright"
    credit = "Sepsis, a fan rule for AD&D 2e"
    in_short = "No picks: initiative and ability checks."
    ride_word = "pass"
    has_picks = False
    sheet_fields = (
        *("level", "max_hp", "hp", "warrior", "strength", "exceptional"),
        *("dexterity", "armor_class", "lance_skill", "attack_edge", "seat_edge"),
    )
    deciding_dice = ("initiative", "strength", "dexterity")

    falls_to_lose: int = field(default=3, metadata={"range": (1, 9)})
    modified_checks: bool = field(
        default=False,
        metadata={
            "label": "Armour and might change the check",
            "help": "The other reading of the rule. Good armour helps less.",
        },
    )

    def defence(self, side: Side, defender: Sheet, attacker: Sheet, die: int) -> ev.Defence:
        armor, skill = max(defender.armor_class, 0), SKILL[defender.lance_skill]
        theirs, own = might(attacker), might(defender)
        modified = die - armor - theirs + own
        checked = modified if self.modified_checks else die
        succeeded = checked <= defender.dexterity
        return ev.Defence(
            side, die, defender.dexterity, armor, theirs, own, skill, checked, modified + skill, succeeded
        )

    def _resolve(self, state: BoutState, picks: Mapping[Side, Pick], dice: Dice, events: list[ev.Event]) -> BoutState:
        faces = dice.roll_for_both("initiative", 10)
        rolls = {side: initiative(side, state[side].sheet, state[side.other].sheet, faces[side]) for side in Side}
        events.extend(rolls.values())
        tied = rolls[Side.A].total == rolls[Side.B].total
        knights = {side: state[side].remounted() for side in Side}
        for side in sorted(Side, key=lambda side: -rolls[side].total):
            if (tied or not knights[side].unhorsed) and self._attack_unhorses(state, side, dice, events):
                knights[side.other] = knights[side.other].thrown()
        for side in Side:
            knights[side] = _after_the_shock(knights[side], side, dice, events)
        return judged_by_falls(knights, self.falls_to_lose)

    def _attack_unhorses(self, state: BoutState, side: Side, dice: Dice, events: list[ev.Event]) -> bool:
        attacker, defender = state[side].sheet, state[side.other].sheet
        strength, dexterity = dice.roll_together(Die(side, "strength", 20), Die(side.other, "dexterity", 20))
        blow = attack(side, attacker, strength, net_edge(attacker, defender))
        answer = self.defence(side.other, defender, attacker, dexterity)
        events += [blow, answer]
        if unhorses(blow, answer):
            events.append(ev.Unhorsed(side.other))
            return True
        events.append(ev.Glanced(side) if blow.succeeded else ev.Missed(side))
        return False


def _after_the_shock(knight: KnightState, side: Side, dice: Dice, events: list[ev.Event]) -> KnightState:
    die = dice.roll(side, "lance_damage", 3)
    rolls = [ev.DamageRoll(side, "lance", 3, die, die - 1)]
    if knight.unhorsed:
        die = dice.roll(side, "fall_damage", 2)
        rolls.append(ev.DamageRoll(side, "fall", 2, die, die))
    events += rolls
    if damage := sum(roll.damage for roll in rolls):
        knight = knight.wounded(damage)
        events.append(ev.Wounded(side, rolls[-1].cause, damage, knight.sheet.hp))
    if knight.condition == Condition.UNCONSCIOUS:
        events.append(ev.KnockedOut(side))
    snap = dice.roll(side, "lance_snap", 10)
    events.append(ev.LanceSnapRoll(side, snap, LANCE_SNAPS_ON))
    if snap <= LANCE_SNAPS_ON:
        events.append(ev.LanceBroke(side))
    return replace(knight, lance_broken=snap <= LANCE_SNAPS_ON)
