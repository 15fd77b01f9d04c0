"""Actions know nothing of HTTP, so that a job or a command can call them. import-linter cannot see inside Django."""

import ast
from pathlib import Path

FEATURES = Path(__file__).parents[2] / "tournaments"
HTTP = ("django.http", "django.shortcuts", "django.views")
# A module that imports one of these changes a campaign.
LOCKS = ("tournaments.campaigns.changes", "tournaments.tourneys.changes")
NOT_FOUND = ("django.http.Http404", "django.shortcuts.get_object_or_404", "django.shortcuts.get_list_or_404")
# It guards the views, and takes the lock only to note that a guest was seen.
GUARD = "campaigns/access.py"


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            package = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            yield from (package + each.name for each in node.names)


def importers_of(prefixes):
    found = (path for path in FEATURES.rglob("*.py") if any(each.startswith(prefixes) for each in imports_of(path)))
    return {path.relative_to(FEATURES).as_posix() for path in found}


def test_no_module_both_changes_a_campaign_and_speaks_http():
    assert importers_of(LOCKS) & importers_of(HTTP) == {GUARD}


def test_only_views_answer_404_themselves():
    assert {module for module in importers_of(NOT_FOUND) if "views" not in module} == {GUARD}
