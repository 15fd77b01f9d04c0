"""Which of a tourney's knights have a feat, and the DM's gift of one."""

from rules.draws import Format, Match
from rules.draws.draw import UNDECIDED
from rules.draws.last_rounds import LastRound, last_round
from tournaments.bouts.feats import knights_who_spent
from tournaments.bouts.models import Rider
from tournaments.core.refusals import Refused
from tournaments.tourneys.changes import changing_entrant
from tournaments.tourneys.models import Entrant, Tournament
from tournaments.tourneys.progress import TourneyState


def are_played(tournament: Tournament) -> bool:
    return tournament.feats and tournament.ruleset.has_feats


def has_feat(tournament: Tournament, entrant: Entrant) -> bool:
    """Spent or not."""
    return are_played(tournament) and (entrant.given_feat or not entrant.knight.is_private)


def has_one_left(tournament: Tournament, entrant: Entrant) -> bool:
    return has_feat(tournament, entrant) and entrant.knight_id not in knights_who_spent(tournament.pk)


def can_be_given(tournament: Tournament, entrant: Entrant) -> bool:
    """Or taken back. A player's own knight needs no gift."""
    is_open_to_one = tournament.opened_at is not None and are_played(tournament) and entrant.knight.is_private
    return is_open_to_one and entrant.knight_id not in knights_who_spent(tournament.pk)


def is_last_bout(tourney: TourneyState, match: Match, seed: int) -> bool:
    """A final, or the last that a league has for this knight."""
    draw = tourney.draw
    if draw.plan.knockout or draw.plan.format not in (Format.ROUND_ROBIN, Format.SWISS):
        return last_round(draw.plan, match.stage, match.round) is LastRound.FINAL
    to_come = (each for each in draw.matches.values() if each.status in UNDECIDED)
    return not tourney.has_places_to_fill and all(each.key == match.key for each in to_come if seed in (each.a, each.b))


def give(tournament: Tournament, entrant_id: int, *, given: bool) -> None:
    """It counts at once, even in a bout that is being ridden. Players are not told, so it is not logged."""
    with changing_entrant(tournament, entrant_id) as (_, tourney, state):
        entrant = state.entrant
        if not are_played(tourney.tournament):
            raise Refused("This tourney is played without feats.")
        if entrant.knight_id in knights_who_spent(tournament.pk):
            raise Refused(f"{entrant.name} has already spent their feat.")
        entrant.given_feat = given
        entrant.save(update_fields=["given_feat"])
        riders = Rider.objects.filter(bout__fixture__tournament=tournament, knight=entrant.knight_id)
        riders.update(has_feat=has_feat(tourney.tournament, entrant))
