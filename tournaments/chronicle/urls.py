from django.urls import URLPattern, URLResolver, include, path

from tournaments.chronicle.views import aftermaths, chronicles, fame, seasons

in_a_tourney = [
    path("chronicle/", chronicles.chronicle, name="chronicle"),
    path("export.json", chronicles.download_export, name="export"),
    path("chronicle.md", chronicles.markdown, name="chronicle-markdown"),
    path("chronicle/share/", chronicles.share, name="share-chronicle"),
    path("chronicle/revoke/", chronicles.revoke, name="revoke-chronicle"),
    path("aftermath/", aftermaths.of_tourney, name="carry-back"),
]

in_a_campaign: list[URLPattern | URLResolver] = [
    path("tourneys/<id:tournament_id>/", include(in_a_tourney)),
    path("bouts/<id:bout_id>/aftermath/", aftermaths.of_bout, name="bout-aftermath"),
    path("fame/", fame.hall_of_fame, name="fame"),
    path("fame/season/", seasons.season, name="season"),
    path("fame/season/edit/", seasons.edit_season, name="edit-season"),
    path("knights/<id:knight_id>/", fame.knight, name="knight"),
    path("knights/<id:knight_id>/remove/", fame.remove_knight, name="remove-knight"),
]

urlpatterns = [
    path("c/<id:campaign_id>/", include(in_a_campaign)),
    path("chronicles/<slug:key>/", chronicles.shared, name="shared-chronicle"),
    path("chronicles/<slug:key>/chronicle.md", chronicles.shared_markdown, name="shared-markdown"),
    path("chronicles/<slug:key>/export.json", chronicles.shared_export, name="shared-export"),
]
