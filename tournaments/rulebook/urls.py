from django.urls import path

from tournaments.rulebook import views

urlpatterns = [
    path("rules/", views.index, name="rules"),
    path("rules/<slug:key>/", views.ruleset, {"template": "rules.html"}, name="ruleset"),
    path("rules/<slug:key>/crib/", views.ruleset, {"template": "crib.html"}, name="crib"),
]
