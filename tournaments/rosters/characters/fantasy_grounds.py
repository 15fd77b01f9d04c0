"""A character of Fantasy Grounds' 5E ruleset. The file states its totals."""

from xml.etree.ElementTree import Element

from tournaments.core.refusals import Malformed
from tournaments.rosters.characters.character import MONSTER, SCORES, Character, dexterity_share
from tournaments.rosters.characters.values import is_named, plus_in, total, whole
from tournaments.rosters.columns import Column

ARMOURS = {"no": "heavy", "max2": "medium"}
EQUIPPED = 2


def read(root: Element) -> Character:
    if root.find("npc") is not None:
        raise Malformed(MONSTER)
    if len(sheets := root.findall("character")) != 1:
        raise Malformed("This XML is not one character, as Fantasy Grounds exports it.")
    sheet, text = sheets[0], sheets[0].findtext
    # Only the 4th edition shares the 5th's place for armour class, and it has Fortitude beside it.
    if sheet.find("defenses/ac") is None or sheet.find("defenses/fortitude") is not None:
        raise Malformed("This Fantasy Grounds character is from another game. The site reads only D&D 5th edition.")
    classes = [(taken.findtext("name", ""), total(taken.findtext("level"))) for taken in sheet.iterfind("classes/*")]
    character, full = Character("Fantasy Grounds", text("name"), list(classes)), whole(text("hp/total")) or None
    character.figures = {column: whole(text(f"abilities/{ability}/score")) for ability, column in SCORES.items()}
    character.figures |= {Column.MAX_HP: full, Column.CURRENT_HP: full and full - total(text("hp/wounds"))}
    limit = text("defenses/ac/dexbonus", "")
    share = dexterity_share(character.figures[Column.DEXTERITY], ARMOURS.get(limit))
    if stated := whole(text("defenses/ac/total")):
        character.wears(stated - (min(share, 3) if limit == "max3" else share))
    else:
        character.wears(10 + total(*(text(f"defenses/ac/{part}") for part in ("armor", "shield", "misc"))))
        character.doubts[Column.BARE_ARMOUR_CLASS] = "The file has no total, so this is the sum of its parts."
    items = [{part.tag: part.text for part in item} for item in sheet.iterfind("inventorylist/*")]
    for column, word in ((Column.LANCE, "lance"), (Column.SHIELD, "shield")):
        gear = [item for item in items if is_named(word, item.get("name"), item.get("subtype"))]
        pluses = [(item.get("carried"), total(item.get("bonus")) or plus_in(item.get("name"))) for item in gear]
        character.carries(column, [(whole(carried) == EQUIPPED, plus) for carried, plus in pluses])
    return character
