"""Chainmail Revisited in words, which part the guess from the luck."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from rules import events as ev
from rules.dice import Die
from rules.picks import Pick
from rules.prospects import D20
from rules.revisited import STARRED_CELL, Revisited, lance_can_break, survival_chance
from rules.sheet import Sheet
from rules.state import BoutState, Side
from rules.wording.generic import FELL, Account, Need, Wording, aim_against, find

# Best first, as a strike's `needs` lists them.
BLOWS = {"UB": "unhorse", "B": "break", "G": "glance"}
# The least base number of each kind of guess, short of the best against that position.
GUESSES = ((9, "A fine guess"), (4, "A fair guess"))
# The most that a knight can need and still call it "only".
EASY_NEED = 10
SCORED_FOR = {"U": "the unhorsing", "H": "striking the helm", "B": "a hard blow"}


class RevisitedWording(Wording[Revisited]):
    @property
    def what_wins(self) -> str:
        if not (rides := self.ruleset.rides):
            return super().what_wins
        return f"most points in {rides} rides wins" if rides > 1 else "most points in one ride wins"

    def need(self, die: Die, state: BoutState, picks: Mapping[Side, Pick]) -> Need | None:
        match die:
            case Die(Side() as side, "strike"):
                own, foe = (self.ruleset.with_abilities(state[each].sheet) for each in (side, side.other))
                blow = self.ruleset.strike(side, own, foe, picks[side].aim, picks[side.other].position, 1)
                return _strike_need(blow, own, foe)
            case Die(purpose="injury_chance"):
                chance = self.ruleset.injury_chance
                return Need(
                    {0: "No roll injures", 100: "Any roll injures"}.get(chance, f"Over {chance} to land unhurt")
                )
            case Die(purpose="injury"):
                return Need("The lower, the lighter the wound")
            case Die(Side() as side, "constitution"):
                return Need(f"{survival_chance(state[side].sheet.constitution)} or under to stay conscious")
        return None

    def account(self, side: Side, events: Sequence[ev.Event], after: BoutState) -> Account:
        blow = find(ev.Strike, side, events)
        assert blow
        at_the_helm = (blow.aim, blow.against) == STARRED_CELL
        long_shot = at_the_helm and blow.base < GUESSES[-1][0]
        best = max(row[blow.against - 1] for row in self.ruleset.base_numbers.values())
        guess = next((words for least, words in GUESSES if blow.base >= least), "A poor guess")
        guess = "A perfect guess" if blow.base == best else "A long shot" if long_shot else guess
        ending = {"M": "A miss.", "G": "It glanced off.", "B": "A hard blow, but no fall."}.get(blow.result, FELL)
        if at_the_helm and blow.result != "M":
            ending = f"It hit the helm. {FELL}" if "U" in blow.result else "It hit the helm."
        luck = _luck(blow) if self.arithmetic else f"and {{knight}} rolled {blow.die}"
        # The ride may have broken the lance.
        need = _strike_need(blow, replace(after[side].sheet, lance_bonus=blow.lance), after[side.other].sheet)
        return Account(f"{guess}, {luck}. {ending}", blow.die, need if self.arithmetic else None)

    def cost(self, event: ev.Event) -> str | None:
        if isinstance(event, ev.InjuryRoll) and event.share is None:
            helm = f", +{event.bonus} for the struck helm" if event.bonus else ""
            return f"The injury die came up {event.die}{helm}: the worst there is."
        if isinstance(event, ev.Scored):
            return f"{{Knight}} scored {event.change} for {SCORED_FOR[event.letter]}."
        return None

    def sum_of(self, event: ev.Event) -> str:
        match event:
            case ev.Strike() if not self.arithmetic:
                return f"{aim_against(event.aim, event.against)}: d20 {event.die}"
            case ev.Strike():
                worth, needs = f"{aim_against(event.aim, event.against)} is worth {event.base}", event.needs
                edge = ev.edge_on(event.edge, event.die)
                terms = self.modified(worth, magic_lance=event.lance, magic_shield=-event.shield, bonuses=edge)
                takes = f"{needs['G']} to glance, {needs['B']} to hit hard and {needs['UB']} to unhorse"
                return f"{terms}. The d20 {event.die} makes it {event.total}. At these levels it takes {takes}."
            case ev.Scored():
                return f"{event.change:+} for {SCORED_FOR[event.letter]}, making {event.points}"
            case ev.InjuryChance():
                return f"The fall: d100 {event.die}; {event.injured_on} or less injures"
            case ev.InjuryRoll():
                helm = f", struck helm +{event.bonus} = {event.die + event.bonus}" if event.bonus else ""
                cost = "the worst on the table" if event.share is None else f"{event.share}% of full hit points"
                return f"Injury: d100 {event.die}{helm}; {cost}"
            case ev.ConstitutionRoll():
                need = f"; {event.chance} or less stays conscious" if self.arithmetic else ""
                return f"Constitution: d100 {event.die}{need}"
        return super().sum_of(event)


def _least_to_unhorse(blow: ev.Strike) -> int | None:
    return next((face for face in D20 if blow.total_on(face) >= blow.needs["UB"]), None)


def _strike_need(blow: ev.Strike, attacker: Sheet, defender: Sheet) -> Need:
    blows = BLOWS if lance_can_break(attacker, defender) else BLOWS | {"B": "hit"}
    totals, least = map(blow.total_on, D20), _least_to_unhorse(blow)
    faces = tuple(next((kind for key, kind in blows.items() if total >= blow.needs[key]), "miss") for total in totals)
    if not least:
        return Need("No roll can unhorse", faces)
    return Need(f"Needs {least} to unhorse" if least > 1 else "Any roll unhorses", faces)


def _luck(blow: ev.Strike) -> str:
    least = _least_to_unhorse(blow)
    if not least:
        return f"and no roll could unhorse: {{knight}} rolled {blow.die}"
    if least == 1:
        return f"and any roll would do: {{knight}} rolled {blow.die}"
    easy = least <= EASY_NEED
    turn = "but" if easy and "U" not in blow.result else "and"
    # Levels, magic and edges can outweigh the guess, and then the need does not follow from it.
    link = "so" if easy == (blow.base >= GUESSES[0][0]) else "and with skill and gear"
    return f"{link} {{knight}} needed {'only ' if easy else ''}{least}, {turn} rolled {blow.die}"
