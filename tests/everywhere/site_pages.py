"""Every address outside the admin and the API: the pages, by who looks at them, and the rest."""


def _list(prefix, addresses):
    return [prefix + address.strip() for address in addresses.split(",")]


PAGES = {
    "visitor": [
        *_list("players:", "sign_in_help, sign_in link"),
        "messaging:stop stop_token",
        *_list("membership:", "join"),
        "lobby:sign_up an_open sign_up_token",
        *_list(
            "lobby:",
            """fair_deal,
            home, games, game bank, game seka, tournaments, tournament finished, tournament running,
            tournament paused, seating running, projector running, seating_list running 1, table_slips real 1,
            projector paused, projector finished, tournament_rules paused,
            banks finished 1, tournament_rules running, share_tournament finished, share_season season,
            embed_tournament language finished, embed_season language, season, archive, season_nights season,
            season divided, season_working divided member,
            season_working season member, past_night past_night, players, ratings, player member,
            player_results member, player_rivals member, calendar, table seka_table, table_hands old_table""",
        ),
    ],
    "player": [
        "player_tokens",
        "messaging:own",
        "players:face",
        *_list(
            "lobby:",
            """home, tournament coming, table table, player member, my_hands, hand hand, dispute_hand hand,
            dispute_result finished, my_disputes, arbiter_case case, arbiter_rule case, statement,
            consent running, withdraw entered, check_deal hand""",
        ),
    ],
    "player at an open table": _list("lobby:", "open_table open_table, table casual_table"),
    "player who may sit": _list("lobby:", "open_tables, new_open_table seka, open_table open_table"),
    "player who is in": _list("lobby:", "add_on paused, deal paused"),
    "player who is out": ["lobby:rebuy paused"],
    "referee": _list(
        "lobby:",
        """results real, table_result real_table, eliminations real_knockout, eliminate loser,
        undo_elimination elimination""",
    ),
}

NOT_PAGES = {
    # Files
    *_list(
        "lobby:",
        "tournament_file, season_file, results_file, statement_export, calendar_feed, arbiter_record, "
        "awards_file",
    ),
    *_list("lobby:", "tournament_teams_file, season_teams_file"),
    *_list("lobby:", "tournament_picture, season_picture, logo, colours"),
    "lobby:open_table_file",
    # Fetched by the home page's script
    "lobby:table_shell",
    # Buttons, which lead to a page that is listed above
    *_list("lobby:", "withdraw_dispute, arbiter_cards, enter, check_in, confirm_result, stand_up, stay"),
    *_list(
        "",
        "players:sign_out, set_language, tables:move, tables:back, tables:value, tables:react, tables:face",
    ),
    *_list("rehearsal:", "practise, leave, play, staff, hint"),
    # Only in a rehearsal
    *_list("rehearsal:", "enter, go_to, end"),
    # Redirects, once there is a club
    *_list("", "players:not_set_up, setup:club, setup:restore"),
    # Opened only by a one-time link
    "setup:password",
    "lobby:own_table",
}
