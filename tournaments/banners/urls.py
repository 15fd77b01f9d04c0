from django.urls import include, path

from tournaments.banners import views

in_a_tourney = [
    path("deal/", views.deal, name="deal"),
    path("banners/new/", views.edit_banner, name="new-banner"),
    path("banners/<id:banner_id>/", views.edit_banner, name="edit-banner"),
    path("banners/<id:banner_id>/remove/", views.remove_banner, name="remove-banner"),
    path("guests/<id:guest_id>/deal-in/", views.deal_in, name="deal-in"),
    path("guests/<id:guest_id>/hand-back/", views.hand_back, name="hand-back"),
    path("entrants/<id:entrant_id>/keep-out/", views.keep_out, name="keep-out"),
]

urlpatterns = [
    path("c/<id:campaign_id>/come-back/", views.come_back, name="come-back"),
    path("c/<id:campaign_id>/tourneys/<id:tournament_id>/", include(in_a_tourney)),
]
