from datetime import timedelta

from tests.cast import LOSING, SAFE, WINNING, Actor


def test_the_table_screen_follows_the_night_by_itself(cast, clock):
    def shown(after_seconds=0):
        clock.shift(timedelta(seconds=after_seconds))
        return Actor().reads(f"/table/{cast.campaign.table_key}/")

    assert f"and type {cast.campaign.join_code}" in shown()
    assert "Who has arrived Aldric Anna" in shown()
    cast.anna.submit("yard", ruleset="chainmail", temper="squire")
    herald = cast.draft([cast.aldric, cast.brenna], more=2)
    assert "Who has arrived" in shown()
    herald.open()
    assert "Winner of bout 1" in shown()
    herald.beats(1, 4)
    herald.beats(2, 3)
    bout = herald.call(1, 2)
    cast.anna.pick(bout, "a", SAFE)
    assert "Aldric 0 points 0 points Ready Brenna 0 points 0 points Choosing" in shown()
    cast.bram.pick(bout, "b", SAFE)
    assert "Ride 1" in shown(8)
    cast.ride(bout, a=WINNING, b=LOSING)
    assert "Aldric won the bout on points" in shown(8)
    assert "Aldric is champion!" in shown(7)
    cast.dm.tap("replay-at-table", bout.pk)
    assert "Ride 1" in shown()
    assert "won the bout on points" not in shown()
    assert "Aldric won the bout on points" in shown(10)
    assert "Aldric is champion!" in shown(15)
    assert "Who has arrived" in shown(7 * 3600)


def test_a_bout_on_a_short_clock_keeps_the_screen_from_one_that_takes_days(cast):
    cast.bout(clock=60)
    cast.bout(cast.knight("Odo"), cast.knight("Warin"), clock=86400)
    shown = Actor().reads(f"/table/{cast.campaign.table_key}/")
    assert "Aldric" in shown
    assert "Odo" not in shown
