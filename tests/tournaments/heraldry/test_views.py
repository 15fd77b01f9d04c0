import gzip
from xml.etree import ElementTree

import pytest
from django.template import Context, Template
from django.urls import reverse

from tournaments.heraldry.terms import DESIGNS, Charge

CODES = [
    "sable",
    *(f"azure.{charge}-or" for charge in Charge),
    *(f"argent.{design}-gules.cock-sable" for design in DESIGNS),
]


@pytest.mark.parametrize("view", ["arms", "trappings"])
def test_every_term_has_its_own_small_picture(client, view):
    pictures = set()
    for code in CODES:
        response = client.get(reverse(view, args=[code]), headers={"accept-encoding": "gzip"})
        assert response["Content-Type"] == "image/svg+xml"
        assert "immutable" in response["Cache-Control"]
        assert len(response.content) < 2000
        pictures.add(ElementTree.canonicalize(gzip.decompress(response.content).decode()))
    assert len(pictures) == len(CODES)


@pytest.mark.parametrize(
    ("design", "words", "count"),
    [("chief", "a raven", 1), ("bend", "two", 2), ("fess", "three", 3), ("chevron", "three", 3), ("cross", "four", 4)],
)
def test_the_picture_has_as_many_charges_as_the_blazon(client, design, words, count):
    code = f"or.{design}-gules.raven-sable"
    assert words in render("{{ code|blazon }}", code)
    assert client.get(reverse("arms", args=[code])).text.count('href="#charge"') == count


@pytest.mark.parametrize("code", ["pink", "or.lion-or", "<b>"])
def test_a_bad_code_is_not_found(client, code):
    assert client.get(f"/arms/{code}.svg").status_code == 404


def test_a_shield_is_silent_unless_described():
    assert render("{% shield code %}", "sable") == (
        '<img class="shield" src="/arms/sable.svg" alt="" width="40" height="48" loading="lazy">'
    )
    assert 'alt="Azure, a lion&#x27;s head erased Or"' in render("{% shield code described=True %}", "azure.lion-or")


def render(source, code):
    return Template("{% load heraldry %}" + source).render(Context({"code": code}))
