"""A format answers for itself: who may enter, when it is over, and how it is drawn and told.

`FormatRules` has an elimination's answers. Another format overrides those that differ, and joins `FORMATS`.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from django import forms

from rules.draws import Draw, Format, Match, Pairing, Plan, default_swiss_rounds
from rules.draws.plan import FIELDS
from tournaments.bouts.models import Bout
from tournaments.bouts.visibility import Seen
from tournaments.campaigns.access import Person
from tournaments.core.live import Region
from tournaments.tourneys.models import Tournament
from tournaments.tourneys.rulings import Rulings

Knights = Mapping[int, Seen]


@dataclass(frozen=True)
class Headline:
    """One knight who leads a tourney's pages and the table screen, in place of its rounds."""

    knight: Seen | None
    title: str
    tally: str
    terms: str


class FormatRules:
    # Whether who meets whom follows from the seeds and the results. Otherwise the DM names knights as they come.
    has_a_draw: ClassVar[bool] = True
    # Whether its pages lead with standings, and not with a tree.
    is_league: ClassVar[bool] = False
    stages_every_bout: ClassVar[bool] = False
    # So many of the first seeds stay where they are when the rest are drawn.
    fixed_seeds: ClassVar[int] = 0
    # With a title, its bouts are listed under that, and not round by round.
    list_title: ClassVar[str] = ""
    # Its part of the form for a tourney's terms, as the partials that drafts/terms.html names.
    form_template: ClassVar[str] = ""
    # Values for its own terms where nobody is asked, as in a simulation.
    usual_terms: ClassVar[Mapping[str, Any]] = {}

    def __init__(self, tournament: Tournament) -> None:
        self.tournament = tournament

    # Who may enter

    @classmethod
    def terms_fields(cls) -> dict[str, forms.Field]:
        """For those fields of `Tournament` that only this format sets."""
        return {}

    @classmethod
    def entry_fields(cls, likely_knight: str) -> dict[str, forms.Field]:
        """With no draw, what a new tourney's form asks in place of the field of knights."""
        return {}

    @classmethod
    def entry_faults(cls, entry: Mapping[str, Any]) -> dict[str, str]:
        return {}

    def begin(self, entry: Mapping[str, Any], *, remember: bool) -> Bout | None:
        """With no draw, store the new tourney. Returns its first bout, if that could be called."""
        raise NotImplementedError

    @property
    def fewest_in_words(self) -> str:
        return f"{FIELDS[Format(self.tournament.format)][1]} knights"

    def prepare_to_open(self, size: int) -> None:
        """Set whatever is fixed once the field is. The caller saves it."""

    @property
    def has_rounds_to_pair(self) -> bool:
        """While it has, it takes late entrants."""
        return False

    # How it is drawn, and when it is over

    def plan(self, size: int) -> Plan:
        """`size` is the number of entrants."""
        stored, rulings = self.tournament, Rulings.from_data(self.tournament.rulings)
        return Plan(
            Format(stored.format),
            size - rulings.outsiders,
            stored.third_place,
            stored.swiss_rounds,
            tuple(tuple(Pairing(*pairing) for pairing in announced) for announced in stored.pairings),
            tuple(stored.play_off),
            stored.groups,
            stored.knockout,
            **vars(rulings),
        )

    @property
    def seeds_rank(self) -> bool:
        """Whether a better seed was meant for a better knight."""
        return self.has_a_draw and not self.tournament.random_seeds

    def round_to_come(self, draw: Draw) -> int | None:
        """While no bout is ready, the number of the round that has yet to be drawn."""
        return None

    def may_ride_again(self, draw: Draw) -> set[int]:
        """With no draw, those who may be given a bout beyond the ones that are known."""
        return set()

    def end(self, person: Person) -> None:
        """With no draw, it is over only when someone says so."""
        raise NotImplementedError

    @classmethod
    def controls_after(cls, joust: Bout) -> list[Region]:
        """On a single bout's page, the DM's way to go on from it into a tourney of this format."""
        return []

    def controls(self, bout_id: int | None = None) -> list[Region]:
        """The DM's, on the console or on a bout's page. Their slot is `format_controls`."""
        return []

    # How it is told

    @property
    def in_words(self) -> str:
        return self.tournament.get_format_display() + self.tournament.knockout_in_words

    @property
    def seeds_note(self) -> str:
        return ""

    def headline(self, draw: Draw, knights: Knights) -> Headline | None:
        return None

    def outlook(self, draw: Draw, seed: int) -> str:
        """What to tell a knight who has no bout in the draw, if they may yet get one."""
        return "You wait to learn who goes through to the knockout." if draw.awaits_the_cut else ""

    def opening(self, draw: Draw, knights: Knights, rules: str) -> str:
        """The first words of its chronicle."""
        field = f"{draw.plan.size} knights{self.tournament.knockout_in_words}"
        return f"{FIELDS[draw.plan.format][0]} of {field}, who ride under {rules}."

    def walkover(self, match: Match, knights: Knights) -> str:
        assert match.a
        assert match.b
        if not match.winner:
            return f"Neither {knights[match.a].name} nor {knights[match.b].name} comes to the lists."
        absent = knights[match.b if match.winner == match.a else match.a]
        return f"{absent.name} does not ride, and {knights[match.winner].name} has a walkover."

    def exported(self, draw: Draw) -> dict[str, Any]:
        """Its own keys in a tourney's export."""
        return {}


class League(FormatRules):
    is_league = True


class Swiss(League):
    def prepare_to_open(self, size: int) -> None:
        self.tournament.swiss_rounds = self.tournament.swiss_rounds or default_swiss_rounds(size)

    @property
    def has_rounds_to_pair(self) -> bool:
        return len(self.tournament.pairings) < (self.tournament.swiss_rounds or 0)

    def round_to_come(self, draw: Draw) -> int | None:
        return len(self.tournament.pairings) + 1 if draw.needs_pairing else None

    def outlook(self, draw: Draw, seed: int) -> str:
        return "You wait for the next round to be paired." if self.has_rounds_to_pair else super().outlook(draw, seed)


# A format with an app of its own adds itself when that app is ready.
FORMATS: dict[str, type[FormatRules]] = {
    Format.SINGLE: FormatRules,
    Format.DOUBLE: FormatRules,
    Format.ROUND_ROBIN: League,
    Format.SWISS: Swiss,
}


def format_of(tournament: Tournament) -> FormatRules:
    return FORMATS[tournament.format](tournament)
