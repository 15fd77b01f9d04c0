from django.apps import AppConfig
from django.db.models.signals import post_save


class ChronicleConfig(AppConfig):
    name = "tournaments.chronicle"

    def ready(self) -> None:
        from tournaments.bouts.progress import bouts_finished
        from tournaments.chronicle import tallies
        from tournaments.chronicle.summaries import mark_stale
        from tournaments.tourneys.changes import tourney_changing
        from tournaments.tourneys.models import Intervention

        tourney_changing.connect(mark_stale)
        bouts_finished.connect(tallies.follow_results)
        post_save.connect(tallies.follow_intervention, Intervention)
