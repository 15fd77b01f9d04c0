"""Releases up to d1e7cc1 stored an intervention as a sentence. This finds its kind and details in that.

Migration 0014 and the reader of version 1 and 2 backups both use it. It is frozen: it imports nothing of the site's,
and its sentences are those releases', however details.py is reworded.
"""

import re
from collections.abc import Callable
from typing import Any

Data = dict[str, Any]
Read = tuple[str, Data]

OLD_KINDS = ("mend", "boon", "withdraw", "reinstate", "rewind", "note", "herald")
NUMBER = "([0-9]{1,9})"
BOUT = rf"bout {NUMBER} \((.+)\)"
STAKE = f"(?:one place|{NUMBER} places) in the knockout(?: from Group ([A-Z]))?"
WHO_ORDERS = "The (DM orders|heralds order) a play-off for"


def _put_back(cause: str) -> Callable[..., Read]:
    return lambda number, title: ("put-back", {"cause": cause, "number": int(number), "title": title})


def _stake(places: str | None, letter: str | None) -> Data:
    return {"places": int(places or 1), "group": ord(letter) - ord("A") + 1 if letter else 0}


# Each pattern's groups are its function's arguments.
NOTES_ON_AN_ENTRANT: dict[str, Callable[..., Read]] = {
    "is unmasked, having ridden as (.+)!": lambda alias: ("unmask", {"alias": alias}),
    r"rides in place of (.+)\.": lambda name: ("substitute", {"replaced": name}),
    r"changes places with (.+) \((.+)\)\.": lambda name, title: ("swap", {"other": name, "round_title": title}),
    "challenges the champion, for the title!": lambda: ("challenge", {"for_title": True}),
    "challenges the champion, for honour!": lambda: ("challenge", {"for_title": False}),
    r"goes through to the knockout from a tie, by the DM's choice\.": lambda: ("choose-from-tie", {}),
}
NOTES_ON_A_TOURNEY: dict[str, Callable[..., Read]] = {
    rf"The DM put back {BOUT}, to be called later\.": _put_back("order"),
    rf"The draw has changed, so {BOUT} is put back\.": _put_back("redraw"),
    rf"The DM took back the declared result of {BOUT}\.": _put_back("take-back"),
    rf"Round {NUMBER} is paired\.": lambda number: ("pair-round", {"number": int(number)}),
    rf"The tourney now has {NUMBER} rounds?, not {NUMBER}\.": lambda now, was: (
        "change-rounds",
        {"now": int(now), "was": int(was)},
    ),
    rf"{WHO_ORDERS} first place\.": lambda who: ("play-off", {"by_dm": who == "DM orders"}),
    rf"{WHO_ORDERS} {STAKE}\.": lambda who, *stake: ("tie-play-off", {"by_dm": who == "DM orders", **_stake(*stake)}),
    rf"The DM reopens the tie for {STAKE}\.": lambda *stake: ("reopen-tie", _stake(*stake)),
    r"The challenge is called off\.": lambda: ("call-off", {}),
    r"The heralds cry an end\.": lambda: ("end", {}),
    r"(.+) is dealt in\.": lambda guest: ("deal-in", {"guest": guest}),
}
# How an order began when it was named as a thing, and how its own sentence began.
ORDER_NAMES = {
    "the undoing of": "The DM undid",
    "the reopening of": "The DM reopened",
    "the correction of": "The DM corrected",
    "the declared result": "The DM declared the result",
    "the change of result": "The DM changed the result",
}


def read(kind: str, text: str, details: Data, *, has_entrant: bool, has_bout: bool) -> Read:
    """The kind and details of today. A rewind's old details are no part of those: they say how to take it back."""
    match kind:
        case "mend":
            health = re.match("is (revived|healed|hurt)", text)
            return "mend", {"values": details, "health": health[1] if health else ""}
        case "boon":
            return "boon", {"extra": False} | details
        case "withdraw":
            reason = text.removeprefix("is disqualified: ")
            return ("withdraw", {}) if reason == text else ("disqualify", {"reason": reason})
        case "reinstate":
            return "reinstate", {
                "forfeit": "resumed" if "goes on" in text else "stands" if "stands" in text else "",
                "rides_on": "no bout left" not in text,
                "was_disqualified": "disqualified" in text,
                "voids_play_off": "is void" in text,
            }
        case "rewind":
            return _order(text)
        case "herald":
            return "herald", {"text": text}
    if has_bout and text.startswith("The DM took "):
        return "take-back", {"order": _order_named(text.removeprefix("The DM took back "))}
    for pattern, reader in (NOTES_ON_AN_ENTRANT if has_entrant else NOTES_ON_A_TOURNEY).items():
        if found := re.fullmatch(pattern, text, re.DOTALL):
            return reader(*found.groups())
    return "note", {"text": text}


def _order(text: str) -> Read:
    if found := re.match("The DM (declared|changed) the result(?:: (.*))?", text, re.DOTALL):
        return "declare", {"changed": found[1] == "changed", "why": found[2] or ""}
    if found := re.match(rf"The DM undid (\w+) {NUMBER}", text):
        return "undo", {"ride_word": found[1], "number": int(found[2])}
    if dice := re.findall(f"d{NUMBER} from {NUMBER} to {NUMBER}", text):
        return "correct", {"dice": [{"sides": int(d), "was": int(a), "now": int(b), "knight": ""} for d, a, b in dice]}
    return "reopen", {"afresh": "afresh" in text}


def _order_named(name: str) -> Data | None:
    for named, said in ORDER_NAMES.items():
        if name.startswith(named):
            kind, details = _order(said + name.removeprefix(named))
            return {"kind": kind, "details": details}
    return None
