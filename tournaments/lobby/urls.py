from django.urls import include, path

from tournaments.lobby import home_page, season_page, table_page, tournament_page, tournament_rules
from tournaments.lobby.statement.page import statement_page

app_name = "lobby"
urlpatterns = [
    path("", home_page.home_page, name="home"),
    path("", include("tournaments.lobby.learning.urls")),
    path("", include("tournaments.lobby.sharing.urls")),
    path("tournaments/", home_page.tournament_list, name="tournaments"),
    path("tournaments/<int:pk>/", tournament_page.standings_page, name="tournament"),
    path("tournaments/<int:pk>/seating/", tournament_page.seating_page, name="seating"),
    path("tournaments/<int:pk>/", include("tournaments.lobby.room.urls")),
    path("tournaments/<int:pk>/rules/", tournament_rules.rules_page, name="tournament_rules"),
    path("", include("tournaments.lobby.hands.urls")),
    path("", include("tournaments.lobby.disputes.urls")),
    path("me/table/", table_page.own_table, name="own_table"),
    path("me/chips/", statement_page, name="statement"),
    path("me/chips.<slug:extension>", statement_page, name="statement_export"),
    path("", include("tournaments.lobby.records.urls")),
    path("", include("tournaments.lobby.getting_in.urls")),
    path("", include("tournaments.lobby.results.urls")),
    path("", include("tournaments.lobby.calendar.urls")),
    path("season/", season_page.season_page, name="season"),
    path("season/<int:pk>/", season_page.season_page, name="season"),
    path("tables/<int:pk>/", table_page.table_page, name="table"),
]
