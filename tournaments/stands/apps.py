from django.apps import AppConfig


class StandsConfig(AppConfig):
    name = "tournaments.stands"

    def ready(self) -> None:
        from tournaments.bouts.progress import moved_on
        from tournaments.campaigns.pages import FOLLOWING_REGIONS
        from tournaments.stands.guessing import wake_guessers
        from tournaments.stands.regions import schemes_for

        moved_on.connect(wake_guessers)
        FOLLOWING_REGIONS.append(schemes_for)
