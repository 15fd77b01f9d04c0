from django.apps import AppConfig


class WagersConfig(AppConfig):
    name = "tournaments.wagers"

    def ready(self) -> None:
        from tournaments.campaigns.guests import guest_joined
        from tournaments.wagers.purses import open_late_purses

        guest_joined.connect(open_late_purses)
