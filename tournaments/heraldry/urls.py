from django.urls import path

from tournaments.heraldry import views

urlpatterns = [
    path("<str:code>.svg", views.picture, {"template": "heraldry/shield.svg"}, name="arms"),
    path("<str:code>/trappings.svg", views.picture, {"template": "heraldry/trappings.svg"}, name="trappings"),
]
