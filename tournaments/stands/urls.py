from django.urls import path

from tournaments.stands import views

urlpatterns = [
    path("c/<id:campaign_id>/rides/<id:ride_id>/call/", views.guess, name="call-ride"),
    path("c/<id:campaign_id>/schemes/<id:scheme_id>/answer/", views.answer_scheme, name="answer-scheme"),
    path("c/<id:campaign_id>/schemes/<id:scheme_id>/boon/", views.scheme_boon, name="scheme-boon"),
]
