from django.apps import AppConfig


class StandsConfig(AppConfig):
    name = "tournaments.stands"

    def ready(self) -> None:
        from tournaments.campaigns.pages import FOLLOWING_REGIONS
        from tournaments.stands.calling import carry_calls
        from tournaments.stands.regions import schemes_for
        from tournaments.tourneys.bout_orders import ride_replaced

        ride_replaced.connect(carry_calls)
        FOLLOWING_REGIONS.append(schemes_for)
