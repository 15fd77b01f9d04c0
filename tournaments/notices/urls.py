from django.urls import include, path

from tournaments.notices.views import installing, settings

in_a_campaign = [
    path("notices/", settings.notices, name="notices"),
    path("notices/subscribe/", settings.subscribe, name="subscribe"),
    path("notices/stop/", settings.stop, name="stop-notices"),
    path("notices/test/", settings.send_a_test, name="test-notices"),
    path("present/", settings.present, name="present"),
]

urlpatterns = [
    path("manifest.webmanifest", installing.manifest, name="manifest"),
    path("service-worker.js", installing.service_worker, name="service-worker"),
    path("app/", installing.start, name="app"),
    path("table/<slug:key>/present/", settings.table_present, name="table-present"),
    path("c/<id:campaign_id>/", include(in_a_campaign)),
]
