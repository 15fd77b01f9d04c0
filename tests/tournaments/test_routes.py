"""Every route, tried by everyone. A new route fails here until it is given a rule."""

import re
from copy import deepcopy

import pytest
from django.db import transaction
from django.urls import URLResolver, get_resolver, reverse

from tests.cast import LOSING, STEADY, WINNING, Actor, new_dm, open_ride
from tournaments.bouts.models import Bout
from tournaments.campaigns.invites import invite
from tournaments.campaigns.models import Campaign, Guest, Knight
from tournaments.tourneys.models import Banner, Tournament

DM, PLAYER, OTHER_PLAYER, GUEST, OTHER_DM, OUTSIDER = EVERYONE = (
    *("dm", "player", "another player", "guest", "another campaign's dm", "outsider"),
)
GUESTS = (PLAYER, OTHER_PLAYER, GUEST)

# The player is Anna. Where a route names a knight, a side or a challenge, it is hers.
RULES = {
    EVERYONE: """
        home healthz login logout join rules ruleset crib arms trappings
        manifest service-worker app table-present
        invite door this-is-me withdraw-claim table shared-chronicle shared-markdown shared-export
    """,
    (DM, OTHER_DM): "start new-campaign change-password invite-dm restore",
    (DM, *GUESTS): """
        devices watch hall stream roster new-knight knight fame yard bout replay record
        notices stop-notices test-notices present
        tourney export chronicle chronicle-markdown spoils choose-ransom season
    """,
    (PLAYER,): "entrant-orders bout-orders",
    GUESTS: """
        subscribe since watched come-back claim-knight give-up-knight challenge place-bet call-ride scheme
        change-code leave-device character
    """,
    # Only on a real server, at the laptop: see tests/jousting_site/.
    (): "stop",
    (DM, PLAYER): "sheet-import sheet-confirm edit-sheet edit-arms edit-gear pick yield study enter-die",
    (DM, PLAYER, OTHER_PLAYER): "answer-challenge",
    (DM, OTHER_PLAYER): "deal-in hand-back",
    (DM,): """
        settings change-join-code invite-co-dm answer-claim remove-guest backup delete-campaign
        house-rules copy-rules house-rules-effect edit-house-rules download-house-rules delete-house-rules
        rename-guest remove-dm cancel-invite choose-address
        sample-field move-seat keep-knight remove-knight roster-import roster-confirm roster-export roster-template
        new-bout proclaim site-picks site-rolls ride-ahead replay-at-table bout-aftermath
        undo-ride reopen declare correct-die take-back answer-scheme scheme-boon put-back declare-match set-price
        new-tourney console amend enter reseed open-tourney call ride-on pair-round play-off tourney-herald
        pause carry-on next-challenger end-pas hold-on pause-clock skip-highlights
        deal keep-out new-banner edit-banner remove-banner
        tie-play-off choose-from-tie reopen-tie challenger call-off swiss-rounds substitute swap nemesis answer-nemesis
        bring-in expose restake edit-season offer-code cancel-code sign-out-guest strike-out try-again play-online
        entrant move-entrant mask tend allow-wagers delete-tourney share-chronicle revoke-chronicle carry-back
    """,
}
ALLOWED = {name: set(people) for people, names in RULES.items() for name in names.split()}
SENT = {"side": "a", "die": "a.strike", "face": 3, "moved": 0, "seed": 1, "text": "Oyez", "seeding": "hand", **STEADY}
SENT |= {"stake": 1, "pays": "2.00", "bets_seen": 0, "guess": "a"}


def routes(patterns=None, parameters=()):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        names = (*parameters, *pattern.pattern.converters)
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns, names)
        else:
            yield pattern.name, names


def test_every_route_has_a_rule():
    assert sorted(name for name, _ in routes()) == sorted(ALLOWED)


@pytest.fixture
def arguments(cast):
    """For a route, the arguments that name real things of the cast's campaign."""
    finished = cast.bout(ruleset="chainmail")
    cast.ride(finished, a=WINNING, b=LOSING)
    herald = cast.tourney([cast.aldric, cast.brenna], ruleset="revisited", table_dice="all", wagers=True, stands=True)
    cast.watcher.tap("scheme", herald.pk, seed=1, kind="own", words="I hide his lance")
    cast.anna.tap("scheme", herald.pk, seed=2, kind="own", words="I grease her saddle")
    waiting, worked = herald.tournament.schemes.all()
    cast.dm.tap("answer-scheme", worked.pk, answer="works")
    cast.ride(rolling := herald.call(1, 2))
    cast.anna.submit("challenge", opponent=cast.brenna.pk, ruleset="chainmail")
    Actor().submit(reverse("this-is-me", args=[cast.campaign.join_key, cast.watcher.guest.pk]))
    cast.dm.post("share-chronicle", herald.pk)
    cast.dm.post("invite-co-dm")
    usual = {
        **{"dm_id": cast.dm.user.pk, "invite_id": cast.campaign.invites.get().pk},
        **{"campaign_id": cast.campaign.pk, "knight_id": cast.aldric.pk, "guest_id": cast.bram.guest.pk},
        **{"bout_id": finished.pk, "ride_id": open_ride(rolling).pk, "claim_id": cast.watcher.guest.claims.get().pk},
        **{"tournament_id": herald.pk, "entrant_id": herald.entrant(1).pk, "number": 1, "deed": "heal"},
        "banner_id": herald.tournament.banners.create(name="Avanil", arms="azure").pk,
        "scheme_id": waiting.pk,
        "house_id": cast.campaign.house_rules.create(name="Ours", rules={"ruleset": "chainmail", "options": {}}).pk,
        "boon_id": 1,
        **{"extension": "csv", "code": "azure", "key": herald.now.tournament.shared_link.key},
    }
    special = {
        "answer-challenge": {"bout_id": Bout.objects.last().pk},
        "scheme-boon": {"scheme_id": worked.pk},
        "invite": {"key": invite(None, cast.dm.user)},
        "table-present": {"key": cast.campaign.table_key},
        "table": {"key": cast.campaign.table_key},
        **{name: {"key": cast.campaign.join_key} for name in ("door", "this-is-me", "withdraw-claim")},
        **{name: {"key": "chainmail"} for name in ("ruleset", "crib", "copy-rules", "house-rules-effect")},
    }
    return lambda name, parameters: {each: (usual | special.get(name, {}))[each] for each in parameters}


def gets_in(actor, url):
    """Whether a GET or a POST is answered with anything but "not found", "not that way" or "sign in"."""
    answers = []
    for send in (actor.client.get, actor.client.post):
        cookies = deepcopy(actor.client.cookies)
        with transaction.atomic():
            answers.append(send(url, SENT))
            transaction.set_rollback(True)
        actor.client.cookies = cookies
    return any(
        each.status_code not in (404, 405) and "/login/?next" not in each.get("Location", "") for each in answers
    )


@pytest.mark.long
def test_each_route_admits_exactly_those_whom_its_rule_names(cast, arguments):
    actors = [cast.dm, cast.anna, cast.bram, cast.watcher, new_dm("mordred"), Actor()]
    admitted = {}
    for name, parameters in routes():
        url = reverse(name, kwargs=arguments(name, parameters))
        admitted[name] = {person for person, actor in zip(EVERYONE, actors, strict=True) if gets_in(actor, url)}
    assert admitted == ALLOWED


@pytest.mark.parametrize("ids", ["another campaign's", "absurd"])
def test_a_dm_reaches_nothing_by_ids_that_are_not_their_campaigns(cast, arguments, ids):
    rival, reached = new_dm("mordred"), []
    for name, parameters in routes():
        if "campaign_id" in parameters and any(each.endswith("_id") for each in parameters[1:]):
            given = arguments(name, parameters)
            url = reverse(name, kwargs=given | {"campaign_id": rival.campaign.pk})
            if gets_in(rival, re.sub(r"(?<=s/)\d+", "9" * 30, url) if ids == "absurd" else url):
                reached.append(name)
    # The answer to a claim that is not there is that it has been answered.
    assert set(reached) <= {"answer-claim"}


@pytest.mark.long
def test_no_bare_request_destroys_anything(cast, arguments):
    def census():
        kept = [Guest.objects.filter(removed=False), Knight.objects.on_roster(), cast.campaign.dms.all()]
        kept += [model.objects.all() for model in (Campaign, Tournament, Banner, Bout)]
        return {(rows.model, pk) for rows in kept for pk in rows.values_list("pk", flat=True)}

    cast.campaign.dms.add(co_dm := new_dm("mordred").user)
    draft = cast.draft(more=2).tournament
    spare = {"dm_id": co_dm.pk, "knight_id": cast.knight("Spare").pk}
    in_draft = {"tournament_id": draft.pk, "banner_id": draft.banners.create(name="Boeruine", arms="azure").pk}
    before, destroyers = census(), set()
    for name, parameters in routes():
        given = arguments(name, parameters)
        for others in (spare, in_draft):
            url = reverse(name, kwargs={key: others.get(key, value) for key, value in given.items()})
            with transaction.atomic():
                deepcopy(cast.dm).client.post(url)
                destroyers |= {name} if before - census() else set()
                transaction.set_rollback(True)
    assert destroyers == set()


def test_a_wrong_key_opens_nothing(cast, arguments):
    for name, parameters in routes():
        if "key" in parameters:
            assert not gets_in(cast.dm, reverse(name, kwargs=arguments(name, parameters) | {"key": "wrong"})), name
