"""Feats, a house rule: an edge for one ride. How many a knight has is the site's business."""

from collections.abc import Mapping
from dataclasses import replace
from enum import StrEnum

from rules.state import BoutState, KnightState, Side

FEAT_EDGE = 4


class Feat(StrEnum):
    BLOW = "blow"
    SEAT = "seat"

    @property
    def words(self) -> str:
        return "a mighty blow" if self == Feat.BLOW else "a firm seat"


Feats = Mapping[Side, Feat]


def with_feats(state: BoutState, feats: Feats, edge: int = FEAT_EDGE) -> BoutState:
    """The state as a ride with these feats reads it. Its edges may pass 5, so it is not one to store."""

    def spending(knight: KnightState, feat: Feat | None) -> KnightState:
        attack = knight.sheet.attack_edge + (edge if feat == Feat.BLOW else 0)
        seat = knight.sheet.seat_edge + (edge if feat == Feat.SEAT else 0)
        return replace(knight, sheet=replace(knight.sheet, attack_edge=attack, seat_edge=seat))

    return replace(state, a=spending(state.a, feats.get(Side.A)), b=spending(state.b, feats.get(Side.B)))
