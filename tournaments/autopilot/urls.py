from django.urls import include, path

from tournaments.autopilot import views

in_a_tourney = [
    path("ride-on/", views.ride_on, name="ride-on"),
    path("pause/", views.pause, name="pause"),
    path("carry-on/", views.carry_on, name="carry-on"),
    path("skip-highlights/", views.skip_highlights, name="skip-highlights"),
]

urlpatterns = [path("c/<id:campaign_id>/tourneys/<id:tournament_id>/", include(in_a_tourney))]
