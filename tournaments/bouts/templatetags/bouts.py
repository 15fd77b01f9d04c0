from django import template

from tournaments.bouts.clock_field import clock_words
from tournaments.bouts.models import Bout, UnderRules
from tournaments.bouts.terms import house_rules, terms_of
from tournaments.bouts.voices import ONLOOKER
from tournaments.campaigns.access import Viewer

register = template.Library()
register.filter(clock_words)


@register.filter
def terms(bout: UnderRules) -> str:
    clock = [clock_words(bout.clock)] if bout.clock else []
    # Rules with a name can differ in more ways than a line holds. Their own page lists those.
    changed = [] if bout.ruleset.house_name else house_rules(bout.ruleset)
    return " · ".join(terms_of(bout.ruleset, bout.table_dice) + clock + changed)


@register.filter
def reader(bout: Bout, viewer: Viewer) -> str:
    """The side that a ride calls "you" on this viewer's page. Whoever rides both sides, or neither, reads names."""
    own = [side for side, rider in bout.sides.items() if viewer.person.plays(rider)]
    return own[0] if len(own) == 1 else ONLOOKER
