from datetime import timedelta

import pytest
from bs4 import BeautifulSoup

from tests.cast import words
from tournaments.bouts.models import Bout


@pytest.fixture
def challenge(cast):
    cast.anna.submit("challenge", opponent=cast.brenna.pk, ruleset="chainmail")
    return Bout.objects.get()


def test_a_repeated_challenge_leads_to_the_first(cast, challenge):
    again = {"opponent": cast.brenna.pk, "ruleset": "chainmail"}
    assert cast.anna.submit("challenge", **again).url == challenge.get_absolute_url()
    cast.bram.tap("answer-challenge", challenge.pk, answer="yes")
    assert cast.anna.submit("challenge", **again).url == challenge.get_absolute_url()
    assert Bout.objects.count() == 1


def test_a_crossed_or_altered_challenge_waits_for_the_first(cast, challenge):
    for actor, opponent, ruleset in ((cast.bram, cast.aldric, "chainmail"), (cast.anna, cast.brenna, "revisited")):
        refusal = actor.post("challenge", opponent=opponent.pk, ruleset=ruleset).text
        assert "already have a challenge open" in refusal
        assert f'<a href="{challenge.get_absolute_url()}">Go to it</a>' in refusal
    assert Bout.objects.count() == 1


def test_an_accepted_challenge_does_not_summon_a_busy_sender(cast, challenge):
    cast.bram.tap("answer-challenge", challenge.pk, answer="yes")
    pages = [BeautifulSoup(actor.get("roster").text, "html.parser") for actor in (cast.anna, cast.bram)]
    assert [page.select_one("#summons a")["data-go"] for page in pages] == ["unless-busy", ""]


@pytest.mark.parametrize(
    ("who", "cause"),
    [
        ("bram", "Brenna declined the challenge."),
        ("anna", "Aldric called the challenge off."),
        ("dm", "The DM called the challenge off."),
    ],
)
def test_a_challenge_says_who_ended_it(cast, challenge, who, cause):
    getattr(cast, who).tap("answer-challenge", challenge.pk)
    assert cause in cast.watcher.reads("bout", challenge.pk)
    assert cause in cast.anna.reads("hall")
    assert cast.bram.refused("answer-challenge", challenge.pk, answer="yes") == cause


def test_word_of_a_declined_challenge_passes(clock, cast, challenge):
    cast.bram.tap("answer-challenge", challenge.pk)
    assert "declined" in cast.anna.reads("hall")
    assert "declined" not in cast.bram.reads("hall")
    clock.shift(timedelta(minutes=11))
    assert "declined" not in cast.anna.reads("hall")


@pytest.mark.parametrize("knight", ["aldric", "brenna"])
def test_a_challenge_ends_when_either_seat_is_freed(cast, challenge, knight):
    cast.dm.submit("move-seat", getattr(cast, knight).pk, guest="")
    assert f"{knight.title()} no longer has a player" in cast.anna.reads("bout", challenge.pk)
    assert "You have challenged" not in cast.anna.reads("hall")
    assert "challenges you" not in cast.bram.reads("hall")


def test_the_page_says_when_there_is_no_challenge_to_make(cast):
    assert "You have no knight" in cast.watcher.reads("challenge")
    cast.dm.submit("move-seat", cast.brenna.pk, guest="")
    stale = cast.anna.post("challenge", opponent=cast.brenna.pk, ruleset="chainmail").text
    for shown in (cast.anna.reads("challenge"), words(stale)):
        assert "Nobody to challenge" in shown
        assert "Send the challenge" not in shown
