"""How a tourney's nemesis stands. All but who was named is derived, so it follows every undo."""

from dataclasses import dataclass

from rules.draws import Match, Stage, Status
from rules.draws.draw import UNDECIDED
from tournaments.tourneys.models import Entrant
from tournaments.tourneys.progress import TourneyState


@dataclass(frozen=True)
class Rivalry:
    tourney: TourneyState
    # The player's knight.
    hero: Entrant
    # None while they wait outside the field, where only the DM knows of them.
    nemesis: Entrant | None

    @property
    def is_known(self) -> bool:
        """To say whose rival a masked knight is would tell the party who wears the mask."""
        return self.nemesis is not None and not (self.nemesis.alias or self.hero.alias)

    @property
    def meetings(self) -> list[Match]:
        pair = {self.hero.seed, self.nemesis and self.nemesis.seed}
        matches = self.tourney.draw.matches.values()
        return [each for each in matches if each.status is Status.RIDDEN and {each.a, each.b} == pair]

    @property
    def awaits_the_dm(self) -> bool:
        """Whether the nemesis is knocked out, and the DM has not yet said what follows."""
        tourney, answered = self.tourney, self.tourney.tournament.nemesis_answered_at
        if not self.nemesis or not tourney.format.has_a_draw or tourney.has_places_to_fill:
            return False
        seed, draw = self.nemesis.seed, tourney.draw
        if tourney.states[seed].withdrawal or any(each.seed == seed for each in draw.plan.challenges):
            return False
        if answered and not any(
            each.over_at and each.over_at > answered for each in tourney.meetings.values() if seed in (each.a, each.b)
        ):
            return False
        if draw.finished:
            return draw.champion not in (seed, None)
        for_the_title = [
            each
            for each in draw.matches.values()
            if each.status in UNDECIDED and each.stage not in (Stage.THIRD, Stage.CHALLENGE)
        ]
        # Nobody is knocked out of a league that has no knockout.
        knocks_out = draw.plan.knockout or not tourney.format.is_league
        return bool(knocks_out and for_the_title) and not any(seed in (each.a, each.b) for each in for_the_title)

    @property
    def can_challenge(self) -> bool:
        """Whether they can be set against the champion, from outside the field or after a defeat."""
        champion = self.tourney.draw.champion
        if not self.tourney.format.has_a_draw or (champion and self.tourney.states[champion].is_out):
            return False
        return self.awaits_the_dm and self._can_ride(self.nemesis) if self.nemesis else bool(champion)

    @property
    def can_meet(self) -> bool:
        """Whether the tourney has ended with no bout between the two, though both could ride one."""
        has_ended = self.tourney.format.has_a_draw and self.tourney.draw.champion
        return bool(has_ended) and self._can_ride(self.hero) and self._can_ride(self.nemesis) and not self.meetings

    @property
    def has_an_offer(self) -> bool:
        is_masked = bool(self.nemesis and self.nemesis.alias)
        return self.can_challenge or self.can_meet or (self.awaits_the_dm and (is_masked or not self.tourney.is_over))

    def _can_ride(self, entrant: Entrant | None) -> bool:
        return entrant is not None and not self.tourney.states[entrant.seed].is_out


def rivalry_of(tourney: TourneyState) -> Rivalry | None:
    """None if no nemesis was named, or either knight has since been removed."""
    tournament = tourney.tournament
    if not tournament.nemesis_id:
        return None
    entered: dict[int | None, Entrant] = {each.knight_id: each for each in tourney.entrants.values()}
    hero, nemesis = entered.get(tournament.nemesis_of_id), entered.get(tournament.nemesis_id)
    return Rivalry(tourney, hero, nemesis) if hero and (nemesis or tournament.nemesis_waits) else None


def has_the_nemesis(tourney: TourneyState, match: Match) -> bool:
    rivalry = rivalry_of(tourney)
    return bool(rivalry and rivalry.nemesis and rivalry.nemesis.seed in (match.a, match.b))


def billing(tourney: TourneyState, knight_id: int | None) -> str:
    """What the show calls the nemesis. Empty for any other knight, and while a mask hides the rivalry."""
    rivalry = rivalry_of(tourney)
    is_billed = rivalry and rivalry.is_known and knight_id == tourney.tournament.nemesis_id
    return f"The sworn rival of {rivalry.hero}" if rivalry and is_billed else ""
