import json
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

from tournaments.campaigns.models import Campaign

FILES = Path(__file__).parent / "files"


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


def test_a_dry_run_prints_the_knights_and_needs_no_database(capsys):
    call_command("import_knights", FILES / "as-typed.csv", "--dry-run", "--no-take-out-dexterity")
    printed = capsys.readouterr()
    assert json_lines(printed.out) == json_lines((FILES / "expected.jsonl").read_text("utf-8"))
    assert "Ignored columns: WIS, Notes." in printed.err


def test_every_fault_is_listed_and_no_knight_is_printed(tmp_path, capsys):
    (tmp_path / "bad.csv").write_text("Name,Str,AC\nAldric,18-Jan,2\nBrenna,16,17\n")
    with pytest.raises(CommandError, match=r"Row 2.*a date.*\nRow 3.*counts upward"):
        call_command("import_knights", tmp_path / "bad.csv", "--dry-run")
    assert capsys.readouterr().out == ""


@pytest.mark.django_db
def test_an_armour_class_that_counts_upward_needs_its_flag_once(tmp_path):
    home, party = Campaign.objects.create(name="Harvest Moon"), tmp_path / "party.csv"
    party.write_text("Name,AC\nOrla,18\n")
    with pytest.raises(CommandError, match="add --ascending-ac"):
        call_command("import_knights", party, "--campaign", home.pk)
    call_command("import_knights", party, "--campaign", home.pk, "--ascending-ac")
    party.write_text("Name,AC\nOrla,18\nPip,12\n")
    call_command("import_knights", party, "--campaign", home.pk)
    assert [knight.sheet.armor_class for knight in home.knights.all()] == [2, 8]


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(CommandError, match=r"Cannot read .*gone\.csv"):
        call_command("import_knights", tmp_path / "gone.csv", "--dry-run")


@pytest.mark.django_db
def test_a_campaign_is_found_by_name_or_id_and_gets_no_duplicates(capsys):
    home = Campaign.objects.create(name="Harvest Moon")
    call_command("import_knights", FILES / "clean.csv", "--campaign", "harvest moon", "--played-by", "site")
    call_command("import_knights", FILES / "as-typed.csv", "--campaign", home.pk)
    assert capsys.readouterr().out.splitlines() == ["5 knights added.", "5 knights left unchanged."]
    assert [knight.played_by for knight in home.knights.all()] == ["site"] * 5
    with pytest.raises(CommandError, match=r"No campaign is called Spring.*Harvest Moon"):
        call_command("import_knights", FILES / "clean.csv", "--campaign", "Spring")
