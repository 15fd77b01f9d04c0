"""What must hold at every step of a walk. The sums are done again here, in the plainest way."""

from collections import Counter

from django.utils import timezone

from rules.draws import Status
from tournaments.bouts.models import Bout, Ride, Rider
from tournaments.core.live import Moment
from tournaments.stands.models import Call
from tournaments.tourneys.models import RansomChoice
from tournaments.tourneys.stakes.spoils import Spoils
from tournaments.wagers.purses import purses


def check_the_draw(now):
    for key, meeting in now.meetings.items():
        assert (meeting.a, meeting.b) == (now.draw.matches[key].a, now.draw.matches[key].b)
    riding = Bout.objects.filter(status=Bout.Status.RIDING)
    knights = list(Rider.objects.filter(bout__in=riding).values_list("knight", flat=True))
    assert len(knights) == len(set(knights)), "A knight is in two bouts at once."
    open_rides = Ride.objects.filter(bout__in=riding, status__in=Ride.OPEN).values_list("bout", flat=True)
    assert sorted(open_rides) == sorted(riding.values_list("pk", flat=True))


def gold(tournament):
    return {purse.guest.name: purse.gold for purse in purses(tournament, Moment())}


def check_the_gold(now):
    """A purse is 100, with what its calls and bets have won, less what it has staked."""
    gains, standing = _won_by_calls(now), {meeting.bout_id: key for key, meeting in now.meetings.items()}
    for bet in now.tournament.bets.select_related("guest", "bout"):
        key = standing.get(bet.bout_id)
        was_ridden = bet.bout.rides.filter(status=Ride.Status.RESOLVED).exists()
        if key in now.riding:
            gains[bet.guest.name] -= bet.stake
        elif key and was_ridden and (winner := now.draw.matches[key].winner):
            has_won = winner == getattr(now.meetings[key], bet.side)
            gains[bet.guest.name] += int(bet.stake * bet.pays) * has_won - bet.stake
    held = gold(now.tournament)
    assert held == {name: 100 + gains[name] for name in {*held, *+gains, *-gains}}


def _won_by_calls(now):
    bouts, won, streaks, standing = [each.bout_id for each in now.meetings.values()], Counter(), Counter(), {}
    calls = list(Call.objects.filter(ride__bout__in=bouts).select_related("guest"))
    told = Ride.objects.filter(bout__in=bouts if calls else [], status="resolved", told_at__lte=timezone.now())
    for ride in told.order_by("told_at", "bout", "number"):
        choices = standing.setdefault(ride.bout_id, {})
        choices |= {call.guest: call.choice for call in calls if call.ride_id == ride.pk}
        right = [side for side in "ab" if ride.state_after[side]["unhorsed"]] or ["neither"]
        for guest in list(choices):
            if f"guest:{guest.pk}" in (entry.by for entry in ride.picks.values()):
                del choices[guest]
            else:
                streaks[guest] = streaks[guest] + 1 if choices[guest] in right else 0
                won[guest.name] += min(5 * streaks[guest], 25)
    return won


def check_the_spoils(now):
    """Each ransom leaves one knight and reaches another, and the prizes are paid in full, at the end."""
    tournament, accounts, owed = now.tournament, Spoils(now, for_dm=True).by_seed, Counter()
    mercies = set(RansomChoice.objects.filter(mercy=True).values_list("bout", "side"))
    for key, match in now.draw.matches.items():
        meeting = now.meetings[key] if match.status == Status.RIDDEN and match.winner else None
        if meeting and meeting.reason != "forfeit" and (meeting.bout_id, meeting.winning_side) not in mercies:
            [loser] = {match.a, match.b} - {match.winner}
            ransom = tournament.ransom * (max(now.entrants[loser].sheet.level, 1) if tournament.ransom_by_level else 1)
            owed.update({match.winner: ransom, loser: -ransom})
    assert {seed: each.net - each.prize for seed, each in accounts.items()} == {seed: owed[seed] for seed in accounts}
    placed = [each.seed for each in now.draw.standings if now.draw.finished and each.seed not in now.disqualified]
    prizes = [accounts[seed].prize for seed in placed]
    assert prizes == sorted(prizes, reverse=True)
    assert sum(prizes) == sum(each.prize for each in accounts.values())
    in_the_field = len(set(placed) & set(now.draw.plan.seeds))
    assert sum(tournament.prizes[:in_the_field]) <= sum(prizes) <= sum(tournament.prizes[: len(placed)])
