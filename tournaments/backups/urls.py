from django.urls import path

from tournaments.backups import views

urlpatterns = [
    path("restore/", views.restore, name="restore"),
    path("c/<int:campaign_id>/backup.json", views.backup, name="backup"),
    path("c/<int:campaign_id>/delete/", views.delete_campaign, name="delete-campaign"),
    path("c/<int:campaign_id>/tourneys/<int:tournament_id>/delete/", views.delete_tourney, name="delete-tourney"),
]
