"""Chainmail Revisited: hidden picks and a d20, in which levels and magic count."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import compress, pairwise, product
from typing import Self

from rules import events as ev
from rules.dice import Dice
from rules.errors import RuleError
from rules.options import Rows
from rules.picks import Aim, Pick, Position
from rules.prospects import D20
from rules.ruleset import Blow, Blows, Ruleset, judged, judged_by_falls
from rules.sheet import Helm, Sheet, net_edge
from rules.state import BoutState, Condition, KnightState, Reason, Side

# fmt: off
BASE_NUMBERS = {
    # position    1   2   3   4   5   6
    Aim("HELM"): (0,  0,  0,  0, 12,  0),
    Aim("DC"):  (12,  4,  0,  4,  4,  0),
    Aim("CP"):   (9, 12,  2,  4,  9, 12),
    Aim("SC"):   (2,  0,  4,  2,  2, 12),
    Aim("DF"):   (4,  9,  0,  4,  0,  4),
    Aim("FP"):   (9,  2,  4,  9,  9,  4),
    Aim("SF"):   (2,  0,  9,  2,  2,  2),
    Aim("BASE"): (4,  2, 12,  4,  9,  4),
}
# The highest difference in levels of each column but the last.
LEVEL_COLUMNS = (-12, -8, -4, 3, 7, 11)
LEAST_TOTALS = {
    "U":  (25, 23, 21, 20, 19, 17, 15),
    "UB": (23, 21, 19, 18, 17, 15, 13),
    "B":  (21, 19, 17, 16, 15, 13, 11),
    "G":  (17, 15, 13, 12, 11,  9,  7),
}
# fmt: on
STARRED_CELL = (Aim.HELM, Position.STEADY_SEAT)
LARGEST_MODIFIER = 4
INJURED_ON = 10
STRUCK_HELM_INJURY_BONUS = 20
# The highest total of each band, and the percentage of full hit points that it costs. Higher totals kill.
INJURY_SHARES = {60: 10, 75: 25, 85: 33, 95: 50, 99: 80}
SURVIVAL_CHANCES = {score: 25 + 5 * score for score in range(1, 14)} | {14: 92, 15: 94, 16: 96, 17: 98, 18: 100}


def ability_modifier(score: int) -> int:
    return max(-LARGEST_MODIFIER, min((score - 10) // 2, LARGEST_MODIFIER))


def lance_can_break(attacker: Sheet, defender: Sheet) -> bool:
    return attacker.lance_bonus == 0 or defender.shield_bonus > attacker.lance_bonus


def injury_share(total: int) -> int | None:
    return next((share for highest, share in INJURY_SHARES.items() if total <= highest), None)


def injury_damage(max_hp: int, share: int) -> int:
    return -(-max_hp * share // 100)


def survival_chance(constitution: int) -> int:
    return SURVIVAL_CHANCES[min(constitution, max(SURVIVAL_CHANCES))]


def _house(label: str, low: int, high: int) -> dict[str, object]:
    return {"house": True, "label": label, "range": (low, high)}


@dataclass(frozen=True)
class Revisited(Ruleset):
    key = "revisited"
    title = "Chainmail Revisited"
    credit = "Jon Pickens, The Dragon 17 (1978)"
    in_short = "Secret picks and a d20. Levels and magic count."
    sheet_fields = (
        "level",
        "max_hp",
        "hp",
        "constitution",
        "lance_bonus",
        "shield_bonus",
        "helm",
        "attack_edge",
        "seat_edge",
    )
    deciding_dice = ("strike",)

    falls_to_lose: int = field(default=1, metadata={"range": (1, 9)})
    deadly: bool = field(
        default=True, metadata={"help": "By the book, one fall in 1,000 kills, and one in five with a struck helm."}
    )
    max_lance_damage: int = field(
        default=8, metadata={"range": (1, 99), "label": "Lance damage to a bare head", "help": "8 suits a d8 lance."}
    )
    forced_seat: bool = field(
        default=False,
        metadata={
            "label": "The forced seat",
            "help": "After a broken lance or a struck helm, the next ride is in Steady Seat.",
        },
    )
    abilities_count: bool = field(
        default=False,
        metadata={
            "label": "Strength and Dexterity count",
            "help": "Strength adds to your blow, Dexterity takes from the foe's.",
        },
    )
    matrix: Rows = field(default=(), metadata=_house("Base numbers", -10, 30) | {"book": BASE_NUMBERS})
    results: Rows = field(default=(), metadata=_house("Totals needed", 1, 60) | {"book": LEAST_TOTALS})
    injury_chance: int = field(default=INJURED_ON, metadata=_house("Percent of falls that injure", 0, 100))
    rides: int = field(default=0, metadata=_house("Rides for points", 0, 9) | {"help": "With 0, falls decide."})
    unhorse_points: int = field(default=3, metadata=_house("Points for unhorsing", 0, 20))
    helm_points: int = field(default=2, metadata=_house("Points for striking the helm", 0, 20))
    lance_points: int = field(default=1, metadata=_house("Points for breaking a lance", 0, 20))

    def __post_init__(self) -> None:
        for (better, above), (worse, below) in pairwise(self.least_totals.items()):
            for column, (high, low) in enumerate(zip(above, below, strict=True), 1):
                if low > high:
                    raise RuleError(f"results: in column {column}, {worse} ({low}) cannot be above {better} ({high})")

    @property
    def base_numbers(self) -> dict[Aim, tuple[int, ...]]:
        return {**BASE_NUMBERS, **{Aim(aim): row for aim, row in self.matrix}}

    @property
    def least_totals(self) -> dict[str, tuple[int, ...]]:
        return {**LEAST_TOTALS, **dict(self.results)}

    @property
    def counts_points(self) -> bool:
        return self.rides > 0

    @property
    def fields_read(self) -> tuple[str, ...]:
        return (*self.sheet_fields, "strength", "dexterity") if self.abilities_count else self.sheet_fields

    @property
    def can_kill(self) -> bool:
        return self.deadly

    def bloodless(self) -> Self:
        return replace(self, deadly=False)

    def can_lose(self, state: BoutState, side: Side) -> bool:
        if not self.rides:
            return super().can_lose(state, side)
        lead = state[side].points - state[side.other].points
        return state.joust_rides + 1 >= self.rides and lead < self.best_score(True, True, True)[0]

    def with_abilities(self, sheet: Sheet) -> Sheet:
        """The sheet as a blow reads it: where abilities count, they are in its edges, which may then pass 5."""
        if not self.abilities_count:
            return sheet
        return replace(
            sheet,
            attack_edge=sheet.attack_edge + ability_modifier(sheet.strength),
            seat_edge=sheet.seat_edge + ability_modifier(sheet.dexterity),
        )

    def strike(self, side: Side, attacker: Sheet, defender: Sheet, aim: Aim, against: Position, die: int) -> ev.Strike:
        base = self.base_numbers[aim][against - 1]
        shield = defender.shield_bonus if aim != Aim.HELM or against == Position.SHIELD_HIGH else 0
        column = bisect_left(LEVEL_COLUMNS, attacker.level - defender.level)
        needs = {result: totals[column] for result, totals in self.least_totals.items()}
        edge = net_edge(attacker, defender)
        total = base + attacker.lance_bonus - shield + ev.edge_on(edge, die) + die
        result = next((result for result, least in needs.items() if total >= least), "M")
        return ev.Strike(
            side, aim.value, against.value, base, attacker.lance_bonus, shield, die, total, needs, result, edge
        )

    def best_score(self, unhorses: bool, strikes_helm: bool, hard: bool) -> tuple[int, str]:
        """The points that such a blow earns, and the letter of what they are for."""
        earned = [(self.unhorse_points, "U"), (self.helm_points, "H"), (self.lance_points, "B")]
        return max(compress(earned, (unhorses, strikes_helm, hard)), default=(0, ""))

    def blows(self, attacker: Sheet, defender: Sheet) -> Blows:
        attacker, defender = self.with_abilities(attacker), self.with_abilities(defender)
        breakable = lance_can_break(attacker, defender)
        # Cells that add the same to the die roll alike, which spares most of the 960 strikes.
        alike: dict[tuple[int, bool], Counter[Blow]] = {}
        table = {}
        for cell in product(Aim, Position):
            starred = cell == STARRED_CELL
            kind = (self.strike(Side.A, attacker, defender, *cell, 0).total, starred)
            if kind not in alike:
                results = (self.strike(Side.A, attacker, defender, *cell, die).result for die in D20)
                alike[kind] = Counter(
                    Blow("U" in result, starred and result != "M", breakable and "B" in result, "B" in result)
                    for result in results
                )
            table[cell] = alike[kind]
        return table

    def _resolve(self, state: BoutState, picks: Mapping[Side, Pick], dice: Dice, events: list[ev.Event]) -> BoutState:
        faces = dice.roll_for_both("strike", 20)
        knights = {side: state[side].remounted() for side in Side}
        for side in Side:
            # Both blows land at the same moment, so each reads the sheets from before the ride.
            attacker, defender = (self.with_abilities(state[each].sheet) for each in (side, side.other))
            blow = self.strike(side, attacker, defender, picks[side].aim, picks[side.other].position, faces[side])
            events.append(blow)
            knights[side] = _after_dealing(knights[side], blow, lance_can_break(attacker, defender), events)
            knights[side.other] = _after_taking(knights[side.other], blow, events)
            knights[side] = self._after_scoring(knights[side], blow, events)
        for side in Side:
            knight = self._after_wounds(knights[side], side, state[side].sheet.helm, dice, events)
            knights[side] = replace(
                knight, forced_seat=self.forced_seat and (knight.lance_broken or knight.helm_struck)
            )
        if not self.rides:
            return judged_by_falls(knights, self.falls_to_lose)
        ridden = state.joust_rides + 1
        behind = [side for side in Side if ridden >= self.rides and knights[side].points < knights[side.other].points]
        return replace(judged(knights, Reason.POINTS, behind), joust_rides=ridden)

    def _after_scoring(self, attacker: KnightState, blow: ev.Strike, events: list[ev.Event]) -> KnightState:
        points, letter = self.best_score("U" in blow.result, _strikes_helm(blow), "B" in blow.result)
        if not (self.rides and points):
            return attacker
        events.append(ev.Scored(blow.side, letter, points, attacker.points + points))
        return replace(attacker, points=attacker.points + points)

    def _after_wounds(
        self, knight: KnightState, side: Side, helm_worn: Helm, dice: Dice, events: list[ev.Event]
    ) -> KnightState:
        hp_before = knight.sheet.hp
        if knight.helm_struck and helm_worn == Helm.NONE:
            knight = knight.wounded(self.max_lance_damage)
            events.append(ev.Wounded(side, "bare_head", self.max_lance_damage, knight.sheet.hp))
        if knight.unhorsed and (injury := _roll_injury(side, knight.helm_struck, self.injury_chance, dice, events)):
            damage = knight.sheet.hp if injury.share is None else injury_damage(knight.sheet.max_hp, injury.share)
            knight = knight.wounded(damage)
            if injury.share is None and self.deadly:
                events.append(ev.Killed(side))
                return replace(knight, condition=Condition.DEAD)
            events.append(ev.Wounded(side, "fall", damage, knight.sheet.hp))
        if 0 < knight.sheet.hp < hp_before:
            die, chance = dice.roll(side, "constitution", 100), survival_chance(knight.sheet.constitution)
            events.append(ev.ConstitutionRoll(side, die, chance))
            if die > chance:
                knight = replace(knight, condition=Condition.UNCONSCIOUS)
        if knight.condition == Condition.UNCONSCIOUS:
            events.append(ev.KnockedOut(side))
        return knight


def _strikes_helm(blow: ev.Strike) -> bool:
    return blow.result != "M" and (blow.aim, blow.against) == STARRED_CELL


def _after_dealing(attacker: KnightState, blow: ev.Strike, breakable: bool, events: list[ev.Event]) -> KnightState:
    if blow.result == "M":
        events.append(ev.Missed(blow.side))
    elif blow.result == "G" and not _strikes_helm(blow):
        events.append(ev.Glanced(blow.side))
    elif "B" in blow.result and breakable:
        events.append(ev.LanceBroke(blow.side, attacker.sheet.lance_bonus))
        return replace(attacker, lance_broken=True, sheet=replace(attacker.sheet, lance_bonus=0))
    elif "B" in blow.result:
        events.append(ev.LanceHeld(blow.side))
    return attacker


def _after_taking(defender: KnightState, blow: ev.Strike, events: list[ev.Event]) -> KnightState:
    if _strikes_helm(blow):
        helm = defender.sheet.helm
        events.append(ev.HelmStruck(blow.side.other, helm.value))
        sheet = replace(defender.sheet, helm=Helm.NONE if helm == Helm.FRAGILE else helm)
        defender = replace(defender, helm_struck=True, sheet=sheet)
    if "U" in blow.result:
        events.append(ev.Unhorsed(blow.side.other))
        defender = defender.thrown()
    return defender


def _roll_injury(
    side: Side, helm_struck: bool, injured_on: int, dice: Dice, events: list[ev.Event]
) -> ev.InjuryRoll | None:
    if not helm_struck:
        chance = dice.roll(side, "injury_chance", 100)
        events.append(ev.InjuryChance(side, chance, injured_on))
        if chance > injured_on:
            return None
    die, bonus = dice.roll(side, "injury", 100), STRUCK_HELM_INJURY_BONUS if helm_struck else 0
    injury = ev.InjuryRoll(side, die, bonus, injury_share(die + bonus))
    events.append(injury)
    return injury
