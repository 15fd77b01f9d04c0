from datetime import UTC, datetime

import pytest
from django.utils import timezone

from tests.cast import words


@pytest.mark.parametrize(
    ("zone", "day"),
    [("America/Chicago", "9 Mar 2025"), ("Asia/Tokyo", "10 Mar 2025")]
    + [(unknown, "10 Mar 2025") for unknown in ("", "undefined", "America", "../UTC", "zone.tab", "x" * 999)],
    ids=lambda value: value[:20],
)
def test_a_tourney_is_dated_in_the_viewers_zone(cast, zone, day):
    herald = cast.tourney([cast.aldric, cast.brenna])
    herald.beats(1, 2)
    cast.campaign.tournaments.update(opened_at=datetime(2025, 3, 10, 2, tzinfo=UTC))
    cast.anna.client.cookies["time_zone"] = zone
    assert day in words(cast.anna.get("fame").text)
    assert timezone.get_current_timezone_name() == "UTC"
