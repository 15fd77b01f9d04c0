from django.urls import path

from tournaments.wagers import views

urlpatterns = [
    path("c/<int:campaign_id>/bouts/<int:bout_id>/bet/", views.place_bet, name="place-bet"),
    path("c/<int:campaign_id>/bouts/<int:bout_id>/price/", views.set_price, name="set-price"),
    path("c/<int:campaign_id>/tourneys/<int:tournament_id>/wagers/", views.allow_wagers, name="allow-wagers"),
]
