"""The chronicle of a tourney, as one viewer may read it. The page and the Markdown are both made from this."""

from dataclasses import dataclass

from django.db.models import Exists, OuterRef
from django.utils.functional import cached_property

from rules.draws import Status
from tournaments.autopilot.show import UPSET_LEVELS
from tournaments.banners.scores import banner_scores, best_banner
from tournaments.bouts.models import Bout, Ride
from tournaments.bouts.visibility import Seen
from tournaments.chronicle.deeds import Deed
from tournaments.chronicle.happenings import Happening
from tournaments.chronicle.party import party_story
from tournaments.chronicle.tolls import Casualty, Toll, casualties_of_tourney
from tournaments.stakes.spoils import Spoils
from tournaments.tourneys.bracket import BracketLayout
from tournaments.tourneys.progress import TourneyState, seeds_of
from tournaments.wagers.purses import purses

HIGHLIGHTS = 5


@dataclass(frozen=True)
class ListedKnight:
    seed: int
    knight: Seen
    # None where the sheet is closed to the viewer, or the rules take no account of it.
    level: int | None


@dataclass(frozen=True)
class Passage:
    text: str
    bout_id: int | None


class Chronicle:
    def __init__(self, tourney: TourneyState, *, for_dm: bool, linked: bool = True) -> None:
        self.tourney, self.tournament, self.for_dm = tourney, tourney.tournament, for_dm
        self.bracket = BracketLayout(tourney, for_dm=for_dm, linked=linked)
        self.knights = self.bracket.knights
        self.spoils = Spoils(tourney, for_dm=for_dm)

    @property
    def opening(self) -> str:
        tournament = self.tournament
        peril = ", to the peril of their lives" if tournament.ruleset.can_kill else ""
        season = f" It counts towards {tournament.season}." if tournament.season else ""
        return self.tourney.format.opening(self.tourney.draw, self.knights, tournament.ruleset.name + peril) + season

    @cached_property
    def field(self) -> dict[int, ListedKnight]:
        counts = "level" in self.tournament.ruleset.sheet_fields
        entries = {}
        for seed, entrant in self.tourney.entrants.items():
            is_open = self.for_dm or not (entrant.alias or entrant.knight.is_private)
            entries[seed] = ListedKnight(seed, self.knights[seed], entrant.sheet.level if counts and is_open else None)
        return entries

    @cached_property
    def _deeds(self) -> dict[str, Deed]:
        bouts = Bout.objects.filter(fixture__tournament=self.tournament, fixture__voided=False)
        resolved = Ride.objects.filter(status=Ride.Status.RESOLVED)
        later = resolved.filter(bout=OuterRef("bout"), number__gt=OuterRef("number"))
        last_rides = {ride.bout_id: ride for ride in resolved.filter(~Exists(later), bout__in=bouts)}
        told = {bout.pk: bout for bout in bouts.told(self.tourney.moment.now).prefetch_related("riders")}
        return {
            key: Deed(self.tourney, match, bout, last_rides.get(bout.pk), self.for_dm)
            for key, match in self.tourney.draw.matches.items()
            if match.status == Status.RIDDEN and (bout := told.get(self.tourney.meetings[key].bout_id or 0))
        }

    @cached_property
    def party(self) -> list[Happening]:
        return party_story(self.tourney, self._deeds.values(), self.spoils, for_dm=self.for_dm)

    @property
    def rounds_title(self) -> str:
        return "The other bouts" if any(each.bout_id for each in self.party) else "The bouts"

    @cached_property
    def rounds(self) -> list[tuple[str, list[Passage]]]:
        """What the party's story leaves, in the order of play, so that a losers' bracket lies between its feeders."""
        told = {each.bout_id for each in self.party}
        rounds: dict[str, list[Passage]] = {}
        for key, match in self.tourney.draw.matches.items():
            if (deed := self._deeds.get(key)) and deed.bout.pk not in told:
                rounds.setdefault(match.title, []).append(Passage(deed.text, deed.bout.pk))
            elif match.status == Status.WALKOVER:
                text = self.tourney.format.walkover(match, self.knights)
                rounds.setdefault(match.title, []).append(Passage(text, None))
        return list(rounds.items())

    @cached_property
    def upsets(self) -> list[str]:
        """By level where the viewer knows both, so that none betrays a sheet. Otherwise by seed, if seeds rank."""
        found = []
        for deed in self._deeds.values():
            if not deed.was_ridden_out:
                continue
            a, b = (self.field[seed] for seed in seeds_of(deed.match))
            winner, loser = (a, b) if deed.match.winner == a.seed else (b, a)
            if winner.level is not None and loser.level is not None:
                measure, low, high = "level", winner.level, loser.level
                surprise = (high - low) / UPSET_LEVELS
            elif not self.tourney.format.seeds_rank:
                continue
            else:
                measure, low, high = "seed", winner.seed, loser.seed
                surprise = (low - high) / max(len(self.field) / 2, 2)
            if surprise >= 1:
                text = f"{winner.knight.name}, {measure} {low}, beats {loser.knight.name}, {measure} {high}."
                found.append((surprise, f"{deed.match.title}: {text}"))
        return _best(found)

    @cached_property
    def finest_blows(self) -> list[str]:
        return _best([blow for deed in self._deeds.values() if (blow := deed.blow)])

    @cached_property
    def banners(self) -> list[str]:
        """The best, and then each banner's score and knights."""
        lines = [
            f"{score.banner}, {score.points} won"
            + (f": {', '.join(self.knights[seed].name for seed in score.seeds)}." if score.seeds else ".")
            for score in banner_scores(self.tourney)
        ]
        return list(filter(None, [best_banner(self.tourney), *lines]))

    @property
    def mercies(self) -> list[str]:
        return [f"{each.title}: {each}" for each in self.spoils.ransoms if each.mercy]

    @property
    def ending(self) -> str:
        draw, prize = self.tourney.draw, self.tournament.prize
        if champion := self.bracket.champion:
            return f"{champion.name} is champion" + (f", and takes the prize: {prize}" if prize else ".")
        if not draw.finished:
            result = "The tourney is still being ridden."
        elif draw.play_off_offer:
            result = f"First place is shared by {' and '.join(self.knights[s].name for s in draw.play_off_offer)}."
        else:
            result = "The tourney ends with no champion."
        return f"{result} The prize: {prize}" if prize else result

    @cached_property
    def casualties(self) -> list[Casualty]:
        return casualties_of_tourney(self.tourney)

    @property
    def tolls(self) -> list[tuple[Seen, Toll]]:
        """A death is public. The rest is told only of a sheet that is on the roster, and open to the viewer."""
        seen = {entrant.knight_id: self.knights[seed] for seed, entrant in self.tourney.entrants.items()}
        tolls = []
        for each in self.casualties:
            if each.knight.on_roster and (self.for_dm or not (each.is_masked or each.knight.is_private)):
                tolls.append((seen[each.knight.pk], each.toll))
            elif each.toll.died:
                tolls.append((seen[each.knight.pk], Toll(died=True)))
        return tolls

    @property
    def toll_note(self) -> str:
        if self.tournament.wounds_carry or "hp" not in self.tournament.ruleset.sheet_fields:
            return ""
        return "Wounds were healed after each bout."

    @cached_property
    def winnings(self) -> list[str]:
        champion, prize = self.bracket.champion, self.tournament.prize
        lines = [f"{champion.name} wins the prize: {prize}"] if champion and prize else []
        for purse in purses(self.tournament, self.tourney.moment):
            if gold := purse.winnings:
                lines.append(
                    f"{purse.guest.story_name} {'wins' if gold > 0 else 'loses'} {abs(gold):,} gold in wagers."
                )
            if purse.from_guesses:
                lines.append(f"{purse.guest.story_name} wins {purse.from_guesses:,} gold by calling the rides.")
            if purse.spent:
                lines.append(f"{purse.guest.story_name} spends {purse.spent:,} gold.")
        return lines


def _best(scored: list[tuple[float, str]]) -> list[str]:
    """Between equals, the later bout had more riding on it."""
    return [text for _, text in sorted(scored, key=lambda each: each[0])[::-1][:HIGHLIGHTS]]
