import json
from functools import reduce
from operator import getitem
from random import Random

import pytest
from django.urls import reverse

from tests.cast import Actor, new_dm, words
from tests.tournaments.backups.saga import SAMPLE, pages, row_counts, sample, upload
from tournaments.campaigns.models import Campaign
from tournaments.core import limits

MISSING = object()
# In the sample: the bout whose last ride the DM undid, and the tourney that it is in.
UNDONE, MIDSUMMER = "bouts.-2", "tourneys.-1"


@pytest.fixture
def dm(db):
    return new_dm("nimue")


def refusal(dm, content):
    before = row_counts()
    response = upload(dm, content)
    assert response.status_code == 200
    assert row_counts() == before
    return words(response.text)


def changed(path, value, version=1):
    backup = sample(version)
    *way, last = (int(step) if step.lstrip("-").isdigit() else step for step in path.split("."))
    holder = reduce(getitem, way, backup)
    if value is MISSING:
        del holder[last]
    else:
        holder[last] = value
    return backup


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "That file is empty"),
        (b"name,level\nAldric,5\n", "it is not JSON"),
        (b"PK\x03\x04\xff\xfe\x80", "not UTF-8"),
        (SAMPLE.read_bytes()[:5000], "cut short or damaged: its JSON breaks off at line"),
        (b"[" * 200_000, "nested too deep"),
        (b'{"version": ' + b"9" * 5000 + b"}", "a number too long"),
        (b"[]", "JSON, but not a campaign's backup"),
        (b'{"ruleset": "revisited", "knights": {}}', "JSON, but not a campaign's backup"),
        (b'{"format": "jousting-campaign", "version": 99}', "from a newer version of the site: its format is 99"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_no_backup_is_refused(dm, content, cause):
    assert cause in refusal(dm, content)


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        ("version", "1", "at version: it must be a whole number"),
        ("guests", MISSING, "“guests” is missing"),
        ("knights", {}, "at knights: it must be a list"),
        ("campaign.show_odds", 1, "campaign, show_odds: it must be true or false, not 1"),
        ("campaign.name", "x" * 61, "longer than 60 characters"),
        ("campaign.created_at", "2025-06-21T19:30:00", "it must be a time"),
        ("guests.0.name", "An\0na", "guest 1, name: it holds a character that cannot be stored"),
        ("guests.0.name", "An\ud800na", "cannot be stored"),
        ("knights.1.guest", 9, "knight 2, guest: there is no guest 9"),
        ("knights.1.guest", 0, "there is no guest 0"),
        ("knights.0.figures.hp", 41, "hp must be a whole number from 0 to 40, not 41"),
        ("knights.0.figures.level", MISSING, "“level” is missing"),
        ("knights.0.arms", "<b>plaid</b>", "'<b>plaid</b>' is not an arms code"),
        ("bouts.0.rules.ruleset", "chess", "it must be one of “revisited”"),
        ("bouts.0.riders.a.figures.hp", 0, "cannot start a bout"),
        ("bouts.0.riders.a.knight", None, "only in practice"),
        ("bouts.0.rides.0.picks.a.aim", "LEG", "bout 1, ride 1, picks, a: aim must be one of"),
        ("bouts.0.rides.0.picks.a", {"aim": "HELM", "position": 1, "by": 1}, "does not allow Lower Helm"),
        ("bouts.0.rides.0.picks.a.by", 9, "there is no guest 9"),
        ("bouts.0.rides.0.dice", {"a.strike": 21, "b.strike": 1}, "a.strike must be a whole number from 1 to 20"),
        ("bouts.0.rides.0.dice", {"a.strike": 1}, "missing the die b.strike"),
        ("bouts.0.rides.0.dice", {"a.strike": 20, "b.strike": 1, "b.injury_chance": 50}, "already over"),
        ("bouts.0.outcome.winner", "b", "bout 1, outcome: it is not what the rides come to"),
        ("bouts.0.status", "riding", "a bout that is riding has no over_at"),
        ("bouts.0.kind", "tourney", "bout 1 was ridden in a tourney, but none has it"),
        ("bouts.0.moved_tick", 2**63, "it must be a whole number"),
        (f"{UNDONE}.rolling.dice", {"a.strike": 1, "b.strike": 1}, "cannot be waiting"),
        (f"{MIDSUMMER}.format", "swiss", "do not fit the number of Swiss rounds"),
        (f"{MIDSUMMER}.entrants.0.knight", 2, "a knight has entered twice"),
        (f"{MIDSUMMER}.entrants.0.sheet.max_hp", 500, "its bout's riders are not these entrants"),
        (f"{MIDSUMMER}.fixtures.0.match", "main-9-9", "its draw has no match main-9-9 between seeds 1 and 4"),
        (f"{MIDSUMMER}.fixtures.0.match", "main-1-2", "a match is ridden twice"),
        (f"{MIDSUMMER}.fixtures.0.a", 5, "there is no seed 5"),
        (f"{MIDSUMMER}.fixtures.2.voided", False, "voided together"),
        (f"{MIDSUMMER}.bets.0.pays", "NaN", "a price runs from 1.01 to 100.00"),
        (f"{MIDSUMMER}.bets.0.bout", 1, "not of this tourney"),
        ("tourneys.0.pairings.0.0.b", 1, "names a knight twice"),
        ("tourneys.2.entrants", [], "takes 2 to 128 knights, not 0"),
        ("interventions.0.seed", None, "“disqualify” needs a seed"),
        ("interventions.-2.details.hp", 999, "hp must be a whole number from 0 to 40"),
        ("interventions.-1.details.interventions", [1], "only the mendings and withdrawals of its own tourney"),
        ("sheet_changes.0.before", {}, "must name the same figures"),
    ],
    ids=lambda value: ascii(value) if isinstance(value, str) else "",
)
def test_damage_is_named_and_changes_nothing(dm, path, value, cause):
    page = refusal(dm, changed(path, value))
    assert cause in page
    assert "Nothing was changed." in page


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        ("bouts.0.rides.0.events", MISSING, "bout 1, ride 1: “events” is missing"),
        ("bouts.0.rides.0.events.0.kind", "sneezed", "ride 1, event 1, kind: it must be one of"),
        ("bouts.0.rides.0.events.2.die", "20", "event 3, die: it must be a whole number"),
        ("bouts.0.rides.0.events.2.result", "Z", "ride 1: its picks, dice or events have been changed"),
        ("bouts.0.rides.0.dice", {"a.strike": 2, "b.strike": 1}, "have been changed"),
        ("bouts.0.rides.1.changes.b.sheet.hp", 41, "hp must be a whole number from 0 to 40"),
        ("bouts.0.rides.1.changes.b.falls", "one", "changes, b, falls: it must be a whole number"),
        ("bouts.0.outcome.winner", "b", "it is not what the rides come to"),
        (f"{UNDONE}.rolling.awaited.0.side", "c", "die 1, side: it must be one of"),
        ("import_settings", [{"take_out_dexterity": True, "ascending_ac": True}] * 2, "an entry is there twice"),
        ("imported_rows", [{"knight": 99, "values": {}}], "imported row 1, knight: there is no knight 99"),
        ("imported_rows", [{"knight": 1, "values": {"a\0": 1}}], "cannot be stored"),
        ("imported_rows", [{"knight": 1, "values": [float("nan")]}], "not a number that can be stored"),
    ],
    ids=lambda value: ascii(value) if isinstance(value, str) else "",
)
def test_damage_to_what_version_2_added_is_named(dm, path, value, cause):
    assert cause in refusal(dm, changed(path, value, version=2))


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        ("interventions.0.kind", "rewind", "intervention 1, kind: it must be one of"),
        ("interventions.0.details.reason", MISSING, "intervention 1, details: “reason” is missing"),
        ("interventions.1.details.rides_on", "yes", "rides_on: it must be true or false"),
        ("interventions.1.voided", True, "“reinstate” cannot be voided"),
        ("interventions.-2.details.health", "cured", "health: it must be one of"),
        ("interventions.-1.details.number", "1", "number: it must be a whole number"),
        ("interventions.-1.before_order", MISSING, "“before_order” is missing"),
    ],
    ids=lambda value: ascii(value) if isinstance(value, str) else "",
)
def test_damage_to_what_version_3_added_is_named(dm, path, value, cause):
    assert cause in refusal(dm, changed(path, value, version=3))


def test_an_order_whose_taking_back_would_break_the_draw_is_refused(cast):
    herald = cast.tourney([cast.aldric, cast.brenna], more=1)
    first = herald.beats(2, 3)
    herald.call(1, 2)
    herald.intervene("reopen", first)
    backup = json.loads(cast.dm.get("backup").content)
    backup["bouts"][0]["before_order"]["outcome"]["winner"] = "b"
    assert "were taken back, its draw has no match main-2-1" in refusal(cast.dm, backup)
    backup["bouts"][0]["before_order"] = None
    assert "lacks a before_order" in refusal(cast.dm, backup)


@pytest.mark.parametrize(
    ("limit", "cause"),
    [
        ("KNIGHTS_PER_CAMPAIGN", "at knights: there are 10, and this site takes at most 1"),
        ("GUESTS_PER_CAMPAIGN", "at guests: there are 3, and this site takes at most 1"),
        ("TOURNEYS_PER_CAMPAIGN", "at tourneys: there are 4, and this site takes at most 1"),
        ("CAMPAIGNS_PER_DM", "at most 1 campaigns"),
    ],
)
def test_the_sites_limits_hold(dm, monkeypatch, limit, cause):
    monkeypatch.setattr(limits, limit, 1)
    assert cause in refusal(dm, sample())


def test_no_file_is_refused(dm):
    assert "Choose a backup" in dm.client.post(reverse("restore")).text


def places(value):
    """Each list or object, with each key in it."""
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


@pytest.mark.long
@pytest.mark.parametrize("version", [1, 2, 3])
def test_after_any_one_change_a_file_is_refused_or_all_its_pages_work(dm, version):
    random, verdicts = Random(6), []
    for _ in range(14):
        backup = sample(version)
        holder, key = random.choice(list(places(backup)))
        holder[key] = random.choice([None, True, False, 0, 1, 2, -1, 1.5, "", "b", [], [1], {}])
        verdicts.append(upload(dm, backup).status_code)
        if verdicts[-1] == 302:
            again = Actor(Campaign.objects.latest("pk"))
            again.client = dm.client
            assert pages(again, as_dm=True)
    assert set(verdicts) == {200, 302}
