from django.apps import AppConfig


class AutopilotConfig(AppConfig):
    name = "tournaments.autopilot"

    def ready(self) -> None:
        from tournaments.autopilot.pacing import wake_after_bouts
        from tournaments.bouts.progress import bouts_changed

        bouts_changed.connect(wake_after_bouts)
