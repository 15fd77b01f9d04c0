"""The rulesets that the site knows. The first is the default."""

from rules.birthright import Birthright
from rules.chainmail import Chainmail
from rules.errors import RuleError
from rules.revisited import Revisited
from rules.ruleset import Ruleset

RULESETS: dict[str, type[Ruleset]] = {ruleset.key: ruleset for ruleset in (Revisited, Birthright, Chainmail)}
DEFAULT_RULESET = next(iter(RULESETS))


def ruleset_for(key: object, options: object) -> Ruleset:
    if not isinstance(key, str) or key not in RULESETS:
        raise RuleError(f"ruleset must be one of {', '.join(RULESETS)}, not {key!r}")
    return RULESETS[key].with_options(options)
