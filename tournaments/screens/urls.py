from django.urls import include, path

from tournaments.screens import address, online, orders, since_views, troubles, views

in_a_campaign = [
    path("", views.hall, name="hall"),
    path("since/", since_views.since, name="since"),
    path("address/", address.choose_address, name="choose-address"),
    path("try-again/", troubles.try_again, name="try-again"),
    path("online/", online.play_online, name="play-online"),
    path("table/", views.watch, name="watch"),
    path("bouts/<id:bout_id>/", views.bout, name="bout"),
    path("bouts/<id:bout_id>/orders/", orders.in_bout, name="bout-orders"),
    path("bouts/<id:bout_id>/to-table/", views.replay_at_table, name="replay-at-table"),
    path("tourneys/<id:tournament_id>/", views.tourney, name="tourney"),
    path("tourneys/<id:tournament_id>/orders/<id:entrant_id>/", orders.in_tourney, name="entrant-orders"),
]

urlpatterns = [
    path("c/<id:campaign_id>/", include(in_a_campaign)),
    path("table/<slug:key>/", views.table, name="table"),
]
