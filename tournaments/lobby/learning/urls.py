from django.urls import path

from tournaments.lobby.learning import pages

urlpatterns = [
    path("games/", pages.games_page, name="games"),
    path("games/<slug:name>/", pages.game_page, name="game"),
]
