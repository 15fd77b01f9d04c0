"""A death is never lost, and the DM is told of it and of the danger beforehand."""

from tests.forms import OpenForm

KILLS_B, HALVES_B, UNSEATS_B = (20, 1, 1, 100), (20, 1, 1, 90, 1), (20, 1, 50)


def league(cast, **fields):
    knights = [cast.aldric, cast.brenna, cast.knight("Cedric")]
    herald = cast.tourney(knights, format="round-robin", ruleset="revisited", revisited_deadly=True, **fields)
    return herald, herald.call(1, 2)


def test_a_death_in_a_reopened_bout_outlasts_a_bout_that_was_called_after_it(cast):
    herald, bout = league(cast)
    cast.ride(bout, *UNSEATS_B)
    herald.beats(2, 3)
    herald.intervene("reopen", bout)
    cast.ride(bout, *KILLS_B)
    assert "Brenna Slain" in cast.dm.reads("console", herald.pk)
    assert "slain" in cast.dm.reads("chronicle", herald.pk)
    revision = OpenForm(cast.dm, "chronicle", herald.pk, having="revision").values["revision"]
    cast.dm.submit("carry-back", herald.pk, revision=revision)
    assert cast.campaign.knights.get(name="Brenna").sheet.hp == 0


def test_the_console_says_who_died_and_the_next_tourney_leaves_them_out(cast):
    herald, bout = league(cast)
    cast.ride(bout, *KILLS_B)
    assert "Brenna was slain (Round 3), and rides no more." in cast.dm.reads("console", herald.pk)
    form = cast.dm.get("new-tourney").context["form"]
    assert [knight.name for knight, ticked, _ in form.entrants if ticked] == ["Aldric"]
    assert "Slain in Harvest Tourney" in cast.dm.reads("new-tourney")
    herald.tend(2, "heal")
    assert "slain" not in cast.dm.reads("new-tourney").lower()


def test_the_console_warns_of_a_knight_who_would_ride_badly_hurt(cast):
    herald, bout = league(cast, wounds_carry=True)
    cast.ride(bout, *HALVES_B)
    assert "Brenna is badly hurt" in cast.dm.reads("console", herald.pk)
    herald.tend(2, "heal", alive="yes")
    assert "badly hurt" not in cast.dm.reads("console", herald.pk)


def test_neither_a_new_lance_nor_a_stale_heal_revives_a_knight_slain_meanwhile(cast):
    herald, bout = league(cast)
    brenna = herald.entrant(2).pk
    form, other = (OpenForm(cast.dm, "entrant", herald.pk, brenna, having="hp") for _ in range(2))
    cast.ride(bout, *KILLS_B)
    assert form.save(mend="", lance_bonus=2)
    assert "has been slain" in cast.dm.refused("tend", herald.pk, brenna, "heal", alive="yes")
    assert not other.save(mend="", hp=30)
    assert "Brenna is slain, and would be revived" in other.text
    assert (herald.now.states[2].dead, herald.now.states[2].sheet.lance_bonus) == (True, 2)
