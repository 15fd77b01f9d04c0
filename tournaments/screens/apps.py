from django.apps import AppConfig


class ScreensConfig(AppConfig):
    name = "tournaments.screens"

    def ready(self) -> None:
        from tournaments.campaigns.pages import FOLLOWING_REGIONS
        from tournaments.screens.following import news_for, on_stage_for
        from tournaments.screens.troubles import troubles_for

        FOLLOWING_REGIONS.extend([on_stage_for, news_for, troubles_for])
