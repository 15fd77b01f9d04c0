from django.urls import include, path

from tournaments.rosters import views

in_a_campaign = [
    path("knights/import/", views.choose, name="roster-import"),
    path("knights/import/confirm/", views.confirm, name="roster-confirm"),
    path("knights/<id:knight_id>/import/", views.choose_sheet, name="sheet-import"),
    path("knights/<id:knight_id>/import/confirm/", views.confirm_sheet, name="sheet-confirm"),
    path("knights/export.<slug:extension>", views.export, name="roster-export"),
    path("knights/template.<slug:extension>", views.template, name="roster-template"),
]

urlpatterns = [path("c/<id:campaign_id>/", include(in_a_campaign))]
