"""A new tourney's presets, its longer last rounds, and what its draft promises."""

from collections import Counter
from datetime import timedelta
from random import Random

import pytest
from django.utils import timezone

from rules.state import Side
from tests.cast import Herald
from tests.forms import OpenForm
from tournaments.bouts.models import Bout
from tournaments.bouts.progress import BoutProgress
from tournaments.core.chance import chance_from
from tournaments.drafts.estimate import estimate
from tournaments.drafts.forecast import forecast_title

TERMS = ("pace", "stands", "deal", "show", "final_falls", "wounds_carry", "table_dice")


def drafted(cast, **fields):
    cast.dm.submit("new-tourney", **fields)
    return Herald(cast.dm, cast.campaign.tournaments.first())


def as_it_opens(cast):
    return OpenForm(cast.dm, "new-tourney", having="preset").values | {"knights": [cast.aldric.pk, cast.brenna.pk]}


def terms_of(herald):
    return [getattr(herald.tournament, name) for name in TERMS]


def test_the_form_as_it_opens_drafts_a_game_night_and_leaves_the_campaigns_rules_alone(cast):
    cast.bout(ruleset="birthright", table_dice="all")
    herald = drafted(cast, **as_it_opens(cast))
    assert terms_of(herald) == ["one", True, True, True, 3, False, ""]
    assert (herald.tournament.ruleset.falls_to_lose, herald.tournament.ruleset.can_kill) == (2, False)
    assert len(herald.now.entrants) == 16
    assert cast.dm.get("new-bout").context["form"]["ruleset"].value() == "birthright"
    assert drafted(cast, preset="game-night").tournament.name == f"{herald.tournament.name} (2)"


def test_by_the_book_and_a_plain_draft_turn_nothing_on(cast):
    for herald in (cast.draft(more=2), drafted(cast, preset="by-the-book")):
        assert terms_of(herald) == ["hand", False, False, False, None, False, ""]
        assert len(herald.now.entrants) == 2


@pytest.mark.parametrize(
    ("fields", "fault"),
    [
        ({"preset": "feast"}, "preset"),
        ({"pace": "gallop"}, "pace"),
        ({"final_falls": 10}, "final_falls"),
        ({"semi_final_falls": 1}, "semi_final_falls"),
        ({"semi_final_falls": 4}, "final_falls"),
    ],
)
def test_bad_terms_come_back_with_the_fault_shown(cast, fields, fault):
    response = cast.dm.post("new-tourney", **as_it_opens(cast) | fields)
    assert list(response.context["form"].errors) == [fault]
    assert response.text.count('class="invalid-feedback"') == 1


@pytest.mark.parametrize("fields", [{"format": "swiss"}, {"ruleset": "chainmail"}])
def test_longer_last_rounds_are_dropped_where_they_mean_nothing(cast, fields):
    herald = drafted(cast, **as_it_opens(cast) | fields | {"semi_final_falls": "many"})
    assert herald.tournament.longer_rules == {}


@pytest.mark.parametrize(
    ("format", "longer"),
    [
        ("single", {"Semi-final": 2, "Final": 4}),
        ("double", {"Winners' final": 2, "Losers' final": 2, "Final": 4, "Second final": 4}),
    ],
)
def test_the_last_rounds_take_more_falls(cast, format, longer):
    terms = {"ruleset": "revisited", "semi_final_falls": 2, "final_falls": 4, "third_place": True}
    herald, falls = cast.tourney(more=5, format=format, **terms), {}
    while ready := herald.now.uncalled:
        falls[ready[0].title] = herald.beats(ready[0].b, ready[0].a).ruleset.falls_to_lose
    assert {title: count for title, count in falls.items() if count != 1} == longer
    assert "1 fall to lose, 2 in a semi-final, 4 in the final" in cast.anna.reads("tourney", herald.pk)


def test_a_longer_final_favours_the_stronger_knights_title(cast):
    knights = [cast.aldric, cast.knight("Cedric", level=10)]
    short, long = (cast.draft(knights, ruleset="revisited", final_falls=falls) for falls in (1, 4))
    assert forecast_title(long.now).chances[2] > forecast_title(short.now).chances[2] + 0.05


def test_the_draft_says_who_will_have_no_pick(cast):
    herald = cast.draft([cast.aldric, cast.knight("Cedric")], more=2, format="round-robin", ruleset="revisited")
    shares = {share.name: share.fewest for share in estimate(herald.now).shares}
    assert shares == {"Anna": 3, "Bram": 0, "Wilma": 0, "You": 3}
    assert "Wilma None" in cast.dm.reads("console", herald.pk)


@pytest.mark.long
def test_a_game_night_needs_no_dm_and_goes_as_its_draft_said(cast, clock, worker):
    guests = {actor.guest.pk: actor for actor in (cast.anna, cast.bram, cast.watcher, cast.join("Kit"))}
    random, picks = Random(0), Counter()
    with chance_from(random):
        herald = drafted(cast, preset="game-night")
        promised, began = estimate(herald.now), timezone.now()
        herald.open()
        while not herald.now.is_over:
            assert timezone.now() - began < timedelta(minutes=30)
            bout = Bout.objects.filter(over_at=None).first()
            if not bout or not (progress := BoutProgress.of(bout)).waits:
                worker.wait(timedelta(seconds=4))
                continue
            worker.wait(progress.open.opened_at + timedelta(seconds=10) - timezone.now())
            for side, wait in progress.waits.items():
                pick = random.choice(bout.ruleset.legal_picks(progress.state, Side(side)))
                guests[wait.rider.guest_id].pick(bout, side.value, pick.to_data())
                picks[wait.rider.guest.name] += 1
    assert herald.now.draw.champion
    assert 0.6 < (timezone.now() - began) / promised.length < 1.4
    assert 0.6 < picks.total() / sum(share.expected for share in promised.shares) < 1.4
    assert all(picks[share.name] >= share.fewest == 8 for share in promised.shares)
