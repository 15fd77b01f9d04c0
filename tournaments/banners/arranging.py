"""What the DM and the guests can do about banners."""

from collections.abc import Collection

from tournaments.banners import dealing
from tournaments.banners.dealing import changing_draft, deal_draft
from tournaments.banners.following import assign_riders, ride_on_without
from tournaments.banners.leaving import set_away
from tournaments.campaigns.access import Person
from tournaments.campaigns.models import Guest
from tournaments.core.names import is_taken
from tournaments.core.refusals import Refused, get_or_not_found
from tournaments.tourneys.changes import changing_tourney, log
from tournaments.tourneys.details import GuestDealtIn, GuestLeft
from tournaments.tourneys.models import Banner, Entrant, Tournament
from tournaments.tourneys.progress import TourneyState

MOST_BY_HAND = 64
NO_DEAL = "The knights of this tourney are not dealt."


def set_deal(tournament: Tournament, *, dealt: bool) -> None:
    with changing_draft(tournament):
        Tournament.objects.filter(pk=tournament.pk).update(deal=dealt)


def keep_out(tournament: Tournament, entrant_id: int, *, kept_out: bool) -> None:
    """Once the tourney is open, a knight can still be handed over, between their bouts, but not taken back."""
    with changing_tourney(tournament, draft=True if kept_out else None) as (_, tourney):
        tournament, entrant = tourney.tournament, tourney.state_of(entrant_id).entrant
        if tournament.opened_at and not can_hand_over(tourney, entrant):
            raise Refused(f"{entrant.name} cannot be handed to a player just now.")
        if not kept_out and entrant.knight_id == tourney.tournament.nemesis_id:
            raise Refused(f"{entrant.name} is your nemesis, whom no player rides.")
        entrant.kept_out = kept_out
        entrant.save(update_fields=["kept_out"])
        if tournament.opened_at:
            dealing.deal_the_rest(tournament, list(tourney.entrants.values()), [entrant])
            dealing.keep_points(tourney, {entrant.seed: None})
            assign_riders(tournament)
        else:
            deal_draft(tournament)


def can_hand_over(tourney: TourneyState, entrant: Entrant) -> bool:
    is_held_back = entrant.kept_out and entrant.knight.is_site and not (entrant.alias or entrant.banner_id)
    return tourney.tournament.deal and is_held_back and entrant.seed not in tourney.riding_seeds


def save_banner(
    tournament: Tournament, banner_id: int | None, name: str, arms: str, entrant_ids: Collection[int] | None
) -> None:
    """Make a banner or change one. With `entrant_ids`, which only a draft takes, the seeds move to keep them apart."""
    with changing_tourney(tournament, draft=None if entrant_ids is None else True) as (_, tourney):
        tournament = tourney.tournament
        banner = get_or_not_found(tournament.banners, pk=banner_id) if banner_id else Banner(tournament=tournament)
        others = tournament.banners.exclude(pk=banner_id or 0).select_related("guest")
        if not banner_id and others.filter(guest=None).count() >= MOST_BY_HAND:
            raise Refused(f"You can make at most {MOST_BY_HAND} banners for one tourney.")
        banner.name, banner.arms = name, arms
        if name and is_taken(name, map(str, others)):
            raise Refused(f"There is already a banner called {banner}.")
        banner.save()
        if entrant_ids is not None and set(entrant_ids) != set(banner.entrants.values_list("pk", flat=True)):
            banner.entrants.set(tournament.entrants.filter(pk__in=entrant_ids))
            dealing.seed_banners_apart(tournament, list(tournament.entrants.select_related("banner")))
            deal_draft(tournament)


def remove_banner(tournament: Tournament, banner_id: int) -> None:
    with changing_draft(tournament) as tourney:
        tourney.tournament.banners.filter(pk=banner_id, guest=None).delete()


def hand_back(tournament: Tournament, guest: Guest, person: Person) -> None:
    """In a draft, the guest is left out of the deal. Later, the site rides their knights, own and dealt."""
    with changing_tourney(tournament, draft=None) as (action, tourney):
        tournament = tourney.tournament
        if not tournament.opened_at:
            if not tournament.deal:
                raise Refused(NO_DEAL)
            dealing.raise_banners(tournament, [guest.pk])
            tournament.banners.filter(guest=guest).update(handed_back=True)
            deal_draft(tournament)
            return
        if not any(each.guest_id == guest.pk and not each.away for each in tourney.entrants.values()):
            raise Refused(f"{guest} has no dealt knights to hand back, and none of their own.")
        tournament.banners.filter(guest=guest).update(handed_back=True)
        assign_riders(tournament)
        set_away(tournament, guest, away=True)
        ride_on_without(tournament, guest)
        log(action, tournament, person, GuestLeft(guest.name))


def deal_in(tournament: Tournament, guest: Guest, person: Person) -> None:
    """A guest who came late can do this themselves. One who was left out, or has left, needs the DM."""
    with changing_tourney(tournament, draft=None) as (action, tourney):
        tournament = tourney.tournament
        if not tournament.deal:
            raise Refused(NO_DEAL)
        guest = get_or_not_found(action.campaign.guests, pk=guest.pk, removed=False)
        if not person.is_dm and tournament.banners.filter(guest=guest, handed_back=True).exists():
            raise Refused("Only the DM can deal you back in.")
        if tournament.opened_at:
            if any(each.dealt_to == guest.pk for each in tourney.entrants.values()):
                raise Refused(f"{guest} is already dealt in.")
            dealing.deal_late(tourney, guest)
            set_away(tournament, guest, away=False)
            assign_riders(tournament)
            log(action, tournament, person, GuestDealtIn(guest.name))
        else:
            tournament.banners.filter(guest=guest).update(handed_back=False)
            deal_draft(tournament)
