"""All that people can do to a tourney. Each move is named for its route, and chooses the rest at random.

A move looks only for something to aim at, and seldom asks whether that is allowed, so refusals are walked too.
"""

from contextlib import suppress
from datetime import timedelta

from bs4 import BeautifulSoup
from django.utils import timezone

from rules.dice import Die
from rules.picks import ALL_PICKS
from tests.jobs import run_to_the_end
from tournaments.autopilot.riding_out import ride_out
from tournaments.bouts.models import Bout, Ride, Rider
from tournaments.bouts.progress import BoutProgress
from tournaments.bouts.waiting import CLOCK_JOB
from tournaments.bridge.comers import waiting
from tournaments.interventions import challengers, on_bouts, on_the_draw
from tournaments.interventions.on_entrants import secret_boons
from tournaments.interventions.reinstating import Reinstatement
from tournaments.jobs.models import Job
from tournaments.screens.orders import PICKS
from tournaments.stakes.spoils import Spoils
from tournaments.stands.scheming import is_waiting, still_in
from tournaments.tourneys import ties
from tournaments.tourneys.rivalry import rivalry_of
from tournaments.tourneys.running import ticket
from tournaments.wagers import book

SCENE = timedelta(seconds=8)
DRAFT, PLAY, MEDDLING = {}, {}, {}
# For a move that chance seldom allows, those that make way for it, the nearest first.
LEADING_TO = {}


class NotNow(Exception):
    """There is nothing for this move to aim at."""


def move(*kinds, after=""):
    def register(function):
        name = function.__name__.rstrip("_").replace("_", "-")
        LEADING_TO[name] = after.split()
        for kind in kinds:
            kind[name] = function
        return function

    return register


def need(thing):
    if not thing:
        raise NotNow
    return thing


def on_the_page(walk, actor, name, route, *arguments):
    """The value of a page's hidden field or button."""
    page = BeautifulSoup(walk.get(actor, route, *arguments).text, "html.parser")
    return need(page.find(attrs={"name": name}))["value"]


def an_entrant(walk, suits=lambda state: True):
    return walk.any(state for state in walk.now.states.values() if suits(state)).entrant


def a_bout(walk, **lookup):
    """Most often one of the last to have moved."""
    bouts = list(walk.bouts.filter(**lookup).exclude(status=Bout.Status.VOIDED).order_by("-moved_tick", "-pk"))
    return walk.any(bouts[: walk.any([1, 2, None])])


def a_ride(walk, *statuses, **lookup):
    rides = Ride.objects.filter(bout__in=walk.bouts, bout__status=Bout.Status.RIDING, **lookup)
    return walk.any(rides.filter(status__in=statuses or Ride.OPEN))


def a_rider(walk, ride):
    return walk.any(rider for rider in ride.bout.sides.values() if not rider.is_site)


def a_knight(walk):
    return walk.any(walk.campaign.knights.on_roster())


def a_newcomer(walk, name="name"):
    known = walk.any([walk.name(), walk.name(), a_knight(walk).name, an_entrant(walk).name])
    return {name: known, "level": walk.any([1, 3]), "alias": walk.any(["", "", walk.name()])}


def a_result(walk):
    return {"winner": walk.any(["a", "b", "a", "b", "nobody"]), "forfeit": walk.any(["", "", "on"])}


def a_boon(walk):
    figures = {f"boon-{name}": walk.random.randint(-2, 2) for name in ("level", "lance_bonus", "attack_edge")}
    return {
        "boon-label": walk.name(),
        "boon-secret": walk.any(["", "on", "on"]),
        "boon-lasting": walk.any(["", "on"]),
        **figures,
    }


def a_feat(walk):
    return {"feat": walk.any(["blow", "seat"]), "feat_name": walk.any(["", "Divine <b>Smite"])}


# The draft


@move(DRAFT)
def amend(walk):
    walk.submit(walk.dm, "amend", walk.pk, **walk.terms | {"name": walk.name(), "prize": walk.name()})


@move(DRAFT, MEDDLING)
def enter(walk):
    need(not walk.tournament.opened_at or walk.now.format.has_rounds_to_pair)
    who = walk.any([{"more": 1, "lowest": 1, "highest": 3}, {"knight": a_knight(walk).pk}])
    walk.submit(walk.dm, "enter", walk.pk, alias=walk.any(["", walk.name()]), **who)


@move(DRAFT, MEDDLING)
def edit_gear(walk):
    names = {field: walk.name()[:30] for field in ("horse_name", "lance_name", "shield_name")}
    knight = an_entrant(walk).knight_id if walk.tournament.opened_at else a_knight(walk).pk
    walk.submit(walk.dm, "edit-gear", knight, coat=walk.any(["", "black", "dun"]), **names)


@move(DRAFT)
def bring_in(walk):
    walk.submit(walk.dm, "new-knight", name=walk.name(), level=2, hit_points=16, played_by="site", temper="squire")
    walk.tap(walk.dm, "bring-in", walk.pk, walk.campaign.knights.latest("pk").pk)


@move(DRAFT)
def reseed(walk):
    walk.tap(walk.dm, "reseed", walk.pk, seeding=walk.any(["random", "level", "hand"]), apart=walk.any(["", "on"]))


@move(DRAFT)
def move_entrant(walk):
    entrant = an_entrant(walk)
    where = {"seed": an_entrant(walk).seed} if entrant.knight.on_roster or walk.maybe() else {"scratch": "yes"}
    walk.tap(walk.dm, "move-entrant", walk.pk, entrant.pk, **where)


@move(DRAFT)
def mask(walk):
    walk.submit(walk.dm, "mask", walk.pk, an_entrant(walk).pk, alias=walk.name())


@move(DRAFT)
def deal(walk):
    walk.tap(walk.dm, "deal", walk.pk, **{} if walk.terms.get("deal") else {"stop": "yes"})


@move(DRAFT)
def keep_out(walk):
    walk.tap(walk.dm, "keep-out", walk.pk, an_entrant(walk).pk, **walk.any([{}, {"deal": "yes"}]))


@move(DRAFT)
def new_banner(walk):
    entrants = [an_entrant(walk).pk for _ in range(2)]
    walk.submit(walk.dm, "new-banner", walk.pk, name=walk.name(), arms="azure", entrants=entrants)


@move(DRAFT, MEDDLING)
def edit_banner(walk):
    banner = walk.any(walk.tournament.banners.all())
    walk.submit(walk.dm, "edit-banner", walk.pk, banner.pk, name=walk.name(), arms="vert", entrants=an_entrant(walk).pk)


@move(DRAFT, after="new-banner")
def remove_banner(walk):
    banner = walk.any(walk.tournament.banners.filter(guest=None))
    walk.tap(walk.dm, "remove-banner", walk.pk, banner.pk, confirm=banner.name)


@move(DRAFT, MEDDLING)
def deal_in(walk, route="deal-in"):
    need(walk.tournament.deal or (route == "hand-back" and walk.tournament.opened_at))
    guest = walk.any(walk.guests)
    walk.tap(walk.any([walk.dm, guest]), route, walk.pk, guest.guest.pk)


@move(DRAFT, MEDDLING)
def hand_back(walk):
    deal_in(walk, "hand-back")


def open_tourney(walk):
    walk.tap(walk.dm, "open-tourney", walk.pk, revision=on_the_page(walk, walk.dm, "revision", "console", walk.pk))
    return walk.tournament.opened_at


# Play


@move(PLAY)
def call(walk):
    matches = need(walk.now.callable_now(set()))
    tickets = walk.any([matches[:1], matches[:2], [walk.any(walk.now.uncalled)]])
    then = walk.any(["", "watch", "ride"]) if all(map(walk.now.is_the_sites, tickets)) else ""
    walk.tap(walk.dm, "call", walk.pk, ticket=list(map(ticket, tickets)), then=then)


@move(PLAY)
def ride_on(walk):
    match = need(next(filter(walk.now.is_the_sites, walk.now.uncalled), None))
    walk.tap(walk.dm, "ride-on", walk.pk, ticket=ticket(match))
    if walk.maybe(0.5):
        run_to_the_end(ride_out, walk.campaign.pk, walk.pk)
        vars(walk).pop("now", None)


@move(PLAY)
def pick(walk):
    ride = a_ride(walk, Ride.Status.PICKING)
    for rider in need([rider for rider in ride.bout.sides.values() if not rider.is_site and walk.maybe(0.85)]):
        chosen = walk.any(ALL_PICKS).to_data() | walk.any([{}, {"position": 4}])
        walk.tap(walk.hand_of(rider), "pick", ride.pk, side=rider.side, **chosen)


@move(PLAY, after="call")
def spend_feat(walk):
    ride = a_ride(walk, Ride.Status.PICKING, bout__riders__has_feat=True)
    for rider in need([rider for rider in ride.bout.sides.values() if not rider.is_site]):
        feat = a_feat(walk) if rider.has_feat else {}
        walk.tap(walk.hand_of(rider), "pick", ride.pk, side=rider.side, aim="CP", position=4, **feat)


@move(PLAY, after="site-picks call")
def enter_die(walk):
    ride = a_ride(walk, Ride.Status.ROLLING)
    for die in (Die(**each) for each in ride.awaited):
        hand = walk.hand_of(ride.bout.sides[die.side or "a"])
        walk.tap(hand, "enter-die", ride.pk, die=die.name, face=walk.any([die.sides, walk.face(die)]))


@move(PLAY)
def site_picks(walk):
    walk.tap(walk.dm, "site-picks", a_ride(walk, Ride.Status.PICKING).pk, side=walk.any(["", "", "a", "b"]))


@move(PLAY, after="site-picks call")
def site_rolls(walk):
    walk.tap(walk.dm, "site-rolls", a_ride(walk, Ride.Status.ROLLING).pk)


@move(PLAY, after="call")
def ride_ahead(walk):
    ride = a_ride(walk, Ride.Status.PICKING)
    need(all(rider.is_site for rider in ride.bout.sides.values()) or walk.maybe(0.1))
    walk.tap(walk.dm, "ride-ahead", ride.pk, until=walk.any(["", "fall"]))


@move(PLAY, after="declare-match declare")
def pair_round(walk):
    need(walk.now.draw.needs_pairing)
    walk.tap(walk.dm, "pair-round", walk.pk, len(walk.tournament.pairings) + 1)


@move(PLAY)
def play_off(walk):
    need(walk.now.draw.play_off_offer)
    walk.tap(walk.dm, "play-off", walk.pk)


@move(PLAY, after="reopen-tie")
def tie_play_off(walk):
    walk.tap(walk.dm, "tie-play-off", walk.pk, tie=walk.any(ties.open_ties(walk.now)).ticket)


@move(PLAY, after="reopen-tie")
def choose_from_tie(walk):
    named = walk.any(ties.open_ties(walk.now))
    url = f"{walk.dm.url('choose-from-tie', walk.pk)}?tie={named.ticket}"
    walk.submit(walk.dm, url, chosen=walk.random.sample(named.tie.seeds, named.tie.places))


@move(PLAY)
def next_challenger(walk):
    need(walk.tournament.format == "pas-d-armes" and len(walk.now.draw.ready) < 2)
    walk.tap(walk.dm, "next-challenger", walk.pk, comers=len(walk.tournament.comers), **a_newcomer(walk, "challenger"))


@move(MEDDLING, after="next-challenger")
def strike_out(walk):
    need(walk.tournament.format == "pas-d-armes")
    walk.tap(walk.dm, "strike-out", walk.pk, seed=walk.any(waiting(walk.now)).b)


@move(PLAY, after="pause")
def carry_on(walk):
    need(walk.tournament.paused or len(walk.now.slain) > walk.tournament.deaths_seen)
    need(walk.tournament.can_pause and not walk.now.is_over)
    walk.tap(walk.dm, "carry-on", walk.pk, deaths=len(walk.now.slain))


@move(PLAY)
def guess(walk):
    need(walk.tournament.stands)
    ride = a_ride(walk, Ride.Status.PICKING)
    for guest in walk.random.sample(walk.guests, 2):
        walk.tap(guest, "call-ride", ride.pk, guess=walk.any(["a", "b", "neither", "neither"]))


@move(PLAY)
def place_bet(walk):
    need(walk.tournament.wagers)
    bout, guest, side = a_ride(walk, bout__begun=False).bout, walk.any(walk.guests), walk.any("ab")
    seen = {"pays": book.prices(bout)[side], "bets_seen": bout.bets.filter(guest=guest.guest).count()}
    walk.tap(guest, "place-bet", bout.pk, side=side, stake=walk.any([1, 7, 25, 60, 100]), **seen)


@move(PLAY)
def wait(walk):
    need(Job.objects.exists())
    walk.wait(walk.any([1, 2, 4]) * SCENE)


# The guests' other moves


@move(MEDDLING)
def yield_(walk):
    ride = a_ride(walk)
    rider = a_rider(walk, ride)
    walk.tap(walk.hand_of(rider), "yield", ride.pk, side=rider.side)


@move(MEDDLING)
def scheme(walk):
    need(walk.tournament.stands)
    plot = {"seed": walk.any(still_in(walk.now)), "kind": walk.any(["scout", "favour", "meddle", "own", "own", "own"])}
    guest = walk.any(walk.guests)
    for paid in (0, 40)[: walk.any([1, 2])]:
        walk.tap(guest, "scheme", walk.pk, words="By night", paid=paid, **plot)


@move(MEDDLING, after="declare-match")
def choose_ransom(walk):
    ransom = walk.any(Spoils(walk.now, for_dm=True).ransoms)
    hand, choice = walk.hand_of(walk.now.entrants[ransom.winner]), walk.any(["ransom", "mercy"])
    walk.tap(hand, "choose-ransom", walk.pk, bout=ransom.bout_id, side=ransom.side, choice=choice)


def leave_orders(walk, guest, url):
    orders = {"order": walk.random.sample(list(PICKS), walk.any([1, 3])), "repeats": walk.any(["", "on", "on"])}
    orders |= a_feat(walk) if walk.tournament.feats and walk.maybe() else {}
    rides = on_the_page(walk, guest, "rides", url)
    walk.submit(guest, url, rides=rides, **orders if walk.maybe(0.8) else {"withdraw": "yes"})


@move(MEDDLING)
def bout_orders_(walk):
    need(walk.tournament.is_slow)
    rider = walk.any(a_ride(walk).bout.riders.exclude(guest=None))
    leave_orders(walk, walk.player_of(rider), f"{walk.dm.url('bout-orders', rider.bout_id)}?side={rider.side}")


@move(MEDDLING)
def entrant_orders(walk):
    need(walk.tournament.is_slow)
    entrant = an_entrant(walk, lambda state: state.entrant.guest_id)
    leave_orders(walk, walk.player_of(entrant), walk.dm.url("entrant-orders", walk.pk, entrant.pk))


@move(MEDDLING, after="carry-on")
def deadline(walk):
    """Nobody answers until a clock runs out."""
    job = need(Job.objects.filter(kind=CLOCK_JOB).order_by("due_at").first())
    walk.wait(job.due_at - timezone.now())


@move(MEDDLING)
def downtime(walk):
    need(Job.objects.exists())
    walk.wait(timedelta(hours=2), site_is_up=False)


@move(MEDDLING, after="hand-back deadline carry-on")
def come_back(walk):
    lapsed = Rider.objects.filter(bout__in=walk.bouts, bout__status=Bout.Status.RIDING, lapsed=True)
    walk.tap(walk.player_of(walk.any(lapsed.exclude(guest=None).order_by("bout", "side"))), "come-back")


@move(MEDDLING)
def watched(walk):
    ride = walk.any(Ride.objects.filter(bout__in=walk.bouts, status=Ride.Status.RESOLVED))
    walk.tap(walk.any(walk.guests), "watched", ride=ride.pk)


@move(MEDDLING)
def since(walk):
    need(walk.tournament.clock)
    guest = walk.any(walk.guests)
    walk.get(guest, "since")
    walk.submit(guest, "since", skip=walk.any(["", "yes"]))


# The DM's orders on a bout


def intervene(walk, route, bout, **fields):
    fields["moved"] = bout.moved_tick
    answer = walk.submit(walk.dm, route, bout.pk, **fields)
    if answer.context and "consequences" in answer.context:
        walk.submit(walk.dm, route, bout.pk, fallout=answer.context["consequences"].revision, **fields)


@move(MEDDLING)
def undo_ride(walk):
    intervene(walk, "undo-ride", a_bout(walk, begun=True))


@move(MEDDLING)
def reopen(walk):
    intervene(walk, "reopen", a_bout(walk, status=Bout.Status.FINISHED))


@move(MEDDLING)
def declare(walk):
    intervene(walk, "declare", a_bout(walk), **a_result(walk))


@move(MEDDLING)
def correct_die(walk):
    need(walk.tournament.table_dice)
    bout = a_bout(walk, begun=True)
    die = walk.any(on_bouts.correctable_dice(BoutProgress.of(bout))[1])
    intervene(walk, "correct-die", bout, die=die.name, face=walk.face(die))


@move(MEDDLING, after="call")
def put_back(walk):
    intervene(walk, "put-back", a_bout(walk, status=Bout.Status.RIDING))


@move(MEDDLING, after="undo-ride")
def take_back(walk):
    intervene(walk, "take-back", walk.any(filter(on_bouts.can_take_back, walk.bouts)))


@move(MEDDLING)
def proclaim(walk):
    walk.tap(walk.dm, "proclaim", a_bout(walk).pk, text="Oyez!")


@move(MEDDLING)
def set_price(walk):
    need(walk.tournament.wagers)
    bout = a_ride(walk, bout__begun=False).bout
    walk.tap(walk.dm, "set-price", bout.pk, side=walk.any("ab"), pays=walk.any(["", "1.01", "2.35", "100"]))


@move(MEDDLING)
def replay_at_table(walk):
    walk.tap(walk.dm, "replay-at-table", a_bout(walk, status=Bout.Status.FINISHED, begun=True).pk)


# On an entrant


def tend(walk, deed, entrant, **fields):
    walk.tap(walk.dm, "tend", walk.pk, entrant.pk, deed, **fields)


@move(MEDDLING)
def entrant(walk):
    gear = {"lance_bonus": walk.any([0, 1]), "shield_bonus": walk.any([0, 2]), "helm": walk.any(["none", "fragile"])}
    walk.submit(walk.dm, "entrant", walk.pk, an_entrant(walk).pk, mend="", hp=walk.any([0, 1, 2]), **gear)


@move(MEDDLING)
def boon(walk):
    walk.submit(walk.dm, "entrant", walk.pk, an_entrant(walk, lambda state: not state.boon).pk, boon="", **a_boon(walk))


@move(MEDDLING, after="entrant")
def heal(walk):
    tend(walk, "heal", an_entrant(walk, lambda state: state.sheet.hp < state.sheet.max_hp))


@move(MEDDLING)
def give_feat(walk):
    need(walk.tournament.feats)
    entrant = an_entrant(walk)
    tend(walk, "take-feat" if entrant.given_feat else "give-feat", entrant)


@move(MEDDLING)
def withdraw(walk):
    tend(walk, "withdraw", an_entrant(walk))


@move(MEDDLING)
def disqualify(walk):
    tend(walk, "disqualify", an_entrant(walk), reason="a spiked lance")


@move(MEDDLING, PLAY)
def reinstate(walk):
    state = walk.any(state for state in walk.now.states.values() if state.withdrawal)
    tend(walk, "reinstate", state.entrant, effect=Reinstatement.of(walk.now, state).revision)


@move(MEDDLING)
def unmask(walk):
    tend(walk, "unmask", an_entrant(walk, lambda state: state.entrant.alias))


@move(MEDDLING, after="boon declare")
def reveal_boons(walk):
    entrant = an_entrant(walk, lambda state: state.boons_used)
    tend(walk, "reveal-boons", entrant, bout=walk.any(secret_boons(entrant).order_by("bout")).bout_id)


@move(MEDDLING, after="boon")
def expose(walk):
    cheat = walk.any(cheat for state in walk.now.states.values() for cheat in state.cheats)
    url = walk.dm.url("expose", walk.pk, cheat.entrant_id, cheat.pk)
    walk.submit(walk.dm, url, sequel=walk.any(walk.get(walk.dm, url).context["form"].sequels), found_by=walk.name())


@move(MEDDLING, after="boon")
def take_boon(walk):
    state = walk.any(state for state in walk.now.states.values() if state.boons)
    tend(walk, "take-boon", state.entrant, boon=walk.any(state.boons).pk)


@move(MEDDLING)
def substitute(walk):
    entrant = an_entrant(walk, lambda state: not on_the_draw.why_no_substitute(walk.now, state.entrant.seed))
    walk.submit(walk.dm, "substitute", walk.pk, entrant.pk, **a_newcomer(walk))


@move(MEDDLING)
def swap(walk):
    entrant = an_entrant(walk)
    walk.submit(
        walk.dm, "swap", walk.pk, entrant.pk, other=walk.any(on_the_draw.swaps_for(walk.now, entrant.seed)).ticket
    )


# On the tourney


@move(MEDDLING)
def declare_match(walk, **result):
    url = f"{walk.dm.url('declare-match', walk.pk)}?ticket={ticket(walk.any(walk.now.uncalled))}"
    walk.submit(walk.dm, url, **result or a_result(walk))


@move(MEDDLING, after="choose-from-tie")
def reopen_tie(walk):
    walk.tap(walk.dm, "reopen-tie", walk.pk, tie=need(ties.latest_broken(walk.now)).ticket)


@move(MEDDLING, after="reinstate declare-match declare")
def challenger(walk):
    need(walk.now.draw.finished)
    walk.submit(walk.dm, "challenger", walk.pk, stake=walk.any(["title", "honour"]), **a_newcomer(walk))


@move(MEDDLING, after="challenger reinstate declare-match declare")
def call_off(walk):
    walk.tap(walk.dm, "call-off", walk.pk, ticket=ticket(need(challengers.unanswered(walk.now))))


@move(DRAFT)
def nemesis(walk):
    hero, rival = (
        an_entrant(walk, lambda state, own=own: state.entrant.knight.is_private == own) for own in (False, True)
    )
    walk.submit(
        walk.dm, "nemesis", walk.pk, nemesis=rival.knight_id, hero=hero.knight_id, alias=walk.any(["", walk.name()])
    )


@move(MEDDLING, after="declare-match declare")
def answer_nemesis(walk):
    need(need(rivalry_of(walk.now)).has_an_offer)
    walk.tap(walk.dm, "answer-nemesis", walk.pk, choice=walk.any(["go-on", "challenge", "meet"]))


@move(MEDDLING)
def swiss_rounds(walk):
    need(walk.tournament.swiss_rounds)
    walk.submit(walk.dm, "swiss-rounds", walk.pk, swiss_rounds=walk.random.randint(1, 3))


@move(MEDDLING)
def end_bridge(walk):
    need(walk.tournament.format == "pas-d-armes")
    walk.tap(walk.dm, "end-pas", walk.pk, comers=len(walk.tournament.comers))


@move(MEDDLING)
def pause(walk):
    need(walk.tournament.can_pause)
    walk.tap(walk.dm, "pause", walk.pk)


@move(MEDDLING)
def tourney_herald(walk):
    walk.tap(walk.dm, "tourney-herald", walk.pk, text="Oyez!")


@move(MEDDLING)
def skip_highlights(walk):
    need(walk.tournament.show)
    walk.tap(walk.dm, "skip-highlights", walk.pk)


@move(MEDDLING, after="scheme")
def answer_scheme(walk):
    scheme = walk.any(each for each in walk.tournament.schemes.all() if is_waiting(each, walk.now))
    walk.tap(
        walk.dm,
        "answer-scheme",
        scheme.pk,
        reply="Hush",
        answer=walk.any(["works", "works", "works", "fails", "caught"]),
    )
    scheme.refresh_from_db()
    if scheme.kind in ("favour", "meddle") and scheme.answer == "works" and walk.tournament.format != "pas-d-armes":
        undecided = {key for key, match in walk.now.draw.matches.items() if match.status in ("ready", "waiting")}
        assert undecided - walk.now.riding.keys() or walk.now.has_places_to_fill, "No bout is left for it to change."


@move(MEDDLING, after="answer-scheme scheme")
def scheme_boon(walk):
    scheme = walk.any(walk.tournament.schemes.filter(kind="own", answer="works", outcome=""))
    walk.submit(walk.dm, "scheme-boon", scheme.pk, **a_boon(walk))


@move(MEDDLING)
def allow_wagers(walk):
    walk.tap(walk.dm, "allow-wagers", walk.pk, answer=walk.any(["yes", "yes", "yes", "no"]))


@move(MEDDLING)
def restake(walk):
    stakes = {"prizes": walk.any(["", "101", "500, 201, 33, 7"]), "ransom": walk.any([3, 50]), "season": "Spring"}
    walk.submit(walk.dm, "restake", walk.pk, ransom_by_level=walk.any(["", "on"]), **stakes)


@move(MEDDLING, after="entrant")
def carry_back(walk):
    revision = on_the_page(walk, walk.dm, "revision", "chronicle", walk.pk)
    walk.submit(walk.dm, "carry-back", walk.pk, revision=revision, **walk.any([{}, {}, {"undo": ""}]))


@move(MEDDLING)
def share_chronicle(walk):
    walk.submit(walk.dm, "share-chronicle", walk.pk)


@move(MEDDLING)
def revoke_chronicle(walk):
    walk.submit(walk.dm, "revoke-chronicle", walk.pk)


# Around the tourney


@move(MEDDLING)
def character(walk):
    walk.submit(walk.any(walk.guests), "character", character=walk.name(), calling=walk.any(["", "thief"]))


@move(MEDDLING)
def move_seat(walk):
    walk.submit(walk.dm, "move-seat", a_knight(walk).pk, guest=walk.any(walk.guests).guest.pk)


@move(MEDDLING)
def remove_guest(walk, *, rejoins=False):
    """Someone leaves, and someone else comes late."""
    leaving = walk.any(walk.guests)
    walk.tap(walk.dm, "remove-guest", leaving.guest.pk, confirm=walk.campaign.guests.get(pk=leaving.guest.pk).name)
    walk.guests.remove(leaving)
    walk.admit(leaving.guest.name if rejoins else walk.name())
    if rejoins:
        walk.tap(walk.dm, "deal-in", walk.pk, walk.guests[-1].guest.pk)
    with suppress(NotNow):
        walk.tap(walk.guests[-1], "claim-knight", walk.any(walk.campaign.knights.on_roster().filter(guest=None)).pk)


@move(MEDDLING)
def rejoin(walk):
    """The latecomer has the name of the guest who left, and is dealt in."""
    need(walk.tournament.deal)
    remove_guest(walk, rejoins=True)


@move(MEDDLING)
def keep_knight(walk):
    walk.tap(walk.dm, "keep-knight", an_entrant(walk, lambda state: not state.entrant.knight.on_roster).knight_id)


@move(MEDDLING)
def quick_joust(walk):
    """It keeps a knight from the tourney until it ends."""
    walk.submit(walk.dm, "new-bout", a=a_knight(walk).pk, b_name=walk.name(), b_level=1, ruleset="chainmail")


@move(PLAY)
def end_a_joust(walk):
    intervene(walk, "declare", walk.any(walk.campaign.bouts.filter(kind=Bout.Kind.SINGLE, over_at=None)), winner="a")


@move(MEDDLING, PLAY)
def again(walk):
    """A second tap, or one on a page that is long out of date."""
    walk.send(*walk.any(walk.sent[-walk.any([1, 30]) :]))


@move(MEDDLING)
def restore(walk):
    walk.go_on_from_a_backup()
