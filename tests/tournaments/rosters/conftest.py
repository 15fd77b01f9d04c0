import pytest

from tests.tournaments.rosters.desk import Desk


@pytest.fixture
def desk(db):
    return Desk("viviane")
