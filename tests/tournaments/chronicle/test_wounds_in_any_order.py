"""Several tolls on one sheet, applied, changed and undone in any order, with edits in between."""

from itertools import permutations
from random import Random

import pytest
from bs4 import BeautifulSoup

from tests.tournaments.backups.saga import restored
from tests.tournaments.chronicle.conftest import Sheets
from tests.tournaments.chronicle.test_sheet_changes import edit, figures, hp

FULL = 40
# Under Chainmail Revisited, these dice and this pick break side a's magic lance on a magic shield.
LANCE_BREAKS, AT_THE_HELM = (18, 1, 1, 1), {"aim": "HELM", "position": 4}


def leave_at(herald, left, seed=2):
    """The DM sets an entrant's hit points, which makes a tourney's toll any figure that a test needs."""
    gear = {"lance_bonus": 0, "shield_bonus": 0, "helm": "protective"}
    herald.dm.submit("entrant", herald.pk, herald.entrant(seed).pk, mend="", hp=left, **gear)


@pytest.fixture
def costing(cast, deadly):
    def tourney(wounds):
        herald = deadly([cast.aldric, cast.brenna]).open()
        leave_at(herald, hp(cast.brenna) - wounds)
        return herald

    return tourney


def test_an_earlier_tourney_is_undone_and_applied_again_under_a_later_one(cast, sheets, costing):
    edit(cast, cast.brenna, hit_points=46)
    first = sheets(costing(12))
    first.apply()
    second = sheets(costing(5))
    left = []
    for tap in (second.apply, first.undo, first.apply, first.undo, second.undo):
        tap()
        left.append(hp(cast.brenna))
    assert left == [29, 41, 29, 41, 46]


def test_a_changed_result_moves_a_rested_sheet_by_the_difference(cast, sheets, costing):
    edit(cast, cast.brenna, hit_points=60)
    herald = costing(23)
    sheets(herald).apply()
    edit(cast, cast.brenna, hit_points="38/60")
    leave_at(herald, 40)
    assert "To apply: hit points 38 to 41." in sheets(herald).text
    sheets(herald).apply()
    assert hp(cast.brenna) == 41
    sheets(herald).undo()
    assert hp(cast.brenna) == 60


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_wounds_that_were_cut_short_at_nothing_still_count(cast, sheets, costing, order):
    wounds = {0: 10, 1: 20, 2: 25}
    pages = [sheets(costing(each)) for each in wounds.values()]
    for page in pages:
        page.apply()
    for undone in order:
        pages[undone].undo()
        del wounds[undone]
        assert hp(cast.brenna) == max(FULL - sum(wounds.values()), 0)


def test_undoing_a_wound_that_has_healed_does_not_heal_a_later_one(cast, sheets, costing):
    old, new = sheets(costing(10)), sheets(costing(5))
    old.apply()
    edit(cast, cast.brenna, hit_points=FULL)
    new.apply()
    assert "If undone: no change." in old.text
    old.undo()
    assert hp(cast.brenna) == 35


@pytest.mark.parametrize("death_first", [False, True])
def test_only_undoing_the_death_raises_the_slain(cast, fell, sheets, death_first):
    wound, death = sheets(fell(cast.bout())), sheets(fell(cast.bout(), "slain"))
    for page in (death, wound) if death_first else (wound, death):
        page.apply()
    left = []
    for tap in (wound.undo, wound.apply, death.undo, wound.undo):
        tap()
        left.append(hp(cast.brenna))
    assert left == [0, 0, 30, 40]


def test_a_wound_that_becomes_a_death_kills_whatever_the_rest_since(cast, fell, sheets, deadly):
    herald = deadly([cast.aldric, cast.brenna]).open()
    bout = fell(herald.call(1, 2))
    sheets(herald).apply()
    edit(cast, cast.brenna, hit_points="35/40")
    herald.intervene("undo-ride", bout)
    fell(bout, "slain")
    sheets(herald).apply()
    assert hp(cast.brenna) == 0


def test_a_death_in_a_reopened_round_is_carried_back_though_the_knight_rode_on(cast, fell, sheets, deadly):
    field = [cast.aldric, cast.brenna, cast.knight("Cedric"), cast.knight("Dara")]
    herald = deadly(field, format="round-robin", wounds_carry=False).open()
    first, *_ = [fell(herald.call(each.a, each.b), "unhurt") for _ in range(2) for each in herald.now.uncalled[:2]]
    herald.intervene("reopen", first)
    fell(first, "slain")
    sheets(herald).apply()
    assert hp(first.sides["b"].knight) == 0


def test_a_lance_broken_in_two_bouts_comes_back_only_when_both_are_undone(cast, fell, sheets):
    lancer, showy = cast.knight("Lancer", lance_bonus="+1"), cast.knight("Showy", shield_bonus="+2", helm="fragile")
    first, second = (sheets(fell(cast.bout(lancer, showy), LANCE_BREAKS, a=AT_THE_HELM)) for _ in range(2))
    gear = []
    for tap in (first.apply, second.apply, first.undo, second.undo):
        tap()
        gear.append(figures(lancer, "lance_bonus") + figures(showy, "helm"))
    assert gear == [(0, "none")] * 3 + [(1, "fragile")]


def test_an_undo_leaves_gear_that_was_replaced_since(cast, fell, sheets):
    lancer, showy = cast.knight("Lancer", lance_bonus="+1"), cast.knight("Showy", shield_bonus="+2", helm="fragile")
    page = sheets(fell(cast.bout(lancer, showy), LANCE_BREAKS, a=AT_THE_HELM))
    page.apply()
    edit(cast, lancer, hit_points=FULL, lance_bonus="+3")
    assert "Lancer keeps the lance set since." in page.undo()
    assert figures(lancer, "lance_bonus") == (3,)


def test_an_undo_from_a_page_that_showed_other_figures_is_refused(cast, sheets, costing):
    first, second = sheets(costing(10)), sheets(costing(5))
    first.apply()
    seen = first.revision
    second.apply()
    assert "nothing was changed" in first.undo(seen)
    assert hp(cast.brenna) == 25


class Model:
    """All that has happened to a sheet, played from the start: a bout by its id, or a rest as a list of one number."""

    def __init__(self):
        self.happened, self.falls = [], {}

    def play(self):
        left = FULL
        for each in self.happened:
            if isinstance(each, list):
                # A rest is only ever as long as there were hit points to gain.
                each[0] = max(0, min(left + each[0], FULL)) - left
                left += each[0]
            else:
                left = max(left - {"wounded": 10, "badly wounded": 20, "slain": FULL}[self.falls[each]], 0)
        return left

    def rest(self, gain):
        if not (self.happened and isinstance(self.happened[-1], list)):
            self.happened.append([0])
        self.happened[-1][0] += gain

    def apply(self, bout, fall):
        if bout in self.falls and fall == "slain" != self.falls[bout]:
            self.undo(bout)
        self.happened += [] if bout in self.falls else [bout]
        self.falls[bout] = fall

    def undo(self, bout):
        del self.falls[bout]
        happened, self.happened = self.happened, []
        for each in happened:
            if isinstance(each, list):
                self.rest(each[0])
            elif each != bout:
                self.happened.append(each)
        self.play()


def import_the_roster(dm, full=FULL):
    preview = dm.post("roster-import", cells=f"Name\tLevel\tHP\nBrenna\t5\t{full}\nAldric\t5\t{FULL}")
    previewed = BeautifulSoup(preview.text, "html.parser").find(attrs={"name": "previewed"})["value"]
    dm.submit("roster-confirm", previewed=previewed, update="on")


def test_undoing_a_death_gives_back_the_hit_points_gained_meanwhile(cast, fell, sheets):
    import_the_roster(cast.dm)
    sheets(fell(cast.bout(), "slain")).apply()
    import_the_roster(cast.dm, full=46)
    assert figures(cast.brenna, "hp", "max_hp") == (0, 46)
    dm = restored(cast.dm, cast.dm.get("backup").content)
    page = Sheets(dm, dm.campaign.bouts.get().pk, "bout-aftermath", "bout-aftermath")
    assert "If undone: hit points 0 to 46." in page.text
    page.undo()
    assert figures(dm.campaign.knights.get(name="Brenna"), "hp", "max_hp") == (46, 46)


@pytest.mark.parametrize(("order", "left"), [((0, 1), [16, 46]), ((1, 0), [36, 46])])
def test_so_does_undoing_the_wounds_that_left_none(cast, sheets, costing, order, left):
    import_the_roster(cast.dm)
    pages = [sheets(costing(each)) for each in (10, 30)]
    for page in pages:
        page.apply()
    import_the_roster(cast.dm, full=46)
    for undone, expected in zip(order, left, strict=True):
        pages[undone].undo()
        assert hp(cast.brenna) == expected


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.long
def test_the_sheet_follows_a_simple_model(cast, fell, sheets, deadly, seed):
    random, model, kinds = Random(seed), Model(), ["wounded", "wounded", "badly wounded", "badly wounded", "slain"]
    import_the_roster(cast.dm)
    heralds = [deadly([cast.aldric, cast.brenna]).open() for _ in range(3)]
    falls = [random.choice(kinds) for _ in heralds]
    bouts = [fell(herald.call(1, 2), fall) for herald, fall in zip(heralds, falls, strict=True)]
    for _ in range(30):
        which, deed = random.randrange(3), random.choice([*["apply"] * 4, "undo", "undo", "edit", "reopen", "import"])
        if deed == "apply":
            sheets(heralds[which]).apply()
            model.apply(which, falls[which])
        elif deed == "undo" and which in model.falls:
            sheets(heralds[which]).undo()
            model.undo(which)
        elif deed == "edit":
            rested = random.randint(1, FULL)
            edit(cast, cast.brenna, hit_points=f"{rested}/{FULL}")
            model.rest(rested - model.play())
        elif deed == "reopen":
            falls[which] = random.choice(kinds)
            heralds[which].intervene("reopen", bouts[which])
            fell(bouts[which], falls[which])
        elif deed == "import":
            import_the_roster(cast.dm)
        assert hp(cast.brenna) == model.play(), (deed, which, model.happened, model.falls)
