import pytest
from bs4 import BeautifulSoup

from rules.record import replay
from tests.cast import dice, new_dm, open_ride
from tests.forms import OpenForm
from tests.tournaments.backups.saga import restored
from tournaments.rosters.choices import Choices
from tournaments.rosters.importing import import_roster
from tournaments.rosters.tables import table_from_file


def edit(cast, knight, **typed):
    form = OpenForm(cast.dm, "edit-sheet", knight.pk)
    assert form.save(**typed), form.text
    knight.refresh_from_db()


def is_unfolded(cast, knight):
    page = BeautifulSoup(cast.dm.get("edit-sheet", knight.pk).text, "html.parser")
    return page.find(attrs={"name": "seat_edge"}).find_parent("details").has_attr("open")


def test_edges_of_0_leave_no_trace(cast):
    bout = cast.bout()
    cast.ride(bout, 20, 1, 99)
    assert not is_unfolded(cast, cast.aldric)
    for route, *arguments in [("knight", cast.aldric.pk), ("roster",), ("bout", bout.pk)]:
        assert " bonus" not in cast.dm.reads(route, *arguments).lower()
    for route, *arguments in [("record", bout.pk), ("roster-export", "csv")]:
        assert "edge" not in cast.dm.get(route, *arguments).text


def test_an_edge_in_use_is_shown_and_can_be_cleared(cast):
    edit(cast, cast.aldric, attack_edge="+2")
    assert is_unfolded(cast, cast.aldric)
    page = cast.anna.reads("knight", cast.aldric.pk)
    assert "Attack bonus +2" in page
    assert "Riding bonus" not in page
    edit(cast, cast.aldric, attack_edge="")
    assert cast.aldric.figures == cast.brenna.figures


@pytest.mark.parametrize(("typed", "cause"), [("+6", "Riding bonus must be from -5 to 5"), ("keen", "like +1 or -2")])
def test_a_bad_edge_is_refused_in_view(cast, typed, cause):
    page = BeautifulSoup(cast.dm.post("new-knight", name="Osric", seat_edge=typed).text, "html.parser")
    assert cause in page.select_one("details.fold[open]").text


def test_a_roster_sets_edges_and_one_without_their_columns_leaves_them(cast):
    def imported(text):
        import_roster(cast.campaign.pk, table_from_file(text.encode()), Choices())
        return [(each.sheet.attack_edge, each.sheet.seat_edge) for each in cast.campaign.knights.all()]

    assert imported("Name,Attack edge,seat_edge\nAldric,+2,−1 (cut girth)\nBrenna,-,3") == [(2, -1), (0, 3)]
    assert imported("Name,Level,Attack bonus\nAldric,6,+4\nBrenna,6,+4") == [(2, -1), (0, 3)]
    assert imported("Name,Level\nAldric,6\nBrenna,6") == [(2, -1), (0, 3)]
    assert imported("Name,Attack edge\nAldric,\nBrenna,1") == [(0, -1), (1, 3)]


def test_edges_and_abilities_decide_a_ride_and_its_record_and_backup_agree(cast):
    edit(cast, cast.aldric, attack_edge="+2", strength="18/00")
    edit(cast, cast.brenna, seat_edge="-1", dexterity="12")
    bout = cast.bout(revisited_abilities_count=True)
    cast.ride(bout, 8, 1, 99)
    assert bout.outcome.winner == "a"
    page = cast.anna.reads("bout", bout.pk)
    assert "is worth 4, +6 for bonuses. The d20 8 makes it 18." in page
    assert "with skill and gear you needed only 8" in page
    assert replay(cast.dm.get("record", bout.pk).json()).state.outcome == bout.outcome
    [copy] = restored(new_dm("nimue"), cast.dm.get("backup").content).campaign.bouts.all()
    assert (copy.ruleset, copy.rides.get().events) == (bout.ruleset, bout.rides.get().events)


def test_the_need_before_a_roll_counts_the_edge_except_against_a_natural_20(cast):
    edit(cast, cast.aldric, attack_edge="-5", dexterity="14")
    edit(cast, cast.brenna, seat_edge="+5")
    bout = cast.bout(table_dice="deciding", revisited_abilities_count=True)
    cast.ride(bout)
    assert "Needs 20 to unhorse" in cast.anna.reads("bout", bout.pk)
    assert "Needs 16 to unhorse" in cast.bram.reads("bout", bout.pk)


def test_birthrights_sums_show_the_edge(cast):
    edit(cast, cast.aldric, attack_edge="+3")
    bout = cast.bout(ruleset="birthright")
    with dice(10, 1, 5, 9, 1, 1, 1, 1, 1):
        cast.dm.tap("site-picks", open_ride(bout).pk)
    assert "+3 for bonuses scores 8" in cast.anna.reads("bout", bout.pk)


def test_a_secret_boon_lends_an_edge_within_its_limits_and_is_backed_up(cast):
    edit(cast, cast.aldric, attack_edge="+4")
    herald = cast.tourney([cast.aldric, cast.brenna], ruleset="revisited")
    boon = {"boon": "", "boon-label": "A blessing", "boon-attack_edge": 3, "boon-seat_edge": -2, "boon-secret": "on"}
    cast.dm.submit("entrant", herald.pk, herald.entrant(1).pk, **boon)
    bout = herald.call(1, 2)
    cast.ride(bout, 1, 1)
    assert " bonus" not in cast.bram.reads("bout", bout.pk).lower()
    [copy] = restored(new_dm("nimue"), cast.dm.get("backup").content).campaign.bouts.all()
    for each in (bout, copy):
        sheet = each.riders.get(name="Aldric").sheet
        assert (sheet.attack_edge, sheet.seat_edge) == (5, -2)


@pytest.mark.parametrize("abilities_count", [False, True])
def test_a_boon_changes_strength_only_where_it_counts(cast, abilities_count):
    herald = cast.tourney([cast.aldric, cast.brenna], ruleset="revisited", revisited_abilities_count=abilities_count)
    assert ("boon-strength" in cast.dm.get("entrant", herald.pk, herald.entrant(1).pk).text) == abilities_count
