"""The site's own bouts are played with no lock held, and stored in short steps."""

import pytest

from rules import odds
from tests.cast import open_ride
from tournaments.autopilot import riding_out
from tournaments.bouts import riding
from tournaments.campaigns.changes import changing


def start(herald):
    first = herald.now.uncalled[0]
    herald.dm.tap("ride-on", herald.pk, ticket=herald.ticket(first.a, first.b))


@pytest.fixture
def meanwhile(monkeypatch):
    """Does something once, just after a module's function first returns."""

    def arrange(module, name, deed):
        real = getattr(module, name)

        def interrupted(*args, **kwargs):
            monkeypatch.setattr(module, name, real)
            answer = real(*args, **kwargs)
            deed()
            return answer

        monkeypatch.setattr(module, name, interrupted)

    return arrange


def test_the_console_is_answered_at_once_and_shows_each_step(cast, worker):
    herald = cast.tourney(more=16, format="swiss", swiss_rounds=2)
    start(herald)
    assert "Round 1: 0 of 8 decided" in cast.dm.reads("console", herald.pk)
    worker.step()
    assert "Round 1: 6 of 8 decided" in cast.dm.reads("console", herald.pk)
    worker.run()
    assert "Every bout is ridden" in cast.dm.reads("console", herald.pk)
    assert cast.campaign.bouts.count() == 16


def test_the_hall_of_fame_follows_though_it_is_read_between_steps(cast, worker):
    start(cast.tourney(more=8))
    worker.step()
    assert "No champion has been crowned" in cast.dm.reads("fame")
    worker.run()
    hall = cast.dm.get("fame").context
    assert [len(laurel.victors) for laurel in hall["laurels"]] == [1]
    assert sum(row["wins"] for row in hall["records"]) == 7


def test_a_drafts_bout_cannot_be_ridden(cast):
    herald = cast.draft(more=2)
    assert "not open yet" in cast.dm.refused("call", herald.pk, ticket=herald.ticket(1, 2), then="ride")
    assert not cast.campaign.bouts.exists()


def test_a_step_that_dies_before_it_is_stored_leaves_nothing_and_is_ridden_again(cast, worker, clock, meanwhile):
    herald = cast.tourney(more=8)
    start(herald)

    def kill():
        raise SystemExit

    meanwhile(riding_out, "store_whole", kill)
    with pytest.raises(SystemExit):
        worker.step()
    assert not cast.campaign.bouts.exists()
    clock.shift(60)
    worker.run()
    assert (herald.now.draw.finished, cast.campaign.bouts.count()) == (True, 7)


def test_a_bout_is_played_afresh_if_its_knight_was_changed_meanwhile(cast, meanwhile):
    herald = cast.tourney(more=2, ruleset="revisited")
    gear = {"mend": "", "hp": 1, "lance_bonus": 0, "shield_bonus": 0, "helm": "none"}
    meanwhile(riding_out, "play_on", lambda: cast.dm.submit("entrant", herald.pk, herald.entrant(1).pk, **gear))
    herald.ride_on()
    bout = cast.campaign.bouts.get()
    assert bout.riders.get(side="a").sheet.hp == 1
    assert bout.rides.first().after.a.sheet.hp <= 1


def test_a_tourney_deleted_in_mid_run_ends_the_job(cast, worker):
    herald = cast.tourney(more=16)
    start(herald)
    herald.tournament.delete()
    worker.run()
    assert not riding_out.ride_out.pending(cast.campaign.pk, herald.pk).exists()


def test_riding_ahead_keeps_a_charge_that_was_called_meanwhile(cast, meanwhile):
    bout = cast.bout(ruleset="birthright")
    meanwhile(riding, "play_on", lambda: cast.anna.pick(bout, "a", {}))
    cast.dm.tap("ride-ahead", open_ride(bout).pk)
    assert "site" not in str(bout.rides.get(number=1).picks["a"])


def test_a_pick_is_refused_if_its_ride_ended_while_the_champions_was_solved(cast, meanwhile):
    bout = cast.bout(b=cast.knight("The Champion", played_by="site", temper="champion", hit_points=43))
    meanwhile(odds, "equilibrium", lambda: cast.dm.submit("declare", bout.pk, moved=bout.moved_tick, winner="b"))
    assert "is over" in cast.anna.refused("pick", open_ride(bout).pk, side="a", aim="CP", position=4)


def test_the_suite_notices_solving_under_the_lock(cast):
    bout = cast.bout()
    with pytest.raises(pytest.fail.Exception, match="under the lock"), changing(cast.campaign.pk):
        odds.odds(bout.ruleset, bout.opening_state)
