import pytest

from tests.tournaments.rosters.desk import Desk


def characters(desk):
    return list(desk.campaign.knights.values_list("name", "known_as", "notes"))


@pytest.mark.parametrize("extension", ["csv", "xlsx"])
def test_lines_and_notes_go_out_and_come_back(db, extension):
    desk, other = Desk("morgan"), Desk("nia")
    desk.imports('Name,Reputation,GM notes\nOrla,=the best,"- Limps, *badly*\nTaunt: Boo"\nPiers,,\n')
    assert characters(desk) == [("Orla", "=the best", "- Limps, *badly*\nTaunt: Boo"), ("Piers", "", "")]
    desk.tap("sample-field")
    other.imports(desk.get("roster-export", extension).content)
    assert characters(other) == characters(desk)


def test_importing_again_updates_what_is_written_and_cuts_what_is_too_long(db):
    desk = Desk("morgan")
    desk.imports("Name,Known as,DM's notes\nOrla,The Bold,Limps\n")
    preview = desk.preview(f"Name,Known as,DM's notes,Notes\nOrla,{'x' * 90},,Buy rope\n")
    assert "Only the first 80 characters are kept." in preview.text
    desk.accept(preview)
    assert characters(desk) == [("Orla", "x" * 80, "Limps")]
