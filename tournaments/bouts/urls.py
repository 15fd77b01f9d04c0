from django.urls import include, path

from tournaments.bouts.views import calling, riding

in_a_campaign = [
    path("bouts/new/", calling.new_bout, name="new-bout"),
    path("yard/", calling.yard, name="yard"),
    path("challenge/", calling.challenge, name="challenge"),
    path("watched/", riding.watched, name="watched"),
    path("bouts/<id:bout_id>/answer/", calling.answer_challenge, name="answer-challenge"),
    path("bouts/<id:bout_id>/herald/", riding.proclaim, name="proclaim"),
    path("bouts/<id:bout_id>/clock/", riding.pause_clock, name="pause-clock"),
    path("bouts/<id:bout_id>/study/", riding.study, name="study"),
    path("bouts/<id:bout_id>/replay/<int:number>/", riding.replay, name="replay"),
    path("bouts/<id:bout_id>/record.json", riding.record, name="record"),
    path("rides/<id:ride_id>/pick/", riding.commit, name="pick"),
    path("rides/<id:ride_id>/die/", riding.enter_die, name="enter-die"),
    path("rides/<id:ride_id>/yield/", riding.yield_bout, name="yield"),
    path("rides/<id:ride_id>/site-picks/", riding.site_picks, name="site-picks"),
    path("rides/<id:ride_id>/site-rolls/", riding.site_rolls, name="site-rolls"),
    path("rides/<id:ride_id>/ride-ahead/", riding.ride_ahead, name="ride-ahead"),
]

urlpatterns = [path("c/<id:campaign_id>/", include(in_a_campaign))]
