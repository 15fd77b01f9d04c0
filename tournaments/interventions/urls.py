from django.urls import include, path

from tournaments.interventions import on_bouts
from tournaments.interventions.views import bouts, cheats, draw, entrants

on_a_bout = [
    path("undo/", bouts.intervene, {"action": on_bouts.undo_ride}, name="undo-ride"),
    path("reopen/", bouts.intervene, {"action": on_bouts.reopen}, name="reopen"),
    path("declare/", bouts.declare, name="declare"),
    path("correct-die/", bouts.correct_die, name="correct-die"),
    path("put-back/", bouts.intervene, {"action": on_bouts.put_back}, name="put-back"),
    path("take-back/", bouts.intervene, {"action": on_bouts.take_back}, name="take-back"),
]

in_a_tourney = [
    path("declare/", bouts.declare_match, name="declare-match"),
    path("tie/play-off/", draw.tie_play_off, name="tie-play-off"),
    path("tie/choose/", draw.choose_from_tie, name="choose-from-tie"),
    path("tie/reopen/", draw.reopen_tie, name="reopen-tie"),
    path("challenger/", draw.challenger, name="challenger"),
    path("challenger/call-off/", draw.call_off, name="call-off"),
    path("rounds/", draw.swiss_rounds, name="swiss-rounds"),
    path("herald/", entrants.proclaim, name="tourney-herald"),
    path("entrants/<id:entrant_id>/", entrants.entrant, name="entrant"),
    path("entrants/<id:entrant_id>/substitute/", draw.substitute, name="substitute"),
    path("entrants/<id:entrant_id>/swap/", draw.swap, name="swap"),
    path("entrants/<id:entrant_id>/expose/<id:boon_id>/", cheats.expose, name="expose"),
    path("entrants/<id:entrant_id>/<slug:deed>/", entrants.tend, name="tend"),
]

urlpatterns = [
    path("c/<id:campaign_id>/bouts/<id:bout_id>/", include(on_a_bout)),
    path("c/<id:campaign_id>/tourneys/<id:tournament_id>/", include(in_a_tourney)),
]
