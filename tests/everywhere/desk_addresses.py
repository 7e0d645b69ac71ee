"""Whom each address of the admin is for.

The organiser runs the club, its members, seasons and nights. The referee rules, and may stop play to do so.
The treasurer moves club chips. A page that two of them need is open to both, and nothing else is.
"""

ORGANISER, REFEREE, TREASURER = ({role} for role in ("organiser", "referee", "treasurer"))
STAFF = ORGANISER | REFEREE | TREASURER
NOBODY = set()
PEOPLE = ["organiser", "referee", "treasurer", "player", "visitor"]


def _for(roles, prefix, addresses):
    return {prefix + address.strip(): roles for address in addresses.split(",")}


DESK = {
    **_for(STAFF, "admin:", "index, logout, password_change, password_change_done, jsi18n"),
    **_for(STAFF, "admin:", "app_list players, app_list seasons, app_list disputes, app_list events"),
    **_for(STAFF, "trail:", "list, export csv"),
    **_for(NOBODY, "admin:", "autocomplete"),
    **_for(STAFF, "", "staff_tokens, desk_progress"),
    **_for(ORGANISER, "backups:", "list, remove_secrets, download none.zip"),
    **_for(ORGANISER, "messaging:", "desk, bot, mail, apprise, proxy, member, test email, off email"),
    **_for(ORGANISER, "publishing:", "status, settings sftp, now, trust, take_down, stop"),
    **_for(ORGANISER, "outside:", "page, switch_off, trust, test, open_to_staff, close_to_staff"),
    **_for(ORGANISER, "laptop:", "page, let_in, shut_out, stop"),
    **_for(ORGANISER, "rehearsal:", "desk"),
    # The club and its people
    **_for(STAFF, "admin:players_club_", "changelist, change 1"),
    **_for(NOBODY, "admin:players_club_", "add, delete 1"),
    **_for(STAFF, "admin:players_player_", "changelist, change member"),
    **_for(
        ORGANISER, "admin:players_player_", "add, cards, card idle, device idle, desk_code idle, revoke idle"
    ),
    **_for(NOBODY, "admin:players_player_", "delete idle"),
    **_for(ORGANISER, "admin:players_user_", "changelist, add, change staff, password staff"),
    **_for(NOBODY, "admin:players_user_", "delete staff"),
    **_for(ORGANISER | TREASURER, "roster:", "import, preview gone"),
    **_for(ORGANISER, "roster:", "export csv"),
    **_for(
        ORGANISER,
        "membership:",
        """requests, approve request, decline request, retire idle, return retired, anonymise idle,
        choose idle, merge idle twin, send_links""",
    ),
    **_for(ORGANISER, "teams:", "list, players, team team, merge team, delete team, past_night past_night"),
    **_for(ORGANISER, "admin:events_tournament_", "teams finished"),
    **_for(ORGANISER, "membership:", "guests, make_member guest, guest_again former_guest"),
    # Seasons
    **_for(STAFF, "admin:seasons_season_", "changelist, change season"),
    **_for(ORGANISER, "admin:seasons_season_", "add, reopen closed_season"),
    **_for(NOBODY, "admin:seasons_season_", "delete season"),
    **_for(ORGANISER, "admin:seasons_night_", "changelist, add, change past_night, delete past_night"),
    **_for(
        ORGANISER,
        "admin:seasons_openingpoints_",
        "changelist, add, change opening, delete opening",
    ),
    **_for(ORGANISER, "results:", "import_nights, import_points, preview gone"),
    **_for(ORGANISER, "seasons:", "final season, close spare_season"),
    **_for(ORGANISER, "seasons:", "divisions divided, division_players divided, division_nights divided"),
    **_for(ORGANISER, "seasons:", "close divided, divisions spare_season"),
    **_for(ORGANISER | TREASURER, "seasons:", "prizes season"),
    # Nights
    **_for(
        ORGANISER,
        "admin:events_series_",
        """changelist, add, like coming, change series, settings series, end series, skip series day,
        restore series skipped_day, move series day""",
    ),
    **_for(
        ORGANISER | REFEREE,
        "admin:events_tournament_",
        """changelist, night running, night coming, night finished, night real, night paused, pause running,
        resume paused, pause_table running table, resume_table running paused_table""",
    ),
    **_for(
        ORGANISER,
        "admin:events_tournament_",
        """add, change coming, copy finished, season finished, enter coming, start coming, cancel coming,
        take_back_start real, let_start_stand running,
        withdraw coming entry, acts entered, undo entered act,
        swap_chairs running seated, seat_latecomer running latecomer, strike_out running seated,
        check_in entered, present entered absent, announce running, take_down running, add_time running,
        end_round running 1, round_times coming, move_player running seated, rebuy paused knockout_entry,
        structure paused, delete_structure paused structure, level paused level, break paused level,
        add_on paused still_in, deal paused,
        plan coming, fix_plan coming, keep_apart coming, swap running 2, scorers real, confirm_round real""",
    ),
    **_for(STAFF, "open_tables:", "list"),
    **_for(ORGANISER | REFEREE, "open_tables:", "close open_table, stand_up open_table host"),
    **_for(
        ORGANISER,
        "admin:events_tournament_",
        """guests an_open, guest_cards an_open, open_sign_up coming, revoke_sign_up an_open, import an_open,
        import_preview an_open gone, guests coming""",
    ),
    # Disputes
    **_for(ORGANISER | REFEREE, "admin:disputes_dispute_", "changelist, change dispute"),
    **_for(ORGANISER, "admin:disputes_dispute_", "open finished, name dispute"),
    **_for(REFEREE, "admin:disputes_dispute_", "cards dispute, record dispute, rule dispute"),
    **_for(REFEREE, "admin:disputes_dispute_", "passing, passing_night finished, passing_season season"),
    **_for(STAFF, "admin:disputes_ruling_", "changelist, change ruling"),
    **_for(REFEREE, "admin:disputes_ruling_", "add, new finished"),
    # Club chips
    **_for(
        TREASURER,
        "treasury:",
        """balances, balances_export csv, issue, take_back, move, member member, books, check,
        account account,
        account_export account csv, journal, journal_export csv, posting gift, reverse gift""",
    ),
    **_for(
        TREASURER,
        "payouts:",
        """payouts, payout finished, payout disputed, payout_export finished csv, pay finished,
        pay_one finished winner, tournament_accounts finished""",
    ),
}

# Pages that others may read, but that only these roles may send.
SENT_BY = _for(
    ORGANISER, "admin:", "players_club_change 1, players_player_change member, seasons_season_change season"
)
SENT_BY |= _for(ORGANISER, "open_tables:", "list")

LIST_ACTIONS = {("admin:players_player_changelist", "print_cards"): ORGANISER}

# The way in, which is open to all, and Django's redirects to a page that is listed above.
UNGUARDED = {
    "admin:login",
    "admin:view_on_site",
    "admin/login/",
    "admin/(?P<url>.*)$",
    *(f"admin/players/{model}/<path:object_id>/" for model in ("club", "player", "user")),
    *(f"admin/seasons/{model}/<path:object_id>/" for model in ("season", "openingpoints")),
}
