"""The tables in a Markdown note, and the text of a cell without its markup."""

import html
import re
from collections.abc import Iterator
from itertools import groupby

# A row's number in the file, and its cells.
Line = tuple[int, list[str]]

_RULE = re.compile(r"[\s:+|]*-[\s:+|-]*")
# A pipe inside a wiki link or behind a backslash does not end its cell.
_CELL = re.compile(r"((?:\[\[[^\[\]]{0,200}\]\]|\\.|[^|])*)\|")
_ESCAPED = re.compile(r"\\([!-/:-@\[-`{-~])")
_MARKUP = [
    (re.compile(pattern), kept)
    for pattern, kept in (
        (r"(?i)<br ?/?>", " "),
        (r"!\[\[.*?\]\]|!\[.*?\]\(.*?\)|\[\^\w+\]|%%.*?%%|<!--.*?-->", ""),
        (r"\[\[[^\[\]|]*\|([^\[\]]+)\]\]", r"\1"),
        (r"\[\[(?:[^\[\]#]*/)?([^\[\]#]+?)(?:\.md)?(?:#[^\[\]]*)?\]\]", r"\1"),
        (r"\[([^\[\]]+)\]\((?:[^()]|\([^()]*\))*\)", r"\1"),
        (r"(\*\*|==|`)(?=\S)(.+?)(?<=\S)\1", r"\2"),
        (r"(?<![\w\\])(\*|__?)(?=[^\s*_])(.+?)(?<=[^\s\\])\1(?!\w)", r"\2"),
    )
]
_STRUCK = re.compile(r"~~(.+?)~~")


def tables_in(text: str) -> Iterator[list[Line]]:
    """Each run of lines with pipes in them, less its rules. There are none unless a rule makes the text Markdown."""
    lines = [line.lstrip("> \t").rstrip() for line in re.split(r"\r\n?|\n", text)]
    if not any("|" in line and _RULE.fullmatch(line) for line in lines):
        return
    for piped, run in groupby(enumerate(lines, 1), lambda numbered: "|" in numbered[1]):
        if piped and (rows := [(number, _cells(line)) for number, line in run if not _RULE.fullmatch(line)]):
            yield rows


def plain(cell: str) -> str:
    """What is struck out is dropped, as in "~~30~~ 22", unless it is all there is."""
    for pattern, kept in _MARKUP:
        cell = pattern.sub(kept, cell)
    return _ESCAPED.sub(r"\1", _STRUCK.sub("", cell).strip() or _STRUCK.sub(r"\1", cell))


def _cells(line: str) -> list[str]:
    closed = line.removeprefix("|") + ("" if line.endswith("|") and not line.endswith("\\|") else "|")
    return [html.unescape(cell.replace("\\|", "|")).strip() for cell in _CELL.findall(closed + " |")[:-1]]
