"""What an action can say that it changed, and a live region that it shows."""

from tournaments.core.live import Topic

# For an action that may have changed anything, whatever topics its steps have named.
EVERYTHING = Topic("everything")
# Who is let in, and who is asking to be.
ACCESS = Topic("access")
# A job keeps failing, or has been mended.
FAULTS = Topic("faults")
# A guest has joined.
GUESTS = Topic("guests")
# Knights' sheets, and who plays them.
KNIGHTS = Topic("knights")
# A bout has begun or ended, and so tourneys, wounds and purses may have moved.
RESULTS = Topic("results")
# A ride has been ridden in any bout, and so guesses on it may have paid.
RIDES = Topic("rides")
# A scheme has been sent or answered.
SCHEMES = Topic("schemes")
# Stakes and prices.
BETS = Topic("bets")
# Where notices go, and how the last one fared.
NOTICES = Topic("notices")
# Whether the laptop is open to players at home.
ONLINE = Topic("online")
# A ransom has been taken or forgiven.
SPOILS = Topic("spoils")
# What the DM has put on the table screen.
TABLE = Topic("table")
# All but the picks, rides and guesses of bouts that go on.
BETWEEN_RIDES = (ACCESS, BETS, GUESTS, KNIGHTS, RESULTS, SCHEMES, SPOILS, TABLE)


def bout(bout_id: int) -> Topic:
    """Anything in a bout but a pick that waits for the other."""
    return Topic(f"bout:{bout_id}")


def picks(bout_id: int) -> Topic:
    """Either rider's waiting pick."""
    return Topic(f"picks:{bout_id}")


def picks_of(bout_id: int, guest_id: int | None) -> Topic:
    """One guest's waiting pick, so that their opponent's form is left alone."""
    return Topic(f"picks:{bout_id}:{guest_id}")


def rows_of(bout_id: int) -> tuple[Topic, ...]:
    """All that can change a bout's own row, or those of its riders and their guests."""
    return (bout(bout_id), RESULTS, KNIGHTS, GUESTS)


def rides_of(bout_id: int) -> tuple[Topic, ...]:
    return (*rows_of(bout_id), picks(bout_id))


def summons_of(guest_id: int) -> Topic:
    """A guest's bout or challenge has begun or ended."""
    return Topic(f"summons:{guest_id}")


def turns_of(guest_id: int) -> Topic:
    """Whether a guest is waited for under a slow clock, until when, and their orders ahead."""
    return Topic(f"turns:{guest_id}")


def schemes_of(guest_id: int) -> Topic:
    return Topic(f"schemes:{guest_id}")


def guesses_by(guest_id: int | None) -> Topic:
    """A guest's guesses on rides, and what they have paid."""
    return Topic(f"guesses-by:{guest_id}")


def guesses_on(bout_id: int) -> Topic:
    return Topic(f"guesses-on:{bout_id}")
