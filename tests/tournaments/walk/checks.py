"""What must hold at every step of a walk. The sums are done again here, in the plainest way."""

from collections import Counter, defaultdict

from django.utils import timezone

from rules.draws import Status
from tournaments.banners.scores import banner_scores
from tournaments.bouts.models import Bout, Ride, Rider
from tournaments.bouts.progress import BoutProgress
from tournaments.campaigns.models import Guest
from tournaments.core.live import Moment
from tournaments.stakes.spoils import Spoils
from tournaments.stands.models import Guess
from tournaments.tourneys.models import RansomChoice
from tournaments.wagers.purses import gold_of, purses, richest


def check_the_draw(now):
    for key, meeting in now.meetings.items():
        assert (meeting.a, meeting.b) == (now.draw.matches[key].a, now.draw.matches[key].b)
    riding = Bout.objects.filter(status=Bout.Status.RIDING)
    knights = list(Rider.objects.filter(bout__in=riding).values_list("knight", flat=True))
    assert len(knights) == len(set(knights)), "A knight is in two bouts at once."
    open_rides = Ride.objects.filter(bout__in=riding, status__in=Ride.OPEN).values_list("bout", flat=True)
    assert sorted(open_rides) == sorted(riding.values_list("pk", flat=True))
    standing = Ride.objects.filter(bout__fixture__tournament=now.tournament, bout__fixture__voided=False)
    revealed = standing.filter(status__in=[Ride.Status.ROLLING, Ride.Status.RESOLVED])
    spenders = [ride.bout.sides[side].knight_id for ride in revealed for side in ride.feats]
    assert len(spenders) == len(set(spenders)), "A knight has spent two feats."


def check_who_is_out(now):
    marked = {row.seed for table in now.draw.tables for row in table if row.why.startswith("Out")}
    hopeful = [each for each in now.draw.matches.values() if each.stage == "knockout" or each.status == "ready"]
    assert marked.isdisjoint(seed for each in hopeful for seed in (each.a, each.b))
    assert marked.isdisjoint(seed for tie in now.draw.ties for seed in tie.seeds)


def check_the_riders(now):
    """Nobody who has left is waited for without a clock, and the champion's rider is whoever rode the last bout."""
    gone = {each.knight_id for each in now.entrants.values() if each.away and not now.tournament.clock}
    for bout in Bout.objects.filter(fixture__tournament=now.tournament, status="riding", riders__knight__in=gone):
        assert gone.isdisjoint(
            wait.rider.knight_id for wait in BoutProgress.of(bout).waits.values() if wait.wanted != "dice"
        )
    if champion := now.entrants.get(now.draw.champion):
        bouts = [each.bout_id for each in now.meetings.values()]
        last = Rider.objects.filter(bout__in=bouts, knight=champion.knight).order_by("bout__called_tick").last()
        assert not last or now.rider_of_last_bout(champion.seed) == last.guest_id


class Points:
    """Notes the banner under which each win came. Banners go by their order, which a restore keeps."""

    def __init__(self):
        self.standing, self.under = set(), defaultdict(set)

    def check(self, now):
        order = {banner.pk: place for place, banner in enumerate(now.banners)}
        wins, standing = [], set()
        for key, match in now.draw.matches.items():
            is_swiss_round = now.tournament.format == "swiss" and match.stage == "main"
            if not match.winner or match.stage == "play-off" or (match.status == "bye" and not is_swiss_round):
                continue
            winner, meeting = now.entrants[match.winner], now.meetings.get(key)
            banner = (
                winner.banner_id if not meeting else meeting.banner_a if meeting.a == winner.seed else meeting.banner_b
            )
            standing.add(win := (key, winner.name, meeting.called_tick if meeting else 0))
            # A walkover that is unmade and made again may stay with either banner.
            if win not in self.standing:
                self.under[win].add(order.get(banner))
            if winner.seed not in now.disqualified:
                wins.append(self.under[win])
        self.standing, scores = standing, banner_scores(now)
        points = {order[each.banner.pk]: each.points for each in scores}
        for place in order.values():
            assert wins.count({place}) <= points.get(place, 0) <= sum(place in each for each in wins)
        assert all(each.place == 1 + sum(other.points > each.points for other in scores) for each in scores)
        assert len({str(each.banner).casefold() for each in scores}) == len(scores)


def who(guest):
    """A removed guest's name can be taken again, and a restore changes every id."""
    return f"{guest.name} ({Guest.objects.filter(campaign=guest.campaign_id, pk__lt=guest.pk).count()})"


def gold(tournament):
    return {who(purse.guest): purse.gold for purse in purses(tournament, Moment())}


def check_the_gold(now, late_purses):
    """A purse is 100 or a latecomer's share, with what its calls and bets have won, less stakes and schemes."""
    gains, standing = _won_by_guesses(now), {meeting.bout_id: key for key, meeting in now.meetings.items()}
    for bet in now.tournament.bets.select_related("guest", "bout"):
        key = standing.get(bet.bout_id)
        was_ridden = bet.bout.rides.filter(status=Ride.Status.RESOLVED).exists()
        if key in now.riding:
            gains[who(bet.guest)] -= bet.stake
        elif key and was_ridden and (winner := now.draw.matches[key].winner):
            has_won = winner == getattr(now.meetings[key], bet.side)
            gains[who(bet.guest)] += int(bet.stake * bet.pays) * has_won - bet.stake
    held = gold(now.tournament)
    due = {name: late_purses.get(name, 100) + gains[name] for name in {*held, *+gains, *-gains}}
    for scheme in now.tournament.schemes.select_related("guest"):
        if due.get(name := who(scheme.guest), 0) > 0:
            due[name] = max(due[name] - scheme.paid, 0)
    assert held == due
    if best := richest(now.tournament, Moment()):
        assert best.gold == max(held.values()) == gold_of(now.tournament.pk, best.guest.pk, Moment())


def _won_by_guesses(now):
    bouts, won, standing = [each.bout_id for each in now.meetings.values()], Counter(), {}
    guesses = list(Guess.objects.filter(ride__bout__in=bouts).select_related("guest"))
    told = Ride.objects.filter(bout__in=bouts if guesses else [], status="resolved", told_at__lte=timezone.now())
    for ride in told.order_by("told_at", "bout", "number"):
        choices = standing.setdefault(ride.bout_id, {})
        choices |= {guess.guest: guess for guess in guesses if guess.ride_id == ride.pk}
        right = [side for side in "ab" if ride.state_after[side]["unhorsed"]] or ["neither"]
        for guest in list(choices):
            if f"guest:{guest.pk}" in (entry.by for entry in ride.picks.values()):
                del choices[guest]
            elif choices[guest].choice in right:
                won[who(guest)] += choices[guest].pays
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
    earned = [each.seed for each in now.draw.standings if each.took_part or each.seed == now.draw.champion]
    placed = [seed for seed in earned if now.draw.finished and seed not in now.disqualified]
    prizes = [accounts[seed].prize for seed in placed]
    assert prizes == sorted(prizes, reverse=True)
    assert sum(prizes) == sum(each.prize for each in accounts.values())
    in_the_field = len(set(placed) & set(now.draw.plan.seeds))
    assert sum(tournament.prizes[:in_the_field]) <= sum(prizes) <= sum(tournament.prizes[: len(placed)])
