from django.urls import include, path

from tournaments.drafts import views

in_a_tourney = [
    path("terms/", views.amend, name="amend"),
    path("enter/", views.enter, name="enter"),
    path("enter/<id:knight_id>/", views.bring_in, name="bring-in"),
    path("nemesis/", views.nemesis, name="nemesis"),
    path("reseed/", views.reseed, name="reseed"),
    path("open/", views.open_tourney, name="open-tourney"),
    path("entrants/<id:entrant_id>/move/", views.move, name="move-entrant"),
    path("entrants/<id:entrant_id>/mask/", views.mask, name="mask"),
]

urlpatterns = [
    path("c/<id:campaign_id>/tourneys/new/", views.new_tourney, name="new-tourney"),
    path("c/<id:campaign_id>/tourneys/<id:tournament_id>/", include(in_a_tourney)),
]
