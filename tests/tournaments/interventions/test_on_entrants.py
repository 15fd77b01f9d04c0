import pytest

from tests.cast import STEADY

AT_THE_HELM = {"aim": "HELM", "position": 4}
DEADLY = {"ruleset": "revisited", "revisited_deadly": True}


def league(cast, **fields):
    """A round robin of Aldric, Brenna and Cedric, in which Aldric and Brenna have been called."""
    herald = cast.tourney([cast.aldric, cast.brenna, cast.knight("Cedric")], format="round-robin", **DEADLY | fields)
    return herald, herald.call(1, 2)


@pytest.mark.parametrize(("wounds_carry", "hp"), [(True, 20), (False, 40)])
def test_wounds_carry_or_heal_and_the_roster_is_never_touched(cast, wounds_carry, hp):
    herald, bout = league(cast, wounds_carry=wounds_carry)
    cast.ride(bout, 20, 1, 1, 90, 1)
    assert herald.call(2, 3).riders.get(name="Brenna").sheet.hp == hp
    assert cast.campaign.knights.get(name="Brenna").sheet.hp == 40


def test_a_broken_magic_lance_and_a_shattered_helm_stay_gone_until_re_equipped(cast):
    cast.dm.submit("edit-sheet", cast.brenna.pk, name="Brenna", level=5, lance_bonus=1, helm="fragile")
    cast.dm.submit("edit-sheet", cast.aldric.pk, name="Aldric", level=5, shield_bonus=2)
    herald, bout = league(cast)
    cast.ride(bout, 12, 16, 99, a=AT_THE_HELM)
    sheet = herald.now.states[2].sheet
    assert (sheet.lance_bonus, sheet.helm) == (0, "none")
    cast.dm.submit(
        "entrant",
        herald.pk,
        herald.entrant(2).pk,
        mend="",
        hp=sheet.hp,
        lance_bonus=3,
        shield_bonus=0,
        helm="protective",
    )
    assert herald.call(2, 3).riders.get(name="Brenna").sheet.lance_bonus == 3


def test_the_dead_withdraw_by_themselves_until_revived(cast):
    herald, bout = league(cast)
    cast.ride(bout, 20, 1, 1, 100)
    assert [(match.a, match.b) for match in herald.now.uncalled] in ([(1, 3)], [(3, 1)])
    assert "Brenna (slain)" in cast.anna.reads("tourney", herald.pk)
    herald.tend(2, "heal")
    assert len(herald.now.uncalled) == 2
    assert "Brenna is revived." in cast.anna.reads("tourney", herald.pk)


def test_for_a_knight_at_0_hit_points_the_console_asks(cast):
    herald, bout = league(cast, wounds_carry=True, revisited_deadly=False)
    assert "Brenna is riding" in cast.dm.refused("tend", herald.pk, herald.entrant(2).pk, "heal")
    cast.ride(bout, 20, 1, 1, 100)
    assert "Brenna is at 0 hit points. Heal Withdraw" in cast.dm.reads("console", herald.pk)
    assert "Heal or withdraw" in cast.dm.refused("call", herald.pk, ticket=herald.ticket(2, 3))
    herald.tend(2, "heal")
    herald.call(2, 3)


@pytest.mark.parametrize(("wounds_carry", "voided"), [(True, 2), (False, 0)])
def test_where_wounds_carry_reopening_voids_the_knights_later_bouts_and_healing(cast, wounds_carry, voided):
    herald, bout = league(cast, wounds_carry=wounds_carry)
    cast.ride(bout, 20, 1, 1, 90, 1)
    if wounds_carry:
        herald.tend(2, "heal")
    herald.beats(2, 3)
    assert len(herald.intervene("reopen", bout)) == voided
    cast.ride(bout, 20, 1, 1, 70, 1)
    assert herald.now.states[2].sheet.hp == (30 if wounds_carry else 40)


def test_a_bout_is_not_reopened_while_one_of_its_knights_rides_another(cast):
    herald, bout = league(cast)
    cast.ride(bout, 20, 1, 50)
    herald.call(2, 3)
    assert "Brenna is in another bout" in cast.dm.refused("reopen", bout.pk, moved=bout.moved_tick)
    assert not bout.remarks.exists()


@pytest.mark.parametrize("secret", [False, True])
def test_a_boon_lasts_one_bout_and_a_secret_one_is_not_named(cast, secret):
    herald = cast.tourney([cast.aldric, cast.brenna], format="double", **DEADLY)
    boon = {"boon": "", "boon-label": "A silken favour", "boon-lance_bonus": "+9", "boon-secret": secret}
    cast.dm.submit("entrant", herald.pk, herald.entrant(1).pk, **boon)
    bout = herald.call(1, 2)
    assert ("Aldric: 50%" in cast.bram.reads("bout", bout.pk)) == secret
    cast.ride(bout, 11, 1, 50)
    log = cast.bram.reads("bout", bout.pk) + cast.bram.reads("tourney", herald.pk)
    assert "d20 11" in log
    assert "+5 for skill and gear" in log
    assert ("silken" in log) != secret
    assert "silken" not in cast.bram.get("record", bout.pk).text
    if secret:
        herald.tend(1, "reveal-boons", bout=bout.pk)
    assert "silken" in cast.bram.reads("bout", bout.pk)
    assert herald.call(1, 2).riders.get(name="Aldric").sheet.lance_bonus == 0


@pytest.mark.parametrize("ruleset", ["revisited", "birthright", "chainmail"])
@pytest.mark.long
def test_nothing_that_a_player_can_get_betrays_the_black_knight(cast, ruleset):
    duke = cast.knight("Duke Mordaunt", played_by="dm", hit_points=777, strength=23, level=5, lance_bonus=4)
    cast.dm.submit("settings", name="Ours", show_odds=True, show_hints=True, joining_open=True)
    herald = cast.draft([cast.aldric, duke], ruleset=ruleset, wagers=True)
    cast.dm.submit("mask", herald.pk, herald.entrant(2).pk, alias="The Black Knight")
    bout = herald.open().call(1, 2)
    pages = [
        ("hall",),
        ("roster",),
        ("fame",),
        ("bout", bout.pk),
        ("knight", cast.aldric.pk),
        (cast.campaign.door_path,),
    ]
    pages += [(route, herald.pk) for route in ("tourney", "export", "chronicle")]
    pages += [(f"/table/{cast.campaign.table_key}/",), (f"{cast.anna.url('study', bout.pk)}?side=a",)]
    pages += [("record", bout.pk), ("replay", bout.pk, 1), ("knight", duke.pk), ("challenge",)]

    def within_reach():
        reached = [route for route in pages if cast.anna.get(*route).status_code == 200]
        return "".join(cast.anna.html(*route) for route in reached)

    found = within_reach()
    cast.anna.pick(bout, "a")
    cast.dm.pick(bout, "b", STEADY)
    found += within_reach()
    herald.intervene("declare", bout, winner="b")
    herald.tend(2, "withdraw")
    found += within_reach()
    assert "The Black Knight" in found
    for secret in (
        "Mordaunt",
        duke.arms,
        "/777",
        ": 777",
        "Strength 23",
        "lance +4",
        "Chance to win",
        duke.get_absolute_url(),
    ):
        assert secret not in found
    herald.tend(2, "unmask")
    assert "Duke Mordaunt is unmasked" in cast.anna.reads("tourney", herald.pk)
    assert duke.arms in cast.anna.html("bout", bout.pk)
