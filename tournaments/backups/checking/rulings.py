"""What has been ruled about a tourney's draw. Whether its seeds are in the field is checked with the plan."""

from typing import Any

from rules.draws import Stage
from rules.draws.plan import FIELDS, MOST_CHALLENGES, MOST_GROUPS, MOST_SWISS_ROUNDS, Challenge, Swap, Tie, TieBreak
from tournaments.backups.checking.nodes import Node
from tournaments.tourneys.rulings import Rulings

LAST_SEED = max(most for _, _, most in FIELDS.values()) + MOST_CHALLENGES


def rulings(node: Node) -> dict[str, Any]:
    given = node.present(list(vars(Rulings())))

    def listed(key: str, noun: str, most: int | None = None) -> list[Node]:
        return list(given[key].each(noun, most)) if key in given else []

    return Rulings(
        tuple(map(_tie_break, listed("tie_breaks", "tie-break"))),
        _seeds(given["passed_over"]) if "passed_over" in given else (),
        tuple(map(_swap, listed("swaps", "swap"))),
        tuple(map(_challenge, listed("challenges", "challenge", MOST_CHALLENGES))),
        given["outsiders"].number(0, MOST_CHALLENGES) if "outsiders" in given else 0,
    ).to_data()


def _seeds(listed: Node) -> tuple[int, ...]:
    return tuple(each.number(1, LAST_SEED) for each in listed.each("seed", LAST_SEED))


def _tie_break(node: Node) -> TieBreak:
    tie, seeds = node["tie"], _seeds(node["tie"]["seeds"])
    group, places = tie["group"].number(0, MOST_GROUPS), tie["places"].number(1, len(seeds) - 1)
    return TieBreak(Tie(group, seeds, places), _seeds(node["chosen"]))


def _swap(node: Node) -> Swap:
    slots = (node[key].number(0, LAST_SEED) for key in ("first", "second"))
    return Swap(node["stage"].choice(Stage), node["round"].number(1, MOST_SWISS_ROUNDS), *slots)


def _challenge(node: Node) -> Challenge:
    against = node["against"].number(0, LAST_SEED) if "against" in node.mapping() else 0
    return Challenge(node["seed"].number(1, LAST_SEED), node["for_title"].flag(), against)
