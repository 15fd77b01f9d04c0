import pytest
from bs4 import BeautifulSoup

from tests.cast import dice, words

# Under Chainmail Revisited, side a unhorses side b and b misses. The dice after those two are b's injury.
UNHURT, WOUNDED, BADLY_WOUNDED, SLAIN = (20, 1, 99), (20, 1, 1, 61, 1), (20, 1, 1, 90, 1), (20, 1, 1, 100)
FALLS = {"unhurt": UNHURT, "wounded": WOUNDED, "badly wounded": BADLY_WOUNDED, "slain": SLAIN}


@pytest.fixture
def fell(cast):
    """Side a fells side b. `wounded` costs a quarter of their hit points, and `badly wounded` half."""

    def ride(bout, how="wounded", **picks):
        for side, rider in bout.sides.items():
            actor = {cast.anna.guest.pk: cast.anna, cast.bram.guest.pk: cast.bram}.get(rider.guest_id, cast.dm)
            with dice(*(FALLS.get(how, how) if side == "b" else ())):
                actor.pick(bout, side, picks.get(side, {"aim": "CP", "position": 4}))
        bout.refresh_from_db()
        assert bout.winner == "a"
        return bout

    return ride


@pytest.fixture
def deadly(cast):
    def draft(knights, **fields):
        return cast.draft(knights, **{"ruleset": "revisited", "revisited_deadly": True, "wounds_carry": True} | fields)

    return draft


class Sheets:
    """The DM at the foot of a chronicle, or on a single bout's aftermath page."""

    def __init__(self, dm, pk, page="chronicle", tap="carry-back"):
        self.dm, self.pk, self.page, self.route = dm, pk, page, tap

    @property
    def text(self):
        return words(self.dm.get(self.page, self.pk).text)

    @property
    def revision(self):
        return BeautifulSoup(self.dm.get(self.page, self.pk).text, "html.parser").find(attrs={"name": "revision"})[
            "value"
        ]

    def apply(self, revision=None, **fields):
        self.dm.submit(self.route, self.pk, revision=revision or self.revision, **fields)
        return self.text

    def undo(self, revision=None):
        return self.apply(revision, undo="")


@pytest.fixture
def sheets(cast):
    def of(cause):
        if hasattr(cause, "tournament"):
            return Sheets(cast.dm, cause.pk)
        return Sheets(cast.dm, cause.pk, "bout-aftermath", "bout-aftermath")

    return of


@pytest.fixture
def mask(cast):
    return lambda herald, seed: cast.dm.submit("mask", herald.pk, herald.entrant(seed).pk, alias="The Black Knight")
