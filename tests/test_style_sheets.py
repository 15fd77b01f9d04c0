"""The style sheets keep out of each other's way, and work in the oldest browsers that the README names."""

import re
from collections import defaultdict
from pathlib import Path

import tinycss2

SHEETS = sorted((Path(__file__).parents[1] / "static" / "css").glob("*.css"))
# A page's state, which scripts keep on <body>. It scopes nothing.
STATE = r"\.(playing|holding|staged|ridden|ended|rolling)"
STATES = re.compile(rf"^(body)?({STATE}|:not\({STATE}\))+\s+")


def selectors(rules):
    for rule in rules:
        if rule.type == "qualified-rule":
            yield from split(rule.prelude)
        elif rule.type == "at-rule" and rule.lower_at_keyword in ("media", "supports", "container"):
            # The theme hides other sheets' controls on paper.
            is_print = tinycss2.serialize(rule.prelude).strip() == "print"
            yield from selectors([] if is_print else tinycss2.parse_rule_list(rule.content))


def split(tokens):
    """The selectors of a list, with each :is() spelled out."""
    spelled = [""]
    for token in tokens:
        if token == ",":
            yield from spelled
            spelled = [""]
        elif token.type == "function" and token.name in ("is", "where"):
            spelled = [start.removesuffix(":") + each.strip() for start in spelled for each in split(token.arguments)]
        elif token.type != "comment":
            spelled = [start + token.serialize() for start in spelled]
    yield from spelled


def class_defined_by(selector):
    """The class that a selector styles wherever it appears: `.card` and `p.card:hover`, but not `.card .name`."""
    bare = re.sub(r"\[.*?\]|\(.*\)", "", STATES.sub("", selector.strip()))
    found = re.fullmatch(r"\w*\.([\w-]+)(::?[\w-]+)*", bare)
    return found and found[1]


def test_no_class_is_defined_by_two_style_sheets():
    """Another sheet may refine it, but only under a class of its own."""
    sheets_by_class = defaultdict(set)
    for sheet in SHEETS:
        for selector in selectors(tinycss2.parse_stylesheet(sheet.read_text())):
            if name := class_defined_by(selector):
                sheets_by_class[name].add(sheet.name)
    assert sheets_by_class["button"] == {"controls.css"}
    assert {name: sheets for name, sheets in sheets_by_class.items() if len(sheets) > 1} == {}


def test_no_sheet_uses_what_chrome_88_would_drop():
    """Each of these has an older spelling, such as `transform: scale()` and `@media not all and`."""
    newer = re.compile(r"[\s{;](?:translate|rotate|scale):|@media not \(|\((?:width|height) *[<>]")
    assert [(sheet.name, found) for sheet in SHEETS for found in newer.findall(sheet.read_text())] == []
