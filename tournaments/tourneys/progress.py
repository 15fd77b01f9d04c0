"""A tourney as it stands at one moment, derived from its seeds, its told results and the DM's interventions."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from typing import Any, NamedTuple, Self

from rules.draws import Draw, Match, Result, derive
from rules.sheet import Helm, Sheet
from rules.state import Side
from tournaments.bouts.models import Rider
from tournaments.bouts.sight import Seen, seen_as
from tournaments.core.live import Moment
from tournaments.tourneys.models import Entrant, Fixture, Intervention, Tournament


class Meeting(NamedTuple):
    """A standing fixture with the little of its bout that a bracket needs. Model instances cost too much here."""

    pk: int
    match_key: str
    a: int
    b: int
    walkover_winner: int | None
    bout_id: int | None
    winning_side: str
    reason: str
    called_tick: int
    over_at: datetime | None

    @property
    def result(self) -> Result:
        if not self.bout_id:
            return Result(self.a, self.b, self.walkover_winner, walkover=True)
        return Result(self.a, self.b, {"a": self.a, "b": self.b}.get(self.winning_side))


class Aftermath(NamedTuple):
    hp: int
    died: bool
    lance_lost: bool
    helm_lost: bool


@dataclass
class Fettle:
    """How an entrant is now: their sheet after the tourney's wounds and mending."""

    entrant: Entrant
    changes: dict[str, Any] = field(default_factory=dict)
    dead: bool = False
    withdrawal: Intervention | None = None
    # Given since their last bout was called, and so for the next one.
    boon: Intervention | None = None

    @cached_property
    def sheet(self) -> Sheet:
        return replace(self.entrant.sheet, **self.changes)

    @property
    def is_out(self) -> bool:
        return self.dead or self.withdrawal is not None

    @property
    def is_down(self) -> bool:
        """At 0 hit points, and so unable to start a bout until healed."""
        return not self.is_out and self.sheet.hp == 0

    def suffer(self, aftermath: Aftermath, *, wounds_carry: bool) -> None:
        self.dead = aftermath.died
        self.changes["hp"] = aftermath.hp if wounds_carry or aftermath.died else self.entrant.max_hp
        if aftermath.lance_lost:
            self.changes["lance_bonus"] = 0
        if aftermath.helm_lost:
            self.changes["helm"] = Helm.NONE

    def undergo(self, intervention: Intervention) -> None:
        match intervention.kind:
            case Intervention.Kind.MEND:
                self.changes |= {
                    name: Helm(value) if name == "helm" else value for name, value in intervention.details.items()
                }
                self.dead = self.dead and not intervention.details.get("hp")
            case Intervention.Kind.BOON:
                self.boon = intervention
            case Intervention.Kind.WITHDRAW:
                self.withdrawal = intervention
            case Intervention.Kind.REINSTATE:
                self.withdrawal = None


@dataclass
class Tourney:
    tournament: Tournament
    moment: Moment
    entrants: dict[int, Entrant] = field(default_factory=dict)
    meetings: dict[str, Meeting] = field(default_factory=dict)
    interventions: list[Intervention] = field(default_factory=list)
    aftermaths: dict[tuple[int, str], Aftermath] = field(default_factory=dict)

    @classmethod
    def of(cls, tournament: Tournament, moment: Moment | None = None) -> Self:
        return cls.of_each([tournament], moment or Moment())[0]

    @classmethod
    def of_each(cls, tournaments: Iterable[Tournament], moment: Moment) -> list[Self]:
        """Four queries, however many tourneys and knights there are."""
        found = {tournament.pk: cls(tournament, moment) for tournament in tournaments}
        for entrant in Entrant.objects.filter(tournament__in=found).select_related("knight"):
            found[entrant.tournament_id].entrants[entrant.seed] = entrant
        for tournament_id, *columns in Fixture.objects.filter(tournament__in=found, voided=False).values_list(
            *("tournament", "pk", "match_key", "a", "b", "walkover_winner"),
            *("bout", "bout__winner", "bout__reason", "bout__called_tick", "bout__over_at"),
        ):
            meeting = Meeting(*columns)
            found[tournament_id].meetings[meeting.match_key] = meeting
        riders = Rider.objects.filter(bout__fixture__tournament__in=found, hp_after__isnull=False).order_by()
        for tournament_id, bout_id, side, *columns in riders.values_list(
            "bout__fixture__tournament", "bout", "side", "hp_after", "died", "lance_lost", "helm_lost"
        ):
            found[tournament_id].aftermaths[bout_id, side] = Aftermath(*columns)
        for intervention in Intervention.objects.filter(tournament__in=found, voided=False):
            assert intervention.tournament_id
            found[intervention.tournament_id].interventions.append(intervention)
        return list(found.values())

    @cached_property
    def riding(self) -> dict[str, Meeting]:
        """The bouts that have been called, and whose result nobody has yet been told."""
        return {
            key: each for key, each in self.meetings.items() if each.bout_id and not self.moment.is_past(each.over_at)
        }

    @cached_property
    def riding_seeds(self) -> set[int]:
        return {seed for meeting in self.riding.values() for seed in (meeting.a, meeting.b)}

    @cached_property
    def fettles(self) -> dict[int, Fettle]:
        seeds = {entrant.pk: seed for seed, entrant in self.entrants.items()}
        history: dict[int, list[tuple[int, Intervention | tuple[Meeting, Side]]]] = defaultdict(list)
        for meeting in self.meetings.values():
            if meeting.bout_id:
                history[meeting.a].append((meeting.called_tick, (meeting, Side.A)))
                history[meeting.b].append((meeting.called_tick, (meeting, Side.B)))
        for intervention in self.interventions:
            if intervention.entrant_id:
                history[seeds[intervention.entrant_id]].append((intervention.tick, intervention))
        fettles = {seed: Fettle(entrant) for seed, entrant in self.entrants.items()}
        for seed, fettle in fettles.items():
            for _, happening in sorted(history[seed], key=lambda entry: entry[0]):
                if isinstance(happening, Intervention):
                    fettle.undergo(happening)
                    continue
                meeting, side = happening
                fettle.boon = None
                if meeting.match_key not in self.riding and (
                    after := self.aftermaths.get((meeting.bout_id or 0, side))
                ):
                    fettle.suffer(after, wounds_carry=self.tournament.wounds_carry)
        return fettles

    @cached_property
    def withdrawn(self) -> set[int]:
        return {seed for seed, fettle in self.fettles.items() if fettle.is_out} - self.riding_seeds

    @cached_property
    def draw(self) -> Draw:
        results = {key: meeting.result for key, meeting in self.meetings.items() if key not in self.riding}
        return derive(self.tournament.plan(len(self.entrants)), results, self.withdrawn)

    @cached_property
    def uncalled(self) -> list[Match]:
        return [match for match in self.draw.ready if match.key not in self.meetings]

    def callable_now(self, busy_knights: set[int]) -> list[Match]:
        """In order of play, the bouts that could all be called now with nobody riding twice."""
        engaged = {seed for seed, entrant in self.entrants.items() if entrant.knight_id in busy_knights}
        engaged |= self.riding_seeds
        matches = []
        for match in self.uncalled:
            if not any(seed in engaged or self.fettles[seed].is_down for seed in seeds_of(match)):
                matches.append(match)
                engaged |= set(seeds_of(match))
        return matches

    def is_the_sites(self, match: Match) -> bool:
        return all(self.entrants[seed].knight.is_site for seed in seeds_of(match))

    def seen(self, *, for_dm: bool) -> dict[int, Seen]:
        return {
            seed: seen_as(entrant.name, entrant.knight.arms, entrant.alias, entrant.knight_id, for_dm=for_dm)
            for seed, entrant in self.entrants.items()
        }


def seeds_of(match: Match) -> tuple[int, int]:
    """The two knights of a match that has both."""
    assert match.a
    assert match.b
    return match.a, match.b
