"""House rules as a small file for another DM. docs/house-rules.md defines it."""

import json
from dataclasses import fields, replace
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.utils.text import Truncator

from rules.errors import RuleError, short_text
from rules.ruleset import Ruleset
from rules.rulesets import ruleset_for
from tournaments.core import limits
from tournaments.core.names import tidy_name
from tournaments.core.refusals import Malformed
from tournaments.houserules.models import HouseRules

FORMAT, VERSION = "jousting-house-rules", 1


def written(house: HouseRules) -> dict[str, Any]:
    return {"format": FORMAT, "version": VERSION, "name": house.name, **house.rules}


def read(file: "UploadedFile[bytes]") -> Ruleset:
    try:
        return _rules_in(file.read(limits.HOUSE_RULES_BYTES + 1))
    except RuleError as error:
        raise Malformed(f"“{file.name}” was not added: {Truncator(str(error)).chars(200)}") from error


def _rules_in(content: bytes) -> Ruleset:
    if len(content) > limits.HOUSE_RULES_BYTES:
        raise RuleError(f"it is over {limits.HOUSE_RULES_BYTES // 1024} KB, far too large to be house rules")
    try:
        data = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise RuleError("it is damaged, or is not house rules that were downloaded from this page") from error
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise RuleError("it holds something other than house rules")
    if data.get("version") != VERSION:
        raise RuleError(f"it is version {data.get('version')!r}, and this site reads only version {VERSION}")
    ruleset = ruleset_for(data.get("ruleset"), data.get("options"))
    if unknown := data["options"].keys() - {option.name for option in fields(ruleset)}:
        raise RuleError(f"{ruleset.title} has no option {min(unknown)!r}")
    if not (name := tidy_name(short_text(data.get("name"), "name"))):
        raise RuleError("its name is blank")
    return replace(ruleset, house_name=short_text(name, "name"))
