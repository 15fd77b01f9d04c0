from django.apps import AppConfig


class BannersConfig(AppConfig):
    name = "tournaments.banners"

    def ready(self) -> None:
        from tournaments.autopilot.pacing import wake_after
        from tournaments.banners import following
        from tournaments.campaigns.changes import committing
        from tournaments.campaigns.guests import guest_joined, guest_removed
        from tournaments.campaigns.knights import seat_moved
        from tournaments.tourneys import ordering_ahead
        from tournaments.tourneys.clocks import follow_pause

        guest_joined.connect(following.follow_arrival)
        guest_removed.connect(following.follow_removal)
        # After the receiver in bouts, which gives every rider of the knight to whoever holds the seat.
        seat_moved.connect(following.follow_seat)
        seat_moved.connect(ordering_ahead.follow_seat)
        committing.connect(follow_pause)
        committing.connect(wake_after)
