"""A game night in full swing, and the way to every page of it."""

from random import Random

from django.urls import reverse
from django.utils import timezone

from tests.cast import LOSING, SAFE, WINNING, Actor, Herald, open_ride
from tournaments.bouts.models import Bout
from tournaments.campaigns.invites import invite
from tournaments.core.chance import chance_from
from tournaments.screens.table import VERDICT_STAYS
from tournaments.tourneys.ties import open_ties


def tour(cast):
    """Yields (name, actor, path), and moves the night on between them. An actor of None is a stranger."""
    with chance_from(Random(7)):
        yield from _arriving(cast)
        yield from _single_bouts(cast)
        yield from _tourneys(cast)
        yield from _stakes(cast)
        yield from _shapes(cast)
        yield from _stands(cast)
        yield from _over_a_week(cast)
        yield from _bridge(cast)
    yield from _afterwards(cast)


def _arriving(cast):
    dm, anna = cast.dm, cast.anna
    dm.tap("sample-field")
    yield "front-gate", None, "/"
    yield "campaigns", dm, "/"
    yield "sign-in", None, reverse("login")
    yield "password", dm, reverse("change-password")
    yield "invitation", None, reverse("invite", args=[invite(cast.campaign, dm.user)])
    yield "not-found", None, "/nowhere/"
    yield "join-code", None, reverse("join")
    yield "door", None, cast.campaign.door_path
    returning = Actor(cast.campaign)
    returning.submit(reverse("this-is-me", args=[cast.campaign.join_key, cast.bram.guest.pk]))
    yield "knocking", returning, cast.campaign.door_path
    yield "hall-dm", dm, dm.url("hall")
    dm.tap("answer-claim", cast.bram.guest.claims.get().pk)
    yield "hall-player", anna, anna.url("hall")
    yield "hall-watcher", cast.watcher, anna.url("hall")
    yield "watch", anna, anna.url("watch")
    yield "table-lobby", None, reverse("table", args=[cast.campaign.table_key])
    for route in ("roster", "new-knight", "settings", "new-bout", "new-tourney", "roster-import"):
        yield route, dm, dm.url(route)
    yield "edit-house-rules", dm, dm.url("copy-rules", "every_aim_counts")
    dm.submit("copy-rules", "birthright", house_name="Highmoor", falls_to_lose=2)
    yield "house-rules", dm, dm.url("house-rules")
    for route in ("yard", "challenge"):
        yield route, anna, anna.url(route)
    yield "devices-guest", anna, anna.url("devices")
    for device in ("phone", "tv"):
        dm.tap("offer-code", to=device)
    yield "devices-dm", dm, dm.url("devices")
    yield "not-a-member", None, dm.url("hall")
    yield "character", cast.watcher, anna.url("character")
    yield "notices-dm", dm, dm.url("notices")
    yield "notices-guest", anna, anna.url("notices")
    yield "arms", anna, anna.url("edit-arms", cast.aldric.pk)
    yield "gear", anna, anna.url("edit-gear", cast.aldric.pk)
    yield "seat", dm, dm.url("move-seat", cast.aldric.pk)


def _single_bouts(cast):
    dm, anna = cast.dm, cast.anna
    bout = cast.bout()
    yield "pick", anna, bout.get_absolute_url()
    cast.ride(bout, 12, 8)
    yield "pick-again", anna, bout.get_absolute_url()
    anna.pick(bout, "a")
    yield "committed", anna, bout.get_absolute_url()
    yield "bout-dm", dm, bout.get_absolute_url()
    yield "declare", dm, dm.url("declare", bout.pk)
    cast.ride(bout, 15, 9, 5, 70, 20)
    yield "bout-over", cast.watcher, bout.get_absolute_url()
    yield "table-verdict", None, reverse("table", args=[cast.campaign.table_key])
    yield "replay", anna, anna.url("replay", bout.pk, 2)
    yield "bout-aftermath", dm, dm.url("bout-aftermath", bout.pk)
    bout = cast.bout(ruleset="birthright", table_dice="deciding")
    yield "charge", anna, bout.get_absolute_url()
    dm.tap("site-picks", open_ride(bout).pk)
    yield "table-dice", anna, bout.get_absolute_url()
    dm.tap("site-rolls", open_ride(bout).pk)
    yield "table-birthright", None, reverse("table", args=[cast.campaign.table_key])
    anna.tap("yield", open_ride(bout).pk, side="a")
    bout = cast.bout(ruleset="chainmail", one_device=True)
    dm.pick(bout, "a", WINNING)
    yield "hand-over", dm, bout.get_absolute_url()
    dm.pick(bout, "b", LOSING)


def _tourneys(cast):
    dm, anna, table = cast.dm, cast.anna, reverse("table", args=[cast.campaign.table_key])
    herald = cast.draft([cast.aldric, cast.brenna], more=14, wagers=True, third_place=True, prize="A white destrier")
    dm.submit("mask", herald.pk, herald.entrant(16).pk, alias="The Black Knight")
    yield "draft", dm, dm.url("console", herald.pk)
    yield "enter", dm, dm.url("enter", herald.pk)
    herald.open().ride_on()
    _let_verdicts_fade(cast)
    yield "table-bracket", None, table
    yield "console", dm, dm.url("console", herald.pk)
    yield "entrant", dm, dm.url("entrant", herald.pk, herald.entrant(1).pk)
    yield "declare-match", dm, f"{dm.url('declare-match', herald.pk)}?ticket={herald.ticket(1, 16)}"
    yield "bracket", anna, anna.url("tourney", herald.pk)
    bout = herald.call(1, 16)
    cast.watcher.tap("place-bet", bout.pk, side="a", stake=25, pays="2.00", bets_seen=0)
    yield "book", cast.watcher, bout.get_absolute_url()
    yield "table-book", None, table
    yield "console-waiting", dm, dm.url("console", herald.pk)
    anna.pick(bout, "a", SAFE)
    _finish(cast, herald)
    yield "podium", anna, anna.url("tourney", herald.pk)
    yield "table-podium", None, table
    yield "chronicle", dm, dm.url("chronicle", herald.pk)
    yield "delete-tourney", dm, dm.url("delete-tourney", herald.pk)
    herald = cast.draft([cast.aldric], more=11, ruleset="revisited", deal=True, name="The Tourney of Banners")
    dm.tap("keep-out", herald.pk, herald.entrant(12).pk)
    yield "draft-dealt", dm, dm.url("console", herald.pk)
    yield "new-banner", dm, dm.url("new-banner", herald.pk)
    herald.open().beats(8, 9)
    yield "own-banner", cast.watcher, dm.url("tourney", herald.pk)
    yield "console-banners", dm, dm.url("console", herald.pk)
    for format in ("double", "swiss", "round-robin"):
        herald = cast.tourney([cast.aldric], more=7 if format == "round-robin" else 15, format=format, name=format)
        herald.ride_on()
        herald.intervene("declare", herald.call(*next((each.a, each.b) for each in herald.now.uncalled)), winner="a")
        _let_verdicts_fade(cast)
        yield format, cast.watcher, anna.url("tourney", herald.pk)
        yield f"table-{format}", None, table


def _shapes(cast):
    dm, herald = cast.dm, cast.tourney(more=6, format="round-robin", groups=2, knockout=2, name="Lammas")
    yield "swap", dm, dm.url("swap", herald.pk, herald.entrant(1).pk)
    for winner, loser in (1, 4), (1, 5), (4, 5), (2, 3), (3, 6), (6, 2):
        herald.beats(winner, loser)
    choose = f"{dm.url('choose-from-tie', herald.pk)}?tie={open_ties(herald.now)[0].ticket}"
    yield "tie", dm, dm.url("console", herald.pk)
    yield "choose-from-tie", dm, choose
    dm.submit(choose, chosen=2)
    herald.beats(1, 2)
    _let_verdicts_fade(cast)
    yield "knockout", cast.watcher, dm.url("tourney", herald.pk)
    yield "challenger", dm, dm.url("challenger", herald.pk)
    villain, herald = cast.knight("Sir Mordaunt", played_by="site"), cast.draft([cast.aldric, cast.brenna], name="Yule")
    dm.submit("nemesis", herald.pk, nemesis=villain.pk, hero=cast.aldric.pk, alias="The Red Knight", waits="on")
    yield "nemesis", dm, dm.url("nemesis", herald.pk)
    herald.open().beats(1, 2)
    _let_verdicts_fade(cast)
    yield "nemesis-waits", dm, dm.url("console", herald.pk)


def _stands(cast):
    herald = cast.tourney([cast.aldric, cast.brenna], more=2, format="round-robin", name="Whitsun", stands=True)
    for actor in (cast.watcher, cast.anna):
        actor.tap("scheme", herald.pk, seed=3, kind="scout", words="I bribe the groom")
    cast.dm.tap("answer-scheme", herald.tournament.schemes.first().pk, answer="works")
    cast.bram.tap("scheme", herald.pk, seed=4, kind="own", words="I swap her love letter")
    cast.dm.tap("answer-scheme", own := herald.tournament.schemes.last().pk, answer="works")
    yield "scheme-boon", cast.dm, cast.dm.url("scheme-boon", own)
    cheat = {"boon": "", "boon-label": "A strapped saddle", "boon-secret": True, "boon-lasting": True}
    cast.dm.submit("entrant", herald.pk, herald.entrant(3).pk, **cheat)
    yield "expose", cast.dm, cast.dm.url("expose", herald.pk, herald.entrant(3).pk, herald.now.states[3].boon.pk)
    yield "scheme-to-answer", cast.dm, cast.dm.url("console", herald.pk)
    bout = herald.call(1, 2)
    cast.watcher.tap("call-ride", open_ride(bout).pk, guess="neither")
    cast.ride(bout, a=SAFE, b=SAFE)
    yield "stands", cast.watcher, bout.get_absolute_url()
    yield "table-stands", None, reverse("table", args=[cast.campaign.table_key])
    herald.intervene("declare", bout, winner="a")
    _let_verdicts_fade(cast)


def _over_a_week(cast):
    anna, herald = cast.anna, cast.tourney([cast.aldric, cast.brenna], name="Lammas", clock=86400)
    orders = anna.url("entrant-orders", herald.pk, herald.entrant(1).pk)
    anna.submit(orders, rides="0-1", order=["SC-4", "FP-4"])
    yield "orders", anna, orders
    bout = herald.call(1, 2)
    yield "orders-left", anna, bout.get_absolute_url()
    yield "to-do", cast.bram, anna.url("tourney", herald.pk)
    for pick in (SAFE, LOSING):
        cast.bram.pick(bout, "b", pick)
    yield "since-ride", anna, anna.url("since")
    for actor in (anna, cast.bram):
        actor.submit("since", skip="yes")
    yield "since", anna, anna.url("since")


def _stakes(cast):
    dm, anna = cast.dm, cast.anna
    herald = cast.tourney([cast.aldric, cast.brenna], name="Lammas", prizes="500, 200", ransom=50, season="Year 551")
    herald.beats(1, 2)
    _let_verdicts_fade(cast)
    yield "ransom-or-mercy", anna, anna.url("spoils", herald.pk)
    yield "spoils", dm, dm.url("spoils", herald.pk)
    yield "restake", dm, dm.url("restake", herald.pk)
    for route in ("season", "edit-season"):
        yield route, dm, f"{dm.url(route)}?name=Year+551"


def _bridge(cast):
    dm = cast.dm
    dm.submit("new-tourney", preset="hold-the-bridge", holder="Brenna", challenger="Sir Kay", ruleset="chainmail")
    herald, bout = Herald(dm, cast.campaign.tournaments.first()), Bout.objects.last()
    herald.intervene("declare", bout, winner="a")
    _let_verdicts_fade(cast)
    yield "next-challenger", dm, bout.get_absolute_url()
    yield "console-pas", dm, dm.url("console", herald.pk)
    yield "pas-d-armes", cast.bram, dm.url("tourney", herald.pk)


def _finish(cast, herald):
    while not (now := herald.now).draw.finished:
        if now.riding:
            herald.intervene("declare", Bout.objects.get(pk=next(iter(now.riding.values())).bout_id), winner="a")
        elif now.is_the_sites(now.uncalled[0]):
            herald.ride_on()
        else:
            herald.call(now.uncalled[0].a, now.uncalled[0].b)
    _let_verdicts_fade(cast)


def _let_verdicts_fade(cast):
    cast.campaign.bouts.exclude(over_at=None).update(over_at=timezone.now() - VERDICT_STAYS)


def _afterwards(cast):
    dm = cast.dm
    yield "fame", cast.anna, dm.url("fame")
    yield "knight", cast.anna, dm.url("knight", cast.aldric.pk)
    yield "delete-campaign", dm, dm.url("delete-campaign")
    yield "restore", dm, reverse("restore")
    yield "rules", None, reverse("rules")
    for key in ("revisited", "birthright", "chainmail"):
        yield f"rules-{key}", None, reverse("ruleset", args=[key])
