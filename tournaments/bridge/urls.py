from django.urls import include, path

from tournaments.bridge import views

in_a_tourney = [
    path("comers/", views.next_challenger, name="next-challenger"),
    path("comers/strike-out/", views.strike_out, name="strike-out"),
    path("end/", views.end, name="end-pas"),
]

urlpatterns = [
    path("c/<id:campaign_id>/tourneys/<id:tournament_id>/", include(in_a_tourney)),
    path("c/<id:campaign_id>/bouts/<id:bout_id>/hold-on/", views.hold_on, name="hold-on"),
]
