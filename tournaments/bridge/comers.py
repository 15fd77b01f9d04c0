"""The DM's actions on Hold the bridge: beginning it, sending in the next challenger, and ending it."""

from django.db.models import Q
from django.utils import timezone

from rules.draws import Format, Match, Stage, check_field
from rules.draws.draw import UNDECIDED, match_key
from rules.draws.plan import MOST_COMERS
from tournaments.banners.dealing import deal_draft
from tournaments.bouts.models import Bout, Rider
from tournaments.bouts.progress import check_room, link_to_bout_of, riding_knights
from tournaments.campaigns.access import Person
from tournaments.campaigns.changes import Action, changing
from tournaments.campaigns.topics import EVERYTHING
from tournaments.core.names import free_name
from tournaments.core.refusals import Refused, get_or_not_found
from tournaments.drafts import drafting
from tournaments.drafts.fitness import check_fit
from tournaments.drafts.joining import Newcomer, admit
from tournaments.tourneys import running
from tournaments.tourneys.changes import STALE, changing_tourney, log
from tournaments.tourneys.clocks import keep_clocks_and_pace
from tournaments.tourneys.details import Ended
from tournaments.tourneys.models import Entrant, Tournament
from tournaments.tourneys.progress import TourneyState

USUAL_NAME = "The Passage of Arms"


def place_of(tournament: Tournament) -> str:
    return f"the {tournament.backdrop}"


def begin(tournament: Tournament, holder: Newcomer, first: Newcomer | None, *, remember: bool) -> Bout | None:
    """With a first challenger it opens at once, and their bout is called if it can be. With none it is a draft."""
    with changing(tournament.campaign_id) as action:
        if tournament.name == USUAL_NAME:
            tournament.name = _usual_name(action)
        drafting.store_new(action, tournament, remember=remember)
        admit(action, TourneyState.of(tournament), holder)
        deal_draft(tournament)
        if not first:
            return None
        drafting.open_draft(TourneyState.of(tournament))
        tournament.refresh_from_db()
        bout = _send_in(action, TourneyState.of(tournament), first)
        keep_clocks_and_pace(tournament.campaign_id)
        return bout


def next_challenger(tournament: Tournament, newcomer: Newcomer, comers_seen: int) -> Bout | None:
    """Returns their bout, unless they must wait for it. A tourney that has ended goes on."""
    with changing_tourney(tournament) as (action, tourney):
        _check_seen(tourney, comers_seen)
        return _send_in(action, tourney, newcomer)


def strike_out(tournament: Tournament, seed: int) -> None:
    """Take a comer who is waiting off the list. They may be sent in again."""
    with changing_tourney(tournament) as (action, tourney):
        match = next((each for each in waiting(tourney) if each.b == seed), None)
        if tourney.tournament.format != Format.BRIDGE or not match:
            raise Refused(STALE)
        del tourney.tournament.comers[match.round - 1]
        tourney.tournament.save(update_fields=["comers"])
        action.topics.add(EVERYTHING)


def end(tournament: Tournament, person: Person, comers_seen: int) -> None:
    """Those who still wait are sent away."""
    with changing_tourney(tournament) as (action, tourney):
        _check_seen(tourney, comers_seen)
        tournament = tourney.tournament
        if tourney.draw.finished:
            raise Refused("It has ended already.")
        if tourney.riding:
            link = link_to_bout_of(action.campaign.pk, tourney.entrants[min(tourney.riding_seeds)].knight_id)
            raise Refused("A bout is being ridden. Finish it, or put it back, and then end.", link=link)
        if sent_away := waiting(tourney):
            del tournament.comers[sent_away[0].round - 1 :]
        tournament.ended_at = timezone.now()
        tournament.save(update_fields=["comers", "ended_at"])
        log(action, tournament, person, Ended())


def can_hold_on(bout: Bout) -> bool:
    """Whether a single bout can become the first at a bridge: it is over, and neither knight has ridden since."""
    if bout.kind != Bout.Kind.SINGLE or bout.status != Bout.Status.FINISHED or bout.one_device:
        return False
    later = Rider.objects.filter(knight__riders__bout=bout, bout__called_tick__gt=bout.called_tick)
    return not later.exclude(Q(bout__kind=Bout.Kind.PRACTICE) | Q(bout__status=Bout.Status.VOIDED)).exists()


def hold_on(campaign_id: int, bout_id: int, newcomer: Newcomer) -> tuple[Tournament, Bout | None]:
    """Make a single bout the first at a bridge, in which its victor holds the place, and send in the next."""
    with changing(campaign_id) as action:
        bout = get_or_not_found(action.campaign.bouts, pk=bout_id)
        if not can_hold_on(bout):
            raise Refused("Play has moved on since that was shown, so nothing was changed. Look again.")
        tournament = _tourney_from(action, bout)
        second = _send_in(action, TourneyState.of(tournament), newcomer)
        keep_clocks_and_pace(campaign_id)
        return tournament, second


def _tourney_from(action: Action, bout: Bout) -> Tournament:
    terms = {name: getattr(bout, name) for name in ("ruleset_key", "options", "table_dice", "clock", "backdrop")}
    terms |= {"wounds_carry": True, "takes_over": True, "stands": True, "comers": [2], "opened_at": bout.called_at}
    tournament = Tournament(campaign=action.campaign, name=_usual_name(action), format=Format.BRIDGE, **terms)
    drafting.store_new(action, tournament, remember=False)
    for seed, rider in enumerate(bout.sides.values(), 1):
        assert rider.knight_id
        tournament.entrants.create(knight_id=rider.knight_id, seed=seed, entered_sheet=rider.sheet.to_data())
    tournament.fixtures.create(match_key=match_key(Stage.MAIN, 1, 1), a=1, b=2, bout=bout)
    bout.kind, bout.title = Bout.Kind.TOURNEY, f"{tournament.name} · Challenge 1"
    bout.save(update_fields=["kind", "title"])
    bout.interventions.update(tournament=tournament)
    # Wounds that were carried back count as the tourney's, so that none is taken twice.
    bout.sheet_changes.update(bout=None, tournament=tournament)
    action.topics.add(EVERYTHING)
    return tournament


def _usual_name(action: Action) -> str:
    return free_name(USUAL_NAME, action.campaign.tournaments.values_list("name", flat=True))


def _check_seen(tourney: TourneyState, comers_seen: int) -> None:
    if tourney.tournament.format != Format.BRIDGE:
        raise Refused("This tourney is not Hold the bridge.")
    if comers_seen != len(tourney.tournament.comers):
        raise Refused(STALE)


def _send_in(action: Action, tourney: TourneyState, newcomer: Newcomer) -> Bout | None:
    tournament = tourney.tournament
    if len(tournament.comers) >= MOST_COMERS:
        raise Refused(f"One contest takes at most {MOST_COMERS} challenges. End this one, and begin another.")
    entrant = admit(action, tourney, newcomer)
    check_field(Format.BRIDGE, max(entrant.seed, len(tourney.entrants)))
    if entrant.seed in tourney.entrants:
        _check_may_come_again(tourney, entrant, newcomer.level)
        check_fit(action.campaign, entrant.knight)
    tournament.comers.append(entrant.seed)
    # A tourney that runs itself pauses when it ends. Sending in a challenger also answers the halt for a death.
    tournament.paused = tournament.paused and not tournament.ended_at
    tournament.ended_at, tournament.deaths_seen = None, len(tourney.slain)
    tournament.save(update_fields=["comers", "paused", "ended_at", "deaths_seen"])
    action.topics.add(EVERYTHING)
    tourney = TourneyState.of(tournament)
    for match in tourney.callable_now(riding_knights(action.campaign.pk)):
        if match.round == len(tournament.comers) and not tournament.paused:
            check_room(action.campaign.pk, Bout.Kind.TOURNEY)
            return running.open_match(action, tourney, match).bout
    return None


def _check_may_come_again(tourney: TourneyState, entrant: Entrant, level: int | None) -> None:
    state = tourney.states[entrant.seed]
    to_ride = [match.b for match in tourney.draw.matches.values() if match.status in UNDECIDED]
    if state.is_out:
        raise Refused(f"{entrant} is {state.out_as}.", link=("Bring them back first", entrant.get_absolute_url()))
    if entrant.seed in to_ride:
        raise Refused(f"{entrant} has a challenge to ride already.")
    if entrant.seed == tourney.draw.holder:
        raise Refused(f"{entrant} holds {place_of(tourney.tournament)}, and needs someone else to ride against.")
    if not entrant.knight.on_roster and level not in (None, entrant.sheet.level):
        raise Refused(
            f"{entrant} came at level {entrant.sheet.level}. Give that level to send them in again, "
            f"or another name for a new knight of level {level}."
        )


def waiting(tourney: TourneyState) -> list[Match]:
    """The last challenges, after all that have been called or decided. Only these can be taken off the list."""
    matches = tourney.draw.matches.values()
    begun = [each.round for each in matches if each.key in tourney.meetings or each.status not in UNDECIDED]
    return [each for each in matches if each.round > max(begun, default=0)]
