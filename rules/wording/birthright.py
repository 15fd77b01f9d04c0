"""Birthright in words: the initiative, and then each contest of attack against defence."""

from collections.abc import Mapping, Sequence

from rules import events as ev
from rules.birthright import LANCE_SNAPS_ON, Birthright, initiative
from rules.dice import Die
from rules.picks import Pick
from rules.prospects import D20
from rules.state import BoutState, Side
from rules.wording.generic import FELL, Account, Bar, Need, Wording, find


class BirthrightWording(Wording[Birthright]):
    def need(self, die: Die, state: BoutState, picks: Mapping[Side, Pick]) -> Need | None:
        assert die.side
        own, foe = state[die.side].sheet, state[die.side.other].sheet
        match die.purpose:
            case "initiative":
                return Need(f"Adds {initiative(die.side, own, foe, 0).total:+}, and the higher total strikes first")
            case "strength":
                return _attack_need(own.strength)
            case "dexterity":
                highest = sum(self.ruleset.defence(die.side, own, foe, face).succeeded for face in D20)
                return Need(f"Holds on with {highest} or under, and higher is firmer", _passing(highest))
            case "lance_snap":
                faces = tuple("fail" if face <= LANCE_SNAPS_ON else "pass" for face in range(1, die.sides + 1))
                return Need(f"Over {LANCE_SNAPS_ON} to keep the lance whole", faces)
        return None

    def account(self, side: Side, events: Sequence[ev.Event], after: BoutState) -> Account:
        own, foes = find(ev.Initiative, side, events), find(ev.Initiative, side.other, events)
        assert own
        assert foes
        sentence, contest = "{Knight} was slower, and fell with no chance to attack.", []
        if (attack := find(ev.Attack, side, events)) and (defence := find(ev.Defence, side.other, events)):
            sentence = self._contested(attack, defence, unhorses=ev.Unhorsed(side.other) in events)
            contest = [self._bar("Attack", attack), self._bar("Defence", defence)]
        return Account(
            sentence,
            own.die,
            _attack_need(after[side].sheet.strength) if self.arithmetic else None,
            match=f"initiative {own.total - own.die:+}" if self.arithmetic else "initiative",
            initiative="a tie" if own.total == foes.total else "goes last" if own.total < foes.total else "goes first",
            strikes_back=own.total < foes.total,
            contest=contest,
        )

    def _contested(self, attack: ev.Attack, defence: ev.Defence, *, unhorses: bool) -> str:
        if not attack.succeeded:
            needed = f"needed {attack.strength} or under to hit, but " if self.arithmetic else ""
            return f"{{Knight}} {needed}rolled {attack.die}. A miss."
        if not self.arithmetic:
            ending = FELL if unhorses else "No fall."
            return f"{{Knight}} hit with {attack.die}, and {{foe}} rolled {defence.die}. {ending}"
        if not defence.succeeded:
            highest = defence.dexterity + defence.die - defence.checked
            return f"{{Knight}} hit. {{Foe}} needed {highest} or under, rolled {defence.die}, and fell!"
        if attack.score == defence.score:
            return f"{{Knight}} hit, and a tie at {attack.score} goes to the attack. {FELL}"
        if unhorses:
            return f"{{Knights}} attack of {attack.score} beat a defence of {defence.score}. {FELL}"
        return f"{{Knight}} hit, but a defence of {defence.score} beat the attack of {attack.score}. No fall."

    def _bar(self, label: str, check: ev.Attack | ev.Defence) -> Bar:
        if not self.arithmetic:
            return Bar(label, check.die)
        if check.succeeded:
            return Bar(label, check.die, check.score, f"{check.score - check.die:+} = {check.score}")
        return Bar(label, check.die, note="too high")

    def _check(self, check: ev.Attack | ev.Defence, ability: str, **modifiers: int) -> str:
        if not check.succeeded:
            return f" is over {ability}, and fails."
        return f" is within {ability}. {self.modified('The die', **modifiers)} scores {check.score}."

    def sum_of(self, event: ev.Event) -> str:
        match event:
            case ev.Initiative():
                die, ahead = f"Initiative: d10 {event.die}", event.level - event.opposing_level
                terms = self.modified(die, levels_ahead=ahead, skill=event.skill)
                return f"{terms}, making {event.total}. The higher strikes first." if self.arithmetic else die
            case ev.Attack():
                check = self._check(event, f"Strength {event.strength}", skill=event.skill, bonuses=event.edge)
                return f"Attack: d20 {event.die}" + (check if self.arithmetic else "")
            case ev.Defence():
                checked = f" (counts as {event.checked})" if event.checked != event.die else ""
                changes = {"armour_class": -event.armor_class, "might": event.might - event.attacker_might}
                check = self._check(event, f"Dexterity {event.dexterity}", **changes, skill=event.skill)
                return f"Defence: d20 {event.die}" + (checked + check if self.arithmetic else "")
            case ev.DamageRoll():
                less = f" - {event.die - event.damage} = {event.damage}" if event.damage != event.die else ""
                return f"{event.cause.capitalize()} damage: d{event.sides} {event.die}{less}"
            case ev.LanceSnapRoll():
                return f"Lance: d10 {event.die}; {event.snaps_on} or less snaps"
        return super().sum_of(event)


def _attack_need(strength: int) -> Need:
    return Need(f"Hits with {strength} or under, and higher is harder", _passing(strength))


def _passing(highest: int) -> tuple[str, ...]:
    return tuple("pass" if face <= highest else "fail" for face in D20)
