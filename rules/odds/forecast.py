"""What a solver knows of one state of a bout."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from rules.picks import Pick
from rules.state import Side

Array = NDArray[np.float64]


@dataclass(frozen=True, slots=True)
class Risk:
    """Chances over the rest of the bout. An injury is any loss of hit points, or Chainmail's I result."""

    injury: float
    death: float


@dataclass(frozen=True, slots=True)
class Forecast:
    wins: Mapping[Side, float]
    risks: Mapping[Side, Risk]
    mixes: Mapping[Side, Mapping[Pick, float]] = field(default_factory=dict)
    # How many more rides the bout takes on average, which is infinite if it may never end.
    rides: float = 0


def chance(value: float) -> float:
    """A plain float from 0 to 1, without the dust that arithmetic leaves."""
    return max(0.0, min(1.0, round(float(value), 10)))


def as_mix(picks: tuple[Pick, ...], weights: Array) -> dict[Pick, float]:
    kept = {pick: float(weight) for pick, weight in zip(picks, weights, strict=True) if weight > 1e-7}
    return {pick: weight / sum(kept.values()) for pick, weight in kept.items()}
