"""The rules of the structure that import-linter cannot hold."""

import ast
import re
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parents[2]
FEATURES = ROOT / "tournaments"
HTTP = ("django.http", "django.shortcuts", "django.views")
# A module that imports one of these changes a campaign.
LOCKS = ("tournaments.campaigns.changes", "tournaments.tourneys.changes")
NOT_FOUND = ("django.http.Http404", "django.shortcuts.get_object_or_404", "django.shortcuts.get_list_or_404")
# It guards the views, and takes the lock only to note that a guest was seen.
GUARD = "campaigns/access.py"
COUNTS = {"plan.knockout", "tie.places", "rider.count"}


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            package = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            yield from (package + each.name for each in node.names)


def importers_of(prefixes):
    found = (path for path in FEATURES.rglob("*.py") if any(each.startswith(prefixes) for each in imports_of(path)))
    return {path.relative_to(FEATURES).as_posix() for path in found}


def test_no_module_both_changes_a_campaign_and_speaks_http():
    """So a job or a command can call any action."""
    assert importers_of(LOCKS) & importers_of(HTTP) == {GUARD}


def test_only_views_answer_404_themselves():
    assert {module for module in importers_of(NOT_FOUND) if "views" not in module} == {GUARD}


def sources():
    """Every file of the site's own, by its path from the root."""
    patterns = ("jousting_site/**/*.py", "tournaments/**/*.py", "templates/**/*.html", "static/css/*", "static/js/*")
    paths = (path for pattern in patterns for path in ROOT.glob(pattern) if "migrations" not in path.parts)
    return {path.relative_to(ROOT).as_posix(): path.read_text() for path in paths}


def test_the_bridge_is_a_special_case_only_in_its_own_app():
    """import-linter keeps its code out of the others. This keeps out its name, and the fields that only it sets."""
    others = {name: text for name, text in sources().items() if not re.search("/bridge[/.]", name)}
    asks_for_it = re.compile(r"Format\.BRIDGE|pas-d-armes|[\"']bridge/")
    reads_its_fields = re.compile(r"\bcomers\b|takes_over\b(?<!site_takes_over)|draw\.holder")
    stores_it = {"tournaments/tourneys/models.py"}
    assert {name for name, text in others.items() if asks_for_it.search(text)} == stores_it
    readers = {name for name, text in others.items() if reads_its_fields.search(text)}
    assert {name for name in readers if not name.startswith("tournaments/backups/")} == stores_it


def test_no_app_has_more_than_3500_lines():
    lines = Counter()
    for name, text in sources().items():
        if name.startswith("tournaments/"):
            lines[name.split("/")[1]] += text.count("\n")
    assert {app: count for app, count in lines.items() if count > 3500} == {}


def is_count(node):
    """Arithmetic or a length. A bare name may hold a yes or no, so the few that are counts are listed."""
    if isinstance(node, ast.Call):
        return ast.unparse(node.func) == "len"
    return isinstance(node, ast.BinOp | ast.Constant) or ast.unparse(node) in COUNTS


def test_nothing_is_multiplied_by_a_condition():
    """Write `x if condition else ""`."""
    found = []
    for path in (
        path for folder in ("jousting_site", "tournaments", "rules") for path in (ROOT / folder).rglob("*.py")
    ):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult):
                is_text = isinstance(node.left, ast.Constant) and isinstance(node.left.value, str)
                if (is_text or isinstance(node.left, ast.JoinedStr | ast.List | ast.Tuple)) and not is_count(
                    node.right
                ):
                    found.append(f"{path.relative_to(ROOT)}: {ast.unparse(node)}")
    assert found == []
