"""How the banners stand. It is derived from the told results, so it follows every undo."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from django.template.defaultfilters import pluralize
from django.utils.text import get_text_list

from rules.draws import Format, Match, Stage
from rules.draws.draw import DECIDED
from tournaments.tourneys.models import Banner
from tournaments.tourneys.progress import TourneyState


@dataclass(frozen=True)
class BannerScore:
    banner: Banner
    place: int
    points: int
    seeds: list[int]
    still_in: list[int]

    @property
    def leads(self) -> bool:
        return self.place == 1 and self.points > 0


def seeds_still_in(tourney: TourneyState) -> set[int]:
    seeds = tourney.entrants.keys() if tourney.has_places_to_fill else tourney.draw.still_to_ride
    return set() if tourney.draw.finished else set(seeds) - tourney.withdrawn


def is_a_win(tourney: TourneyState, match: Match) -> bool:
    """A walkover is a win, and so is a bye in a Swiss. A play-off only breaks a tie."""
    in_a_swiss = tourney.tournament.format == Format.SWISS and match.stage is Stage.MAIN
    return bool(match.winner) and match.stage is not Stage.PLAY_OFF and (match.status in DECIDED or in_a_swiss)


def _won_under(tourney: TourneyState, key: str, seed: int) -> int | None:
    meeting, banner_id = tourney.meetings.get(key), tourney.entrants[seed].banner_id
    if meeting:
        banner_id = meeting.banner_a if seed == meeting.a else meeting.banner_b
    return banner_id if meeting and meeting.bout_id else tourney.kept_points.get((seed, key), banner_id)


def banner_scores(tourney: TourneyState) -> list[BannerScore]:
    """Best first. A disqualified knight's wins count for nothing."""
    if not tourney.banners:
        return []
    points, still_in = Counter[int | None](), seeds_still_in(tourney)
    for key, match in tourney.draw.matches.items():
        if match.winner and match.winner not in tourney.disqualified and is_a_win(tourney, match):
            points[_won_under(tourney, key, match.winner)] += 1
    under: dict[int | None, list[int]] = defaultdict(list)
    for seed, entrant in tourney.entrants.items():
        under[entrant.banner_id].append(seed)
    scores, best_first = [], sorted((points[banner.pk] for banner in tourney.banners), reverse=True)
    for banner in tourney.banners:
        if (seeds := under[banner.pk]) or points[banner.pk]:
            place = 1 + best_first.index(points[banner.pk])
            scores.append(BannerScore(banner, place, points[banner.pk], seeds, sorted(still_in.intersection(seeds))))
    return sorted(scores, key=lambda score: score.place)


def best_banner(tourney: TourneyState) -> str:
    """A sentence that names the best, or nothing until one has scored."""
    best = [score for score in banner_scores(tourney) if score.leads]
    if not best:
        return ""
    who = get_text_list([str(score.banner) for score in best], "and")
    won = f"{best[0].points} bout{pluralize(best[0].points)} won"
    if len(best) > 1:
        verb = "share the honours" if tourney.draw.finished else "share the lead"
        return f"{who} {verb}, with {won} each."
    return f"{'The honours go to' if tourney.draw.finished else 'The lead is with'} {who}, for {won}."
