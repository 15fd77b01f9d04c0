from django.urls import include, path

from tournaments.stakes import views

in_a_tourney = [
    path("spoils/", views.spoils, name="spoils"),
    path("ransom/", views.choose, name="choose-ransom"),
    path("stakes/", views.restake, name="restake"),
]

urlpatterns = [path("c/<id:campaign_id>/tourneys/<id:tournament_id>/", include(in_a_tourney))]
