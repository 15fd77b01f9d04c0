from bs4 import BeautifulSoup
from crispy_forms.templatetags.crispy_forms_filters import as_crispy_errors
from django import forms
from django.test import RequestFactory

from jousting_site.errors import RefusalMiddleware
from tournaments.core.refusals import Refused, shown_on

REFUSAL = Refused("<b>Zoë</b> is in another bout.", link=("Go to <Zoë>", "/there/?a&b"))


def assert_leads_on(html):
    page = BeautifulSoup(html, "html.parser")
    assert "<b>Zoë</b> is in another bout." in page.get_text()
    assert page.find("a", href="/there/?a&b").get_text() == "Go to <Zoë>"


def test_a_form_shows_a_refusals_link():
    form = forms.Form({})
    with shown_on(form):
        raise REFUSAL
    assert_leads_on(as_crispy_errors(form))


def test_the_error_page_shows_a_refusals_link():
    middleware = RefusalMiddleware(lambda request: None)
    assert_leads_on(middleware.process_exception(RequestFactory().post("/"), REFUSAL).text)
