"""The night as the party lived it: their own knights' bouts and their nemesis's, and all that came between."""

from collections.abc import Iterable
from dataclasses import replace

from rules.state import Side
from tournaments.chronicle.deeds import Deed
from tournaments.chronicle.happenings import TELLERS, Happening
from tournaments.chronicle.masks import unmasked_at
from tournaments.stakes.spoils import Spoils
from tournaments.tourneys.progress import TourneyState, seeds_of
from tournaments.tourneys.rivalry import Rivalry, rivalry_of


def party_story(tourney: TourneyState, deeds: Iterable[Deed], spoils: Spoils, *, for_dm: bool) -> list[Happening]:
    # To count a masked knight among the party would give them away.
    leads = {
        seed for seed, each in tourney.entrants.items() if not each.knight.is_private and (for_dm or not each.alias)
    }
    rivalry, told = rivalry_of(tourney), []
    if rivalry and rivalry.nemesis and (for_dm or rivalry.is_known):
        leads.add(rivalry.nemesis.seed)
    else:
        rivalry = None
    mercies = {each.bout_id: each for each in spoils.ransoms if each.mercy}
    for deed in deeds:
        if deed.bout.over_at and not leads.isdisjoint(seeds_of(deed.match)):
            rivals = "The rivals meet. " if rivalry and deed.match in rivalry.meetings else ""
            text = f"{deed.match.title}: {rivals}{deed.text}"
            if mercy := mercies.get(deed.bout.pk):
                victor = Side(mercy.side)
                text += f" {replace(mercy, victor=deed.riders[victor], vanquished=deed.riders[victor.other])}"
            told.append(Happening(deed.bout.over_at, text, deed.bout.pk))
    told += [Happening(*each) for teller in TELLERS for each in teller(tourney, for_dm)]
    told.sort(key=lambda each: each.at)
    return _framed(told, rivalry) if rivalry else told


def _framed(told: list[Happening], rivalry: Rivalry) -> list[Happening]:
    assert rivalry.nemesis
    tourney, hero, nemesis = rivalry.tourney, rivalry.hero, rivalry.nemesis
    now, alias = tourney.moment.now, f", masked as {nemesis.alias}" if nemesis.alias else ""
    # The rivalry is news only once the masks are off.
    revealed = unmasked_at(tourney, hero, nemesis)
    place = sum(each.at <= revealed for each in told) if revealed else 0
    told.insert(place, Happening(revealed or now, f"{hero.name} has a sworn rival: {nemesis.name}{alias}."))
    if not tourney.is_over:
        return told
    last = rivalry.meetings[-1].winner if rivalry.meetings else None
    endings: dict[int | None, str] = {
        hero.seed: f"{hero.name} has the last word, and {nemesis.name} will not forget it.",
        nemesis.seed: f"{nemesis.name} has the last word, and {hero.name} has a score to settle.",
    }
    return [*told, Happening(now, endings.get(last, f"Nothing is settled between {hero.name} and {nemesis.name}."))]
