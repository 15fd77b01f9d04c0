"""Stored events are the truth for old rides, whatever the rules have become."""

import inspect
from dataclasses import dataclass, replace

import pytest

from rules.revisited import Revisited
from rules.ruleset import Ruleset
from rules.rulesets import RULESETS
from tests.cast import new_dm
from tests.tournaments.backups.saga import live_a_saga, pages, restored, sample
from tests.tournaments.backups.test_round_trip import derived


@dataclass(frozen=True)
class Mended(Revisited):
    """It asks for a die that no old ride has, and ends no bout."""

    revision = 2

    def _resolve(self, state, picks, dice, events):
        dice.roll(None, "wind", 6)
        return replace(super()._resolve(state, picks, dice, events), outcome=None)


@pytest.mark.long
def test_neither_a_restore_nor_a_page_resolves_an_old_ride_again(cast, monkeypatch):
    live_a_saga(cast)
    backup = cast.dm.get("backup").content
    ride = Ruleset.ride

    def only_while_rolling(*arguments):
        resolved = ride(*arguments)
        # The odds try out rides that nobody rode.
        assert inspect.currentframe().f_back.f_globals["__name__"].startswith("rules."), "An old ride was resolved."
        return resolved

    monkeypatch.setattr(Ruleset, "revision", 2)
    monkeypatch.setattr(Ruleset, "ride", only_while_rolling)
    dm = restored(new_dm("nimue"), backup)
    assert derived(dm.campaign) == derived(cast.campaign)
    assert dm.get("backup").content == backup
    assert "Aldric" in "".join(pages(dm, as_dm=True))


@pytest.mark.parametrize("version", [1, 2, 3])
def test_a_backup_restores_though_a_rule_has_since_been_mended(cast, monkeypatch, version):
    before = restored(new_dm("nimue"), sample(version))
    monkeypatch.setitem(RULESETS, "revisited", Mended)
    after = restored(new_dm("viviane"), sample(version))
    assert after.get("backup").content == before.get("backup").content

    cast.ride(bout := cast.bout(), 6, 1, 1)
    assert bout.rides.first().dice["wind"] == 6
    assert restored(cast.dm, cast.dm.get("backup").content).campaign.bouts.get().rules_revision == 2
