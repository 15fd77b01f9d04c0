from django.apps import AppConfig


class ChronicleConfig(AppConfig):
    name = "tournaments.chronicle"

    def ready(self) -> None:
        from tournaments.bouts.progress import bouts_changed
        from tournaments.chronicle import summaries, tallies
        from tournaments.tourneys.changes import intervened, tourney_changing

        tourney_changing.connect(summaries.mark_stale)
        bouts_changed.connect(tallies.follow_results)
        intervened.connect(tallies.follow_intervention)
