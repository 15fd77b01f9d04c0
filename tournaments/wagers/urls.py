from django.urls import path

from tournaments.wagers import views

urlpatterns = [
    path("c/<id:campaign_id>/bouts/<id:bout_id>/bet/", views.place_bet, name="place-bet"),
    path("c/<id:campaign_id>/bouts/<id:bout_id>/price/", views.set_price, name="set-price"),
    path("c/<id:campaign_id>/tourneys/<id:tournament_id>/wagers/", views.allow_wagers, name="allow-wagers"),
    path("c/<id:campaign_id>/tourneys/<id:tournament_id>/scheme/", views.scheme, name="scheme"),
]
