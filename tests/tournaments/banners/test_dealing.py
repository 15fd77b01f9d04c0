from collections import Counter
from datetime import timedelta

from tests.cast import LOSING, SAFE, WINNING, open_ride


def held(herald):
    """Each guest's seeds."""
    found = {}
    for seed, entrant in herald.now.entrants.items():
        if entrant.banner:
            found.setdefault(entrant.banner.guest.name, []).append(seed)
    return found


def riders(bout):
    return [rider.guest and rider.guest.name for rider in bout.riders.all()]


def a_bout_of(cast, herald, actor):
    """Call a bout of this guest's against another's. Returns it, the guest's side, the other side and its rider."""
    guests = {each.guest.pk: each for each in (cast.anna, cast.bram, cast.watcher)}
    for match in herald.now.uncalled:
        a, b = (guests[herald.entrant(seed).guest_id] for seed in (match.a, match.b))
        if actor in (a, b):
            return herald.call(match.a, match.b), *(("a", "b", b) if actor is a else ("b", "a", a))
    raise AssertionError("The guest has no bout.")


def test_a_form_without_the_field_deals_nothing(cast):
    herald = cast.tourney([cast.aldric], more=3)
    assert not herald.tournament.banners.exists()
    for actor, route in [(cast.watcher, "tourney"), (cast.dm, "console"), (cast.watcher, "chronicle")]:
        assert "banner" not in actor.reads(route, herald.pk).lower()


def test_the_deal_follows_the_guests_who_come_and_go_before_the_opening(cast):
    herald = cast.draft([cast.aldric, cast.brenna], more=10, deal=True)
    assert Counter(map(len, held(herald).values())) == {4: 3}
    assert 1 in held(herald)["Anna"]
    cast.join("Tam")
    assert Counter(map(len, held(herald).values())) == {3: 4}
    cast.dm.destroy("remove-guest", cast.watcher.guest)
    shown = held(herald)
    assert list(map(len, shown.values())) == [4, 4, 4]
    assert held(herald.open()) == shown


def test_a_masked_knight_is_under_no_guests_banner(cast):
    herald = cast.draft([cast.aldric], more=5, deal=True)
    for seed, alias in [(1, "The Red Knight"), (2, "The Black Knight")]:
        cast.dm.submit("mask", herald.pk, herald.entrant(seed).pk, alias=alias)
    assert sorted(seed for seeds in held(herald).values() for seed in seeds) == [3, 4, 5, 6]


def test_a_guest_with_no_knight_is_called_and_picks_as_an_owner_does(cast):
    herald = cast.tourney(more=8, deal=True)
    bout, side, other, foe = a_bout_of(cast, herald, cast.watcher)
    assert bout.get_absolute_url() in cast.watcher.html("roster")
    assert cast.watcher.attempt("pick", open_ride(bout).pk, side=other, **LOSING).status_code == 404
    cast.watcher.pick(bout, side, WINNING)
    foe.pick(bout, other, LOSING)
    bout.refresh_from_db()
    assert bout.winner == side


def test_of_two_of_her_own_a_guest_rides_her_knight_or_the_better_seed(cast):
    for guest in (cast.bram, cast.watcher):
        cast.dm.destroy("remove-guest", guest.guest)
    herald = cast.draft([cast.aldric], more=3, deal=True)
    cast.dm.tap("move-entrant", herald.pk, herald.entrant(1).pk, seed=4)
    herald.open()
    assert riders(herald.call(1, 4)) == [None, "Anna"]
    assert riders(herald.call(2, 3)) == ["Anna", None]


def test_the_site_takes_over_from_a_guest_who_is_removed_in_mid_bout(cast, worker):
    herald = cast.tourney(more=8, deal=True)
    bout, side, other, foe = a_bout_of(cast, herald, cast.watcher)
    foe.pick(bout, other)
    cast.dm.destroy("remove-guest", cast.watcher.guest)
    worker.run()
    assert bout.rides.get(number=1, status="resolved").picks[side].by == "site"
    assert "Wilma" not in riders(bout)


def test_a_dealt_knights_study_holds_its_riders_told_picks_but_none_from_under_a_mask(cast, clock):
    earlier = cast.bout(ruleset="chainmail")
    cast.ride(earlier, a=WINNING, b=LOSING)
    clock.shift(timedelta(minutes=1))
    herald = cast.tourney(more=8, deal=True)
    bout, side, other, foe = a_bout_of(cast, herald, cast.anna)

    def studied():
        return [pick.to_data() for pick in foe.get("study", bout.pk, side=other).context["past"]["latest"]]

    cast.anna.pick(bout, side, SAFE)
    assert studied() == [WINNING]
    assert "in their last ride" in foe.reads("study", bout.pk, side=other)
    foe.pick(bout, other, SAFE)
    assert studied() == [WINNING]
    clock.shift(timedelta(minutes=1))
    assert studied() == [SAFE, WINNING]
    assert "Anna rides this knight. Where they have aimed and sat, in their last 2" in foe.reads(
        "study", bout.pk, side=other
    )
    earlier.riders.filter(side="a").update(alias="The Black Knight")
    assert studied() == [SAFE]
    bout.riders.filter(side=side).update(guest=None)
    assert "Where they have aimed" not in foe.reads("study", bout.pk, side=other)


def test_the_draft_says_how_a_mask_changed_the_deal(cast):
    herald = cast.draft(more=6, deal=True)
    assert "uneven" not in cast.dm.reads("console", herald.pk)
    cast.dm.submit("mask", herald.pk, herald.entrant(1).pk, alias="The Black Knight")
    page = cast.dm.reads("console", herald.pk)
    assert "so the knights were dealt again: Anna rides 2, Bram rides 2 and Wilma rides 1." in page
    assert "the largest banner has 2, but Wilma has 1. Adding 1 knight would even it." in page
    assert "Masked as The Black Knight" in page


def test_a_late_guest_can_deal_themselves_in_but_not_back_in(cast):
    herald = cast.tourney(more=12, deal=True)
    bout, late = a_bout_of(cast, herald, cast.anna)[0], cast.join("Lateo")
    assert "Deal me in" in late.reads("bout", bout.pk)
    late.tap("deal-in", herald.pk, late.guest.pk)
    assert len(held(herald)["Lateo"]) == 3
    late.tap("hand-back", herald.pk, late.guest.pk)
    assert "Deal me in" not in late.reads("bout", bout.pk)
    assert "Only the DM" in late.refused("deal-in", herald.pk, late.guest.pk)


def test_the_phone_and_the_table_screen_say_who_rides_a_dealt_knight(cast):
    herald = cast.tourney(more=6, deal=True, show=True)
    bout, side, other, foe = a_bout_of(cast, herald, cast.watcher)
    table = f"/table/{cast.campaign.table_key}/"
    assert f"You ride for {bout.sides[side].name}." in cast.watcher.reads("bout", bout.pk)
    assert "Waiting for Wilma" in cast.dm.reads(table)
    cast.watcher.pick(bout, side, SAFE)
    foe.pick(bout, other, SAFE)
    assert "Ridden by Wilma" in cast.dm.reads(table)


def test_a_finished_tourney_opens_with_the_champion_the_banner_and_the_chronicle(cast):
    herald = cast.tourney([cast.aldric, cast.brenna], deal=True)
    herald.beats(1, 2)
    page = cast.bram.reads("tourney", herald.pk)
    told = ["Aldric is champion!", "0 bouts won · 2nd of 2", "Read the chronicle", "Single elimination"]
    assert sorted(told, key=page.index) == told
