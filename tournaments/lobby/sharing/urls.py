from django.urls import path

from tournaments.lobby.sharing import pages

urlpatterns = [
    path("tournaments/<int:pk>/share/", pages.share_tournament, name="share_tournament"),
    path("tournaments/<int:pk>/standings.<slug:extension>", pages.tournament_file, name="tournament_file"),
    path("season/<int:pk>/share/", pages.share_season, name="share_season"),
    path("season/<int:pk>/standings.<slug:extension>", pages.season_file, name="season_file"),
    path("season/<int:pk>/results.<slug:extension>", pages.results_file, name="results_file"),
    path("embed/<slug:language>/tournaments/<int:pk>/", pages.embedded_tournament, name="embed_tournament"),
    path("embed/<slug:language>/season/", pages.embedded_season, name="embed_season"),
    path("embed/<slug:language>/season/<int:pk>/", pages.embedded_season, name="embed_season"),
]
