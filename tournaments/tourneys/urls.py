from django.urls import include, path

from tournaments.tourneys.banners import views as banners
from tournaments.tourneys.pas import views as pas
from tournaments.tourneys.shapes import views as shapes
from tournaments.tourneys.stakes import views as stakes
from tournaments.tourneys.views import bout_orders, drafts, running

in_a_tourney = [
    path("terms/", drafts.amend, name="amend"),
    path("enter/", drafts.enter, name="enter"),
    path("reseed/", drafts.reseed, name="reseed"),
    path("open/", drafts.open_tourney, name="open-tourney"),
    path("call/", running.call, name="call"),
    path("declare/", running.declare_match, name="declare-match"),
    path("ride-on/", running.ride_on, name="ride-on"),
    path("rounds/<int:number>/", running.pair_round, name="pair-round"),
    path("play-off/", running.play_off, name="play-off"),
    path("tie/play-off/", shapes.tie_play_off, name="tie-play-off"),
    path("tie/choose/", shapes.choose_from_tie, name="choose-from-tie"),
    path("tie/reopen/", shapes.reopen_tie, name="reopen-tie"),
    path("challenger/", shapes.challenger, name="challenger"),
    path("challenger/call-off/", shapes.call_off, name="call-off"),
    path("rounds/", shapes.swiss_rounds, name="swiss-rounds"),
    path("comers/", pas.next_challenger, name="next-challenger"),
    path("comers/strike-out/", pas.strike_out, name="strike-out"),
    path("end/", pas.end, name="end-pas"),
    path("pause/", running.pause, name="pause"),
    path("carry-on/", running.carry_on, name="carry-on"),
    path("herald/", running.proclaim, name="tourney-herald"),
    path("export.json", running.download_export, name="export"),
    path("spoils/", stakes.spoils, name="spoils"),
    path("ransom/", stakes.choose, name="choose-ransom"),
    path("stakes/", stakes.restake, name="restake"),
    path("deal/", banners.deal, name="deal"),
    path("banners/new/", banners.edit_banner, name="new-banner"),
    path("banners/<id:banner_id>/", banners.edit_banner, name="edit-banner"),
    path("banners/<id:banner_id>/remove/", banners.remove_banner, name="remove-banner"),
    path("guests/<id:guest_id>/deal-in/", banners.deal_in, name="deal-in"),
    path("guests/<id:guest_id>/hand-back/", banners.hand_back, name="hand-back"),
    path("entrants/<id:entrant_id>/keep-out/", banners.keep_out, name="keep-out"),
    path("entrants/<id:entrant_id>/", running.entrant, name="entrant"),
    path("entrants/<id:entrant_id>/move/", drafts.move, name="move-entrant"),
    path("entrants/<id:entrant_id>/substitute/", shapes.substitute, name="substitute"),
    path("entrants/<id:entrant_id>/swap/", shapes.swap, name="swap"),
    path("entrants/<id:entrant_id>/mask/", drafts.mask, name="mask"),
    path("entrants/<id:entrant_id>/<slug:deed>/", running.tend, name="tend"),
]

on_a_bout = [
    path("undo/", bout_orders.undo_ride, name="undo-ride"),
    path("reopen/", bout_orders.reopen, name="reopen"),
    path("declare/", bout_orders.declare, name="declare"),
    path("correct-die/", bout_orders.correct_die, name="correct-die"),
    path("put-back/", bout_orders.put_back, name="put-back"),
    path("hold-on/", pas.hold_on, name="hold-on"),
    path("take-back/", bout_orders.take_back, name="take-back"),
]

urlpatterns = [
    path("c/<id:campaign_id>/come-back/", banners.come_back, name="come-back"),
    path("c/<id:campaign_id>/tourneys/new/", drafts.new_tourney, name="new-tourney"),
    path("c/<id:campaign_id>/tourneys/<id:tournament_id>/", include(in_a_tourney)),
    path("c/<id:campaign_id>/bouts/<id:bout_id>/", include(on_a_bout)),
]
