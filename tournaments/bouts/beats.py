"""A ride in beats, for each knight: the match, the need, the dice, and a sentence that parts guess from luck."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TypeVar

from rules import events as ev
from rules.chainmail import ATTACKER_POINTS, CELLS
from rules.picks import Aim, Position
from rules.revisited import BASE_NUMBERS, STARRED_CELL
from rules.state import Outcome, Reason, Side
from tournaments.bouts import herald
from tournaments.bouts.models import Ride
from tournaments.bouts.needs import Need, attack_need, least_to_unhorse, strike_need
from tournaments.bouts.picking import PLAIN_WORDS
from tournaments.bouts.sight import Seen
from tournaments.bouts.voices import ONLOOKER, Voiced, short_names, voiced

Kind = TypeVar("Kind", bound=ev.Event)

# The least base number of each kind of guess, short of the best against that seat.
GUESSES = ((9, "A fine guess"), (4, "A fair guess"), (0, "A poor guess"))
# The most that a knight can need and still call it "only".
EASY_NEED = 10
# Two names longer than this together need smaller lettering.
LONG_NAMES = 32
FELL = "{Foe} fell!"
WON_HOW = {
    Reason.UNCONSCIOUS: ": {foe} could not ride on",
    Reason.POINTS: " on points",
    Reason.LOT: " by lot",
    Reason.YIELD: ": {foe} yielded",
    Reason.FORFEIT: ": {foe} forfeited",
    Reason.DECLARED: ", by the DM's word",
}


@dataclass(frozen=True)
class Bar:
    """One side of a contest in Birthright. `score` is None where the check failed, or the sums are withheld."""

    label: str
    die: int
    score: int | None = None
    note: str = ""


@dataclass
class Blow:
    """One knight's lance in a ride."""

    side: Side
    knight: Seen
    title: Voiced
    match: str = ""
    aim: Aim | None = None
    against: Position | None = None
    need: Need | None = None
    # The d20, or in Birthright the initiative.
    die: int | None = None
    initiative: str = ""
    contest: list[Bar] = field(default_factory=list)
    strikes_back: bool = False
    unhorses: bool = False
    sentence: Voiced = field(default_factory=dict)


class Beats:
    def __init__(self, ride: Ride, riders: Mapping[Side, Seen], *, sums: bool) -> None:
        self.ride, self.riders, self.sums = ride, riders, sums

    @property
    def blows(self) -> list[Blow]:
        return [self._blow(side) for side in Side]

    @property
    def has_long_names(self) -> bool:
        return sum(map(len, short_names(self.riders).values())) > LONG_NAMES

    @property
    def toll(self) -> list[Voiced]:
        """What the ride cost, and whatever else the blows' own sentences leave out."""
        said = ((self._cost(event), getattr(event, "side", Side.A)) for event in self.ride.happenings)
        return [voiced(sentence, side, self.riders) for sentence, side in said if sentence]

    def _find(self, kind: type[Kind], side: Side) -> Kind | None:
        found = (each for each in self.ride.happenings if isinstance(each, kind) and vars(each)["side"] == side)
        return next(found, None)

    def _blow(self, side: Side) -> Blow:
        blow = Blow(side, self.riders[side], voiced("{Knights} lance", side, self.riders))
        blow.unhorses = bool(self._find(ev.Unhorsed, side.other))
        if (own := self._find(ev.Picked, side)) and (foes := self._find(ev.Picked, side.other)):
            blow.aim, blow.against = Aim(own.aim), Position(foes.position)
            blow.match = f"aims {PLAIN_WORDS[blow.aim]}, against {blow.against.label}{herald.stand_in(self.ride, side)}"
        if strike := self._find(ev.Strike, side):
            blow.die, blow.need = strike.die, strike_need(strike) if self.sums else None
            sentence = self._struck(strike)
        elif cell := self._find(ev.CellRead, side):
            sentence = _read_off(cell)
        elif initiative := self._find(ev.Initiative, side):
            sentence = self._contested(blow, initiative)
        else:
            sentence = "{Knight} unhorsed {foe}!" if blow.unhorses else "{Foe} stayed in the saddle."
        blow.sentence = voiced(sentence, side, self.riders)
        return blow

    def _struck(self, strike: ev.Strike) -> str:
        at_the_helm = (strike.aim, strike.against) == STARRED_CELL
        best = max(row[strike.against - 1] for row in BASE_NUMBERS.values())
        guess = next(words for least, words in GUESSES if strike.base >= least)
        guess = "A perfect guess" if strike.base == best else "A long shot" if at_the_helm else guess
        unhorses, least = "U" in strike.result, least_to_unhorse(strike)
        fell_short = {"M": "A miss.", "G": "It glanced off.", "B": "A hard blow, but no fall."}.get(strike.result)
        if at_the_helm and strike.result in ("G", "B"):
            fell_short = "It hit the helm."
        if not self.sums:
            luck = f"and {{knight}} rolled {strike.die}"
        elif least > 20:
            luck = f"and no roll could unhorse: {{knight}} rolled {strike.die}"
        elif least <= 1:
            luck = f"and any roll would do: {{knight}} rolled {strike.die}"
        else:
            easy = least <= EASY_NEED
            turn = "and" if easy == unhorses else "but"
            luck = f"so {{knight}} needed {'only ' * easy}{least}, {turn} rolled {strike.die}"
            # Levels and magic can outweigh the guess, and then the need does not follow from it.
            if easy != (strike.base >= GUESSES[0][0]):
                luck = f"and with levels and gear {luck.removeprefix('so ')}"
        return f"{guess}, {luck}. {fell_short or FELL}"

    def _contested(self, blow: Blow, initiative: ev.Initiative) -> str:
        side = blow.side
        attack, defence = self._find(ev.Attack, side), self._find(ev.Defence, side.other)
        foes = self._find(ev.Initiative, side.other)
        assert foes
        blow.die, blow.strikes_back = initiative.die, initiative.total < foes.total
        blow.initiative = (
            "a tie" if initiative.total == foes.total else "goes last" if blow.strikes_back else "goes first"
        )
        blow.match = "initiative"
        if self.sums:
            blow.match = f"initiative {initiative.total - initiative.die:+}"
            blow.need = attack_need(self.ride.after[side].sheet.strength)
        if not attack or not defence:
            return "{Knight} lost the initiative, and fell before striking a blow."
        blow.contest = [self._bar("Attack", attack), self._bar("Defence", defence)]
        if not attack.succeeded:
            needed = f"needed {attack.strength} or under, but " * self.sums
            return f"{{Knight}} {needed}rolled {attack.die}. A miss."
        if not self.sums:
            ending = FELL if blow.unhorses else "No fall."
            return f"{{Knight}} hit with {attack.die}, and {{foe}} rolled {defence.die}. {ending}"
        if not defence.succeeded:
            return f"{{Knight}} hit, and {{foe}} rolled {defence.die}, too high to hold on, and fell!"
        if blow.unhorses:
            tie = ", as a tie goes to the lance" * (attack.score == defence.score)
            return f"{{Knight}} hit, and won the contest {attack.score} to {defence.score}{tie}. {FELL}"
        return f"{{Knight}} hit, but {{foe}} held on with the higher score, {defence.score} to {attack.score}."

    def _bar(self, label: str, check: ev.Attack | ev.Defence) -> Bar:
        if not self.sums:
            return Bar(label, check.die)
        if check.succeeded:
            return Bar(label, check.die, check.score, f"scores {check.score}")
        return Bar(label, check.die, note="too high")

    def _cost(self, event: ev.Event) -> str:
        match event:
            case ev.LanceBroke(bonus_lost=bonus) if not self._find(ev.CellRead, event.side):
                return "{Knights} magic lance broke." if bonus and self.sums else "{Knights} lance broke."
            case ev.HelmStruck(helm="fragile"):
                return "{Knights} helm shattered."
            case ev.Wounded() if self.riders[event.side].open_sheet:
                return f"{{Knight}} lost {event.damage} hit point{'s' * (event.damage != 1)}."
            case ev.Wounded():
                return "{Knight} took a bruise." if event.cause == "lance" else "{Knight} took a wound."
            case ev.Scored(letter="I"):
                return f"An injury cost {{knight}} {-event.change} points."
            case ev.KnockedOut():
                return "{Knight} blacked out."
            case ev.Killed():
                return "{Knight} died."
            case ev.JoustLevel():
                return f"Joust {event.joust} ended level, at {event.points} points each."
            case ev.LotCast():
                return "The heralds cast a lot, and it fell to {knight}."
        return ""


def verdict(outcome: Outcome, riders: Mapping[Side, Seen]) -> Voiced:
    if not outcome.winner:
        return dict.fromkeys([ONLOOKER, *Side], herald.verdict(outcome, riders))
    return voiced(f"{{Knight}} won the bout{WON_HOW.get(outcome.reason, '')}.", outcome.winner, riders)


def _read_off(cell: ev.CellRead) -> str:
    """Chainmail has no luck, so a wrong guess is told beside a right one."""
    points = f"{sum(ATTACKER_POINTS.get(letter, 0) for letter in cell.letters):+}"
    if "U" in cell.letters:
        lance = ", less 1 for a broken lance" * ("B" in cell.letters)
        return f"The right guess: {{knight}} unhorsed {{foe}}, for {ATTACKER_POINTS['U']} points{lance}."
    right = next(PLAIN_WORDS[aim] for aim, row in CELLS.items() if "U" in row[cell.against - 1])
    if "H" in cell.letters:
        return f"A good guess: {{knight}} struck the helm, for {points}. Aiming {right} would have unhorsed."
    deed = {"M": "missed", "G": "glanced off", "B": f"broke, for {points}"}[cell.letters]
    return f"A wrong guess: {{knights}} lance {deed}. Aiming {right} would have unhorsed."
