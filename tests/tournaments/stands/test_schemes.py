import pytest
from bs4 import BeautifulSoup
from django.db import transaction

from tests.cast import words
from tests.tournaments.test_what_must_hold import everything_within_reach
from tournaments.stands.models import Scheme

# The seeds, which go by name.
ALDRIC, BRENNA, BARON, COUNT = 1, 2, 3, 4


@pytest.fixture
def draft(cast):
    baron = cast.knight("The Baron", played_by="site", hit_points=777, temper="habit")
    field = [cast.aldric, cast.brenna, baron, cast.knight("The Count", played_by="site")]
    return cast.draft(field, ruleset="revisited", stands=True)


@pytest.fixture
def herald(draft):
    return draft.open()


def send(actor, herald, kind, seed=BARON, **more):
    actor.tap("scheme", herald.pk, kind=kind, seed=seed, **more)
    return Scheme.objects.last()


def answer(herald, scheme, verdict="works"):
    return herald.dm.tap("answer-scheme", scheme.pk, answer=verdict)


def test_the_dm_sees_a_scheme_on_every_page_until_it_is_answered(cast, herald):
    bout = herald.call(ALDRIC, COUNT)
    scheme = send(cast.watcher, herald, "scout", words="I bribe his <b>groom</b>")
    for route in (("hall",), ("roster",), ("bout", bout.pk), ("console", herald.pk)):
        assert "Wilma would scout The Baron . “I bribe his <b>groom</b>”" in cast.dm.reads(*route)
    assert "with the DM" in cast.watcher.reads("bout", bout.pk)
    answer(herald, scheme, "fails")
    assert "would scout" not in cast.dm.reads("hall")
    assert "it failed" in (own := cast.watcher.reads("tourney", herald.pk))
    assert "777" not in own
    assert "already has its answer: “It fails”" in cast.dm.refused("answer-scheme", scheme.pk, answer="works")


def test_a_scout_learns_the_sheet_and_the_habit_but_not_who_is_masked(cast, draft):
    cast.dm.submit("mask", draft.pk, draft.entrant(BARON).pk, alias="The Black Knight")
    herald = draft.open()
    assert "Baron" not in cast.watcher.get("scheme", herald.pk).text
    answer(herald, send(cast.watcher, herald, "scout"))
    found, habit = cast.watcher.html("tourney", herald.pk), herald.entrant(BARON).knight.habit
    assert f"aim at the {habit.aim.words} , and sit in {habit.position.label}" in words(found)
    assert "777" in words(found)
    assert "Baron" not in found


@pytest.mark.long
def test_schemes_and_findings_are_secret_from_the_other_guests(cast, clock, herald):
    bout = herald.call(ALDRIC, COUNT)
    # A guest is given their own code when they first look, which no rollback must take away.
    everything_within_reach(cast.anna, cast, bout, herald)
    seen = []
    for kind, verdict in [
        (None, None),
        ("own", None),
        ("scout", "works"),
        ("favour", "fails"),
        ("meddle", "works"),
    ]:
        with transaction.atomic():
            scheme = kind and send(cast.watcher, herald, kind, words="By night")
            if verdict:
                answer(herald, scheme, verdict)
            seen.append(everything_within_reach(cast.anna, cast, bout, herald))
            transaction.set_rollback(True)
    assert all(each == seen[0] for each in seen)


def test_one_a_round_and_an_unanswered_one_lapses_until_an_undo_revives_it(cast, herald):
    scheme = send(cast.watcher, herald, "scout")
    assert "another in the next" in cast.watcher.refused("scheme", herald.pk, kind="scout", seed=COUNT)
    herald.beats(BARON, BRENNA)
    last = herald.beats(ALDRIC, COUNT)
    assert "would scout" not in cast.dm.reads("hall")
    assert "has lapsed" in cast.dm.refused("answer-scheme", scheme.pk, answer="works")
    assert "the moment passed" in cast.watcher.reads("tourney", herald.pk)
    assert "no longer in" in cast.watcher.refused("scheme", herald.pk, kind="scout", seed=COUNT)
    send(cast.watcher, herald, "own", words="A charm")
    herald.intervene("reopen", last)
    assert "would scout" in (tray := cast.dm.reads("hall"))
    assert "A charm" not in tray


def test_a_scheme_lapses_when_its_knight_goes_out(cast, herald):
    scheme = send(cast.watcher, herald, "scout")
    herald.beats(BRENNA, BARON)
    assert "has lapsed" in cast.dm.refused("answer-scheme", scheme.pk, answer="caught")


def test_a_swiss_round_lasts_from_before_its_pairing_to_its_last_bout(cast):
    herald = cast.tourney(more=4, format="swiss", swiss_rounds=2, stands=True)
    send(cast.watcher, herald, "scout")
    for match in herald.now.uncalled:
        herald.beats(match.a, match.b)
    scheme = send(cast.watcher, herald, "scout")
    cast.dm.tap("pair-round", herald.pk, 2)
    answer(herald, scheme)
    assert "another in the next" in cast.watcher.refused("scheme", herald.pk, kind="scout", seed=1)
    herald.ride_on()
    assert "tourney is over" in cast.anna.refused("scheme", herald.pk, kind="scout", seed=1)


def test_the_herald_proclaims_whoever_is_caught_but_not_their_words(cast, herald):
    herald.call(ALDRIC, COUNT)
    answer(herald, send(cast.watcher, herald, "own", words="I drug the horse"), "caught")
    for page in (cast.bram.reads("tourney", herald.pk), cast.bram.reads(f"/table/{cast.campaign.table_key}/")):
        assert "Wilma is caught in a plot that touches The Baron!" in page
        assert "drug" not in page


@pytest.mark.parametrize("secret", [False, True])
def test_the_dm_gives_a_boon_for_a_scheme_in_their_own_words_and_the_sender_hears_of_it(cast, herald, secret):
    page = answer(herald, send(cast.watcher, herald, "own", words="I bless his lance"))["HX-Redirect"]
    assert "A boon for The Baron Wilma 's scheme works: “I bless his lance”" in cast.dm.reads(page)
    assert BeautifulSoup(cast.dm.get(page).text, "html.parser").find(attrs={"name": "boon-secret"}).has_attr("checked")
    boon = {"boon-label": "A holy lance", "boon-attack_edge": 1, "boon-secret": secret}
    cast.dm.submit(page, **boon)
    assert "already has its boon" in cast.dm.post(page, **boon).text
    assert [each.as_boon.changes for each in herald.now.states[BARON].boons] == [{"attack_edge": 1}]
    told = "something that the DM keeps secret" if secret else "A holy lance"
    assert f"Your scheme on The Baron: it worked! What came of it: {told}." in cast.watcher.reads("roster")
    assert ("holy" in cast.watcher.html("tourney", herald.pk)) != secret


def test_an_answer_follows_its_sender_to_every_page_until_the_round_ends(cast, herald):
    scheme = send(cast.watcher, herald, "scout")
    assert "Your scheme on" not in cast.watcher.reads("roster")
    answer(herald, scheme, "fails")
    assert "Your scheme on The Baron: it failed" in cast.watcher.reads("roster")
    herald.beats(BARON, BRENNA)
    herald.beats(ALDRIC, COUNT)
    assert "Your scheme on" not in cast.watcher.reads("roster")


@pytest.mark.parametrize(
    ("sent", "cause"),
    [
        ({"kind": "scout"}, "Choose a knight"),
        ({"kind": "scout", "seed": 10**30}, "no longer in"),
        ({"kind": "poison", "seed": BARON}, "Choose a scheme"),
        ({"kind": "own", "seed": BARON, "words": " "}, "Say what you do"),
        ({"kind": "own", "seed": BARON, "words": "x" * 281}, "at most 280"),
        ({"kind": "scout", "seed": ALDRIC}, "Everyone can read the sheet of Aldric"),
    ],
)
def test_a_bad_scheme_is_refused_and_not_used_up(cast, herald, sent, cause):
    assert cause in cast.watcher.refused("scheme", herald.pk, **sent)
    send(cast.watcher, herald, "scout")


def test_chainmail_offers_neither_favour_nor_meddle(cast):
    herald = cast.tourney(more=2, stands=True)
    assert "Scout" in (form := words(cast.watcher.get("scheme", herald.pk).text))
    for kind in ("Favour", "Meddle"):
        assert kind not in form
        assert "has no dice" in cast.watcher.refused("scheme", herald.pk, kind=kind.lower(), seed=1)


def test_favours_meddling_and_the_dms_boon_add_up_for_the_next_bout_only(cast, herald):
    for actor, kind in ((cast.watcher, "favour"), (cast.anna, "favour"), (cast.bram, "meddle")):
        answer(herald, send(actor, herald, kind))
    boon = {"boon": "", "boon-label": "A fine horse", "boon-seat_edge": 1}
    cast.dm.submit("entrant", herald.pk, herald.entrant(BARON).pk, **boon)
    assert "The Baron will ride with: Wilma's favour." in cast.bram.reads("tourney", herald.pk)
    assert "it worked! It counts in the next bout that they start." in cast.watcher.reads("roster")
    bout = herald.call(BRENNA, BARON)
    sheet = bout.riders.get(name="The Baron").sheet
    assert (sheet.attack_edge, sheet.seat_edge) == (4, -1)
    assert "rides with: A fine horse, Wilma's favour, Anna's favour" in (page := cast.anna.reads("bout", bout.pk))
    assert "girth" not in page
    assert "rides with a secret: A loosened girth" in cast.dm.reads("bout", bout.pk)
    herald.tend(BARON, "reveal-boons", bout=bout.pk)
    assert "Anna's favour, A loosened girth" in cast.anna.reads("bout", bout.pk)
    assert herald.now.states[BARON].boons == []


def test_meddling_does_not_show_beside_a_favour_when_the_bout_is_called(cast, clock, herald):
    answer(herald, send(cast.bram, herald, "favour", ALDRIC))
    scheme, seen = send(cast.watcher, herald, "meddle", ALDRIC), []
    for verdict in ("fails", "works"):
        with transaction.atomic():
            answer(herald, scheme, verdict)
            bout = herald.call(ALDRIC, COUNT)
            seen.append([cast.anna.reads(*route) for route in (("bout", bout.pk), ("tourney", herald.pk))])
            transaction.set_rollback(True)
    assert seen[0] == seen[1]


def test_the_dm_can_take_away_one_schemes_boon(cast, herald):
    for actor, kind in ((cast.watcher, "favour"), (cast.bram, "meddle")):
        answer(herald, send(actor, herald, kind))
    favour, meddling = herald.now.states[BARON].boons
    herald.tend(BARON, "take-boon", boon=meddling.pk)
    assert herald.now.states[BARON].boons == [favour]


@pytest.mark.parametrize("kind", ["favour", "meddle"])
def test_no_favour_or_meddling_reaches_a_knight_in_their_last_bout(cast, herald, kind):
    herald.beats(BARON, BRENNA)
    semi_final = herald.call(ALDRIC, COUNT)
    send(cast.bram, herald, kind, seed=COUNT)
    herald.intervene("declare", semi_final, winner="a")
    unanswered = send(cast.watcher, herald, kind)
    herald.call(ALDRIC, BARON)
    assert f'value="{kind}"' not in cast.anna.get("scheme", herald.pk).text
    assert "no bout after this one" in cast.anna.refused("scheme", herald.pk, kind=kind, seed=BARON)
    assert "has lapsed" in cast.dm.refused("answer-scheme", unanswered.pk, answer="works")
    answer(herald, send(cast.bram, herald, "scout"))
