"""Version 1. Scripts depend on these addresses and on their fields: add to them, but rename nothing."""

from django.urls import path

from tournaments.api import schema
from tournaments.api.endpoints import route
from tournaments.api.views import (
    club,
    directing,
    disputes,
    entries,
    hands,
    ledger,
    players,
    prizes,
    rulings,
    seasons,
    series,
    tables,
    tournaments,
)
from tournaments.api.views import rounds as views_rounds

PLAYER, SEASON = "players/<int:player_id>/", "seasons/<int:season_id>/"
TOURNAMENT, ENTRY = "tournaments/<int:tournament_id>/", "entries/<int:entry_id>/"
ROUND = TOURNAMENT + "rounds/<int:number>/"
TABLE, HAND = "tables/<int:table_id>/", "hands/<int:hand_id>/"
POSTING, DISPUTE = "ledger/postings/<int:posting_id>/", "disputes/<int:dispute_id>/"

app_name = "api"
urlpatterns = [
    path("schema/", schema.Schema.as_view(), name="schema"),
    path("docs/", schema.docs_page, name="docs"),
    route("", get=club.get_club),
    route("me/", get=club.get_me),
    route("games/", get=club.list_games),
    route("players/", get=players.list_players, post=players.add_player),
    route(PLAYER, get=players.get_player),
    route(PLAYER + "membership/", get=players.get_membership, patch=players.change_membership),
    route("seasons/", get=seasons.list_seasons, post=seasons.open_season),
    route(SEASON, get=seasons.get_season, patch=seasons.change_season),
    route(SEASON + "close/", post=seasons.close_season),
    route(SEASON + "reopen/", post=seasons.reopen_season),
    route(SEASON + "standings/", get=seasons.list_season_standings),
    route(SEASON + "standings/<int:player_id>/", get=seasons.get_season_standing),
    route("ratings/", get=seasons.list_ratings),
    route("tournaments/", get=tournaments.list_tournaments, post=tournaments.schedule_tournament),
    route(TOURNAMENT, get=tournaments.get_tournament, patch=tournaments.change_tournament),
    route(TOURNAMENT + "copies/", post=tournaments.copy_tournament),
    route(TOURNAMENT + "season/", put=seasons.move_to_season),
    route(TOURNAMENT + "season/preview/", post=seasons.preview_season_move),
    route(TOURNAMENT + "standings/", get=tournaments.list_standings),
    route(TOURNAMENT + "start/", post=directing.start_tournament),
    route(TOURNAMENT + "pause/", post=directing.pause_tournament),
    route(TOURNAMENT + "resume/", post=directing.resume_tournament),
    route(TOURNAMENT + "add-time/", post=directing.add_time),
    route(TOURNAMENT + "cancel/", post=directing.cancel_tournament),
    route(
        TOURNAMENT + "announcement/",
        get=directing.get_announcement,
        put=directing.announce,
        delete=directing.take_down_announcement,
    ),
    route("series/", get=series.list_series, post=series.start_series),
    route("series/<int:series_id>/end/", post=series.end_series),
    route("entries/", get=entries.list_entries, post=entries.enter),
    route(ENTRY, get=entries.get_entry),
    route(ENTRY + "check-in/", post=entries.check_in),
    route(ENTRY + "withdraw/", post=entries.withdraw),
    route(ENTRY + "rebuy/", post=entries.rebuy),
    route(ENTRY + "reseat/", post=entries.reseat),
    route(TOURNAMENT + "rounds/", get=views_rounds.list_rounds),
    route(ROUND + "start-time/", put=views_rounds.set_round_start),
    route(ROUND + "end/", post=views_rounds.end_round),
    route(ROUND + "confirm/", post=views_rounds.confirm_round),
    route("tables/", get=tables.list_tables),
    route(TABLE, get=tables.get_table),
    route(TABLE + "moves/", post=tables.make_move),
    route(TABLE + "come-back/", post=tables.come_back),
    route(TABLE + "pause/", post=directing.pause_table),
    route(TABLE + "resume/", post=directing.resume_table),
    route(TABLE + "result/", get=views_rounds.get_table_result, post=views_rounds.submit_table_result),
    route("hands/", get=hands.list_hands),
    route(HAND, get=hands.get_hand),
    route(HAND + "steps/", get=hands.list_hand_steps),
    route(HAND + "moves/", get=hands.list_hand_moves),
    route(PLAYER + "balance/", get=ledger.get_balance),
    route(PLAYER + "statement/", get=ledger.list_statement),
    route("ledger/accounts/", get=ledger.list_accounts),
    route("ledger/transfers/", get=ledger.list_transfers),
    route("ledger/postings/", post=ledger.post_order),
    route(POSTING, get=ledger.get_posting),
    route(POSTING + "reverse/", post=ledger.reverse_posting),
    route(TOURNAMENT + "prizes/", get=prizes.get_prizes),
    route(TOURNAMENT + "payouts/", get=prizes.get_payouts, post=prizes.pay_prizes),
    route("disputes/", get=disputes.list_disputes, post=disputes.open_dispute),
    route(DISPUTE, get=disputes.get_dispute),
    route(DISPUTE + "withdraw/", post=disputes.withdraw_dispute),
    route(DISPUTE + "arbiter/", put=disputes.name_arbiter),
    route(DISPUTE + "hand-record/", get=disputes.get_hand_record),
    route("rulings/", get=rulings.list_rulings, post=rulings.make_ruling),
    route("rulings/preview/", post=rulings.preview_ruling),
    route("rulings/<int:ruling_id>/", get=rulings.get_ruling),
]
