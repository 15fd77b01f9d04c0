"""How Hold the bridge answers the questions that are put to every format. No other app names it."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.template.defaultfilters import pluralize

from rules.draws import Draw, Format, Match, Plan
from rules.draws.plan import FIELDS
from tournaments.bouts.forms import BackdropField
from tournaments.bouts.models import Backdrop, Bout
from tournaments.bridge import comers
from tournaments.bridge.regions import NextChallenger
from tournaments.campaigns.access import Person
from tournaments.core.live import Region
from tournaments.drafts.forms import knight_name_field, level_field
from tournaments.drafts.joining import Newcomer
from tournaments.drafts.presets import Preset
from tournaments.tourneys.formats import FormatRules, Headline, Knights

PRESET = Preset(
    "Hold the bridge",
    "One knight against all comers, named as they come. Wounds carry, and nobody dies.",
    {
        "name": comers.USUAL_NAME,
        "format": Format.BRIDGE.value,
        "backdrop": Backdrop.BRIDGE.value,
        "takes_over": True,
        "wounds_carry": True,
        "stands": True,
        "show": True,
    },
    sets_the_rules=True,
)


class Bridge(FormatRules):
    has_a_draw = False
    is_league = True
    stages_every_bout = True
    fixed_seeds = 1
    list_title = "The challenges"
    form_template = "bridge/terms.html"
    usual_terms = {"takes_over": True}
    fewest_in_words = "a holder"

    @property
    def place(self) -> str:
        return comers.place_of(self.tournament)

    @classmethod
    def terms_fields(cls) -> dict[str, forms.Field]:
        takes_over = forms.BooleanField(
            label="The victor takes the place over",
            required=False,
            help_text="Otherwise they pass, and the holder stays.",
        )
        return {"backdrop": BackdropField(), "takes_over": takes_over}

    @classmethod
    def entry_fields(cls, likely_knight: str) -> dict[str, forms.Field]:
        return {
            "holder": knight_name_field("Who holds the place?", required=False, initial=likely_knight),
            "holder_level": level_field(),
            "challenger": knight_name_field("Who comes first?", required=False),
            "level": level_field(),
        }

    @classmethod
    def entry_faults(cls, entry: Mapping[str, Any]) -> dict[str, str]:
        return {"holder": "Name the knight who holds the place."} if entry.get("holder") == "" else {}

    def begin(self, entry: Mapping[str, Any], *, remember: bool) -> Bout | None:
        first = Newcomer(entry["challenger"], entry["level"]) if entry["challenger"] else None
        return comers.begin(self.tournament, Newcomer(entry["holder"], entry["holder_level"]), first, remember=remember)

    def prepare_to_open(self, size: int) -> None:
        self.tournament.comers = list(range(2, size + 1))

    def plan(self, size: int) -> Plan:
        stored = self.tournament
        came = tuple(stored.comers) if stored.opened_at else None
        return Plan(Format.BRIDGE, size, comers=came, takes_over=stored.takes_over, ended=bool(stored.ended_at))

    def round_to_come(self, draw: Draw) -> int | None:
        return None if draw.finished else len(self.tournament.comers) + 1

    def may_ride_again(self, draw: Draw) -> set[int]:
        if draw.plan.ended:
            return set()
        return {seed for seed in draw.plan.seeds if draw.plan.takes_over or seed == draw.holder}

    def end(self, person: Person) -> None:
        comers.end(self.tournament, person, len(self.tournament.comers))

    @classmethod
    def controls_after(cls, joust: Bout) -> list[Region]:
        return [NextChallenger(bout_id=joust.pk)]

    def controls(self, bout_id: int | None = None) -> list[Region]:
        return [NextChallenger(bout_id=bout_id) if bout_id else NextChallenger(self.tournament.pk)]

    @property
    def in_words(self) -> str:
        who = "the victor takes" if self.tournament.takes_over else "one knight keeps"
        return f"{super().in_words}, in which {who} {self.place}"

    @property
    def seeds_note(self) -> str:
        return f"The first holds {self.place}, and the rest come in this order. More can come once it is open."

    def headline(self, draw: Draw, knights: Knights) -> Headline:
        holder = knights.get(draw.holder or 0)
        title = f"{holder.name if holder else 'Nobody'} {'held' if draw.finished else 'holds'} {self.place}"
        return Headline(holder, title, _holders_tally(draw), self._terms)

    @property
    def _terms(self) -> str:
        if self.tournament.takes_over:
            return f"Whoever beats the holder takes {self.place} over."
        return f"Whoever beats the holder may pass, and the holder keeps {self.place}."

    def outlook(self, draw: Draw, seed: int) -> str:
        if seed == draw.holder:
            return f"You hold {self.place}, and wait for the next challenger."
        return "Tell the DM if you would challenge again."

    def opening(self, draw: Draw, knights: Knights, rules: str) -> str:
        held = f"{knights[1].name} holds {self.place} against all comers"
        return f"{FIELDS[Format.BRIDGE][0]}, in which {held}, under {rules}. {self._terms}"

    def walkover(self, match: Match, knights: Knights) -> str:
        if match.b and match.winner == match.b:
            return f"{knights[match.b].name} finds {self.place} unheld, and takes it up."
        return super().walkover(match, knights)

    def exported(self, draw: Draw) -> dict[str, Any]:
        return {"holder": draw.holder, "takes_over": self.tournament.takes_over}


def _holders_tally(draw: Draw) -> str:
    standing = next((each for each in draw.standings if each.seed == draw.holder), None)
    if not standing:
        return "" if draw.finished else "The next to come takes it up."
    if not standing.wins + standing.losses:
        return "Against all comers."
    return f"{standing.wins or 'No'} bout{pluralize(standing.wins)} won, and {standing.losses or 'none'} lost."
