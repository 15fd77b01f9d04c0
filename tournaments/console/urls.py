from django.urls import include, path

from tournaments.console import views

in_a_tourney = [
    path("console/", views.console, name="console"),
    path("call/", views.call, name="call"),
    path("rounds/<int:number>/", views.pair_round, name="pair-round"),
    path("nemesis/answer/", views.answer_nemesis, name="answer-nemesis"),
    path("play-off/", views.play_off, name="play-off"),
]

urlpatterns = [path("c/<id:campaign_id>/tourneys/<id:tournament_id>/", include(in_a_tourney))]
