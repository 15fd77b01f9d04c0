from django.apps import AppConfig


class BoutsConfig(AppConfig):
    name = "tournaments.bouts"

    def ready(self) -> None:
        from tournaments.bouts.challenges import end_challenges
        from tournaments.bouts.clock import keep_clocks_after
        from tournaments.bouts.progress import follow_arms, follow_seat
        from tournaments.bouts.regions import summons_for
        from tournaments.campaigns.changes import committing
        from tournaments.campaigns.knights import arms_changed, seat_moved
        from tournaments.campaigns.pages import FOLLOWING_REGIONS

        seat_moved.connect(follow_seat)
        seat_moved.connect(end_challenges)
        arms_changed.connect(follow_arms)
        committing.connect(keep_clocks_after)
        FOLLOWING_REGIONS.append(summons_for)
