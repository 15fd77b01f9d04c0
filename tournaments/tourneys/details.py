"""What `Intervention.details` holds for each kind. The names of the fields are stored, so none may change."""

from dataclasses import asdict, dataclass
from typing import Any, Self

from rules.sheet import Helm
from rules.state import Outcome


@dataclass(frozen=True)
class Details:
    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        return cls(**data)

    def to_data(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True)
class Mending(Details):
    """New values for some fields of a sheet."""

    values: dict[str, int | Helm]

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        return cls({name: Helm(value) if name == "helm" else value for name, value in data.items()})

    def to_data(self) -> dict[str, Any]:
        return dict(self.values)


@dataclass(frozen=True)
class Boon(Details):
    label: str
    # What is added to each figure of the sheet.
    changes: dict[str, int]
    secret: bool
    # It adds to whatever else is waiting. Of those that are not extra, a knight has only the latest.
    extra: bool = False

    def to_data(self) -> dict[str, Any]:
        return {key: value for key, value in asdict(self).items() if key != "extra" or value}


@dataclass(frozen=True)
class BeforeOrder(Details):
    """All that it takes to take back an order on a bout."""

    outcome: Outcome | None
    # The id and status of each ride that stood.
    rides: list[tuple[int, str]]
    # The ids of what the order voided.
    fixtures: list[int]
    interventions: list[int]
    play_off: list[int]

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        return super().from_data(data | {"outcome": data["outcome"] and Outcome.from_data(data["outcome"])})

    def to_data(self) -> dict[str, Any]:
        return asdict(self) | {"outcome": self.outcome and self.outcome.to_data()}
