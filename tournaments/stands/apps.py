from django.apps import AppConfig


class StandsConfig(AppConfig):
    name = "tournaments.stands"

    def ready(self) -> None:
        from tournaments.bouts.course import moved_on
        from tournaments.campaigns.pages import FOLLOWING_REGIONS
        from tournaments.stands.calling import wake_callers
        from tournaments.stands.regions import schemes_for

        moved_on.connect(wake_callers)
        FOLLOWING_REGIONS.append(schemes_for)
