from django.apps import AppConfig


class BoutsConfig(AppConfig):
    name = "tournaments.bouts"

    def ready(self) -> None:
        from tournaments.bouts.regions import summons_for
        from tournaments.campaigns.pages import FOLLOWING_REGIONS

        FOLLOWING_REGIONS.append(summons_for)
