"""What others may depend on: routes, the fields that they read, commands, and importable names.

A release records these of itself, and the tests look for all of it in the present code.
"""

import ast
import inspect
import pkgutil
from contextlib import ExitStack
from importlib import import_module
from unittest.mock import patch

from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import get_commands, load_command_class
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver
from django.utils.datastructures import MultiValueDict

import rules

SITE_MODULES = ["jousting_site.settings", "jousting_site.asgi", "jousting_site.command"]
# Sent with every request, to tell its fields and files from Django's other MultiValueDicts.
MARKER = "marker"


def routes(resolver=None, prefix="/"):
    """Each route's name and whole pattern."""
    for each in (resolver or get_resolver()).url_patterns:
        if isinstance(each, URLResolver):
            yield from routes(each, prefix + str(each.pattern))
        else:
            yield [each.name, prefix + str(each.pattern)]


def fields_read(cookies, method, path):
    """The names that a view looks for in a request. It is sent again with those, blank, until it looks for no more."""
    read, sent = set(), None

    def noting(lookup):
        def noted(data, key, *more, **options):
            if dict.__contains__(data, MARKER):
                read.add(key)
            return lookup(data, key, *more, **options)

        return noted

    while read != sent:
        sent, client = set(read), Client()
        client.cookies.load(cookies)
        with transaction.atomic(), ExitStack() as patches:
            for name in ("__getitem__", "__contains__", "getlist"):
                patches.enter_context(patch.object(MultiValueDict, name, noting(getattr(MultiValueDict, name))))
            marker = ["", SimpleUploadedFile("marker", b"?")] if method == "post" else ""
            getattr(client, method)(path, dict.fromkeys(sorted(sent), "") | {MARKER: marker})
            transaction.set_rollback(True)
    return read - {MARKER, "csrfmiddlewaretoken"}


def commands():
    """The flags and positional arguments of each of the site's own commands."""
    found = {}
    for name, app in get_commands().items():
        if app.startswith(("jousting_site", "tournaments")):
            actions = load_command_class(app, name).create_parser("jousting", name)._actions
            found[name] = {
                "flags": sorted(flag for action in actions for flag in action.option_strings),
                "arguments": [action.dest for action in actions if not action.option_strings],
            }
    return found


def importable():
    """Each dotted name, such as `rules.sheet:Sheet.to_data`, with its parameters if it can be called."""
    modules = ["rules", *(each.name for each in pkgutil.walk_packages(rules.__path__, "rules.")), *SITE_MODULES]
    found = {}
    for module in map(import_module, modules):
        for name in _own_names(module):
            value = getattr(module, name)
            found[f"{module.__name__}:{name}"] = parameters(value)
            if inspect.isclass(value) and value.__module__ == module.__name__:
                for member in sorted({*vars(value), *getattr(value, "__members__", ())}):
                    if not member.startswith("_") and hasattr(value, member):
                        found[f"{module.__name__}:{name}.{member}"] = parameters(getattr(value, member))
    return found


def _own_names(module):
    """Those that it defines, and for a package, those that it gathers from its modules."""
    imports = [
        node for node in ast.parse(inspect.getsource(module)).body if isinstance(node, ast.Import | ast.ImportFrom)
    ]
    borrowed = {alias.asname or alias.name for node in imports for alias in node.names}
    borrowed -= set(getattr(module, "__all__", ()))
    return [
        name
        for name, value in vars(module).items()
        if not name.startswith("_") and name not in borrowed and not inspect.ismodule(value)
    ]


def parameters(value):
    """As `name`, `name=` if it has a default, and with a leading `*` if it cannot be given by position."""
    is_ours = (getattr(value, "__module__", None) or "").startswith(("rules", "jousting_site"))
    is_plain_class = inspect.isclass(value) and not hasattr(value, "__members__") and not issubclass(value, Exception)
    if not is_ours or not (is_plain_class or inspect.isroutine(value)):
        return None
    return [
        "*" * (each.kind > each.POSITIONAL_OR_KEYWORD)
        + each.name
        + "=" * (each.default is not each.empty or each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD))
        for each in inspect.signature(value).parameters.values()
    ]
