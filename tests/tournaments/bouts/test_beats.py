"""What a ride's scene says, to each reader."""

import pytest
from bs4 import BeautifulSoup

from tests.cast import LOSING, SAFE, WINNING, Actor, dice, open_ride, words
from tournaments.core.live import Moment

CENTRE, TOP = {"aim": "FP", "position": 4}, {"aim": "CP", "position": 4}


def told(actor, bout, selector=".told"):
    """The words that this viewer's page shows, without the other readers' voices."""
    soup = BeautifulSoup(actor.get("bout", bout.pk).text, "html.parser")
    reader = soup.select_one(".bout")["data-reader"]
    for unread in soup.select(f"[class^=for-]:not(.for-{reader}), .strip, .contest"):
        unread.decompose()
    return words("".join(map(str, soup.select(selector))))


def test_a_sentence_parts_the_guess_from_the_luck_for_each_reader(cast):
    bout = cast.bout()
    cast.ride(bout, 3, 17, 50, a=CENTRE, b=TOP)
    assert "A perfect guess, so you needed only 9, but rolled 3. It glanced off." in told(cast.anna, bout)
    assert "A fair guess, so your foe needed 14, and rolled 17. You fell!" in told(cast.anna, bout)
    assert "Your foe won the bout." in told(cast.anna, bout)
    assert "so you needed 14, and rolled 17. Your foe fell!" in told(cast.bram, bout)
    assert "so Brenna needed 14, and rolled 17. Aldric fell! Brenna won the bout." in told(cast.watcher, bout)
    assert "you" not in told(cast.dm, bout).lower()


def test_a_double_fall_says_why_the_bout_goes_on(cast):
    bout = cast.bout()
    cast.ride(bout, 20, 20, 50, 50)
    assert "The falls are level, so the bout goes on." in told(cast.anna, bout)


def test_a_death_names_the_helm_and_the_injury_die(cast):
    bout = cast.bout()
    cast.ride(bout, 20, 1, 100, a={"aim": "HELM", "position": 4})
    assert "It hit the helm. Your foe fell!" in told(cast.anna, bout)
    assert "for the struck helm: the worst there is. Your foe died." in told(cast.anna, bout)


def test_a_failed_defence_says_what_was_needed(cast):
    bout = cast.bout(ruleset="birthright")
    cast.ride(bout, 9, 2, 8, 20, 1, 6, 2, 2, 3, a={}, b={})
    assert "You needed 10 or under, rolled 20, and fell!" in told(cast.bram, bout)


def test_the_strip_colours_each_face_by_what_it_would_do(cast):
    bout = cast.bout()
    cast.ride(bout, 3, 1, a=CENTRE, b=TOP)
    strip = BeautifulSoup(cast.anna.get("bout", bout.pk).text, "html.parser").select_one(".blow.is-a .strip")
    faces = [face["class"][0].removeprefix("is-") for face in strip.find_all("span", recursive=False)]
    assert faces == ["miss"] * 2 + ["glance"] * 4 + ["break"] * 2 + ["unhorse"] * 12
    assert strip.select_one(".is-on-3").text == "3"


@pytest.mark.parametrize(
    ("level", "pick", "face", "sentence"),
    [
        (20, TOP, 1, "A fair guess, and with skill and gear you needed only 9, but rolled 1."),
        (5, {"aim": "SF", "position": 4}, 2, "A poor guess, so you needed 16, and rolled 2. A miss."),
        (5, {"aim": "HELM", "position": 4}, 12, "A long shot, so you needed 18, and rolled 12. It hit the helm."),
    ],
)
def test_the_need_is_put_down_to_its_cause(cast, level, pick, face, sentence):
    cast.dm.submit("edit-sheet", cast.aldric.pk, name="Aldric", level=level, played_by="player")
    bout = cast.bout()
    cast.ride(bout, face, 1, a=pick, b=TOP)
    assert sentence in told(cast.anna, bout)


def test_chainmail_tells_a_wrong_guess_beside_the_right_one(cast):
    bout = cast.bout(ruleset="chainmail")
    cast.ride(bout, a=LOSING, b=WINNING)
    assert "A wrong guess: your lance glanced off. Aiming centre would have unhorsed." in told(cast.anna, bout)
    assert "you unhorsed your foe, for 20 points, less 1 for a broken lance." in told(cast.bram, bout)


def test_birthright_tells_the_initiative_the_need_and_the_contest(cast):
    bout = cast.bout(ruleset="birthright")
    cast.ride(bout, 9, 2, 8, 6, 1, 9, 2, 2, 9, a={}, b={})
    said = told(cast.anna, bout)
    assert "initiative +0 rolls 9 goes first Hits with 10 or under, and higher is harder" in said
    assert "Your attack of 8 beat a defence of 4. Your foe fell!" in said
    assert "Your foe was slower, and fell with no chance to attack. Your foe lost 3 hit points." in said


@pytest.mark.parametrize("ruleset", ["revisited", "birthright"])
def test_a_mask_withholds_the_need_with_the_sums(cast, ruleset):
    herald = cast.draft([cast.aldric, cast.brenna], ruleset=ruleset)
    cast.dm.submit("mask", herald.pk, herald.entrant(2).pk, alias="The Black Knight")
    bout = herald.open().call(1, 2)
    cast.ride(bout, *((3, 1) if ruleset == "revisited" else (9, 2, 20, 1, 20, 1, 1, 9, 1, 9)))
    page = cast.watcher.get("bout", bout.pk).text
    assert not BeautifulSoup(page, "html.parser").select(".blow-need, .strip .is-unhorse, progress[value='20']")
    assert "need" not in told(cast.watcher, bout).lower()
    assert "rolled" in told(cast.watcher, bout)
    assert "needed" in told(cast.dm, bout)


def test_the_table_screen_shows_the_need_before_real_dice_are_rolled(cast):
    bout = cast.bout(table_dice="deciding")
    with dice():
        cast.ride(bout, a=CENTRE, b=TOP)
    shown = Actor().reads(f"/table/{cast.campaign.table_key}/")
    assert "Aldric rolls a d20 for strike Needs 9 to unhorse" in shown
    cast.anna.tap("enter-die", open_ride(bout).pk, die="a.strike", face=4)
    assert "Brenna rolls a d20 for strike Needs 14 to unhorse" in Actor().reads(f"/table/{cast.campaign.table_key}/")


@pytest.mark.parametrize(
    ("fields", "terms"),
    [
        ({}, "Chainmail Revisited · one fall decides · a knight can die · the site rolls"),
        ({"ruleset": "birthright", "table_dice": "all"}, "3 falls decide · nobody can die · the table rolls every die"),
        (
            {"ruleset": "chainmail"},
            "most points in three rides wins, and a tie starts again · nobody can die",
        ),
        ({"revisited_forced_seat": True}, "the site rolls · the forced seat"),
    ],
)
def test_every_bout_shows_its_terms(cast, fields, terms):
    bout = cast.bout(**fields)
    assert terms in cast.anna.reads("bout", bout.pk)
    assert terms in Actor().reads(f"/table/{cast.campaign.table_key}/")


def test_a_knight_with_no_helm_is_drawn_without_one(cast):
    def helms(bout):
        scene = BeautifulSoup(cast.watcher.get("bout", bout.pk).text, "html.parser").select_one(".scene")
        return len(scene.select(".head [fill='#9aa6b4']"))

    assert helms(cast.bout(cast.aldric, cast.knight("Bare", helm="none"))) == 1
    assert helms(cast.bout(cast.brenna, cast.knight("Helmed"))) == 2


def test_names_stay_text_and_bynames_go_only_while_the_knights_can_be_told_apart(cast):
    for names, short in (
        (("{Odo} <b>", "Warin the Grim"), "Warin's lance"),
        (("Hal of Ash", "Hal of Elm"), "Elm's"),
        (("Ulf", "Sir Maximilian Ravenswoode"), "Sir Maximilian's lance"),
    ):
        bout = cast.bout(*map(cast.knight, names), ruleset="chainmail")
        cast.dm.pick(bout, "a", SAFE)
        cast.dm.pick(bout, "b", SAFE)
        assert f"{names[0]}'s lance" in told(cast.watcher, bout)
        assert short in told(cast.watcher, bout)


def test_a_lent_seat_is_told_and_only_whoever_rode_is_called_you(cast):
    bout = cast.bout()
    cast.ride(bout, 1, 2)
    stream = cast.anna.client.get(cast.anna.get("bout", bout.pk).context["stream_url"])
    cast.dm.submit("move-seat", cast.aldric.pk, guest=cast.watcher.guest.pk)
    assert None in [region.render_if_current(Moment()) for region in stream.regions]
    assert "Aldric needed 14, and rolled 1." in told(cast.watcher, bout)
    cast.watcher.pick(bout, "a")
    with dice(3, 4):
        cast.bram.pick(bout, "b")
    assert "you needed 14, and rolled 3." in told(cast.watcher, bout)
    assert "you" not in told(cast.watcher, bout, ".log").lower()
    assert "you needed 14, and rolled 2." in told(cast.bram, bout, ".log")
    assert "Wilma now rides for Aldric." in told(cast.bram, bout, ".log")


def test_a_lance_that_cannot_break_has_no_face_that_breaks_it(cast):
    cast.dm.submit("edit-sheet", cast.aldric.pk, name="Aldric", level=5, lance_bonus="+1", played_by="player")
    bout = cast.bout(table_dice="deciding")
    cast.ride(bout)

    def breaking_faces():
        soup = BeautifulSoup(cast.watcher.get("bout", bout.pk).text, "html.parser")
        return [len(soup.select(f".blow.is-{side} .strip .is-break")) for side in "ab"]

    assert breaking_faces() == [0, 2]
    cast.anna.tap("enter-die", open_ride(bout).pk, die="a.strike", face=1)
    cast.bram.tap("enter-die", open_ride(bout).pk, die="b.strike", face=1)
    assert breaking_faces() == [0, 2]


def test_an_aim_has_one_name_from_the_pick_to_the_sums(cast):
    bout, top_left = cast.bout(), {"aim": "DC", "position": 4}
    cast.anna.pick(bout, "a", top_left)
    assert "Top left , from Steady Seat" in cast.anna.reads("bout", bout.pk)
    cast.ride(bout, 1, 1, a=top_left)
    read = cast.watcher.reads("bout", bout.pk)
    assert all(said in read for said in ("aims top left", "aims at the top left", "Top left against Steady Seat"))
    assert "Dexter" not in read
