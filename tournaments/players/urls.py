from django.urls import include, path

from tournaments.players.views import door, roster

in_a_campaign = [
    path("guests/<id:guest_id>/remove/", door.remove_guest, name="remove-guest"),
    path("character/", door.edit_character, name="character"),
    path("knights/", roster.roster, name="roster"),
    path("knights/new/", roster.new_knight, name="new-knight"),
    path("knights/sample/", roster.add_sample_field, name="sample-field"),
    path("knights/<id:knight_id>/sheet/", roster.edit_sheet, name="edit-sheet"),
    path("knights/<id:knight_id>/arms/", roster.edit_arms, name="edit-arms"),
    path("knights/<id:knight_id>/claim/", roster.claim_knight, name="claim-knight"),
    path("knights/<id:knight_id>/give-up/", roster.give_up_knight, name="give-up-knight"),
    path("knights/<id:knight_id>/seat/", roster.change_player, name="move-seat"),
    path("knights/<id:knight_id>/keep/", roster.keep_knight, name="keep-knight"),
]

urlpatterns = [
    path("join/", door.join, name="join"),
    path("j/<slug:key>/", door.door, name="door"),
    path("j/<slug:key>/<id:guest_id>/", door.this_is_me, name="this-is-me"),
    path("j/<slug:key>/cancel/", door.withdraw_claim, name="withdraw-claim"),
    path("c/<id:campaign_id>/", include(in_a_campaign)),
]
