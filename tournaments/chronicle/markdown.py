"""A chronicle as Markdown, for a DM's campaign notes."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from rules.draws import Stage
from tournaments.bouts.visibility import Seen
from tournaments.chronicle.story import Chronicle

# What CommonMark, GitHub or a notes app would read as markup: anywhere, as a bare link, or at the start of a line.
MARKUP = re.compile(r"[\\`*_\[\]<>|#&~$=%^@{}]|:(?=\S)|(?<=www)\.|^[-+]", re.IGNORECASE)
LIST_NUMBER = re.compile(r"^(\d+)([.)])")


def as_markdown(chronicle: Chronicle) -> str:
    bracket = chronicle.bracket
    field = [
        _plain(_named(entry.knight)) + (f", level {entry.level}" if entry.level is not None else "")
        for entry in chronicle.field.values()
    ]
    blocks = [
        f"# {_plain(chronicle.tournament.name)}",
        _plain(chronicle.opening),
        *(["## The party's story", _bullets(each.text for each in chronicle.party)] if chronicle.party else []),
        "## The field",
        "\n".join(f"{seed}. {line}" for seed, line in enumerate(field, start=1)),
    ]
    if bracket.has_knockout:
        for table in bracket.tables:
            blocks += [f"## {table['title']}", _standings(table["rows"])]
    if bracket.has_knockout or not bracket.is_league:
        blocks += ["## The bracket", _bracket(chronicle)]
    if (bracket.is_league and not bracket.has_knockout) or bracket.draw.finished:
        blocks += ["## The standings", _standings(bracket.standings)]
    if chronicle.rounds:
        blocks.append(f"## {chronicle.rounds_title}")
    for title, passages in chronicle.rounds:
        blocks += [f"### {title}", _bullets(passage.text for passage in passages)]
    for title, lines in (
        ("The upsets", chronicle.upsets),
        ("The finest blows", chronicle.finest_blows),
        ("The banners", chronicle.banners),
    ):
        blocks += [f"## {title}", _bullets(lines)] if lines else []
    owed = [*(f"{_named(knight)}: {toll}." for knight, toll in chronicle.tolls), *chronicle.winnings]
    blocks += ["## The champion", _plain(chronicle.ending), "## To carry back to the sheets", chronicle.toll_note]
    nothing = f"There is nothing to carry back{' but the spoils' if chronicle.spoils.accounts else ''}."
    blocks.append(_bullets(owed) or nothing)
    return "\n\n".join(filter(None, [*blocks, *_spoils(chronicle)])) + "\n"


def _spoils(chronicle: Chronicle) -> list[str]:
    tournament, spoils = chronicle.tournament, chronicle.spoils
    if not tournament.has_spoils:
        return []
    return [
        "## The spoils",
        _plain(" ".join([tournament.stakes_in_words, *spoils.notes, *chronicle.mercies])),
        _bullets(f"{_named(each.knight)} {each.balance}: {each.items}." for each in spoils.accounts)
        or "Nothing is owed.",
    ]


def _bracket(chronicle: Chronicle) -> str:
    def name(seed: int | None, otherwise: str) -> str:
        return chronicle.knights[seed].name if seed else otherwise

    rows = [
        (
            match.number or "",
            round.title,
            name(match.a, match.a_from),
            name(match.b, match.b_from),
            name(match.winner, ""),
        )
        for round in chronicle.bracket.draw.rounds
        if round.stage is not Stage.MAIN or not chronicle.bracket.has_knockout
        for match in round.matches
    ]
    return _table(("Bout", "Round", "Knight", "Against", "Winner"), rows)


def _standings(listed: list[dict[str, Any]]) -> str:
    rows = [(row["standing"].place, row["knight"].name, row["standing"].wins, row["standing"].losses) for row in listed]
    return _table(("Place", "Knight", "Won", "Lost"), rows)


def _table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    cells = [headings, ["---"] * len(headings), *([_plain(str(cell)) for cell in row] for row in rows)]
    return "\n".join(f"| {' | '.join(row)} |" for row in cells)


def _bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {_plain(line)}" for line in lines)


def _named(knight: Seen) -> str:
    return f"{knight.name} ({knight.true_name})" if knight.true_name else knight.name


def _plain(text: str) -> str:
    return LIST_NUMBER.sub(r"\1\\\2", MARKUP.sub(r"\\\g<0>", " ".join(text.split())))
