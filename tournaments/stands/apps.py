from django.apps import AppConfig


class StandsConfig(AppConfig):
    name = "tournaments.stands"

    def ready(self) -> None:
        from tournaments.bouts.course import moved_on
        from tournaments.campaigns.pages import FOLLOWING_REGIONS
        from tournaments.stands.calling import carry_calls, wake_callers
        from tournaments.stands.regions import schemes_for
        from tournaments.tourneys.bout_orders import ride_replaced

        ride_replaced.connect(carry_calls)
        moved_on.connect(wake_callers)
        FOLLOWING_REGIONS.append(schemes_for)
