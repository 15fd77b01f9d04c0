from django.utils import timezone

from tests.cast import LOSING, WINNING
from tournaments.core.live import Moment, Readings
from tournaments.tourneys.progress import TourneyState


def test_regions_share_one_reading_and_each_keeps_its_own_time(cast, clock, settings, django_assert_num_queries):
    herald, readings = cast.tourney([cast.aldric, cast.brenna]), Readings()
    cast.ride(herald.call(1, 2), a=WINNING, b=LOSING)
    first, second = Moment(readings), Moment(readings)
    during = TourneyState.shared(herald.pk, first)
    with django_assert_num_queries(0):
        again = TourneyState.shared(herald.pk, second)
        assert again.draw is during.draw
        assert again.moment is second
        assert first.next_change == second.next_change == timezone.now() + settings.SCENE_LENGTH
        clock.shift(settings.SCENE_LENGTH)
        after = TourneyState.shared(herald.pk, Moment(readings))
    assert (during.draw.champion, after.draw.champion) == (None, 1)
