"""What each knight is owed or owes. It is derived from the told results and the victors' choices."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.template.defaultfilters import pluralize
from django.utils.functional import cached_property

from rules.draws import Status
from rules.spoils import prize_shares, renown_of_places
from rules.state import Reason
from tournaments.bouts.visibility import Seen
from tournaments.tourneys.models import RansomChoice
from tournaments.tourneys.progress import TourneyState


@dataclass(frozen=True)
class Ransom:
    """What one defeat costs, unless the victor shows mercy."""

    bout_id: int
    side: str
    title: str
    winner: int
    loser: int
    victor: Seen
    vanquished: Seen
    # None where it would tell the viewer the level under a mask.
    sum: int | None
    sum_in_words: str
    mercy: bool
    chosen_at: datetime | None
    # The victor's own player, if they have yet to choose. Until then it is taken, as it is for a dealt knight.
    chooser_id: int | None

    def __str__(self) -> str:
        if self.mercy:
            return f"{self.victor.name} shows mercy to {self.vanquished.name}."
        return f"{self.victor.name} takes {self.sum_in_words} from {self.vanquished.name}."


@dataclass
class Account:
    seed: int
    knight: Seen
    coin: str
    prize: int = 0
    won: int = 0
    lost: int = 0
    mercies: int = 0
    spared: int = 0
    # The ransoms, won or lost, whose sums the viewer may not see. They are not in the other figures.
    sealed: int = 0

    @property
    def net(self) -> int:
        return self.prize + self.won - self.lost

    @property
    def balance(self) -> str:
        if not self.net:
            return "has no known sum to settle" if self.sealed else "owes nothing"
        return f"{'is owed' if self.net > 0 else 'owes'} {abs(self.net):,} {self.coin}"

    @property
    def items(self) -> str:
        """How the balance comes about. Empty for a knight who has had no part in the spoils."""
        parts = [
            (self.prize, f"a prize of {self.prize:,}"),
            (self.won, f"{self.won:,} won in ransom"),
            (self.lost, f"{self.lost:,} lost in ransom"),
            (self.sealed, f"{self.sealed} sealed ransom{pluralize(self.sealed)} not counted"),
            (self.mercies, f"showed mercy {_times(self.mercies)}"),
            (self.spared, f"was spared {_times(self.spared)}"),
        ]
        return ", ".join(words for count, words in parts if count)


def _times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count} times")


class Spoils:
    """One tourney's, as a DM or a player may see them."""

    def __init__(self, tourney: TourneyState, *, for_dm: bool) -> None:
        self.tourney, self.tournament, self.for_dm = tourney, tourney.tournament, for_dm

    @cached_property
    def knights(self) -> dict[int, Seen]:
        return self.tourney.seen(for_dm=self.for_dm)

    @cached_property
    def ransoms(self) -> list[Ransom]:
        """In the order of play. A walkover, a forfeit and a bout that nobody won have none."""
        if not self.tournament.ransom:
            return []
        tourney, found = self.tourney, []
        choices = RansomChoice.objects.filter(bout__fixture__tournament=self.tournament)
        chosen = {(each.bout_id, each.side): each for each in choices}
        for key, match in tourney.draw.matches.items():
            if match.status != Status.RIDDEN or not match.winner or tourney.meetings[key].reason == Reason.FORFEIT:
                continue
            meeting = tourney.meetings[key]
            assert meeting.bout_id
            loser = meeting.b if match.winner == meeting.a else meeting.a
            amount, choice = self._sum_for(loser), chosen.get((meeting.bout_id, meeting.winning_side))
            found.append(
                Ransom(
                    meeting.bout_id,
                    meeting.winning_side,
                    match.title,
                    match.winner,
                    loser,
                    self.knights[match.winner],
                    self.knights[loser],
                    amount,
                    "a sealed sum" if amount is None else f"{amount:,} {self.tournament.coin}",
                    bool(choice and choice.mercy),
                    choice.made_at if choice else None,
                    None if choice else tourney.entrants[match.winner].knight.guest_id,
                )
            )
        return found

    def _sum_for(self, seed: int) -> int | None:
        entrant = self.tourney.entrants[seed]
        if not self.tournament.ransom_by_level:
            return self.tournament.ransom
        return None if entrant.alias and not self.for_dm else self.tournament.ransom * max(entrant.sheet.level, 1)

    @cached_property
    def _places(self) -> dict[int, int]:
        """Empty until the end, since a place is worth nothing before it is final."""
        draw = self.tourney.draw
        placed = [each for each in draw.standings if each.took_part or each.seed == draw.champion]
        places = {each.seed: each.place for each in placed} if draw.finished else {}
        # A challenger from outside who took no title is listed after the field, and has no place in it.
        field = places.keys() & set(draw.plan.seeds)
        last = max((places[seed] for seed in field - self.tourney.disqualified), default=1)
        return {seed: place for seed, place in places.items() if seed in field or place <= last}

    @cached_property
    def by_seed(self) -> dict[int, Account]:
        accounts = {seed: Account(seed, knight, self.tournament.coin) for seed, knight in self.knights.items()}
        for seed, prize in prize_shares(self.tournament.prizes, self._places, self.tourney.disqualified).items():
            accounts[seed].prize = prize
        for ransom in self.ransoms:
            winner, loser = accounts[ransom.winner], accounts[ransom.loser]
            if ransom.mercy:
                winner.mercies += 1
                loser.spared += 1
            elif ransom.sum is None:
                winner.sealed += 1
                loser.sealed += 1
            else:
                winner.won += ransom.sum
                loser.lost += ransom.sum
        return accounts

    @cached_property
    def accounts(self) -> list[Account]:
        """Those with something in them, the richest first."""
        if not self.tournament.has_spoils:
            return []
        return sorted((each for each in self.by_seed.values() if each.items), key=lambda each: -each.net)

    @property
    def notes(self) -> list[str]:
        """What could still change the sums."""
        # That a masked victor has a choice to make would show that a player wears the mask.
        open_to_choose = sum(
            bool(each.chooser_id) and (self.for_dm or not self.tourney.entrants[each.winner].alias)
            for each in self.ransoms
        )
        notes = [
            (self.tournament.prizes and not self.tourney.draw.finished, "The prizes are given when the tourney ends."),
            (open_to_choose, f"Mercy may yet be shown in {open_to_choose} bout{pluralize(open_to_choose)}."),
            (any(each.sealed for each in self.accounts), "A masked knight's ransom is sealed until the unmasking."),
        ]
        return [note for applies, note in notes if applies]

    def latest_mercy(self, lasts: timedelta) -> str:
        """In a sentence, for this long after it was shown."""
        shown = [(each.chosen_at, str(each)) for each in self.ransoms if each.mercy and each.chosen_at]
        return max(shown)[1] if shown and not self.tourney.moment.is_past(max(shown)[0] + lasts) else ""

    @cached_property
    def renown(self) -> Counter[int]:
        return Counter(renown_of_places(self._places)) + Counter(each.winner for each in self.ransoms if each.mercy)

    def to_data(self) -> list[dict[str, int]]:
        """For the export: an entry for each seed."""
        return [
            {"seed": seed, "prize": each.prize, "ransoms_won": each.won, "ransoms_lost": each.lost, "net": each.net}
            | {"mercies": each.mercies}
            | ({"ransoms_withheld": each.sealed} if each.sealed else {})
            for seed, each in self.by_seed.items()
        ]
