import gzip
from dataclasses import replace

from bs4 import BeautifulSoup
from django.conf import settings

from rules import events as ev
from rules.state import Side

A, B = Side


def texts(markup, selector):
    return [each.get_text(" ", strip=True) for each in BeautifulSoup(markup, "html.parser").select(selector)]


def test_each_kind_of_ride_has_its_own_stage(draw, charge, endings):
    stages = {BeautifulSoup(draw(charge + end), "html.parser").svg.decode() for end in endings.values()}
    assert len(stages) == len(endings)


def test_before_a_ride_the_knights_only_wait(draw):
    markup = draw([])
    assert len(texts(markup, ".seat")) == 2
    assert texts(markup, ".is-ridden, .scene-banderole, .flung") == []


def test_each_knights_fate_is_named(draw, charge):
    markup = draw([*charge, ev.Unhorsed(B)])
    assert texts(markup, ".scene-banderole") == ["Well struck", "Unhorsed"]


def test_chainmails_injury_is_a_wound(draw):
    markup = draw([ev.Picked(A, "CP", 4), ev.CellRead(A, "CP", 6, "UI"), ev.Unhorsed(B), ev.Injured(B)])
    assert texts(markup, ".scene-banderole.is-b") == ["Thrown and hurt"]


def test_nothing_from_a_sheet_shows(draw, charge):
    plain = [*charge, ev.LanceBroke(A), ev.Wounded(B, "fall", 1, 9)]
    mighty = [replace(each, lance=3, shield=2, total=31) if isinstance(each, ev.Strike) else each for each in charge]
    mighty += [ev.LanceBroke(A, 3), ev.LanceHeld(B), ev.Wounded(B, "fall", 40, 77), ev.ConstitutionRoll(B, 5, 98)]
    assert draw(plain) == draw(mighty)


def test_there_are_no_ids_or_inline_styles(draw, charge, endings):
    assert texts("".join(draw(charge + end) for end in endings.values()), "[id], [style], style") == []


def test_the_busiest_scene_fits_in_25_kb(client, draw, charge):
    events = [ev.Picked(A, "CP", 1), ev.Picked(B, "CP", 5), *charge[2:]]
    for side in Side:
        events += [ev.LanceBroke(side), ev.HelmStruck(side, "fragile"), ev.Unhorsed(side), ev.Killed(side)]
    markup = draw(events)
    urls = {image["href"] for image in BeautifulSoup(markup, "html.parser").select("image")} | {"/static/css/scene.css"}
    files = [
        (settings.STATICFILES_DIRS[0] / url.removeprefix("/static/")).read_bytes()
        if url.startswith("/static/")
        else client.get(url).content
        for url in urls
    ]
    assert sum(len(gzip.compress(each)) for each in [markup.encode(), *files]) < 25_000
