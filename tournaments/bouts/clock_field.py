"""A clock's length, as a form's field and in words."""

from typing import Any

from django import forms
from django.template.defaultfilters import pluralize

from tournaments.core.limits import LONGEST_CLOCK, SHORTEST_CLOCK

MINUTE, HOUR, DAY = 60, 3600, 86400
OFFERED = (30, MINUTE, 2 * MINUTE, 5 * MINUTE, 15 * MINUTE, HOUR, 4 * HOUR, 12 * HOUR, DAY, 2 * DAY, 3 * DAY)
UNITS = ((DAY, "day"), (HOUR, "hour"), (MINUTE, "minute"), (1, "second"))


def clock_words(seconds: int) -> str:
    """Such as "2 minutes a ride"."""
    count, unit = next((seconds // length, unit) for length, unit in UNITS if seconds % length == 0)
    return f"{count} {unit}{pluralize(count)} a ride"


class ClockSelect(forms.Select):
    """Offers the usual lengths, and any other that the form already holds."""

    def optgroups(self, name: str, value: list[str], attrs: Any = None) -> Any:
        held = {int(each) for each in value if each.isdecimal() and len(each) < 7 and int(each)}
        self.choices = [("", "No clock"), *((each, clock_words(each)) for each in sorted({*OFFERED, *held}))]
        return super().optgroups(name, value, attrs)


class ClockField(forms.IntegerField):
    """In seconds. Blank or 0 is no clock."""

    def __init__(self) -> None:
        out_of_range = "A clock runs for 30 seconds to 3 days. Give it in whole seconds."
        super().__init__(
            label="Clock",
            help_text="When it runs out, the site picks. With an hour or more, players can leave orders ahead.",
            required=False,
            min_value=SHORTEST_CLOCK,
            max_value=LONGEST_CLOCK,
            widget=ClockSelect,
            error_messages=dict.fromkeys(["invalid", "min_value", "max_value"], out_of_range),
        )

    def to_python(self, value: Any) -> int | None:
        return super().to_python(value) or None
