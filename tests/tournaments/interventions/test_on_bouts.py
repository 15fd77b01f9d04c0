"""An order does just what its button says, and the log says only what happened."""

import pytest

from tests.cast import LOSING, STEADY, WINNING, dice, open_ride
from tournaments.bouts.models import Bout

DEADLY = {"ruleset": "revisited", "revisited_deadly": True}
SHIELD_HIGH = {"aim": "CP", "position": 5}


def give_boon(herald, seed, label):
    boon = {"boon": "", "boon-label": label, "boon-lance_bonus": 1, "boon-secret": True}
    herald.dm.submit("entrant", herald.pk, herald.entrant(seed).pk, **boon)


def ready(herald):
    return [(match.a, match.b) for match in herald.now.uncalled]


def test_revealing_one_secret_boon_keeps_the_other(cast):
    herald = cast.tourney([cast.aldric, cast.brenna], format="double", **DEADLY)
    give_boon(herald, 1, "Serpent venom")
    first = herald.beats(1, 2)
    give_boon(herald, 1, "Cut girth")
    second = herald.call(1, 2)
    herald.tend(1, "reveal-boons", bout=first.pk)
    seen = cast.bram.reads("tourney", herald.pk) + cast.bram.reads("bout", second.pk)
    assert ("Serpent venom" in seen, "Cut girth" in seen) == (True, False)
    assert "no such secret" in cast.dm.refused("tend", herald.pk, herald.entrant(1).pk, "reveal-boons", bout=first.pk)


def test_a_knight_withdrawn_in_mid_bout_and_reinstated_rides_on_from_there(cast):
    herald = cast.tourney([cast.aldric, cast.brenna], more=2, **DEADLY)
    bout = herald.call(1, 4)
    with dice(1, 1):
        cast.anna.pick(bout, "a")
    herald.tend(1, "withdraw")
    assert "goes on from where it stood" in cast.dm.reads("entrant", herald.pk, herald.entrant(1).pk)
    herald.reinstate(1)
    assert (open_ride(bout).number, herald.now.states[1].is_out) == (2, False)
    assert "Aldric is reinstated, and the forfeited bout goes on." in cast.anna.reads("tourney", herald.pk)


def test_reinstating_says_so_where_later_play_rests_on_the_forfeit(cast):
    herald = cast.tourney([cast.aldric], more=3)
    herald.call(1, 4)
    herald.tend(1, "withdraw")
    herald.beats(2, 3)
    final = herald.call(4, 2)
    assert "Their forfeit stands" in cast.dm.reads("entrant", herald.pk, herald.entrant(1).pk)
    herald.reinstate(1)
    assert "is no longer withdrawn, but has no bout left to ride." in cast.anna.reads("tourney", herald.pk)
    assert [meeting.bout_id for meeting in herald.now.riding.values()] == [final.pk]


def test_undoing_a_ride_leaves_a_later_disqualification_standing(cast):
    herald = cast.tourney([cast.aldric, cast.brenna], more=1, format="round-robin")
    bout = herald.call(1, 2)
    cast.ride(bout, a=WINNING, b=LOSING)
    herald.tend(1, "disqualify", reason="bribing the herald")
    assert herald.intervene("undo-ride", bout) == []
    assert herald.now.disqualified == {1}


@pytest.mark.parametrize("format", ["single", "double", "round-robin", "swiss"])
def test_a_disqualified_winner_ranks_last_and_the_next_takes_the_title(cast, format):
    herald = cast.tourney(more=4, format=format, swiss_rounds=3)
    while not (now := herald.now).draw.finished:
        if now.draw.needs_pairing:
            cast.dm.tap("pair-round", herald.pk, len(now.tournament.pairings) + 1)
        else:
            herald.beats(*sorted(ready(herald)[0]))
    herald.tend(1, "disqualify", reason="a hidden spike")
    standings = cast.dm.get("export", herald.pk).json()["standings"]
    assert (standings[0], standings[-1]) == ({"seed": 2, "place": 1}, {"seed": 1, "place": 4, "disqualified": True})
    assert f"{herald.entrant(2).name} is champion" in cast.anna.reads("tourney", herald.pk)
    assert f"{herald.entrant(1).name} Disqualified" in cast.dm.reads("console", herald.pk)
    herald.reinstate(1)
    assert herald.now.draw.champion == 1


@pytest.mark.parametrize(
    ("deed", "cause"), [("take-boon", "Reload"), ("reveal-boons", "Reload"), ("reinstate", "has moved on")]
)
def test_a_tap_that_does_not_say_what_it_saw_is_refused(cast, deed, cause):
    herald = cast.tourney([cast.aldric, cast.brenna], format="double", **DEADLY)
    give_boon(herald, 1, "Serpent venom")
    herald.beats(1, 2)
    give_boon(herald, 1, "Cut girth")
    herald.tend(1, "withdraw")
    assert cause in cast.dm.refused("tend", herald.pk, herald.entrant(1).pk, deed)


def test_a_disqualification_needs_its_reason(cast):
    herald = cast.tourney(more=2)
    assert "Say what" in cast.dm.refused("tend", herald.pk, herald.entrant(1).pk, "disqualify")


def test_declaring_from_the_console_calls_nobody_and_keeps_a_boon(cast):
    herald = cast.tourney([cast.aldric, cast.brenna], format="double", **DEADLY)
    give_boon(herald, 1, "Serpent venom")
    form = cast.dm.tap("call", herald.pk, ticket=herald.ticket(1, 2), then="declare")["HX-Redirect"]
    assert "Nobody rides" in cast.dm.reads(form)
    assert not Bout.objects.exists()
    cast.dm.submit(form, winner="a")
    assert herald.now.states[1].boon
    assert "decided already" in cast.dm.client.post(form, {"winner": "b"}, follow=True).text
    herald.intervene("take-back", Bout.objects.get())
    assert (ready(herald), herald.now.meetings) == ([(1, 2)], {})


def test_a_called_bout_is_put_back_with_its_boon_until_someone_rides(cast):
    herald = cast.tourney([cast.aldric, cast.brenna], **DEADLY)
    give_boon(herald, 1, "Serpent venom")
    bout = herald.call(1, 2)
    cast.anna.pick(bout, "a")
    assert "Put it back" in cast.dm.reads("bout", bout.pk)
    herald.intervene("put-back", bout)
    assert "The DM put back bout 1 (Final)" in cast.anna.reads("tourney", herald.pk)
    bout = herald.call(1, 2)
    assert bout.riders.get(side="a").boon == "Serpent venom"
    cast.ride(bout, 1, 1)
    assert "nobody has ridden" in cast.dm.refused("put-back", bout.pk, moved=bout.moved_tick)


def test_a_round_robin_offers_every_bout(cast):
    herald = cast.tourney(more=4, format="round-robin")
    console = cast.dm.html("console", herald.pk)
    assert [f'value="{herald.ticket(*pair)}"' in console for pair in ready(herald)] == [True] * 6


def test_a_late_swiss_entrant_does_not_get_the_bye(cast):
    herald = cast.tourney(more=4, format="swiss")
    for pair in ready(herald):
        herald.beats(*pair)
    cast.dm.submit("enter", herald.pk, knight=cast.aldric.pk)
    cast.dm.tap("pair-round", herald.pk, 2)
    assert any(5 in pair for pair in ready(herald))


def test_take_back_names_what_it_took_and_leaves_once_play_moves_on(cast):
    herald = cast.tourney(more=4)
    bout = herald.beats(1, 4)
    herald.intervene("reopen", bout)
    herald.intervene("take-back", bout)
    assert "The DM took back the reopening of the bout." in cast.anna.reads("tourney", herald.pk)
    herald.intervene("declare", bout, winner="b")
    regions = cast.dm.client.get(cast.dm.get("bout", bout.pk).context["stream_url"]).regions
    assert next(region for region in regions if region.slot == "dm_controls").watches == (), "any action must wake it"
    assert "Take back my last change" in cast.dm.reads("bout", bout.pk)
    herald.call(2, 3)
    assert "Take back my last change" not in cast.dm.reads("bout", bout.pk)


@pytest.fixture
def corrected(cast):
    """Both missed in ride 1, and Anna has picked for ride 2. The DM then types these faces over the strikes."""
    bout = cast.bout(table_dice="deciding")
    cast.ride(bout)
    ride = open_ride(bout).pk
    cast.anna.tap("enter-die", ride, die="a.strike", face=1)
    cast.bram.tap("enter-die", ride, die="b.strike", face=2)
    cast.anna.pick(bout, "a", SHIELD_HIGH)

    def correct(*faces):
        bout.refresh_from_db()
        cast.dm.tap("correct-die", bout.pk, moved=bout.moved_tick, die=["a.strike", "b.strike"], face=list(faces))
        return bout

    return correct


def test_two_corrected_dice_both_count_and_a_later_pick_stands(cast, corrected):
    bout = corrected(3, 4)
    assert bout.rides.get(status="resolved").dice == {"a.strike": 3, "b.strike": 4}
    assert "Aldric's d20 from 1 to 3 and Brenna's d20 from 2 to 4" in cast.bram.reads("bout", bout.pk)
    with dice():
        cast.bram.pick(bout, "b", STEADY)
    assert open_ride(bout).picked["a"].position == SHIELD_HIGH["position"]


def test_the_owner_of_a_pick_that_a_correction_unmakes_is_told(cast, corrected):
    with dice(50):
        bout = corrected(20, 2)
    assert "Aldric's pick for ride 2 no longer stands" in cast.anna.reads("bout", bout.pk)


def test_a_busy_knights_refusal_links_to_their_bout(cast):
    herald = cast.tourney([cast.aldric], more=1)
    bout = cast.bout()
    response = cast.dm.attempt("call", herald.pk, ticket=herald.ticket(1, 2))
    assert bout.get_absolute_url() in response.text + str(response.headers)
