import re

import pytest

from tests.forms import OpenForm
from tournaments.campaigns.characters import FIELD, LABELS, lines
from tournaments.campaigns.models import Knight
from tournaments.core import limits

NOTES = "Owes the smith.\nTaunt: “Mind the mud.”"


@pytest.mark.parametrize("kind", LABELS)
def test_the_lines_fit_and_need_no_pronoun(kind):
    assert len(set(lines(kind))) > FIELD
    assert max(map(len, lines("reputations"))) <= limits.KNOWN_AS_LENGTH
    assert not re.findall(r"(?i)\b(?:he|she|him|his|hers?|himself|herself)\b", " ".join(lines(kind)))


def test_no_line_comes_twice_in_a_field_of_32_whatever_came_before(cast):
    for size in (13, 32, 32):
        field = [entrant.knight for entrant in cast.draft(more=size).now.entrants.values()]
        said = [line for knight in field for line in (knight.known_as, *knight.notes.splitlines())]
        assert len(set(said)) == 4 * size
        assert all(knight.taunt for knight in field)


def test_a_single_jousts_stranger_has_a_character(cast):
    cast.dm.submit("new-bout", a=cast.aldric.pk, b_name="The Red Knight", b_level=3, ruleset="chainmail")
    assert Knight.objects.get(name="The Red Knight").taunt


def test_a_player_writes_the_line_and_never_meets_the_notes(cast):
    knight = cast.aldric.pk
    cast.dm.submit("edit-sheet", knight, name="Aldric", known_as="The Unready", notes=NOTES.replace("\n", "\r\n\r\n"))
    assert "Owes the smith" in cast.dm.reads("knight", knight)
    assert "The Unready" in cast.bram.reads("knight", knight)
    assert "smith" not in cast.anna.html("knight", knight) + cast.anna.html("edit-sheet", knight)
    assert "notes" not in cast.anna.get("edit-sheet", knight).context["form"].fields
    cast.anna.submit("edit-sheet", knight, name="Aldric", known_as="The Ready", notes="Flawless")
    assert OpenForm(cast.dm, "edit-sheet", knight).save(level=6)
    cast.aldric.refresh_from_db()
    assert (cast.aldric.known_as, cast.aldric.notes, cast.aldric.taunt) == ("The Ready", NOTES, "Mind the mud.")


def test_a_line_that_is_too_long_is_refused(cast):
    response = cast.dm.post("edit-sheet", cast.aldric.pk, name="Aldric", known_as="W" * 81)
    assert "at most 80 characters" in response.text
