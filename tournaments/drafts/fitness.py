"""Which knights of the roster are in no state to be entered, though their sheets may not say so yet."""

from django.utils import timezone

from tournaments.bouts.models import Bout, Rider
from tournaments.campaigns.models import Campaign, Knight
from tournaments.core.refusals import Refused
from tournaments.tourneys.models import Tournament
from tournaments.tourneys.progress import TourneyState


def unfit_knights(campaign: Campaign) -> dict[int, str]:
    """By knight's id, why they cannot ride."""
    down = campaign.knights.on_roster().filter(figures__hp=0).values_list("pk", flat=True)
    slain = {pk: f"Slain in {title}" for pk, title in slain_knights(campaign).items()}
    return dict.fromkeys(down, "At 0 hit points") | slain


def check_fit(campaign: Campaign, knight: Knight) -> None:
    if reason := unfit_knights(campaign).get(knight.pk):
        mend = "Heal them on their sheet" if not knight.sheet.hp else "Apply that to the roster, and heal them"
        link = ("Their page", knight.get_absolute_url())
        raise Refused(f"{knight.name} cannot ride. {reason}. {mend}, or name another knight.", link=link)


def slain_knights(campaign: Campaign) -> dict[int, str]:
    """By knight's id, the title of the bout that killed them. Once a death is carried back, the sheet decides."""
    counted = campaign.bouts.told(timezone.now()).exclude(kind=Bout.Kind.PRACTICE)
    deaths = Rider.objects.filter(bout__in=counted, died=True, knight__on_roster=True, knight__retired=False)
    slain = {}
    for rider in deaths.select_related("bout", "knight"):
        bout, knight = rider.bout, rider.knight
        assert knight
        if counted.filter(riders__knight=knight, called_tick__gt=bout.moved_tick).exists():
            continue
        if tournament := Tournament.objects.filter(fixtures__bout=bout).first():
            states = TourneyState.of(tournament).states.values()
            revived = not any(state.dead for state in states if state.entrant.knight_id == knight.pk)
            settled = revived or knight.sheet_changes.filter(tournament=tournament).exists()
        else:
            settled = knight.sheet_changes.filter(bout=bout).exists()
        if not settled:
            slain[knight.pk] = bout.title
    return slain
