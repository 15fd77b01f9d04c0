from django.urls import path

from tournaments.backups import views

urlpatterns = [
    path("restore/", views.restore, name="restore"),
    path("c/<id:campaign_id>/backup.json", views.backup, name="backup"),
    path("c/<id:campaign_id>/delete/", views.delete_campaign, name="delete-campaign"),
    path("c/<id:campaign_id>/tourneys/<id:tournament_id>/delete/", views.delete_tourney, name="delete-tourney"),
]
