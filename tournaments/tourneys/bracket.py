"""A tourney laid out for the eye: its bracket, standings, podium and log, as one viewer may see them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from typing import Any

from django.urls import reverse
from django.utils.functional import cached_property
from django.utils.text import get_text_list

from rules.draws import Format, Match, Stage, Standing, Status
from rules.draws.draw import UNDECIDED
from rules.draws.groups import group_name
from tournaments.bouts.visibility import Seen
from tournaments.tourneys.details import Boon, BoutIntervention, Cry
from tournaments.tourneys.progress import TourneyState

SECTIONS = {
    Stage.LOSERS: "The losers' bracket",
    Stage.FINAL: "The final",
    Stage.PLAY_OFF: "The play-off",
    Stage.KNOCKOUT: "The knockout",
    Stage.CHALLENGE: "After the final",
}
ENDINGS = {"forfeit": "By forfeit", "yield": "Yielded", "declared": "Declared", "death": "A death", "lot": "By lot"}
LOG_LENGTH = 40
RIDING_LISTED = 4
MOST_ON_A_STEP = 4


@dataclass(frozen=True)
class Slot:
    seed: int | None
    knight: Seen | None
    placeholder: str
    # won, lost or empty
    fate: str
    # Why the knight rides no more, if this is where that shows.
    out: str


@dataclass(frozen=True)
class Card:
    match: Match
    slots: tuple[Slot, Slot]
    url: str
    riding: bool
    caption: str


@dataclass(frozen=True, eq=False)
class RoundColumn:
    """One round."""

    title: str
    # How its bouts lead to the next round's: joins, across or empty.
    lead: str
    cards: list[Card]

    @property
    def bouts(self) -> list[Card]:
        """Its cards, without the byes."""
        return [card for card in self.cards if card.match.number]

    @property
    def undecided(self) -> bool:
        return any(card.match.status in UNDECIDED for card in self.cards)


@lru_cache(maxsize=1024)  # Reversing is most of a card's cost.
def bout_url(campaign_id: int, bout_id: int) -> str:
    return reverse("bout", args=[campaign_id, bout_id])


class BracketLayout:
    def __init__(self, tourney: TourneyState, *, for_dm: bool, linked: bool = True) -> None:
        self.tourney, self.tournament, self.draw = tourney, tourney.tournament, tourney.draw
        self.for_dm, self.linked = for_dm, linked
        self.knights = tourney.seen(for_dm=for_dm)
        self.format, self.is_league = tourney.format, tourney.format.is_league
        self.headline = self.format.headline(self.draw, self.knights)
        self.has_knockout = bool(self.tournament.knockout)

    @cached_property
    def sections(self) -> list[dict[str, Any]]:
        sections = []
        for stage, grouped in groupby(self.draw.rounds, key=lambda round: round.stage):
            rounds = list(grouped)
            # Where a round is as wide as the next, each bout leads straight across instead of joining another.
            widths = [len(round.matches) for round in rounds]
            leads = [
                "" if not after else "joins" if after < width else "across"
                for width, after in zip(widths, [*widths[1:], 0], strict=True)
            ]
            columns = [
                RoundColumn(round.title, lead, [self._card(match) for match in round.matches])
                for round, lead in zip(rounds, leads, strict=True)
            ]
            if self.format.list_title:
                columns = [RoundColumn(self.format.list_title, "", [card for each in columns for card in each.cards])]
            section = {"title": SECTIONS.get(stage, ""), "stage": stage, "is_tree": self._is_tree(stage)}
            noted = [match for round in rounds for match in round.matches if match.note]
            sections.append(section | {"columns": columns, "noted": noted})
        return sections

    def _is_tree(self, stage: Stage) -> bool:
        if stage == Stage.PLAY_OFF:
            return not self.has_knockout
        return stage != Stage.CHALLENGE and (stage != Stage.MAIN or not self.is_league)

    @property
    def the_league(self) -> list[dict[str, Any]]:
        return [section for section in self.sections if section["stage"] == Stage.MAIN]

    @property
    def after_the_league(self) -> list[dict[str, Any]]:
        return [section for section in self.sections if section["stage"] != Stage.MAIN]

    @cached_property
    def _last_matches(self) -> dict[int | None, Match]:
        return {seed: match for match in self.draw.matches.values() for seed in (match.a, match.b)}

    def _card(self, match: Match) -> Card:
        meeting = self.tourney.meetings.get(match.key)
        riding = match.key in self.tourney.riding
        decided = match.status in (Status.RIDDEN, Status.WALKOVER)

        def slot(seed: int | None, placeholder: str) -> Slot:
            fate = "" if not decided else "won" if seed == match.winner else "lost"
            if not seed:
                return Slot(None, None, placeholder, fate, "")
            rode_on = match.status in (Status.RIDDEN, Status.BYE) and match is not self._last_matches[seed]
            out = "" if rode_on else self.tourney.states[seed].out_as
            return Slot(seed, self.knights[seed], placeholder, fate, out)

        url = ""
        if meeting and meeting.bout_id and self.linked:
            url = bout_url(self.tournament.campaign_id, meeting.bout_id)
        ending = ENDINGS.get(meeting.reason, "") if meeting and decided else ""
        caption = "Riding now" if riding else "Walkover" if match.status == Status.WALKOVER else ending
        if match.stage == Stage.MAIN and (group := self.draw.group_of.get(match.a or 0)):
            caption = " · ".join(filter(None, (caption, group_name(group))))
        return Card(match, (slot(match.a, match.a_from), slot(match.b, match.b_from)), url, riding, caption)

    @cached_property
    def standings(self) -> list[dict[str, Any]]:
        challengers = {each.seed for each in self.draw.plan.challenges}
        by_wins = self.is_league and not self.has_knockout
        return list(self._rows(self.draw.standings, explains=lambda each: by_wins or each.seed in challengers))

    def _rows(self, table: list[Standing], explains: Callable[[Standing], bool]) -> Iterator[dict[str, Any]]:
        """Knights who share a place for one reason have it said once."""
        said = None
        for each in table:
            row = {"standing": each, "knight": self.knights[each.seed], "state": self.tourney.states[each.seed]}
            row |= {"through": False, "why": None}
            if explains(each) and said != (each.place, each.why):
                said, row["why"] = (each.place, each.why), each.why
            yield row

    @cached_property
    def tables(self) -> list[dict[str, Any]]:
        """The standings that decide who goes through to a knockout: the league's, or each group's."""
        league = "The round robin" if self.tournament.format == Format.ROUND_ROBIN else "The Swiss rounds"
        return [
            {
                "title": group_name(group) if self.draw.group_of else league,
                "rows": [
                    row | {"through": row["standing"].seed in self.draw.qualified}
                    for row in self._rows(table, explains=lambda each: each.wins + each.losses > 0)
                ],
            }
            for group, table in enumerate(self.draw.tables, 1)
        ]

    @property
    def who_goes_through(self) -> str:
        groups, (each, spare) = self.tournament.groups, divmod(self.tournament.knockout, self.tournament.groups)
        best = "winner" if each == 1 else f"top {each}"
        who = f"The {best} of each group" if groups > 1 else f"The {best}"
        if spare:
            who += f", and the best {spare if spare > 1 else 'one'} of the rest,"
        return f"{who} {'goes' if each == 1 and not spare else 'go'} through to the knockout."

    @property
    def podium(self) -> list[dict[str, Any]]:
        """The first three places, once every bout is told. A lower place that many share is left off."""
        if not self.draw.finished:
            return []
        # A challenger who came for nothing comes last, which in a small field would be a step.
        placed = [row for row in self.standings if row["standing"].seed <= self.draw.plan.size or row["standing"].wins]
        places = [(place, list(rows)) for place, rows in groupby(placed, lambda row: row["standing"].place)]
        return [
            {"place": place, "knights": [row["knight"] for row in rows]}
            for place, rows in places
            if place <= 3 and (len(rows) <= MOST_ON_A_STEP or (place == 1 and self.draw.play_off_offer))
        ]

    @property
    def verdict(self) -> str:
        """How a finished tourney ended."""
        if self.champion:
            return f"{self.champion.name} is champion!"
        if not self.draw.play_off_offer:
            return "The tourney ends with no champion"
        names = [row["knight"].name for row in self.standings if row["standing"].place == 1]
        sharers = get_text_list([*names], "and") if len(names) <= MOST_ON_A_STEP else f"{len(names)} knights"
        return f"First place is shared by {sharers}"

    @property
    def next_card(self) -> Card | None:
        return next(map(self._card, self.tourney.uncalled), None)

    @property
    def riding(self) -> list[Card]:
        return [self._card(self.draw.matches[key]) for key in list(self.tourney.riding)[:RIDING_LISTED]]

    @property
    def champion(self) -> Seen | None:
        return self.knights[self.draw.champion] if self.draw.champion else None

    @cached_property
    def log(self) -> list[dict[str, Any]]:
        """What the DM did by hand, newest first."""
        seeds = {entrant.pk: seed for seed, entrant in self.tourney.entrants.items()}
        meetings = {meeting.bout_id: meeting for meeting in self.tourney.meetings.values() if meeting.bout_id}
        entries = []
        for each in reversed(self.tourney.interventions):
            secret = isinstance(each.what, Boon) and each.what.secret
            if secret and not self.for_dm:
                continue
            about = self.knights[seeds[each.entrant_id]].name if each.entrant_id else ""
            if meeting := meetings.get(each.bout_id or 0):
                about = f"{self.knights[meeting.a].name} against {self.knights[meeting.b].name}:"
            elif each.bout_id and not about:
                about = "In a voided bout:"
            entries.append(
                {
                    "about": about,
                    "text": each.text,
                    "is_cry": isinstance(each.what, Cry),
                    "is_on_a_bout": isinstance(each.what, BoutIntervention),
                    "secret": secret,
                    "at": each.made_at,
                }
            )
        return entries[:LOG_LENGTH]
