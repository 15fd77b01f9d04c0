"""A tourney as JSON. docs/export.md describes it."""

from typing import Any

from rules.draws import Stage, Status
from tournaments.banners.scores import banner_scores
from tournaments.bouts.models import Bout
from tournaments.bouts.visibility import record_of
from tournaments.stakes.spoils import Spoils
from tournaments.tourneys.progress import TourneyState


def export(tourney: TourneyState, *, for_dm: bool) -> dict[str, Any]:
    tournament = tourney.tournament
    ridden = Bout.objects.filter(fixture__tournament=tournament, fixture__voided=False)
    bouts = {bout.pk: bout for bout in ridden.prefetch_related("riders", "rides")}
    entries = []
    for key, match in tourney.draw.matches.items():
        if match.status in (Status.RIDDEN, Status.WALKOVER):
            bout = bouts.get(tourney.meetings[key].bout_id or 0) if key in tourney.meetings else None
            record = record_of(bout, for_dm=for_dm) if bout else None
            entry = {"stage": match.stage, "round": match.round, "a": match.a, "b": match.b, "winner": match.winner}
            if match.stage is Stage.CHALLENGE:
                entry["for_title"] = tourney.draw.plan.challenges[match.round - 1].for_title
            entries.append(entry | {"record": record} | ({"record_withheld": True} if bout and not record else {}))
    scores = banner_scores(tourney)
    banner_of = {seed: {"banner": str(score.banner)} for score in scores for seed in score.seeds}
    banners = [
        {"name": str(each.banner), "arms": each.banner.arms, "points": each.points, "place": each.place}
        for each in scores
    ]
    tables = tourney.draw.tables if tournament.knockout else ()
    group_of = {row.seed: {"group": group} for group, table in enumerate(tables, 1) for row in table}
    knockout = {"groups": tournament.groups, "knockout": tournament.knockout} if tournament.knockout else {}
    spoils = {"coin": tournament.coin, "spoils": Spoils(tourney, for_dm=for_dm).to_data()}
    return {
        "name": tournament.name,
        "format": tournament.format,
        **knockout,
        "ruleset": tournament.ruleset_key,
        "finished": tourney.draw.finished,
        **tourney.format.exported(tourney.draw),
        "entrants": [
            {"seed": seed, "name": seen.name} | banner_of.get(seed, {}) | group_of.get(seed, {})
            for seed, seen in tourney.seen(for_dm=for_dm).items()
        ],
        **({"season": tournament.season} if tournament.season else {}),
        **(spoils if tournament.has_spoils else {}),
        "bouts": entries,
        "standings": [
            {"seed": standing.seed, "place": standing.place}
            | ({"disqualified": True} if standing.seed in tourney.disqualified else {})
            for standing in tourney.draw.standings
        ],
    } | ({"banners": banners} if banners else {})
