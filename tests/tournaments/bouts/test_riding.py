import pytest

from rules.chainmail import CELLS
from rules.record import replay
from rules.wording.chainmail import CELL_WORDS
from tests.cast import LOSING, SAFE, STEADY, WINNING, dice, open_ride
from tournaments.bouts.models import Bout
from tournaments.core import limits


def test_a_bout_is_ridden_logged_and_downloaded(cast):
    lancer = cast.knight("Lancer", lance_bonus="+1", level=9)
    shielded = cast.knight("Shielded", shield_bonus="+2")
    bout = cast.bout(lancer, shielded)
    cast.dm.pick(bout, "a")
    with dice(15, 1, 44):
        cast.dm.pick(bout, "b")
    log = cast.watcher.reads("bout", bout.pk)
    assert "Top against Steady Seat is worth 4, +1 for magic lance, -2 for magic shield." in log
    assert "The d20 15 makes it 18." in log
    assert "and 17 to unhorse" in log
    assert "The fall: d100 44; 10 or less injures" in log
    assert "Lancer won the bout." in log
    played = replay(cast.watcher.get("record", bout.pk).json())
    assert [event.to_data() for event in played.rides[0][1]] == bout.rides.get().events
    assert played.state.outcome.winner == "a"


@pytest.mark.parametrize(
    ("aim", "reading"),
    [
        ("HELM", "Helm against Steady Seat: the table reads H (helm off)"),
        ("SF", "Right against Steady Seat: the table reads G (glances off)"),
        ("FP", "Centre against Steady Seat: the table reads BU (lance breaks, unhorses)"),
    ],
)
def test_the_log_says_what_chainmails_letters_mean(cast, aim, reading):
    bout = cast.bout(ruleset="chainmail")
    cast.ride(bout, a={"aim": aim, "position": 4}, b=SAFE)
    assert reading in cast.watcher.reads("bout", bout.pk)


def test_every_letter_in_chainmails_table_has_its_words():
    assert set(CELL_WORDS) == {letter for row in CELLS.values() for cell in row for letter in cell}


def test_rides_go_on_until_the_bout_is_decided(cast):
    bout = cast.bout(ruleset="chainmail")
    cast.ride(bout, a=SAFE, b=SAFE)
    assert bout.status == "riding"
    assert "Same as last ride" in cast.anna.reads("bout", bout.pk)
    cast.ride(bout, a=LOSING, b=WINNING)
    assert (bout.winner, bout.reason) == ("b", "points")
    assert "Ride 1" in cast.anna.reads("bout", bout.pk)


@pytest.mark.parametrize(
    ("pick", "cause"),
    [
        ({"aim": "HELM", "position": 1}, "An aim at Helm does not allow Lower Helm."),
        ({"aim": "KNEE", "position": 4}, "There is no such aim."),
        ({"aim": "CP", "position": 7}, "There is no such position."),
        ({"aim": "CP"}, "Choose an aim and a position."),
    ],
)
def test_an_illegal_pick_is_explained_and_changes_nothing(cast, pick, cause):
    bout = cast.bout()
    assert cast.anna.refused("pick", open_ride(bout).pk, side="a", **pick) == cause
    assert open_ride(bout).picks == {}


def test_the_forced_seat_is_shown_and_held(cast):
    bout = cast.bout(ruleset="chainmail")
    cast.ride(bout, a=STEADY, b=SAFE)
    assert "A broken lance forces Steady Seat" in cast.anna.reads("bout", bout.pk)
    assert "forces Steady Seat" in cast.anna.refused("pick", open_ride(bout).pk, side="a", aim="CP", position=2)


def test_nobody_picks_for_the_other_side(cast):
    ride = open_ride(cast.bout())
    for actor in (cast.bram, cast.watcher):
        assert actor.attempt("pick", ride.pk, side="a", **STEADY).status_code == 404
        assert actor.attempt("yield", ride.pk, side="a").status_code == 404


def test_the_dm_picks_for_an_absent_player_and_the_log_says_so(cast):
    bout = cast.bout(ruleset="chainmail")
    ride = open_ride(bout)
    assert "Aim at your foe" in cast.dm.reads("bout", bout.pk, ride=ride.pk, **{"for": "a"})
    cast.dm.pick(bout, "a", SAFE)
    assert "The DM has picked for Aldric" in cast.anna.reads("bout", bout.pk)
    assert "that pick stands" in cast.anna.refused("pick", ride.pk, side="a", **STEADY)
    cast.dm.tap("site-picks", ride.pk, side="b")
    log = cast.watcher.reads("bout", bout.pk)
    assert "top right, and takes Steady Seat (picked by the DM)" in log
    assert "(picked by the site)" in log


def test_the_dm_does_not_overwrite_a_players_pick(cast):
    bout = cast.bout()
    cast.anna.pick(bout, "a")
    assert "that pick stands" in cast.dm.refused("pick", open_ride(bout).pk, side="a", **SAFE)
    assert "it stands" in cast.dm.refused("site-picks", open_ride(bout).pk, side="a")
    assert "A player rides in this bout" in cast.dm.refused("ride-ahead", open_ride(bout).pk)


def test_one_device_plays_both_sides_behind_a_hand_over(cast):
    bout = cast.bout(ruleset="chainmail", one_device=True)
    assert "You are riding" not in cast.anna.reads("hall")
    cast.dm.pick(bout, "a", WINNING)
    shown = cast.dm.reads("bout", bout.pk)
    assert "Pass this to Brenna" in shown
    assert "Tap to look" not in shown
    cast.dm.pick(bout, "b", LOSING)
    assert "picked by the DM" not in cast.dm.reads("bout", bout.pk)


def test_birthright_runs_when_both_have_called_the_charge(cast):
    bout = cast.bout(ruleset="birthright")
    cast.anna.pick(bout, "a", {})
    assert "You are ready to charge" in cast.anna.reads("bout", bout.pk)
    with dice(9, 2, 8, 20, 1, 6, 2, 2, 3):
        cast.bram.pick(bout, "b", {})
    log = cast.watcher.reads("bout", bout.pk)
    assert "Attack: d20 8 is within Strength 10. The die scores 8." in log
    assert "3 hit points lost, 37 left" in log


def test_the_dm_calls_the_charge_for_both_or_rides_on_to_a_fall(cast):
    bout = cast.bout(ruleset="birthright")
    cast.dm.tap("site-picks", open_ride(bout).pk)
    cast.dm.tap("ride-ahead", open_ride(bout).pk, until="fall")
    *quiet, last = [ride.after for ride in bout.rides.filter(status="resolved", number__gt=1)]
    assert not any(state.a.unhorsed or state.b.unhorsed for state in quiet)
    assert last.a.unhorsed or last.b.unhorsed or last.outcome


def test_a_rider_yields(cast):
    bout = cast.bout()
    cast.bram.pick(bout, "b")
    cast.anna.tap("yield", open_ride(bout).pk, side="a")
    assert "Brenna won the bout: Aldric yielded." in cast.bram.reads("bout", bout.pk)
    record = cast.anna.get("record", bout.pk).json()
    assert (record["rides"], record["ended"]) == ([], {"winner": "b", "reason": "yield"})
    assert bout.rides.get().picks == {}


def test_editing_a_sheet_does_not_rewrite_a_bout(cast):
    bout = cast.bout()
    cast.anna.submit("edit-sheet", cast.aldric.pk, name="Aldric the Great", level=20)
    cast.ride(bout, 20, 1, 50)
    assert cast.anna.get("record", bout.pk).json()["knights"]["a"] == cast.aldric.sheet.to_data()


def test_a_joust_with_a_stranger_remembers_the_rules_and_keeps_the_foe_off_the_roster(cast):
    cast.dm.submit("new-bout", a=cast.aldric.pk, b_name="The Bridge Keeper", b_level=7, ruleset="birthright")
    bout = Bout.objects.get()
    foe = bout.sides["b"].knight
    assert (foe.sheet.level, foe.on_roster, foe.played_by) == (7, False, "site")
    assert "Rules Birthright" in cast.dm.reads("new-bout")
    assert bout.get_absolute_url() in cast.anna.html("hall")
    cast.anna.pick(bout, "a", {})
    assert bout.rides.filter(status="resolved").count() == 1
    cast.dm.tap("keep-knight", foe.pk)
    assert "The Bridge Keeper" in cast.dm.reads("roster")


def test_a_knight_cannot_start_a_bout_while_riding_or_at_0_hit_points(cast):
    cast.bout()
    spent, fresh = cast.knight("Spent", hit_points="0/30"), cast.knight("Fresh")
    for a, cause in ((cast.aldric, "Aldric is in another bout"), (spent, "Spent has 0 hit points")):
        assert cause in cast.dm.post("new-bout", a=a.pk, b=fresh.pk, ruleset="revisited").text
    assert "someone else to ride against" in cast.dm.post("new-bout", a=fresh.pk, b=fresh.pk, ruleset="chainmail").text
    assert Bout.objects.count() == 1


def test_a_challenge_must_be_accepted_and_is_never_deadly(cast):
    cast.anna.submit("challenge", opponent=cast.brenna.pk, ruleset="revisited")
    bout = Bout.objects.get()
    assert "Aldric challenges you" in cast.bram.reads("hall")
    assert "not been accepted" in cast.anna.refused("pick", open_ride(bout).pk, side="a", **STEADY)
    assert cast.anna.attempt("answer-challenge", bout.pk, answer="yes").status_code == 404
    cast.bram.tap("answer-challenge", bout.pk, answer="yes")
    cast.ride(bout, 20, 1, 1, 100)
    assert (bout.sides["b"].hp_after, bout.sides["b"].died) == (0, False)


def test_a_declined_challenge_is_gone(cast):
    cast.anna.submit("challenge", opponent=cast.brenna.pk, ruleset="chainmail")
    cast.bram.tap("answer-challenge", Bout.objects.get().pk)
    assert "You have challenged" not in cast.anna.reads("hall")


@pytest.mark.parametrize("temper", ["squire", "habit", "champion"])
def test_anyone_rides_in_the_yard_with_hints_and_no_lasting_effect(cast, temper):
    knights = cast.campaign.knights.count()
    for _ in range(2):
        cast.watcher.submit("yard", ruleset="revisited", temper=temper)
        bout = Bout.objects.last()
        cast.watcher.pick(bout, "a")
    study = cast.watcher.get("study", bout.pk, side="a")
    assert "Your chance to unhorse them" in study.text
    assert study.context["past"]["rides"] >= 1
    assert bout.sides["b"].temper == temper
    assert cast.campaign.knights.count() == knights


def test_hints_in_a_real_bout_wait_for_the_dm(cast):
    bout = cast.bout()
    cast.ride(bout, 1, 1, b=SAFE)
    study = cast.anna.get("study", bout.pk, side="a")
    assert not study.context["hints"]
    assert [aim for aim, count, _ in study.context["past"]["aims"] if count] == ["SC"]
    cast.dm.submit("settings", name="Ours", show_hints=True)
    assert "Your chance to unhorse them" in cast.anna.get("study", bout.pk, side="a").text


def test_odds_are_shown_until_the_dm_hides_them(cast):
    bout = cast.bout(cast.knight("Veteran", level=13))
    assert "Veteran: 78% Chance to win" in cast.watcher.reads("bout", bout.pk)
    cast.dm.submit("settings", name="Ours")
    assert "Chance to win" not in cast.watcher.reads("bout", bout.pk)
    assert "Chance to win at best play (DM only)" in cast.dm.reads("bout", bout.pk)


def test_the_form_gives_the_odds_and_the_risks(cast):
    query = {"a": cast.knight("Veteran", level=9).pk, "b": cast.aldric.pk, "ruleset": "revisited"}
    safe, deadly = (cast.dm.get("new-bout", **query, **more) for more in ({}, {"revisited_deadly": "on"}))
    assert safe.context["corners"][0]["win"] == pytest.approx(0.6, abs=0.01)
    assert safe.context["corners"][1]["death"] == 0 < deadly.context["corners"][1]["death"]


def test_a_finished_bout_replays_ride_by_ride(cast):
    bout = cast.bout()
    cast.ride(bout, 1, 1)
    assert cast.anna.get("replay", bout.pk, 1).status_code == 404
    cast.ride(bout, 20, 1, 50)
    assert "won the bout" not in cast.anna.reads("replay", bout.pk, 1)
    assert "won the bout" in cast.anna.reads("replay", bout.pk, 2)
    assert cast.anna.get("replay", bout.pk, 3).status_code == 404


def test_an_abandoned_yard_bout_calls_nobody_back(cast):
    cast.anna.submit("yard", ruleset="chainmail", temper="squire")
    assert "Wat the Squire" not in cast.anna.reads("hall") + cast.dm.reads("hall")


def test_practice_has_its_own_limits_and_never_crowds_out_the_dms_bouts(cast, monkeypatch):
    monkeypatch.setattr(limits, "OPEN_BOUTS_PER_CAMPAIGN", 2)
    monkeypatch.setattr(limits, "OPEN_PRACTICE_PER_GUEST", 1)
    cedric = cast.knight("Cedric")
    cast.join("Cora", cedric)
    cast.anna.submit("challenge", opponent=cast.brenna.pk, ruleset="chainmail")
    assert "Finish or cancel one first" in cast.anna.post("challenge", opponent=cedric.pk, ruleset="chainmail").text
    cast.bram.submit("yard", ruleset="chainmail", temper="squire")
    assert "at most 2 unfinished practice bouts" in cast.watcher.post("yard", ruleset="chainmail", temper="habit").text
    assert cast.bout().kind == "single"


def test_a_champions_ride_is_solved_before_the_reveal_needs_it(cast, monkeypatch):
    bout = cast.bout(b=cast.knight("The Champion", played_by="site", temper="champion"))
    cast.anna.html("bout", bout.pk)
    monkeypatch.setattr("rules.odds.equilibrium", None)
    cast.anna.pick(bout, "a")
    assert bout.rides.get(number=1).status == "resolved"
