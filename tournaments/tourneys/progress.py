"""A tourney as it stands at one moment, derived from its seeds, its told results and the DM's interventions."""

from collections.abc import Callable, Iterable, Set
from copy import copy
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from itertools import chain
from typing import Any, NamedTuple, Self, TypeVar, cast

from django.db.models import BigIntegerField
from django.db.models.functions import Coalesce
from django.utils.functional import cached_property

from rules.draws import Draw, Match, Result, Stage
from rules.draws.derivation import derive_from_ledger
from rules.draws.ledger import Ledger
from rules.sheet import Helm, Sheet
from rules.state import Side
from tournaments.bouts.models import Rider
from tournaments.bouts.visibility import Seen, seen_as
from tournaments.campaigns import topics
from tournaments.core.live import Moment
from tournaments.core.refusals import NotFound
from tournaments.core.snapshot import snapshot
from tournaments.tourneys.details import Boon, BoutIntervention, Disqualified, Mended, Reinstated, TookBack, Withdrew
from tournaments.tourneys.formats import FormatRules, format_of
from tournaments.tourneys.models import Banner, Entrant, Fixture, Intervention, KeptPoint, Tournament, named_apart

Derived = TypeVar("Derived")

# A walkover has no bout, and so comes before every one that was called.
_CALLED_TICK = Coalesce("bout__called_tick", 0, output_field=BigIntegerField())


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
    banner_a: int | None = None
    banner_b: int | None = None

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
class EntrantState:
    """How an entrant is now: their sheet after the tourney's wounds and mending."""

    entrant: Entrant
    changes: dict[str, Any] = field(default_factory=dict)
    # The bout that killed them, until they are revived.
    slain_in: Meeting | None = None
    withdrawal: Intervention | None = None
    # Given since their last bout was called, and so for the next one, or else lasting. The extra ones come last.
    boons: list[Intervention] = field(default_factory=list)
    # The boons that they have carried into bouts, by the bout's id.
    boons_used: dict[int, list[Intervention]] = field(default_factory=dict)
    # What `changes` was as each of those bouts was called.
    changes_before: dict[int, dict[str, Any]] = field(default_factory=dict)

    @cached_property
    def sheet(self) -> Sheet:
        return replace(self.entrant.sheet, **self.changes) if self.changes else self.entrant.sheet

    @property
    def dead(self) -> bool:
        return self.slain_in is not None

    @property
    def disqualified(self) -> bool:
        return self.withdrawal is not None and isinstance(self.withdrawal.what, Disqualified)

    @property
    def out_as(self) -> str:
        """Why they are out, in words for a page. Empty for a knight who is not."""
        if self.disqualified:
            return "slain and disqualified" if self.dead else "disqualified"
        return "slain" if self.dead else "withdrawn" if self.withdrawal else ""

    @property
    def is_out(self) -> bool:
        return self.dead or self.withdrawal is not None

    @property
    def is_down(self) -> bool:
        """At 0 hit points, and so unable to start a bout until healed."""
        return not self.is_out and self.sheet.hp == 0

    @property
    def boon(self) -> Intervention | None:
        """The one that is not extra, which the DM's next replaces."""
        return next((each for each in self.boons if not each.as_boon.extra), None)

    @property
    def all_boons(self) -> list[Intervention]:
        """Those that they have ridden with, and those that wait."""
        return list(dict.fromkeys(chain(*self.boons_used.values(), self.boons)))

    @property
    def cheats(self) -> list[Intervention]:
        return [each for each in self.all_boons if each.as_boon.is_cheat]

    def use_boons(self, bout_id: int) -> None:
        self.boons_used[bout_id], self.changes_before[bout_id] = self.boons, dict(self.changes)
        self.boons = [each for each in self.boons if each.as_boon.lasting]

    def lose(self, boon: Intervention) -> None:
        self.boons = [each for each in self.boons if each is not boon]

    def die(self, meeting: Meeting, aftermath: Aftermath) -> None:
        self.slain_in, self.changes["hp"] = meeting, aftermath.hp

    def suffer(self, aftermath: Aftermath, *, wounds_carry: bool) -> None:
        if not self.dead:
            self.changes["hp"] = aftermath.hp if wounds_carry else self.entrant.max_hp
        if aftermath.lance_lost:
            self.changes["lance_bonus"] = 0
        if aftermath.helm_lost:
            self.changes["helm"] = Helm.NONE

    def undergo(self, intervention: Intervention) -> None:
        match intervention.what:
            case Mended(values):
                self.changes |= values
                if values.get("hp"):
                    self.slain_in = None
            case Boon(extra=True):
                self.boons.append(intervention)
            case Boon():
                self.boons = [intervention, *(each for each in self.boons if each.as_boon.extra)]
            case Withdrew():
                self.withdrawal = intervention
            case Reinstated():
                self.withdrawal = None


@dataclass
class TourneyState:
    tournament: Tournament
    moment: Moment
    entrants: dict[int, Entrant] = field(default_factory=dict)
    meetings: dict[str, Meeting] = field(default_factory=dict)
    interventions: list[Intervention] = field(default_factory=list)
    aftermaths: dict[tuple[int, str], Aftermath] = field(default_factory=dict)
    # The riders who carried a boon, by bout and side.
    aided: set[tuple[int, str]] = field(default_factory=set)
    banners: list[Banner] = field(default_factory=list)
    # By seed and match, the banner that keeps the point of a bye or a walkover.
    kept_points: dict[tuple[int, str], int | None] = field(default_factory=dict)
    _remembered: dict[Callable[..., Any], Any] = field(default_factory=dict, init=False, compare=False)

    @classmethod
    @snapshot()
    def of(cls, tournament: Tournament, moment: Moment | None = None) -> Self:
        """Four queries, however many knights there are, and two more for any banners."""
        tourney, pk = cls(tournament, moment or Moment()), tournament.pk
        entrants = Entrant.objects.filter(tournament=pk).select_related("knight")
        tourney.entrants = {entrant.seed: entrant for entrant in entrants}
        fixtures = Fixture.objects.filter(tournament=pk, voided=False).values_list(
            *("pk", "match_key", "a", "b", "walkover_winner"),
            *("bout", "bout__winner", "bout__reason", _CALLED_TICK, "bout__over_at"),
            *("banner_a", "banner_b"),
        )
        tourney.meetings = {each.match_key: each for each in map(Meeting._make, fixtures)}
        tourney.interventions = list(Intervention.objects.filter(tournament=pk, voided=False))
        riders = Rider.objects.filter(bout__fixture__tournament=pk).order_by()
        for bout_id, side, boon, hp, *losses in riders.values_list(
            "bout", "side", "boon", "hp_after", "died", "lance_lost", "helm_lost"
        ):
            if boon:
                tourney.aided.add((bout_id, side))
            if hp is not None:
                tourney.aftermaths[bout_id, side] = Aftermath(hp, *losses)
        if under_banners := [each for each in tourney.entrants.values() if each.banner_id]:
            tourney.banners = named_apart(Banner.objects.filter(tournament=pk).select_related("guest"))
            kept = KeptPoint.objects.filter(entrant__tournament=pk).values_list("entrant__seed", "match_key", "banner")
            tourney.kept_points = {(seed, key): banner_id for seed, key, banner_id in kept}
            banners: dict[int | None, Banner] = {banner.pk: banner for banner in tourney.banners}
            for entrant in under_banners:
                entrant.banner = banners.get(entrant.banner_id)
        return tourney

    @classmethod
    def shared(cls, tournament_id: int, moment: Moment) -> "TourneyState":
        """Read and derived once for all regions, and kept while bouts only ride on. It must not be modified."""
        stored, derived = moment.shared(_read_to_share, tournament_id, watches=topics.BETWEEN_RIDES)
        tourney = replace(stored, moment=moment)
        # Time changes nothing that is derived, but for which bouts have been told.
        untold = frozenset(tourney.riding)
        if untold not in derived:
            tourney.draw  # noqa: B018  (a copy has only what has been derived already)
            # The readings hold it, so it must not hold them: such a cycle would wait for a full collection.
            tourney.moment, derived[untold] = stored.moment, tourney
        tourney = copy(derived[untold])
        tourney.moment = moment
        return tourney

    def once(self, derive: Callable[["TourneyState"], Derived]) -> Derived:
        """Derive something from this state alone, once for all the regions that share it."""
        if derive not in self._remembered:
            self._remembered[derive] = derive(self)
        return cast(Derived, self._remembered[derive])

    @classmethod
    @snapshot()
    def of_each(cls, tournaments: Iterable[Tournament], moment: Moment) -> list[Self]:
        return [cls.of(tournament, moment) for tournament in tournaments]

    @property
    def format(self) -> FormatRules:
        return format_of(self.tournament)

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
    def states(self) -> dict[int, EntrantState]:
        states = {seed: EntrantState(entrant) for seed, entrant in self.entrants.items()}
        by_entrant = {state.entrant.pk: state for state in states.values()}
        history: list[tuple[int, Callable[[], None]]] = []
        for meeting in self.meetings.values():
            for seed, side in ((meeting.a, Side.A), (meeting.b, Side.B)):
                state, bout_id, called = states[seed], meeting.bout_id or 0, meeting.called_tick
                if (bout_id, side) in self.aided:
                    history.append((called, partial(state.use_boons, bout_id)))
                if meeting.match_key not in self.riding and (after := self.aftermaths.get((bout_id, side))):
                    history.append((called, partial(state.suffer, after, wounds_carry=self.tournament.wounds_carry)))
                    if after.died:
                        history.append((self._last_ridden_from(meeting), partial(state.die, meeting, after)))
        for intervention in self.interventions:
            if intervention.entrant_id:
                state = by_entrant[intervention.entrant_id]
                history.append((intervention.tick, partial(state.undergo, intervention)))
                if isinstance(intervention.what, Boon) and intervention.what.ended_tick:
                    history.append((intervention.what.ended_tick, partial(state.lose, intervention)))
        for _, happen in sorted(history, key=lambda entry: entry[0]):
            happen()
        return states

    def _last_ridden_from(self, meeting: Meeting) -> int:
        """The tick at which a bout was called or last reopened. Only a revival after that undoes a death in it."""
        interventions: list[Intervention] = []
        for each in self.interventions:
            if each.bout_id == meeting.bout_id and isinstance(each.what, BoutIntervention):
                interventions.append(each)
            elif each.bout_id == meeting.bout_id and isinstance(each.what, TookBack):
                del interventions[-1:]
        return max((each.tick for each in interventions if each.what.rides_again), default=meeting.called_tick)

    @cached_property
    def withdrawn(self) -> set[int]:
        return {seed for seed, state in self.states.items() if state.is_out} - self.riding_seeds

    @cached_property
    def disqualified(self) -> set[int]:
        return {seed for seed, state in self.states.items() if state.disqualified}

    @cached_property
    def draw(self) -> Draw:
        return self.draw_with(self.withdrawn, self.disqualified)

    def draw_with(self, withdrawn: Set[int], disqualified: Set[int]) -> Draw:
        """The draw as it would stand with these knights out."""
        results = {key: meeting.result for key, meeting in self.meetings.items() if key not in self.riding}
        riding = {key: (meeting.a, meeting.b) for key, meeting in self.riding.items()}
        plan = self.format.plan(len(self.entrants))
        if not self.is_past_the_league:
            plan = replace(plan, passed_over=None)
        return derive_from_ledger(plan, Ledger(results, withdrawn, disqualified, riding))

    @property
    def is_past_the_league(self) -> bool:
        """Whether a later bout stands. Until one does, a knight who withdraws gives up their place in a knockout."""
        return not all(key.startswith(Stage.MAIN) for key in self.meetings)

    @property
    def displaced(self) -> list[Meeting]:
        """The meetings that the draw has no place for. Only a state that is being tried out has any."""
        pairs = {key: (match.a, match.b) for key, match in self.draw.matches.items()}
        return [each for key, each in self.meetings.items() if pairs.get(key) != (each.a, each.b)]

    @property
    def last_result_at(self) -> datetime | None:
        """When its latest bout was told, or the DM cried an end."""
        times = [self.tournament.ended_at, *(each.over_at for each in self.meetings.values())]
        return max(filter(None, times), default=None)

    @property
    def has_places_to_fill(self) -> bool:
        """Whether a knight with no bout in the draw may yet be given one: by a pairing, or in the knockout."""
        return self.format.has_rounds_to_pair or self.draw.awaits_the_cut

    @property
    def reigning_champion(self) -> int | None:
        """The champion, who is still that while a challenger waits."""
        due = self.draw.ready[:1]
        return self.draw.standings[0].seed if due and due[0].stage is Stage.CHALLENGE else self.draw.champion

    @property
    def is_over(self) -> bool:
        """Finished, with no play-off that could still be ordered."""
        return self.draw.finished and not self.draw.play_off_offer

    @cached_property
    def slain(self) -> list[EntrantState]:
        """The latest first."""
        deaths = [
            (each.slain_in.over_at, each.slain_in.pk, seed) for seed, each in self.states.items() if each.slain_in
        ]
        return [self.states[seed] for *_, seed in sorted(deaths, reverse=True)]

    @cached_property
    def down(self) -> list[EntrantState]:
        """The knights at 0 hit points who have a bout to come."""
        to_ride = self.entrants.keys() if self.draw.needs_pairing else self.draw.still_to_ride - self.riding_seeds
        return [state for seed, state in self.states.items() if seed in to_ride and state.is_down]

    def is_badly_hurt(self, seed: int) -> bool:
        """At half their hit points or fewer, under rules in which that matters."""
        state = self.states[seed]
        if "hp" not in self.tournament.ruleset.sheet_fields or state.is_out:
            return False
        return 0 < 2 * state.sheet.hp <= state.sheet.max_hp

    @cached_property
    def uncalled(self) -> list[Match]:
        return [match for match in self.draw.ready if match.key not in self.meetings]

    def free_to_ride(self, busy_knights: set[int]) -> list[Match]:
        """In order of play, every bout that could be called next."""
        unable = self.riding_seeds | {
            seed for seed, state in self.states.items() if state.entrant.knight_id in busy_knights
        }
        return [
            match
            for match in self.uncalled
            if not any(seed in unable or self.states[seed].is_down for seed in seeds_of(match))
        ]

    def callable_now(self, busy_knights: set[int]) -> list[Match]:
        """In order of play, the bouts that could all be called now with nobody riding twice."""
        engaged: set[int] = set()
        matches = []
        for match in self.free_to_ride(busy_knights):
            if engaged.isdisjoint(seeds_of(match)):
                matches.append(match)
                engaged |= set(seeds_of(match))
        return matches

    def guests_riding(self, a: int, b: int) -> dict[int, int | None]:
        """By seed, the id of the guest who picks when these two meet.

        A guest who has both rides their own knight, or else the better seed, and the site rides the dealt one.
        """
        guests = {seed: self.entrants[seed].guest_id for seed in (a, b)}
        dealt = [seed for seed in (a, b) if self.entrants[seed].dealt_to]
        return guests | {max(dealt): None} if dealt and guests[a] == guests[b] else guests

    def rider_of_last_bout(self, seed: int) -> int | None:
        """The id of the guest who picked for this knight in their latest bout, or who would if they had none."""
        own = [each for each in self.meetings.values() if each.bout_id and seed in (each.a, each.b)]
        last = max(own, key=lambda each: each.called_tick, default=None)
        return self.guests_riding(last.a, last.b)[seed] if last else self.entrants[seed].guest_id

    def state_of(self, entrant_id: int) -> EntrantState:
        for state in self.states.values():
            if state.entrant.pk == entrant_id:
                return state
        raise NotFound

    def is_the_sites(self, match: Match) -> bool:
        return all(self.entrants[seed].knight.is_site and not self.entrants[seed].dealt_to for seed in seeds_of(match))

    def seen(self, *, for_dm: bool) -> dict[int, Seen]:
        return {
            seed: seen_as(entrant.name, entrant.knight.arms, entrant.alias, entrant.knight_id, for_dm=for_dm)
            for seed, entrant in self.entrants.items()
        }


def _read_to_share(tournament_id: int) -> tuple[TourneyState, dict[frozenset[str], TourneyState]]:
    """Its rows, and a place for what is derived from them, by the bouts that were untold."""
    return TourneyState.of(Tournament.objects.get(pk=tournament_id)), {}


def seeds_of(match: Match) -> tuple[int, int]:
    """The two knights of a match that has both."""
    assert match.a
    assert match.b
    return match.a, match.b
