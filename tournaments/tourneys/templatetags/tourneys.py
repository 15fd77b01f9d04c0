from django import template

from tournaments.tourneys.formats import format_of
from tournaments.tourneys.models import Tournament

register = template.Library()


@register.filter
def format_in_words(tournament: Tournament) -> str:
    return format_of(tournament).in_words
