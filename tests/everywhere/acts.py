"""Everything that staff can do in the admin, and what they type to do it."""

from collections.abc import Callable
from typing import NamedTuple

from league.messaging.models import Services
from league.players.models import Player
from tests.everywhere.desk_addresses import DESK, SENT_BY

PASSWORD = "long enough to keep"


class Act(NamedTuple):
    address: str
    typed: dict = {}
    """Over what the form holds already. `{name}` is one of the sample club's things."""
    page: str = ""
    """Where its form or button is, if not at the address itself."""
    prepare: Callable = lambda things: None
    """Adds what the act needs and the sample club lacks."""

    @property
    def who(self):
        return min(SENT_BY.get(self.address, DESK[self.address.partition("?")[0]]))


def _night(address, typed=(), page=""):
    prefix = "admin:events_tournament_"
    return Act(prefix + address, dict(typed), page and prefix + page)


def _with_a_mailbox(things):
    Services.objects.get_or_create(pk=1, mail_sender="club@club.invalid", mail_host="127.0.0.1")
    Player.objects.filter(pk=things["idle"]).update(email="member@club.invalid")


ACTS = [
    Act(
        "admin:password_change",
        {"old_password": "correct horse", "new_password1": PASSWORD, "new_password2": PASSWORD},
    ),
    Act("staff_tokens", {"name": "Sample token"}),
    Act("admin:disputes_dispute_passing_night finished"),
    Act("admin:disputes_dispute_passing_season season"),
    Act("admin:players_club_change 1", {"name": "Another name"}),
    Act("messaging:proxy", {"url": "socks5://proxy.invalid:1080"}),
    Act("messaging:member", {"player": "{idle}"}),
    Act("publishing:settings sftp"),
    Act("publishing:now", page="publishing:status"),
    Act("publishing:stop"),
    Act("outside:page"),
    Act("outside:open_to_staff"),
    Act("admin:players_player_add", {"name": "New Member"}),
    Act("admin:players_player_change member", {"nickname": "Spruce"}),
    Act("admin:players_player_device idle"),
    Act("teams:list", {"name": "Another team"}),
    Act("teams:team team", {"name": "Another name"}),
    Act("teams:players", {"players": "{idle}", "team": "{team}"}),
    Act("teams:merge team?into={other_team}"),
    Act("teams:delete team"),
    Act("teams:past_night past_night", {"players": "{member}", "team": "{other_team}"}),
    _night("teams finished", {"players": "{member}", "team": "{other_team}"}),
    Act("admin:players_player_revoke idle"),
    Act(
        "admin:players_user_add",
        {"username": "second", "password": PASSWORD, "password_again": PASSWORD, "roles": "referee"},
    ),
    Act("admin:players_user_change staff", {"roles": "treasurer"}),
    Act("admin:players_user_password staff", {"password": PASSWORD, "password_again": PASSWORD}),
    Act("roster:import", {"text": "New Member\nOther Member"}),
    Act("membership:approve request", page="membership:requests"),
    Act("membership:decline request", page="membership:requests"),
    Act("membership:send_links", prepare=_with_a_mailbox),
    Act("membership:retire idle"),
    Act("membership:return retired"),
    Act("membership:anonymise idle", {"asked": "on"}),
    Act("membership:merge idle twin"),
    Act("admin:seasons_season_add", {"name": "Another season"}),
    Act("admin:seasons_season_change season", {"least_played": "2"}),
    Act("seasons:close spare_season"),
    Act("seasons:close divided"),
    Act("seasons:divisions divided", {"name_2": "Another league"}),
    Act("seasons:division_players divided", {"players": "{idle}", "division": "1"}),
    Act("seasons:division_nights divided", {"night_{shared_night}": "1"}),
    Act("admin:seasons_season_reopen closed_season", {"reason": "A night was left out"}),
    Act(
        "admin:seasons_night_add",
        {
            "season": "{season}",
            "day": "2025-03-01",
            "results": "Пётр Ёлкин\nАнна Белова",
            "answer-counted-twice": "both",
        },
    ),
    Act("admin:seasons_night_change past_night", {"weight": "2"}),
    Act("admin:seasons_night_delete past_night"),
    Act("admin:seasons_openingpoints_add", {"season": "{season}", "player": "{idle}", "points": "5"}),
    Act("admin:seasons_openingpoints_change opening", {"points": "5"}),
    Act("admin:seasons_openingpoints_delete opening"),
    Act(
        "results:import_nights",
        {
            "season": "{spare_season}",
            "text": "Date,Name,Place\n2025-03-01,Пётр Ёлкин,1\n2025-03-01,Анна Белова,2",
        },
    ),
    Act("results:import_points", {"season": "{spare_season}", "text": "Name,Points\nАнна Белова,7"}),
    Act("seasons:prizes season", {"fee_share": "50", "shares": "60/40"}),
    Act("seasons:final season?tournament={empty}&top=2&alternates=0"),
    Act("admin:events_series_add", {"name": "Another series", "season": "{season}"}),
    Act("admin:events_series_like coming", {"name": "Another series", "season": "{season}"}),
    Act("admin:events_series_settings series", {"name": "Another name"}),
    Act("admin:events_series_end series"),
    Act("admin:events_series_skip series day"),
    Act("admin:events_series_restore series skipped_day", page="admin:events_series_change series"),
    Act("admin:events_series_move series day", {"starts_at": "{day}T21:00"}),
    _night("add", {"season": "{season}"}),
    _night("change coming", {"name": "Another name"}),
    _night("copy finished", {"season": "{season}"}),
    _night("season finished?season={spare_season}"),
    _night("enter coming", {"players": "{idle}"}),
    _night("guests an_open", {"name": "New Guest"}),
    _night("import an_open", {"text": "New Guest\nOther Visitor"}),
    _night("open_sign_up coming", page="guests coming"),
    _night("revoke_sign_up an_open"),
    Act("membership:make_member guest", page="membership:guests"),
    Act("membership:guest_again former_guest"),
    _night("start coming"),
    _night("cancel coming"),
    _night("take_back_start real"),
    _night("let_start_stand running", page="night running"),
    _night("withdraw coming entry"),
    _night("check_in entered", {"name": "New Member", "new": "yes"}),
    _night("present entered absent", page="night entered"),
    _night("undo entered act"),
    _night("pause running", page="night running"),
    _night("resume paused", page="night paused"),
    _night("pause_table running table", page="night running"),
    _night("resume_table running paused_table", page="night running"),
    _night("announce running", {"text": "Tea is ready"}, page="night running"),
    _night("take_down running", page="night running"),
    _night("add_time running"),
    _night("structure paused", {"keep_as": "Sample"}),
    _night("delete_structure paused structure"),
    _night("level paused level", {"minutes": "7"}),
    _night("break paused level"),
    _night("end_round running 1"),
    _night("round_times coming", {"2": "{day}T21:00"}),
    _night("move_player running seated"),
    _night("swap_chairs running seated?other={other_seated}"),
    _night("seat_latecomer running latecomer"),
    _night("strike_out running seated"),
    _night("rebuy paused knockout_entry"),
    _night("add_on paused still_in"),
    _night("deal paused"),
    _night("fix_plan coming", page="plan coming"),
    _night("keep_apart coming", {"entry": ["{entry}", "{other_entry}"]}, page="plan coming"),
    _night("swap running 2", {"entry": ["{seated}", "{other_seated}"]}, page="plan running"),
    _night("scorers real", {"player": "{idle}"}),
    _night("confirm_round real"),
    Act("admin:disputes_dispute_open finished", {"entry": "{winner}", "complaint": "Miscounted"}),
    Act("admin:disputes_dispute_name dispute", {"member": "{idle}"}),
    Act("admin:disputes_dispute_rule dispute?kind=void", {"reason": "A misdeal"}),
    Act(
        "admin:disputes_ruling_new finished?kind=penalty",
        {"entry": "{winner}", "amount": "5", "reason": "Late"},
    ),
    Act("open_tables:list", {"max_stake": "20"}),
    Act("open_tables:close open_table"),
    Act("open_tables:stand_up open_table host"),
    Act("treasury:issue", {"players": "{idle}", "amount": "5", "reason": "A gift"}),
    Act("treasury:take_back", {"players": "{idle}", "amount": "5", "reason": "A slip"}),
    Act("treasury:move", {"players": "{idle}", "payer": "{twin}", "amount": "5", "reason": "A debt"}),
    Act("treasury:reverse gift", {"reason": "A slip"}),
    Act("treasury:check", page="treasury:books"),
    Act("payouts:pay finished"),
    Act("payouts:pay_one finished winner"),
]
