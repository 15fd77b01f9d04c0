from types import SimpleNamespace

import pytest
from django.template import Context, Template

from rules import events as ev
from rules.state import Side
from tournaments.campaigns.gear import Gear

A, B = Side


@pytest.fixture
def draw():
    def draw(events):
        riders = {
            A: SimpleNamespace(arms="azure.griffin-or", gear=Gear()),
            B: SimpleNamespace(arms="gules.chevron-argent.lily-or", gear=Gear()),
        }
        return Template("{% load scene %}{% scene events riders %}").render(
            Context({"events": events, "riders": riders})
        )

    return draw


@pytest.fixture
def charge():
    """The picks and dice that all of `endings` share."""
    return [
        ev.Picked(A, "HELM", 4),
        ev.Picked(B, "HELM", 4),
        *(ev.Strike(side, "HELM", 4, 0, 0, 0, 15, 15, {}, "G") for side in Side),
    ]


@pytest.fixture
def endings():
    endings = {"double fall": [ev.Unhorsed(A), ev.Unhorsed(B)]}
    for side in Side:
        fall, wound = ev.Unhorsed(side), ev.Wounded(side, "fall", 3, 7)
        endings |= {
            f"{side} misses": [ev.Missed(side)],
            f"{side} glances": [ev.Glanced(side)],
            f"{side} breaks a lance": [ev.LanceBroke(side)],
            f"{side} loses a helm": [ev.HelmStruck(side, "protective")],
            f"{side} has a helm shattered": [ev.HelmStruck(side, "fragile")],
            f"{side} is struck bareheaded": [ev.HelmStruck(side, "none"), wound],
            f"{side} is wounded in the saddle": [wound],
            f"{side} faints in the saddle": [wound, ev.KnockedOut(side)],
            f"{side} falls": [fall],
            f"{side} falls wounded": [fall, wound],
            f"{side} falls senseless": [fall, wound, ev.KnockedOut(side)],
            f"{side} dies": [fall, ev.Killed(side)],
        }
    return endings
