from django.contrib.auth.views import LoginView
from django.urls import include, path

from tournaments.campaigns.forms import LoginForm
from tournaments.campaigns.views import accounts, devices, gear, settings

sign_in = LoginView.as_view(template_name="accounts/login.html", authentication_form=LoginForm)

in_a_campaign = [
    path("stream/", settings.stream, name="stream"),
    path("settings/", settings.edit_settings, name="settings"),
    path("join-code/", settings.change_join_code, name="change-join-code"),
    path("invite/", settings.invite_co_dm, name="invite-co-dm"),
    path("dms/<id:dm_id>/remove/", settings.remove_dm, name="remove-dm"),
    path("claims/<id:claim_id>/", settings.answer_claim, name="answer-claim"),
    path("guests/<id:guest_id>/name/", settings.rename_guest, name="rename-guest"),
    path("guests/<id:guest_id>/sign-out/", devices.sign_out_guest, name="sign-out-guest"),
    path("knights/<id:knight_id>/gear/", gear.edit_gear, name="edit-gear"),
    path("devices/", devices.devices, name="devices"),
    path("devices/offer/", devices.offer_code, name="offer-code"),
    path("devices/cancel/", devices.cancel_code, name="cancel-code"),
    path("devices/change-code/", devices.change_code, name="change-code"),
    path("devices/leave/", devices.leave_device, name="leave-device"),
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
    path("c/<id:campaign_id>/", include(in_a_campaign)),
]
