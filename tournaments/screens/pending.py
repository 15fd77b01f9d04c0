from django.http import HttpResponse
from django.urls import path

v = lambda *a, **k: HttpResponse("")
urlpatterns = [
    path("c/<int:campaign_id>/fame/", v, name="fame"),
    path("c/<int:campaign_id>/knights/<int:knight_id>/", v, name="knight"),
    path("c/<int:campaign_id>/tourneys/<int:tournament_id>/chronicle/", v, name="chronicle"),
    path("c/<int:campaign_id>/bouts/<int:bout_id>/aftermath/", v, name="bout-aftermath"),
    path("c/<int:campaign_id>/tourneys/<int:tournament_id>/delete/", v, name="delete-tourney"),
    path("c/<int:campaign_id>/delete/", v, name="delete-campaign"),
    path("c/<int:campaign_id>/backup.json", v, name="backup"),
    path("restore/", v, name="restore"),
    path("rules/", v, name="rules"),
    path("rules/<slug:key>/", v, name="ruleset"),
]
