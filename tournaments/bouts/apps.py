from django.apps import AppConfig


class BoutsConfig(AppConfig):
    name = "tournaments.bouts"

    def ready(self) -> None:
        from tournaments.bouts.course import follow_seat
        from tournaments.bouts.regions import summons_for
        from tournaments.campaigns.knights import seat_moved
        from tournaments.campaigns.pages import FOLLOWING_REGIONS

        seat_moved.connect(follow_seat)
        FOLLOWING_REGIONS.append(summons_for)
