"""A form that is sent twice acts once."""

from django.urls import reverse

from jousting_site.resubmission import REMEMBERED_FOR
from tests.cast import Actor
from tournaments.campaigns.models import Campaign
from tournaments.core.models import Submission


def found(dm, name="Second", submission="1-2-3-4"):
    return dm.post(reverse("new-campaign"), name=name, submission=submission)


def test_a_form_that_is_sent_again_leads_where_it_led_and_does_nothing(cast):
    first, second = found(cast.dm), found(cast.dm)
    assert Campaign.objects.filter(name="Second").count() == 1
    assert second.url == first.url


def test_a_new_page_or_a_changed_field_or_no_key_acts_again(cast):
    answers = [found(cast.dm), found(cast.dm, name="Third"), found(cast.dm, submission="5-6-7-8")]
    answers += [found(cast.dm, submission=""), found(cast.dm, submission="")]
    assert len({answer.url for answer in answers}) == 5


def test_a_refused_form_is_judged_afresh(cast):
    assert [found(cast.dm, name="").status_code for _ in range(2)] == [200, 200]
    assert not Submission.objects.exists()


def test_a_form_that_is_still_being_worked_on_is_not_begun_again(cast):
    found(cast.dm)
    Submission.objects.update(location="")
    assert found(cast.dm).status_code == 409
    assert Campaign.objects.filter(name="Second").count() == 1


def test_nobody_else_is_given_the_answer(cast):
    first = found(cast.dm)
    for other in (cast.anna, Actor()):
        assert found(other).url != first.url


def test_old_submissions_are_forgotten(cast, clock):
    found(cast.dm)
    clock.shift(2 * REMEMBERED_FOR)
    found(cast.dm, name="Third")
    assert Submission.objects.count() == 1
