"""Form fields that read stakes and prices as people type them."""

import re
import unicodedata
from decimal import ROUND_DOWN, Decimal
from typing import Any

from django import forms


def _plain(typed: Any) -> str:
    """With full-width figures as ASCII, and one kind of space."""
    return " ".join(unicodedata.normalize("NFKC", typed or "").lower().split())


class StakeField(forms.IntegerField):
    """Reads `1,000`, `1.000`, `1 000`, `10,00` and `10 gp`."""

    def to_python(self, value: Any) -> int | None:
        figure = re.sub(r" ?(gold|gp|g)$", "", _plain(value))
        if re.fullmatch(r"[1-9]\d{0,2}([,. '’]\d{3})+", figure):
            figure = re.sub(r"\D", "", figure)
        return super().to_python(figure.replace(",", "."))


class PriceField(forms.DecimalField):
    """Reads `2,50`, `x2.5` and `2.5 for 1`, and odds that leave out the stake: `3/2`, `3 to 2` and `evens`."""

    def to_python(self, value: Any) -> Any:
        figure = _plain(value)
        if figure == "evens":
            return Decimal(2)
        if odds := re.fullmatch(r"(\d{1,3}) ?(?:/|:|to) ?([1-9]\d{0,2})", figure):
            return (1 + Decimal(odds[1]) / Decimal(odds[2])).quantize(Decimal("0.01"), ROUND_DOWN)
        if parts := re.fullmatch(r"[x×]? ?(\d+)(?:[.,·٫] ?(\d{0,2})0*)? ?(?:[x×]|for 1)?", figure):
            figure = f"{parts[1]}.{parts[2] or 0}"
        return super().to_python(figure)
