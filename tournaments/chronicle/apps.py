from django.apps import AppConfig


class ChronicleConfig(AppConfig):
    name = "tournaments.chronicle"

    def ready(self) -> None:
        from tournaments.chronicle.summaries import mark_stale
        from tournaments.tourneys.changes import tourney_changing

        tourney_changing.connect(mark_stale)
