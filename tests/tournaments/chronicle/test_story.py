import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.cast import Actor, new_dm, words
from tournaments.chronicle.models import SharedLink


def shared_link(cast, herald):
    cast.dm.submit("share-chronicle", herald.pk)
    return SharedLink.objects.get(tournament=herald.pk).get_absolute_url()


def all_that_players_get(cast, herald):
    link = shared_link(cast, herald)
    answers = [cast.watcher.get(route, herald.pk) for route in ("chronicle", "chronicle-markdown", "export")]
    answers += [Actor().get(link + file) for file in ("", "chronicle.md", "export.json")]
    assert {answer.status_code for answer in answers} == {200}
    return [re.sub(r'"X-CSRFToken": "\w+"', "", answer.text) for answer in answers]


def test_the_page_and_the_markdown_tell_the_whole_tourney(cast, fell, deadly):
    cedric, dara = cast.knight("Cedric"), cast.knight("Dara", level=8)
    herald = deadly([cast.aldric, cast.brenna, cedric, dara], prize="A golden spur").open()
    fell(herald.call(1, 4))
    herald.tend(3, "withdraw")
    cast.dm.tap("tourney-herald", herald.pk, text="Make way!")
    fell(herald.call(1, 2), "slain")
    told = [
        "A single elimination of 4 knights, who ride under Chainmail Revisited, to the peril of their lives.",
        "Aldric unhorses Dara, and wins. It takes one ride. Dara loses 10 hit points.",
        "Make way!",
        "Aldric wins, and Brenna is slain.",
        "Cedric does not ride, and Brenna has a walkover.",
        "Aldric, level 5, beats Dara, level 8.",
        "Final: Aldric fells Brenna with a blow to the top on the first ride: a natural 20.",
        "Aldric is champion",
        "Brenna: slain.",
        "Dara: 10 hit points lost.",
        "Aldric wins the prize: A golden spur",
    ]
    download = cast.anna.get("chronicle-markdown", herald.pk)
    assert download["Content-Disposition"] == 'attachment; filename="harvest-tourney.md"'
    assert "| 3 | Final | Aldric | Brenna | Aldric |" in download.text
    for text in (cast.anna.reads("chronicle", herald.pk), download.text):
        assert [line for line in told if line not in text] == []
        assert sorted(told, key=text.index) == told


@pytest.mark.parametrize("ruleset", ["revisited", "birthright", "chainmail"])
@pytest.mark.parametrize("format", ["single", "double", "round-robin", "swiss"])
def test_every_bout_is_told_with_both_names_and_no_gender(cast, format, ruleset):
    herald = cast.tourney(more=5, format=format, ruleset=ruleset)
    assert "No lance has yet been broken." in cast.anna.reads("chronicle", herald.pk)
    herald.ride_on()
    response = cast.anna.get("chronicle", herald.pk)
    passages = {each.bout_id: each.text for _, told in response.context["chronicle"].rounds for each in told}
    for bout in cast.campaign.bouts.all():
        assert all(rider.name in passages[bout.pk] for rider in bout.sides.values())
    assert not re.search(r"\b(he|she|him|his|her)\b", cast.dm.get("chronicle-markdown", herald.pk).text, re.I)


def test_an_upset_among_private_sheets_goes_by_seed(cast):
    knights = [cast.knight(name, played_by="dm") for name in ("One", "Two", "Three", "Zed")]
    herald = cast.tourney(knights, ruleset="chainmail")
    bout = herald.call(1, 4)
    cast.dm.pick(bout, "a", {"aim": "SF", "position": 4})
    cast.dm.pick(bout, "b", {"aim": "FP", "position": 4})
    text = cast.anna.reads("chronicle", herald.pk)
    assert "Zed, seed 4, beats One, seed 1." in text
    assert "Zed wins on points. It takes one ride, and ends 19 points to 0." in text


def test_seeds_drawn_at_random_make_no_upset(cast):
    herald = cast.draft([cast.knight(name, played_by="dm") for name in ("One", "Two", "Three", "Zed")])
    cast.dm.tap("reseed", herald.pk, seeding="random")
    bout = herald.open().call(1, 4)
    cast.dm.pick(bout, "a", {"aim": "SF", "position": 4})
    cast.dm.pick(bout, "b", {"aim": "FP", "position": 4})
    assert "wins on points" in (text := cast.anna.reads("chronicle", herald.pk))
    assert "upset" not in text


def test_it_tells_of_an_unmasking_and_crowns_the_champion_once(cast):
    herald = cast.draft([cast.aldric, cast.knight("Mordred", played_by="dm")])
    cast.dm.submit("mask", herald.pk, herald.entrant(2).pk, alias="The Black Knight")
    herald.open().beats(1, 2)
    herald.tend(2, "unmask")
    for text in (cast.anna.reads("chronicle", herald.pk), cast.anna.get("chronicle-markdown", herald.pk).text):
        assert "The Black Knight lifts the visor, and is Mordred." in text
        assert text.count("is champion") == 1


def test_winnings_are_carried_back(cast, fell, deadly):
    herald = deadly([cast.aldric, cast.brenna], wagers=True).open()
    bout = herald.call(1, 2)
    cast.dm.tap("set-price", bout.pk, side="a", pays="3")
    cast.watcher.tap("place-bet", bout.pk, side="a", stake=10, pays="3", bets_seen=0)
    fell(bout)
    assert "Wilma wins 20 gold in wagers." in cast.anna.reads("chronicle", herald.pk)


@pytest.mark.parametrize("masked", [False, True])
def test_what_players_get_does_not_depend_on_a_private_sheet(cast, fell, deadly, mask, masked):
    mordred = cast.knight("Mordred", played_by="player" if masked else "dm", level=8, lance_bonus="+1")
    herald = deadly([cast.aldric, mordred])
    if masked:
        mask(herald, 2)
    bout = fell(herald.open().call(1, 2))
    assert "Mordred" in cast.dm.reads("chronicle", herald.pk)
    before = all_that_players_get(cast, herald)
    assert masked != any(secret in text for text in before for secret in ("Mordred", mordred.arms))

    other = {"level": 1, "hp": 90, "max_hp": 90} | ({"name": "Morgause"} if masked else {})
    herald.tournament.entrants.filter(seed=2).update(entered_sheet=mordred.sheet.to_data() | other)
    bout.riders.filter(side="b").update(figures=mordred.figures | other, hp_after=3, lance_lost=True)
    assert all_that_players_get(cast, herald) == before


def test_a_secret_boon_is_not_told(cast, fell, deadly):
    shielded = cast.knight("Shielded", shield_bonus="+2")
    herald = deadly([cast.aldric, shielded]).open()
    boon = {"boon": "", "boon-label": "A witch's kiss", "boon-secret": "on", "boon-lance_bonus": 1}
    cast.dm.submit("entrant", herald.pk, herald.entrant(1).pk, **boon)
    fell(herald.call(1, 2), (15, 1, 99))
    assert "Aldric breaks a magic lance." in cast.dm.reads("chronicle", herald.pk)
    assert not any(re.search("witch|magic|lance broken", text) for text in all_that_players_get(cast, herald))


def test_a_result_waits_for_its_scene(cast, clock, settings, fell, deadly):
    herald = deadly([cast.aldric, cast.brenna]).open()
    bout = herald.call(1, 2)
    before = all_that_players_get(cast, herald)
    fell(bout, "slain")
    assert all_that_players_get(cast, herald) == before
    clock.shift(settings.SCENE_LENGTH)
    assert "Brenna is slain" in cast.anna.reads("chronicle", herald.pk)


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("<b>*Bold*</b>", r"\<b\>\*Bold\*\</b\>"),
        ("[x](http://a.example) | `y`", r"\[x\](http\://a.example) \| \`y\`"),
        ("# One &amp; www.a.example", r"\# One \&amp; www\.a.example"),
        ("1) First", r"1\) First"),
        ("- Dash\\", r"\- Dash\\"),
    ],
)
def test_a_name_stays_text(cast, name, written):
    herald = cast.tourney([cast.knight(name), cast.aldric], name=name)
    text = cast.anna.get("chronicle-markdown", herald.pk).text
    assert text.startswith(f"# {written}\n")
    assert re.search(rf"^\d\. {re.escape(written)}$", text, re.MULTILINE)
    assert f"| {written} |" in text
    assert name in cast.anna.reads("chronicle", herald.pk)


def test_a_shared_link_needs_no_login_until_it_is_revoked(cast):
    herald = cast.tourney([cast.aldric, cast.brenna])
    herald.beats(1, 2)
    link = shared_link(cast, herald)
    assert shared_link(cast, herald) == link
    assert link in cast.dm.html("chronicle", herald.pk)
    assert link not in cast.anna.html("chronicle", herald.pk)
    for reader in (Actor(), cast.dm):
        page = reader.get(link).text
        assert "Aldric is champion" in words(page)
        assert "/c/" not in page
    cast.dm.submit("revoke-chronicle", herald.pk)
    assert shared_link(cast, herald) != link
    assert {Actor().get(link + file).status_code for file in ("", "chronicle.md", "export.json")} == {404}


def test_outsiders_drafts_and_players_taps_get_404(cast):
    draft, herald = cast.draft([cast.aldric, cast.brenna]), cast.tourney([cast.aldric, cast.brenna])
    outsider = new_dm("rival")
    answers = [outsider.get("chronicle", herald.pk), Actor(cast.campaign).get("chronicle-markdown", herald.pk)]
    answers += [cast.dm.get("chronicle", draft.pk), cast.dm.post("share-chronicle", draft.pk)]
    answers += [cast.anna.post(route, herald.pk) for route in ("share-chronicle", "revoke-chronicle")]
    assert {answer.status_code for answer in answers} == {404}


def test_queries_do_not_grow_with_the_field(cast):
    counts = []
    for size in (4, 16):
        herald = cast.tourney(more=size, ruleset="birthright", wagers=True)
        herald.ride_on()
        champion = herald.entrant(herald.now.draw.champion).knight_id
        with CaptureQueriesContext(connection) as queries:
            for route in (("chronicle", herald.pk), ("fame",), ("knight", champion)):
                assert cast.dm.get(*route).status_code == 200
        counts.append(len(queries))
    assert counts[0] == counts[1]
