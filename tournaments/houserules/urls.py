from django.urls import include, path

from tournaments.houserules import views

in_a_campaign = [
    path("", views.index, name="house-rules"),
    path("copy/<slug:key>/", views.copy, name="copy-rules"),
    path("effect/<slug:key>/", views.effect, name="house-rules-effect"),
    path("<id:house_id>/", views.edit, name="edit-house-rules"),
    path("<id:house_id>/download/", views.download, name="download-house-rules"),
    path("<id:house_id>/delete/", views.delete, name="delete-house-rules"),
]

urlpatterns = [path("c/<id:campaign_id>/house-rules/", include(in_a_campaign))]
