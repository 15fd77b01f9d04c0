"""The odds of a bout, as far as a viewer may know them."""

from rules.state import Side
from tournaments.bouts import sight
from tournaments.bouts.course import Course


def chances(course: Course, *, for_dm: bool) -> dict[Side, float] | None:
    """None where the figures would betray a disguise or a secret boon."""
    from rules.odds import odds  # Only here, so that numpy does not slow the start of every command.

    bout = course.bout
    if sight.shows_sums(bout, for_dm=for_dm):
        return odds(bout.ruleset, course.state)
    if sight.is_masked(bout) or course.last:
        return None
    # Before the first ride nobody knows that there is a boon, and hiding the odds would tell them.
    return odds(bout.ruleset, bout.ruleset.start(*(sight.unaided_sheet(rider) for rider in bout.sides.values())))
