"""The live panels of banners: a guest's own, the standings, and the DM's arrangement of a draft."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from django.contrib.humanize.templatetags.humanize import ordinal
from django.db.models import QuerySet
from django.template.loader import render_to_string

from rules.draws.draw import UNDECIDED
from tournaments.autopilot.regions import TourneyRegion
from tournaments.banners.arranging import can_hand_over
from tournaments.banners.scores import banner_scores, best_banner, seeds_still_in
from tournaments.banners.shares import unevenness
from tournaments.bouts.visibility import Seen
from tournaments.campaigns import topics
from tournaments.campaigns.models import Guest
from tournaments.campaigns.sheet_words import figures_in_words
from tournaments.core.live import Moment
from tournaments.tourneys.models import named_apart
from tournaments.tourneys.progress import TourneyState


@dataclass(frozen=True)
class OwnBanner(TourneyRegion):
    """Whom a guest rides for, and who of their banner is still in, and the way to leave and come back."""

    slot = "own_banner"
    guest_id: int

    def render(self, moment: Moment) -> str:
        tourney = self.tourney(moment)
        # At the end it is shown with the podium.
        own = None if tourney.draw.finished else own_banner(tourney, self.guest_id)
        return render_to_string("banners/own.html", {"own": own}).strip() if own else ""


@dataclass(frozen=True)
class DealOffer(TourneyRegion):
    """Offers a share of the knights to a guest who came after the deal."""

    slot = "offer"
    guest_id: int

    def render(self, moment: Moment) -> str:
        tourney = self.tourney(moment)
        if tourney.draw.finished or any(banner.guest_id == self.guest_id for banner in tourney.banners):
            return ""
        return render_to_string("banners/offer.html", {"tournament": tourney.tournament, "guest_id": self.guest_id})


def own_banner(tourney: TourneyState, guest_id: int) -> dict[str, Any] | None:
    """The banner that was dealt to a guest, or else the one that their knight rides under, if there is either."""
    scores = tourney.once(banner_scores)
    dealt = (each for each in scores if each.banner.guest_id == guest_id)
    ridden = tourney.once(_seeds_by_guest).get(guest_id)
    joined = (each for each in scores if ridden and not ridden.isdisjoint(each.seeds))
    score = next(dealt, None) or next(joined, None)
    playing = [tourney.entrants[seed] for seed in tourney.once(seeds_still_in) & (ridden or set())]
    presence = {
        "tournament": tourney.tournament,
        "guest_id": guest_id,
        "can_leave": any(not each.away for each in playing),
        "away": [each.name for each in playing if each.away],
    }
    if not score:
        return presence if playing else None
    knights, rows = tourney.once(_seen_by_all), []
    # The matches are in their order of play, and so the rows are too.
    coming = [match for match in tourney.draw.matches.values() if match.status in UNDECIDED]
    for seed in score.still_in:
        match = next((each for each in coming if seed in (each.a, each.b)), None)
        foe = (match.b if seed == match.a else match.a) if match else None
        is_theirs = tourney.entrants[seed].guest_id == guest_id
        row: dict[str, Any] = {"knight": knights[seed], "match": match, "foe": knights.get(foe or 0)}
        row["is_riding"] = seed in tourney.riding_seeds
        row["left_to_the_site"] = is_theirs and foe and not tourney.guests_riding(seed, foe)[seed]
        if is_theirs and tourney.tournament.ruleset.sheet_fields:
            row["figures"] = figures_in_words(tourney.states[seed].sheet)
        rows.append((coming.index(match) if match else len(coming), row))
    finished = tourney.draw.finished
    return presence | {
        "score": score,
        "place": ordinal(score.place),
        "banners": len(scores),
        "is_level": sum(each.place == score.place for each in scores) > 1,
        "finished": finished,
        "knights": [row for _, row in sorted(rows, key=lambda each: each[0])],
        "fallen": [knights[seed].name for seed in score.seeds if seed not in score.still_in and not finished],
        "has_dealt": any(tourney.entrants[seed].dealt_to == guest_id for seed in score.still_in),
        "has_handed_back": score.banner.guest_id == guest_id
        and score.banner.handed_back
        and any(tourney.entrants[seed].can_be_dealt for seed in score.still_in),
    }


def _seen_by_all(tourney: TourneyState) -> dict[int, Seen]:
    return tourney.seen(for_dm=False)


def _seeds_by_guest(tourney: TourneyState) -> dict[int | None, set[int]]:
    seeds = defaultdict(set)
    for seed, entrant in tourney.entrants.items():
        seeds[entrant.guest_id].add(seed)
    return seeds


@dataclass(frozen=True)
class BannerStandings(TourneyRegion):
    """On the console, it also offers to deal guests in and to hand their knights back."""

    slot = "banners"
    watches = (topics.RESULTS, topics.GUESTS)
    for_dm: bool

    def render(self, moment: Moment) -> str:
        tourney = self.tourney(moment)
        tournament = tourney.tournament
        context = {
            "tournament": tournament,
            "rows": [(score, [tourney.entrants[seed] for seed in score.still_in]) for score in banner_scores(tourney)],
            "verdict": tourney.draw.finished and best_banner(tourney),
            "for_dm": self.for_dm,
        }
        if self.for_dm and not tourney.draw.finished:
            field = tourney.entrants.values()
            dealt, is_away = {each.dealt_to for each in field}, {each.guest_id: each.away for each in field}
            context["guests"] = [
                (guest, guest.pk in dealt or is_away.get(guest.pk) is False, tournament.deal and guest.pk not in dealt)
                for guest in _guests(tourney).values_list("pk", "name", named=True)
                if tournament.deal or guest.pk in is_away
            ]
        return render_to_string("banners/standings.html", context).strip()


@dataclass(frozen=True)
class DraftBanners(TourneyRegion):
    slot = "draft_banners"
    watches = (topics.RESULTS, topics.GUESTS)

    def render(self, moment: Moment) -> str:
        tourney = self.tourney(moment)
        field, banners = tourney.entrants.values(), named_apart(tourney.tournament.banners.select_related("guest"))
        teams = [(banner, [each for each in field if each.banner_id == banner.pk]) for banner in banners]
        context = {
            "tournament": tourney.tournament,
            "teams": [(banner, entrants) for banner, entrants in teams if entrants or not banner.guest_id],
            "left_out": _guests(tourney).filter(banners__tournament=tourney.tournament, banners__handed_back=True),
            "kept_out": [each for each in field if can_hand_over(tourney, each)],
            "masked": [each for each in field if each.alias and not each.banner_id],
            "unevenness": unevenness(tourney),
            "can_deal": any(each.knight.is_site for each in field),
            "has_guests": _guests(tourney).exists(),
        }
        return render_to_string("banners/draft.html", context)


def _guests(tourney: TourneyState) -> QuerySet[Guest]:
    return Guest.objects.filter(campaign=tourney.tournament.campaign_id, removed=False)
