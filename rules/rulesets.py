"""The rulesets that the site knows. docs/recipes.md says how to add one."""

from typing import Any

from rules.birthright import Birthright
from rules.chainmail import Chainmail
from rules.errors import RuleError
from rules.revisited import Revisited
from rules.ruleset import Ruleset
from rules.wording.birthright import BirthrightWording
from rules.wording.chainmail import ChainmailWording
from rules.wording.generic import Wording
from rules.wording.revisited import RevisitedWording

RULESETS: dict[str, type[Ruleset]] = {}
_WORDINGS: dict[str, type[Wording[Any]]] = {}
DEFAULT_RULESET = Revisited.key


def register(kind: type[Ruleset], wording: type[Wording[Any]] = Wording) -> None:
    RULESETS[kind.key], _WORDINGS[kind.key] = kind, wording


register(Revisited, RevisitedWording)
register(Birthright, BirthrightWording)
register(Chainmail, ChainmailWording)


def ruleset_for(key: object, options: object) -> Ruleset:
    if not isinstance(key, str) or key not in RULESETS:
        raise RuleError(f"ruleset must be one of {', '.join(RULESETS)}, not {key!r}")
    return RULESETS[key].with_options(options)


def wording_of(ruleset: Ruleset, *, arithmetic: bool = True, itemised: bool = True) -> Wording[Any]:
    return _WORDINGS[ruleset.key](ruleset, arithmetic, itemised)
