"""The DM's live panels: a tourney's console, and their controls on a bout's page."""

from dataclasses import dataclass
from typing import Any

from django.template.loader import render_to_string

from rules.draws import Match
from tournaments.autopilot import riding_out
from tournaments.autopilot.pacing import halt_of
from tournaments.autopilot.regions import TourneyRegion
from tournaments.bouts.display import BoutDisplay
from tournaments.bouts.models import Bout, Ride, Rider
from tournaments.bouts.progress import riding_knights_at
from tournaments.bouts.regions import BoutRegion
from tournaments.bouts.visibility import has_secret_boon
from tournaments.bouts.waiting import waited_for
from tournaments.core.live import Moment
from tournaments.interventions import challengers, on_bouts, on_the_draw
from tournaments.tourneys import putting_back, running, ties
from tournaments.tourneys.bracket import BracketLayout, bout_url
from tournaments.tourneys.details import BoutIntervention, Cry
from tournaments.tourneys.models import Entrant, Intervention, Pace, Tournament
from tournaments.tourneys.progress import Meeting, TourneyState, seeds_of
from tournaments.tourneys.rivalry import rivalry_of
from tournaments.tourneys.running import ticket

RECENT_BOUTS = 4


@dataclass(frozen=True)
class ConsoleRegion(TourneyRegion):
    """The DM runs the tourney from these, so they do not wait for the show."""

    def tourney(self, moment: Moment) -> TourneyState:
        return TourneyState.shared(self.tournament_id, moment)


@dataclass(frozen=True)
class Console(ConsoleRegion):
    slot = "console"
    watches = ()

    def render(self, moment: Moment) -> str:
        tourney = self.tourney(moment)
        tournament, draw = tourney.tournament, tourney.draw
        bracket, busy = BracketLayout(tourney, for_dm=True), riding_knights_at(tournament.campaign_id, moment)
        badly_hurt = set(filter(tourney.is_badly_hurt, tourney.entrants))

        def listed(match: Match) -> dict[str, Any]:
            a, b = (bracket.knights[seed] for seed in seeds_of(match))
            return {
                "match": match,
                "a": a,
                "b": b,
                "ticket": running.ticket(match),
                "sites": riding_out.may_pass_off_stage(tourney, match),
                "hurt": [tourney.states[seed] for seed in seeds_of(match) if seed in badly_hurt],
            }

        ready = tourney.callable_now(busy)
        told = [each for key, each in tourney.meetings.items() if each.bout_id and key not in tourney.riding]
        sites_next = riding_out.off_stage_next(tourney, busy)
        context = {
            "tournament": tournament,
            "bracket": bracket,
            "ready": [listed(match) for match in ready],
            "others": [listed(match) for match in tourney.free_to_ride(busy) if match not in ready],
            "slain": _slain(tourney),
            "progress": riding_out.progress_of(tourney),
            "runs_itself": tournament.pace != Pace.HAND and not tourney.is_over and not halt_of(tourney),
            "held_up": bool(tourney.uncalled),
            "sites_next": sites_next and running.ticket(sites_next[0]),
            "riding": _riding(tourney, bracket),
            "recent": [
                listed(draw.matches[each.match_key]) | _ending(tourney, bracket, each)
                for each in sorted(told, key=lambda each: (each.over_at, each.pk), reverse=True)[:RECENT_BOUTS]
            ],
            "down": tourney.down,
            "next_round": len(tournament.pairings) + 1,
            "takes_late_entrants": tourney.format.has_rounds_to_pair,
            "take_back": _take_back(tourney),
            "offers": offers(tourney),
            "rivalry": rivalry_of(tourney),
        }
        return render_to_string("console/console.html#console", context)


@dataclass(frozen=True)
class PaceControls(ConsoleRegion):
    """Pause, or why the tourney has stopped and the way on."""

    slot = "pace"

    def render(self, moment: Moment) -> str:
        tourney = self.tourney(moment)
        context = {"tourney": tourney, "tournament": tourney.tournament, "halt": halt_of(tourney)}
        return "" if tourney.is_over else render_to_string("console/pace.html", context)


@dataclass(frozen=True)
class Field(ConsoleRegion):
    """Apart from the console, which every pick wakes, because it changes only between bouts."""

    slot = "field"

    def render(self, moment: Moment) -> str:
        tourney = self.tourney(moment)
        field = list(zip(tourney.states.values(), tourney.seen(for_dm=True).values(), strict=True))
        return render_to_string("console/console.html#field", {"tournament": tourney.tournament, "field": field})


def _ending(tourney: TourneyState, bracket: BracketLayout, meeting: Meeting) -> dict[str, Any]:
    slain = [bracket.knights[seed] for seed in (meeting.a, meeting.b) if tourney.states[seed].slain_in == meeting]
    url = bout_url(tourney.tournament.campaign_id, meeting.bout_id)
    return {"url": url, "winner": bracket.knights.get(meeting.result.winner or 0), "slain": slain}


def _slain(tourney: TourneyState) -> list[tuple[Entrant, str]]:
    """Each dead knight with the round that killed them, the latest first."""
    matches = tourney.draw.matches
    return [(each.entrant, matches[each.slain_in.match_key].title) for each in tourney.slain if each.slain_in]


def _riding(tourney: TourneyState, bracket: BracketLayout) -> list[dict[str, Any]]:
    bout_ids = [meeting.bout_id for meeting in tourney.riding.values()]
    open_rides = Ride.objects.filter(bout__in=bout_ids, status__in=Ride.OPEN).defer("dice", "events", "state_after")
    # A ride that opens in the future is behind a scene that is still playing.
    rides = {ride.bout_id: ride for ride in open_rides if tourney.moment.is_past(ride.opened_at)}
    riders: dict[int, list[Rider]] = {}
    # Every pick wakes the console, so it reads no more of fifty bouts than it needs to say who is waited for.
    needed = ("side", "played_by", "orders", "lapsed", "guest__name", "bout__clock", "bout__campaign")
    for rider in Rider.objects.filter(bout__in=rides).select_related("guest", "bout").only(*needed):
        riders.setdefault(rider.bout_id, []).append(rider)
    ruleset = tourney.tournament.ruleset
    waits = {bout_id: list(waited_for(ruleset, ride, riders[bout_id]).values()) for bout_id, ride in rides.items()}
    return [
        {
            "url": bout_url(tourney.tournament.campaign_id, meeting.bout_id),
            "match": tourney.draw.matches[key],
            "a": bracket.knights[meeting.a],
            "b": bracket.knights[meeting.b],
            "ride": rides.get(meeting.bout_id or 0),
            "waits": waits.get(meeting.bout_id or 0, []),
            "rides_itself": any(rider.is_away for rider in riders.get(meeting.bout_id or 0, [])),
        }
        for key, meeting in tourney.riding.items()
    ]


def _take_back(tourney: TourneyState) -> Intervention | None:
    latest = next((each for each in reversed(tourney.interventions) if not isinstance(each.what, Cry)), None)
    if latest and isinstance(latest.what, BoutIntervention) and latest.bout_id:
        return on_bouts.can_take_back(Bout.objects.get(pk=latest.bout_id))
    return None


@dataclass(frozen=True)
class DmControls(BoutRegion):
    """What comes next, and undo."""

    slot = "dm_controls"
    # Play in any other bout can end the chance to take an intervention back.
    watches = ()

    def render(self, moment: Moment) -> str:
        display = self.display(moment)
        if display.bout.status in (Bout.Status.INVITED, Bout.Status.VOIDED) or display.is_playing:
            return ""
        context = {"bout": display.bout, "display": display, "ride": display.open_ride} | self.offered(display)
        return render_to_string(f"console/dm_controls.html#{self.slot}", context)

    def offered(self, display: BoutDisplay) -> dict[str, Any]:
        bout, ride = display.bout, display.open_ride
        tournaments = Tournament.objects.filter(fixtures__bout=bout)
        picking = ride and ride.status == Ride.Status.PICKING
        has_players = any(rider.guest_id for rider in bout.sides.values())
        return {
            "tournament": display.is_over and tournaments.first(),
            "absent": [wait.rider for wait in display.waits.values() if picking],
            "rides_itself": picking and not display.waits and tournaments.self_running().filter(paused=False).exists(),
            "can_ride_ahead": picking and not (bout.ruleset.has_picks and has_players),
            "take_back": on_bouts.can_take_back(bout),
        }


@dataclass(frozen=True)
class MoreDmControls(DmControls):
    """The rest, which the page keeps in a fold."""

    slot = "more_dm_controls"

    def offered(self, display: BoutDisplay) -> dict[str, Any]:
        riders = list(display.bout.sides.values())
        _, dice = on_bouts.correctable_dice(display.progress)
        entrants = Entrant.objects.filter(
            tournament__fixtures__bout=display.bout, knight__in=[each.knight_id for each in riders]
        )
        return {
            "riders": riders,
            "dice": [(die, face, die.side and display.riders[die.side]) for die, face in dice.items()],
            "can_put_back": putting_back.can_put_back(display.progress),
            "secrets": [
                (entrant, rider)
                for entrant in entrants
                for rider in riders
                if rider.knight_id == entrant.knight_id and (rider.alias or rider.figures_unaided)
            ],
            "cheats": [
                cheat
                for entrant in entrants
                if has_secret_boon(display.bout)
                for cheat in TourneyState.of(entrant.tournament).state_of(entrant.pk).cheats
            ],
            "strangers": [rider.knight for rider in riders if rider.knight and not rider.knight.on_roster],
        }


def offers(tourney: TourneyState) -> dict[str, Any]:
    unanswered = challengers.unanswered(tourney)
    return {
        "ties": ties.open_ties(tourney),
        "broken_tie": ties.latest_broken(tourney),
        "challenger": not challengers.why_no_challenge(tourney),
        "call_off": unanswered and ticket(unanswered),
        "rounds": on_the_draw.can_change_rounds(tourney),
    }
