"""Pages use words that a new player knows. Only the herald and the chronicle may speak of the lists."""

import ast
import re
from pathlib import Path

from bs4 import BeautifulSoup

ROOT = Path(__file__).parents[1]
RETIRED = re.compile(
    r"\b(the lists|pas d.armes|punters?|the sums|(attack|seat|net|an) edge|edges|tempers?|cry (it|the)|found it"
    r"|enrol|give up|scratch(ed)?|front gate|(move|free|your) (the )?seat|(your|right|wrong) call)\b",
    re.IGNORECASE,
)
NARRATORS = ("bouts/herald.py", "tourneys/formats.py", "chronicle/story.py")
# Words that are stored in files, and the messages that name them.
FILES = ("/migrations/", "/backups/checking/", "/backups/reading/", "backups/contents.py")
ROSTER_HEADINGS = {"Temper", "Attack edge", "Seat edge"}
SHOWN_ATTRIBUTES = ("aria-label", "placeholder", "title", "hx-confirm", "data-label", "data-title", "data-done")


def phrases_of_template(source):
    quoted = re.findall(r'(?:yesno:|default:|(?:words|label)=)"([^"]*)"', source)
    page = BeautifulSoup(re.sub(r"(?s)\{%.*?%\}|\{\{.*?\}\}|\{#.*?#\}", " ", source), "html.parser")
    return [*quoted, *page.strings, *(tag[name] for name in SHOWN_ATTRIBUTES for tag in page.select(f"[{name}]"))]


def phrases_of_module(source):
    """Every string that reads as words, docstrings apart."""
    nodes = list(ast.walk(ast.parse(source)))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    values = [node.value for node in nodes if isinstance(node, ast.Constant) and node not in docstrings]
    return {each for each in values if isinstance(each, str) and (" " in each or each.istitle())} - ROSTER_HEADINGS


def test_no_button_label_help_or_message_holds_a_retired_word():
    phrases = {path: phrases_of_template(path.read_text()) for path in ROOT.glob("templates/**/*.html")}
    for package in ("rules", "tournaments", "jousting_site"):
        for path in (ROOT / package).rglob("*.py"):
            if not any(part in path.as_posix() for part in NARRATORS + FILES):
                phrases[path] = phrases_of_module(path.read_text())
    assert "Commit" in phrases[ROOT / "templates/bouts/pick.html"]
    found = [
        f"{path.relative_to(ROOT)}: {word[0]}"
        for path, texts in phrases.items()
        for text in texts
        if (word := RETIRED.search(" ".join(text.split())))
    ]
    assert not found, "\n".join(found)
