from django.urls import include, path

from jousting_site import laptop
from jousting_site.health import healthz

urlpatterns = [
    path("healthz", healthz, name="healthz"),
    path("start/", laptop.start, name="start"),
    path("stop/", laptop.stop, name="stop"),
    path("arms/", include("tournaments.heraldry.urls")),
    path("", include("tournaments.campaigns.urls")),
    path("", include("tournaments.players.urls")),
    path("", include("tournaments.rosters.urls")),
    path("", include("tournaments.houserules.urls")),
    path("", include("tournaments.bouts.urls")),
    path("", include("tournaments.autopilot.urls")),
    path("", include("tournaments.banners.urls")),
    path("", include("tournaments.stakes.urls")),
    path("", include("tournaments.drafts.urls")),
    path("", include("tournaments.interventions.urls")),
    path("", include("tournaments.bridge.urls")),
    path("", include("tournaments.console.urls")),
    path("", include("tournaments.stands.urls")),
    path("", include("tournaments.wagers.urls")),
    path("", include("tournaments.chronicle.urls")),
    path("", include("tournaments.rulebook.urls")),
    path("", include("tournaments.notices.urls")),
    path("", include("tournaments.screens.urls")),
    path("", include("tournaments.backups.urls")),
]

handler400 = "jousting_site.errors.bad_request"
handler404 = "jousting_site.errors.not_found"
handler500 = "jousting_site.errors.server_error"
