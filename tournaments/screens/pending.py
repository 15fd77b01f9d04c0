from django.http import HttpResponse
from django.urls import path

v = lambda *a, **k: HttpResponse("")
urlpatterns = [
    path("c/<int:campaign_id>/tourneys/<int:tournament_id>/delete/", v, name="delete-tourney"),
    path("c/<int:campaign_id>/delete/", v, name="delete-campaign"),
    path("c/<int:campaign_id>/backup.json", v, name="backup"),
    path("restore/", v, name="restore"),
]
