"""A draft's deal in words, for the DM."""

from collections import Counter

from django.template.defaultfilters import pluralize
from django.utils.text import get_text_list

from tournaments.campaigns.models import Guest
from tournaments.tourneys.progress import TourneyState


def shares(tourney: TourneyState) -> dict[str, int]:
    """How many knights each guest in the deal rides, by the guest's name."""
    if not tourney.tournament.deal:
        return {}
    held = Counter(entrant.banner.guest_id for entrant in tourney.entrants.values() if entrant.banner)
    away = {banner.guest_id for banner in tourney.banners if banner.handed_back}
    guests = Guest.objects.filter(campaign=tourney.tournament.campaign_id, removed=False)
    return {guest.name: held[guest.pk] for guest in guests if guest.pk not in away}


def shares_in_words(tourney: TourneyState) -> str:
    return get_text_list([f"{name} rides {count}" for name, count in shares(tourney).items()], "and")


def unevenness(tourney: TourneyState) -> str:
    """Who has fewer knights than the rest, and what would mend that. With no draw, the rest are yet to come."""
    counts = shares(tourney)
    most = max(counts.values(), default=0)
    short = {name: count for name, count in counts.items() if count < most}
    if not short or not tourney.format.has_a_draw:
        return ""
    who = get_text_list([f"{name} has {count or 'none'}" for name, count in short.items()], "and")
    more = sum(most - count for count in short.values())
    remedy = f"Adding {more} knight{pluralize(more)} would even it."
    return f"The deal is uneven: the largest banner has {most}, but {who}. {remedy}"
