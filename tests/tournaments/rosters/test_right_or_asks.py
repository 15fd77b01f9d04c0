"""An import is right, or asks, or refuses by name."""

import json

import pytest
from bs4 import BeautifulSoup
from django.core.management import CommandError, call_command

from rules.sheet import Sheet
from tests.tournaments.rosters.desk import Desk
from tournaments.campaigns.knights import enrol
from tournaments.campaigns.models import Knight
from tournaments.rosters.models import ImportSettings

NIMBLE = "Name,Dex,AC\nOrla,16,1"
ALPHABETS = [("Łucja", "cp1250"), ("Źdźisław", "cp1250"), ("Иван", "cp1251"), ("騎士", "cp932")]


def page(response):
    return BeautifulSoup(response.text, "html.parser")


def names(desk):
    return [sheet.name for sheet, _, _ in desk.knights()]


@pytest.fixture
def command(tmp_path, capsys):
    def run(content, *flags):
        (tmp_path / "party.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
        call_command("import_knights", tmp_path / "party.csv", *flags)
        return capsys.readouterr()

    return run


@pytest.mark.parametrize(("name", "encoding"), ALPHABETS)
def test_the_preview_asks_for_the_alphabet_of_text_that_is_not_unicode(desk, name, encoding):
    preview = desk.preview(f"Name;Level\n{name};3".encode(encoding))
    assert "does not say which alphabet" in preview.text
    again = page(desk.post("roster-import", **desk.choices(preview) | {"encoding": encoding}))
    assert again.select_one("#next .note b").text == name
    desk.accept(again)
    assert names(desk) == [name]


def test_names_are_not_stored_in_an_alphabet_that_was_not_previewed(desk):
    preview = desk.preview("Name\nŁucja".encode("cp1250"))
    assert "Łucja" in desk.accept(preview, encoding="cp1250").text
    assert "This file is not in Korean" in desk.accept(desk.preview(b"Name\nZo\xeb\n"), encoding="cp949").text
    assert names(desk) == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_unicode_is_not_asked_about(desk, command, encoding):
    assert not desk.preview("Name\nŁucja".encode(encoding)).select("[name=encoding]")
    assert command("Name\nŁucja".encode(encoding), "--dry-run").err == ""


def test_the_command_names_the_encoding_that_it_assumed_and_takes_another(command):
    content = "Name\nŁucja".encode("cp1250")
    assert "was read as cp1252" in command(content, "--dry-run").err
    assert json.loads(command(content, "--dry-run", "--encoding", "Windows-1250").out)["name"] == "Łucja"
    for encoding, cause in (("polish", "No encoding is called polish"), ("utf-8", "is not in the encoding")):
        with pytest.raises(CommandError, match=cause):
            command(content, "--dry-run", "--encoding", encoding)


@pytest.mark.parametrize("from_before", [False, True])
@pytest.mark.parametrize(("answer", "stored"), [(True, 3), (False, 1)])
def test_dexterity_is_asked_about_until_it_is_answered(desk, from_before, answer, stored):
    if from_before:
        ImportSettings.objects.create(campaign=desk.campaign, take_out_dexterity=False)
    preview = desk.preview(NIMBLE)
    assert "Say whether the armour classes include Dexterity" in desk.accept(preview).text
    assert names(desk) == []
    desk.accept(preview, take_out_dexterity=answer)
    desk.imports("Name\nQuill")
    desk.accept(desk.preview("Name,Dex,AC\nPip,16,1"))
    assert [desk.sheet(name).armor_class for name in ("Orla", "Pip")] == [stored, stored]


def test_the_command_takes_dexterity_out_unless_told_not_to(desk, command):
    ImportSettings.objects.create(campaign=desk.campaign, take_out_dexterity=False)
    assert "--no-take-out-dexterity" in command(NIMBLE, "--campaign", desk.campaign.pk).err
    assert desk.sheet("Orla").armor_class == 3
    for roster, flags in ((NIMBLE, ["--no-take-out-dexterity"]), (NIMBLE.replace("AC", "AC without Dex"), [])):
        assert json.loads(command(roster, "--dry-run", *flags).out)["armor_class"] == 1


@pytest.mark.parametrize(
    "roster",
    [
        "name,level,max_health,health\nOrla,1,40,22",
        "Hero Name,Level,Health (max),Current Health\nOrla,1,40,22",
        "Player name,Name of knight,Level,Total Hit Points,Hits left\nAnna,Orla,1,40,22",
        "Character's Name;Level;Max HP;HP\nOrla;1E+00;4,00E+01;2.2e+01",
    ],
)
def test_headings_and_figures_as_people_write_them(desk, roster):
    desk.imports(roster)
    assert [sheet for sheet, _, _ in desk.knights()] == [Sheet("Orla", hp=22, max_hp=40)]


@pytest.mark.parametrize(
    ("note", "cause"),
    [
        ("## Characters\n- Orla\n## Places\n- The old mill", "Line 2, “- Orla”, is a note's heading or list"),
        ("Characters:\nOrla\n\nPlaces:\nThe old mill", "Line 4, “Places:”, is a note's heading or list"),
        ("# Knights\n1. Orla\n2. Pip", "Line 2, “1. Orla”, is a note's heading or list"),
        ("```statblock\nname: Orla\nhp: 38\n```", "Line 2 is part of a stat block"),
        ("## Character\n```yaml\nname: Orla\nhp: 38\n```", "Line 3 is part of a stat block"),
        ("# Orla\n- **HP:** 38\n- **AC:** 2", "Line 2 is part of a stat block"),
    ],
)
def test_a_note_with_no_table_is_refused_as_what_it_is(desk, note, cause):
    preview = desk.preview(note)
    assert cause in preview.text
    assert not preview.select("[name=previewed]")


@pytest.mark.parametrize("corrected", ["Orle", "Orlah", "Ora", "Olra", "Órla"])
def test_a_corrected_letter_offers_the_renaming(desk, corrected):
    desk.imports("Name,Level\nOrla,5\nPip,3")
    desk.edit("Orla", hp=7)
    preview = desk.preview(f"Name,Level\n{corrected},5\nPip,3")
    assert "unless you rename Orla" in preview.select_one(".doubt").text
    assert f"Rename Orla to {corrected}" in preview.text
    desk.accept(preview, rename=preview.select_one("[name=rename]")["value"])
    assert (sorted(names(desk)), desk.sheet(corrected).hp) == (sorted([corrected, "Pip"]), 7)


def test_a_knight_is_renamed_only_when_asked_and_only_if_the_roster_lacks_them(desk, command):
    desk.imports("Name\nOrla\nGuard 1\nPip")
    assert not desk.preview("Name\nOrla\nOrle\nGuard 2").select(".doubt")
    desk.imports("Name\nOrle")
    assert (
        "To rename Pip to Pep, add --rename 2" in command("Name\nPep", "--campaign", desk.campaign.pk, "--dry-run").err
    )
    command("Name\nPep", "--campaign", desk.campaign.pk, "--rename", "2")
    assert sorted(names(desk)) == ["Guard 1", "Orla", "Orle", "Pep"]


@pytest.mark.parametrize("extension", ["csv", "xlsx"])
def test_an_export_keeps_words_that_elsewhere_mean_an_empty_cell(desk, extension):
    enrol(desk.campaign, [Knight(sheet=Sheet("Orla"), notes="n/a", known_as="-")])
    other = Desk("nimue")
    other.imports(desk.get("roster-export", extension).content)
    assert list(other.campaign.knights.values_list("notes", "known_as")) == [("n/a", "-")]
