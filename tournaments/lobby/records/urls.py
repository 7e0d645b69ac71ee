from django.urls import path

from tournaments.lobby.records import players, ratings, seasons
from tournaments.lobby.records.players import follow_merges

urlpatterns = [
    path("season/archive/", seasons.archive_page, name="archive"),
    path("season/<int:pk>/nights/", seasons.nights_page, name="season_nights"),
    path(
        "season/<int:pk>/players/<int:player_id>/",
        follow_merges(seasons.working_page, "player_id"),
        name="season_working",
    ),
    path("nights/<int:pk>/", seasons.past_night_page, name="past_night"),
    path("players/", players.players_page, name="players"),
    path("players/ratings/", ratings.ratings_page, name="ratings"),
    path("players/ratings/<slug:game>/", ratings.ratings_page, name="ratings"),
    path("players/<int:pk>/", follow_merges(players.player_page), name="player"),
    path("players/<int:pk>/results/", follow_merges(players.results_page), name="player_results"),
    path("players/<int:pk>/opponents/", follow_merges(players.rivals_page), name="player_rivals"),
]
