"""A prepared query gives the rows of the plain one, whatever values it was first asked with."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.forms.models import model_to_dict
from django.utils import timezone

from tournaments.bouts.models import Rider
from tournaments.campaigns.models import Guest
from tournaments.core.prepared import prepared


def riders(name, since, bout_id):
    wanted = Rider.objects.filter(name=name, bout__called_at__gt=since).exclude(bout=bout_id)
    return wanted.filter(bout__kind="single").select_related("bout", "guest").order_by("pk")


def whole(rider):
    return [model_to_dict(row) for row in (rider, rider.bout, rider.guest)]


def test_numbers_text_and_times_fill_the_blanks_afresh_each_time(cast, django_assert_num_queries):
    cast.bout()
    rows, now, bout_id = prepared(riders), timezone.now(), Rider.objects.first().bout_id
    before = now - timedelta(hours=1)
    asked = [("Aldric", before, 0), ("Brenna", before, 0), ("Aldric", now, 0), ("Aldric", before, bout_id)]
    asked.append(("' OR %s = '", before, 0))
    for values, count in zip(asked, [1, 1, 0, 0, 0], strict=True):
        with django_assert_num_queries(1):
            found = [whole(rider) for rider in rows(*values)]
        assert found == [whole(rider) for rider in riders(*values)]
        assert len(found) == count


@pytest.mark.django_db(transaction=True)
def test_each_thread_asks_on_its_own_connection_and_sees_what_has_changed(cast):
    names = prepared(lambda pk: Guest.objects.filter(pk=pk).values_list("name", flat=True))
    anna = cast.anna.guest.pk

    def elsewhere():
        try:
            return names(anna)
        finally:
            connection.close()

    assert names(anna) == ["Anna"]
    Guest.objects.filter(pk=anna).update(name="Hanna")
    with ThreadPoolExecutor(1) as thread:
        assert thread.submit(elsewhere).result() == ["Hanna"]
