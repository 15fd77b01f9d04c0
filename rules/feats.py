"""Feats, a house rule: an edge for one ride. How many a knight has is the site's business."""

from collections.abc import Mapping
from dataclasses import replace
from enum import StrEnum

from rules.state import BoutState, Side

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
    a, b = (
        replace(
            knight,
            sheet=replace(
                knight.sheet,
                attack_edge=knight.sheet.attack_edge + (edge if feat == Feat.BLOW else 0),
                seat_edge=knight.sheet.seat_edge + (edge if feat == Feat.SEAT else 0),
            ),
        )
        for knight, feat in ((state[side], feats.get(side)) for side in Side)
    )
    return replace(state, a=a, b=b)
