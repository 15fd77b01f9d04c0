import pytest
from bs4 import BeautifulSoup
from django.urls import reverse

from rules import birthright, chainmail, revisited
from rules.picks import POSITIONS_ALLOWED, Aim
from rules.rulesets import RULESETS
from tests.cast import words
from tests.server import ROOT

both_pages = pytest.mark.parametrize("route", ["ruleset", "crib"])


@pytest.fixture
def read(client):
    """With no database and nobody signed in."""

    def read(route, *arguments, **query):
        response = client.get(reverse(route, args=arguments), query)
        assert response.status_code == 200
        return BeautifulSoup(response.text, "html.parser")

    return read


def rows(page, caption):
    table = next(each.parent for each in page("caption") if each.text.startswith(caption))
    return {row.th.text: [cell.text for cell in row("td")] for row in table.tbody("tr")}


def strip(page, caption):
    figure = next(each.parent for each in page("figcaption") if each.text.startswith(caption))
    return " ".join(f"{pair.dt.text}:{pair.dd.text}" for pair in figure.dl("div"))


def test_the_index_leads_to_every_ruleset_and_credits_every_artist(read):
    page = read("rules")
    for key, kind in RULESETS.items():
        assert page.find(href=reverse("ruleset", args=[key]))
        assert page.find(href=reverse("crib", args=[key]))
        assert kind.credit in page.text
    artists = ["Lorc", "Delapouite", "Caro Asercion"]
    for charge in (ROOT / "templates/heraldry/charges").iterdir():
        assert any(artist in charge.read_text() for artist in artists)
    for name in [*artists, "CC BY 3.0", "Cinzel", "Alegreya"]:
        assert name in page.text


@both_pages
def test_an_unknown_ruleset_is_not_found(client, route):
    assert client.get(reverse(route, args=["chess"])).status_code == 404


@both_pages
@pytest.mark.parametrize("key", RULESETS)
def test_no_figure_is_left_blank(read, settings, route, key):
    engine = settings.TEMPLATES[0]
    settings.TEMPLATES = [engine | {"OPTIONS": engine["OPTIONS"] | {"string_if_invalid": "UNKNOWN"}}]
    page = read(route, key)
    # A stranger has no calls.
    page.find(id="nudge-tray").decompose()
    assert not any("UNKNOWN" in part.text for part in page.main.find_all(recursive=False))
    assert RULESETS[key].credit in page.text


@both_pages
def test_the_tables_of_chainmail_revisited(read, route):
    page = read(route, "revisited")
    bases = rows(page, "Base numbers")
    assert bases["Helm"] == ["0", "0", "0", "0*", "12", "0"]
    assert [tuple(int(cell.rstrip("*")) for cell in row) for row in bases.values()] == [
        *revisited.BASE_NUMBERS.values()
    ]
    totals = rows(page, "The least total")
    assert ", ".join(totals) == "−12 or less, −11 to −8, −7 to −4, −3 to +3, +4 to +7, +8 to +11, +12 or more"
    assert totals["−3 to +3"] == ["20", "18", "16", "12"]
    assert strip(page, "Injury") == "1–60:10% 61–75:25% 76–85:33% 86–95:50% 96–99:80% 100+:killed"
    assert strip(page, "Survival").startswith("1:30% 2:35% ")
    assert strip(page, "Survival").endswith(" 13:90% 14:92% 15:94% 16:96% 17:98% 18–25:100%")


def test_the_rules_that_read_edges_explain_them(read):
    assert [key for key in RULESETS if read("ruleset", key).find(id="edges")] == ["revisited", "birthright"]
    assert strip(read("ruleset", "revisited"), "Modifier") == (
        "1–3:−4 4–5:−3 6–7:−2 8–9:−1 10–11:0 12–13:+1 14–15:+2 16–17:+3 18–25:+4"
    )


@both_pages
def test_the_tables_of_birthright(read, route):
    page = read(route, "birthright")
    assert strip(page, "Skill") == "None:0 Proficient:+1 Specialized:+2"
    assert strip(page, "Might") == (
        "1:−4 2:−2 3–5:−1 6–15:0 16–17:+1 18:+2 18/01–75:+3 18/76–90:+4 18/91–99:+5 18/00:+6 "
        "19:+7 20:+8 21:+9 22:+10 23:+11 24:+12 25:+14"
    )


@both_pages
def test_the_tables_of_chainmail(read, route):
    page = read(route, "chainmail")
    assert rows(page, "Results") == {aim.label: list(row) for aim, row in chainmail.CELLS.items()}
    points = [row[1] for row in rows(page, "What the letters").values()]
    assert points == ["none", "none", "attacker −1", "attacker +3", "attacker +20", "defender −10"]
    allowed = rows(page, "Your aim")
    for aim, positions in POSITIONS_ALLOWED.items():
        assert tuple(number for number, cell in enumerate(allowed[aim.label], 1) if cell == "yes") == positions


@both_pages
def test_the_pages_follow_the_rules_package(read, monkeypatch, route):
    monkeypatch.setitem(revisited.BASE_NUMBERS, Aim.BASE, (1, 2, 3, 4, 5, 6))
    monkeypatch.setattr(birthright, "LANCE_SNAPS_ON", 7)
    monkeypatch.setattr(chainmail.Chainmail, "rides_in_a_joust", 11)
    assert rows(read(route, "revisited"), "Base numbers")["Base"] == list("123456")
    assert "37 or less" in read(route, "revisited", house='{"injury_chance": 37}').text
    assert "7 or less" in read(route, "birthright").text
    assert "11 rides" in read(route, "chainmail").text


RULINGS = {
    "revisited": [
        *("never go below 0", "same instant", "other than 0 is magic", "counts as a hit", "squire", "bareheaded"),
        *("8 hit points", "21% of falls", "bare head", "first line that is true"),
    ],
    "birthright": ["never go below 0", "half down", "bare die", "supplies these lances", "first line that is true"],
    "chainmail": ["all of them happen", "after 3 level jousts"],
}


@pytest.mark.parametrize("key", RULESETS)
def test_every_ruling_is_marked_as_the_sites_own(read, key):
    marked = [words(str(each)) for each in read("ruleset", key).select(".ruling")]
    for text, gist in zip(marked, RULINGS[key], strict=True):
        assert text.startswith("Site ruling")
        assert gist in text


@pytest.mark.parametrize("key", RULESETS)
def test_every_option_and_figure_is_explained(read, key):
    page, ruleset = read("ruleset", key), RULESETS[key]()
    assert len(page.select(".options dt")) == len(page.select(".options dd")) == len(ruleset.options)
    assert len(page.select("#knight + p + table tbody tr")) == len(ruleset.sheet_fields)
    assert all(page.find(id=link["href"][1:]) for link in page.select("a[href^='#']"))
