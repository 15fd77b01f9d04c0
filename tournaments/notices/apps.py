from django.apps import AppConfig


class NoticesConfig(AppConfig):
    name = "tournaments.notices"

    def ready(self) -> None:
        from tournaments.campaigns.changes import committing
        from tournaments.notices.sending import look_soon

        committing.connect(look_soon)
