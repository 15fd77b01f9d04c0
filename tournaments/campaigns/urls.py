from django.contrib.auth.views import LoginView
from django.urls import include, path

from tournaments.campaigns.forms import LoginForm
from tournaments.campaigns.views import accounts, devices, door, roster, settings

sign_in = LoginView.as_view(template_name="accounts/login.html", authentication_form=LoginForm)

in_a_campaign = [
    path("stream/", settings.stream, name="stream"),
    path("settings/", settings.edit_settings, name="settings"),
    path("join-code/", settings.change_join_code, name="change-join-code"),
    path("invite/", settings.invite_co_dm, name="invite-co-dm"),
    path("dms/<id:dm_id>/remove/", settings.remove_dm, name="remove-dm"),
    path("claims/<id:claim_id>/", settings.answer_claim, name="answer-claim"),
    path("guests/<id:guest_id>/name/", settings.rename_guest, name="rename-guest"),
    path("guests/<id:guest_id>/remove/", settings.remove_guest, name="remove-guest"),
    path("guests/<id:guest_id>/sign-out/", devices.sign_out_guest, name="sign-out-guest"),
    path("devices/", devices.devices, name="devices"),
    path("devices/offer/", devices.offer_code, name="offer-code"),
    path("devices/cancel/", devices.cancel_code, name="cancel-code"),
    path("devices/change-code/", devices.change_code, name="change-code"),
    path("devices/leave/", devices.leave_device, name="leave-device"),
    path("knights/", roster.roster, name="roster"),
    path("knights/new/", roster.new_knight, name="new-knight"),
    path("knights/sample/", roster.add_sample_field, name="sample-field"),
    path("knights/<id:knight_id>/sheet/", roster.edit_sheet, name="edit-sheet"),
    path("knights/<id:knight_id>/arms/", roster.edit_arms, name="edit-arms"),
    path("knights/<id:knight_id>/claim/", roster.claim_knight, name="claim-knight"),
    path("knights/<id:knight_id>/give-up/", roster.give_up_knight, name="give-up-knight"),
    path("knights/<id:knight_id>/seat/", roster.move_seat, name="move-seat"),
    path("knights/<id:knight_id>/keep/", roster.keep_knight, name="keep-knight"),
]

urlpatterns = [
    path("", accounts.home, name="home"),
    path("login/", sign_in, name="login"),
    path("logout/", accounts.sign_out, name="logout"),
    path("password/", accounts.change_password, name="change-password"),
    path("invite/", accounts.invite_dm, name="invite-dm"),
    path("invite/<slug:key>/", accounts.accept_invite, name="invite"),
    path("invites/<id:invite_id>/cancel/", accounts.cancel_invite, name="cancel-invite"),
    path("campaigns/new/", accounts.new_campaign, name="new-campaign"),
    path("join/", door.join, name="join"),
    path("j/<slug:key>/", door.door, name="door"),
    path("j/<slug:key>/<id:guest_id>/", door.this_is_me, name="this-is-me"),
    path("j/<slug:key>/cancel/", door.withdraw_claim, name="withdraw-claim"),
    path("c/<id:campaign_id>/", include(in_a_campaign)),
]
