"""Every write of the API, beside the page that does the same."""

from typing import NamedTuple

from tests.everywhere.acts import Act


class Twin(NamedTuple):
    request: str
    """The method and the address. `{name}` is one of the sample club's things, here and in the body."""
    body: dict | None
    page: Act
    who: str = "organiser"
    refused: bool = False


def _night(address, typed=(), page=""):
    prefix = "admin:events_tournament_"
    return Act(prefix + address, dict(typed), page and prefix + page)


def _order(kind, refused=False, **more):
    body = {"kind": kind, "players": ["{idle}"], "amount": 5, "reason": "A gift", **more}
    page = Act(f"treasury:{kind}", {name: value for name, value in body.items() if name != "kind"})
    return Twin("post ledger/postings/", body, page, "treasurer", refused=refused)


def _same(request, address, typed, who="organiser", refused=False, page=""):
    """The form's fields are named as the body's."""
    return Twin(request, typed, Act(address, typed, page), who, refused=refused)


def _membership(player, retired, page, refused=False):
    request = f"patch players/{{{player}}}/membership/"
    return Twin(request, {"retired": retired}, Act(f"membership:{page} {player}"), refused=refused)


def _round_time(when, refused=False):
    request, page = "put tournaments/{coming}/rounds/2/start-time/", _night("round_times coming", {"2": when})
    return Twin(request, {"starts_at": when}, page, refused=refused)


DESK = "admin:events_tournament_"
NIGHT = {"name": "Sample", "game": "bank", "table_size": 3, "starts_at": "{day}T21:00", "season": "{season}"}
CASUAL, NEW_TABLE = "lobby:open_table open_table", {"stake": 5, "chips": 150, "preset": "stake_first"}
SEASON = {"season": "{season}"}
PRESET = {"preset": "traditional"}
MOVE_WITH_CHIPS = DESK + "move_player two_real_tables carrier"
PENALTY = {"entry": "{winner}", "amount": 5, "reason": "Late"}
SLIP = [{"entry": "{real_entry}", "chips": 120}, {"entry": "{other_real_entry}", "chips": 80}]

TWINS = [
    # Members
    _same("post players/", "admin:players_player_add", {"name": "New Member", "phone": "+1 202 555 0101"}),
    _same("post players/", "admin:players_player_add", {"name": "New Member", "email": "no"}, refused=True),
    _same("patch players/{member}/membership/", "admin:players_player_change member", {"nickname": "Fir"}),
    _membership("entered_player", True, "retire"),
    _membership("member", True, "retire", refused=True),
    _membership("retired", False, "return"),
    # Teams
    _same("post teams/", "teams:list", {"name": "Another team"}),
    _same("post teams/", "teams:list", {"name": "клуб «СОВЫ»"}, refused=True),
    _same("patch teams/{team}/", "teams:team team", {"name": "Another name"}),
    Twin("delete teams/{team}/", None, Act("teams:delete team")),
    Twin("post teams/{team}/merge/", {"into": "{other_team}"}, Act("teams:merge team?into={other_team}")),
    _same("put players/{idle}/team/", "admin:players_player_change idle", {"team": "{team}"}),
    Twin(
        "put entries/{knockout_entry}/team/",
        {"team": "{team}"},
        _night("teams paused", {"players": "{out_player}", "team": "{team}"}),
    ),
    # Seasons
    _same("post seasons/", "admin:seasons_season_add", {"name": "Another season"}),
    _same(
        "post seasons/", "admin:seasons_season_add", {"name": "Old", "starts_on": "0026-01-01"}, refused=True
    ),
    _same("patch seasons/{season}/", "admin:seasons_season_change season", {"least_played": 2}),
    _same("patch seasons/{closed_season}/", "admin:seasons_season_change closed_season", {}, refused=True),
    _same("put seasons/{spare_season}/pool/", "seasons:prizes spare_season", {"added_chips": 90}),
    _same("post seasons/{closed_season}/payouts/", "seasons:prizes closed_season", {}, "treasurer"),
    _same("post seasons/{spare_season}/close/", "seasons:close spare_season", {}),
    _same("post seasons/{divided}/close/", "seasons:close divided", {"name": "Spring"}),
    Twin(
        "put seasons/{spare_season}/divisions/",
        {"divisions": [{"name": "Gold", "going_down": 2}, {"name": "Silver", "going_up": 2}]},
        Act("seasons:divisions spare_season", {"name_1": "Gold", "name_2": "Silver"}),
    ),
    Twin(
        "post seasons/{divided}/placements/",
        {"players": [{"player": "{idle}", "division": 1}]},
        # What the preview sends. The preview itself would use up ids on PostgreSQL.
        Act("seasons:division_players divided", {"moves": "{idle}:1", "confirmed": "yes"}),
    ),
    _same(
        "post seasons/{closed_season}/reopen/",
        "admin:seasons_season_reopen closed_season",
        {"reason": "A slip"},
    ),
    Twin(
        "put tournaments/{divided_tournament}/division/",
        {"division": 2},
        Act("seasons:division_nights divided", {"night_{divided_night}": "2"}),
    ),
    # Open tables
    _same("post open-tables/{open_table}/sit-down/", CASUAL, {"chips": 150}, "newcomer"),
    _same("post open-tables/{open_table}/sit-down/", CASUAL, {"chips": 950}, "newcomer", refused=True),
    _same("post open-tables/{open_table}/buy-chips/", CASUAL, {"chips": 50}, "host"),
    _same("post open-tables/{open_table}/stand-up/", "lobby:stand_up open_table", {}, "host", page=CASUAL),
    _same("post open-tables/{open_table}/stay/", "lobby:stay open_table", {}, "leaver", page=CASUAL),
    _same("post open-tables/{open_table}/close/", "open_tables:close open_table", {}),
    _same("patch open-tables/limits/", "open_tables:list", {"max_stake": 20}),
    _same("patch open-tables/limits/", "open_tables:list", {"max_chips": 20}, refused=True),
    Twin(
        "post open-tables/",
        NEW_TABLE | {"game": "bank"},
        Act("lobby:new_open_table bank", NEW_TABLE),
        "newcomer",
    ),
    # The calendar
    Twin("post tournaments/", NIGHT | PRESET, _night("add", NIGHT | {"bank_preset": "traditional"})),
    _same("post tournaments/", DESK + "add", NIGHT | {"season": "{closed_season}"}, refused=True),
    _same("post tournaments/", DESK + "add", NIGHT | {"table_size": 40}, refused=True),
    _same("patch tournaments/{coming}/", DESK + "change coming", {"round_count": 3} | SEASON),
    _same("patch tournaments/{entered}/", DESK + "change entered", {"buy_in": 70} | SEASON | PRESET),
    _same("patch tournaments/{running}/", DESK + "change running", {"buy_in": 70, "fee": 5}),
    _same("patch tournaments/{coming}/", DESK + "change coming", {"buy_in": 70_000} | SEASON, refused=True),
    _same("post tournaments/{real}/copies/", DESK + "copy real", {"starts_at": "{day}T21:00"}),
    Twin(
        "post series/",
        {
            "name": "Sample",
            "first_day": "{day}",
            "time": "19:00",
            "settings": {"game": "bank"} | SEASON | PRESET,
        },
        Act(
            "admin:events_series_add",
            {"name": "Sample", "starts_at": "{day}T19:00", "bank_preset": "traditional"} | SEASON,
        ),
    ),
    Twin(
        "put tournaments/{finished}/season/",
        {"season": "{spare_season}"},
        _night("season finished?season={spare_season}"),
    ),
    _same("post series/{series}/end/", "admin:events_series_end series", {}),
    # An open
    _same(
        "post tournaments/{an_open}/guests/", DESK + "guests an_open", {"name": "New Guest", "club": "North"}
    ),
    Twin("put tournaments/{coming}/sign-up-link/", None, _night("open_sign_up coming", page="guests coming")),
    Twin("delete tournaments/{an_open}/sign-up-link/", None, _night("revoke_sign_up an_open")),
    _same("post players/{guest}/make-member/", "membership:make_member guest", {}, page="membership:guests"),
    # Directing
    _same("post tournaments/{coming}/start/", DESK + "start coming", {}),
    _same("post tournaments/{empty}/start/", DESK + "start empty", {}, refused=True),
    _same("post tournaments/{real}/take-back-start/", DESK + "take_back_start real", {"reason": "Too soon"}),
    _same("post tournaments/{paused}/take-back-start/", DESK + "take_back_start paused", {}, refused=True),
    _same("post tournaments/{running}/take-back-start/consent/", "lobby:consent running", {}, "player"),
    Twin(
        "delete tournaments/{running}/take-back-start/consent/",
        None,
        _night("let_start_stand running", page="night running"),
    ),
    _same("post tournaments/{running}/pause/", DESK + "pause running", {}, page=DESK + "night running"),
    _same("post tournaments/{paused}/resume/", DESK + "resume paused", {}, page=DESK + "night paused"),
    _same("post tables/{table}/pause/", DESK + "pause_table running table", {}, page=DESK + "night running"),
    Twin(
        "post tables/{paused_table}/resume/",
        {},
        _night("resume_table running paused_table", page="night running"),
    ),
    _same("post tournaments/{running}/add-time/", DESK + "add_time running", {"minutes": 7}),
    _same("post tournaments/{running}/add-time/", DESK + "add_time running", {"minutes": 0}, refused=True),
    Twin(
        "post tournaments/{paused}/level/",
        {"level": "{level}", "minutes": 7},
        _night("level paused level", {"minutes": 7}),
    ),
    Twin(
        "post tournaments/{paused}/level/",
        {"level": "{level}", "on_break": True},
        _night("break paused level"),
    ),
    Twin(
        "post structures/",
        {"tournament": "{paused}", "name": "Sample"},
        _night("structure paused", {"keep_as": "Sample"}),
    ),
    Twin("delete structures/{structure}/", None, _night("delete_structure paused structure")),
    _same("post tournaments/{coming}/cancel/", DESK + "cancel coming", {"reason": "No room"}),
    Twin(
        "put tournaments/{running}/announcement/",
        {"text": "Tea"},
        _night("announce running", {"text": "Tea"}, "night running"),
    ),
    Twin(
        "delete tournaments/{running}/announcement/", None, _night("take_down running", page="night running")
    ),
    _round_time("{day}T21:00"),
    _round_time("2020-01-01T21:00", refused=True),
    _same("post tournaments/{running}/rounds/1/end/", DESK + "end_round running 1", {}),
    _same("post tournaments/{real}/rounds/1/confirm/", DESK + "confirm_round real", {}),
    Twin(
        "post tables/{real_table}/result/",
        {"stacks": SLIP, "replaces": "{result}"},
        Act(
            "lobby:table_result real_table",
            {"chips-{real_entry}": 120, "chips-{other_real_entry}": 80, "replaces": "{result}"},
        ),
    ),
    _same("post acts/{act}/undo/", DESK + "undo entered act", {}),
    # Entries
    Twin(
        "post entries/",
        {"tournament": "{coming}", "player": "{idle}"},
        _night("enter coming", {"players": "{idle}"}),
    ),
    Twin(
        "post entries/",
        {"tournament": "{coming}", "player": "{retired}"},
        _night("enter coming", {"players": "{retired}"}),
        refused=True,
    ),
    Twin(
        "post entries/",
        {"tournament": "{coming}"},
        Act("lobby:enter coming", page="lobby:tournament coming"),
        "player",
    ),
    _same(
        "post entries/{absent}/check-in/", DESK + "present entered absent", {}, page=DESK + "night entered"
    ),
    Twin(
        "post entries/{own_entry}/check-in/",
        {},
        Act("lobby:check_in entered", page="lobby:tournament entered"),
        "player",
    ),
    _same("post entries/{entry}/withdraw/", DESK + "withdraw coming entry", {}),
    _same("post entries/{seated}/withdraw/", DESK + "withdraw running seated", {}),
    _same("post entries/{own_entry}/withdraw/", "lobby:withdraw entered", {}, "player"),
    Twin(
        "post entries/{real_entry}/withdraw/",
        {"left_early": True},
        _night("withdraw real real_entry", {"left_early": "yes"}),
    ),
    _same("post entries/{knockout_entry}/rebuy/", DESK + "rebuy paused knockout_entry", {}),
    _same("post entries/{knockout_entry}/rebuy/", "lobby:rebuy paused", {}, "player who is out"),
    _same("post entries/{still_in}/add-on/", DESK + "add_on paused still_in", {}),
    _same("post entries/{still_in}/add-on/", "lobby:add_on paused", {}, "player who is in"),
    _same("post entries/{knockout_entry}/add-on/", DESK + "add_on paused knockout_entry", {}, refused=True),
    _same("post tournaments/{paused}/deal/", DESK + "deal paused", {"method": "chips"}),
    _same("post tournaments/{running}/deal/", DESK + "deal running", {"method": "icm"}, refused=True),
    _same("post entries/{seated}/reseat/", DESK + "move_player running seated", {"table": "{smaller_table}"}),
    _same("post entries/{carrier}/reseat/", MOVE_WITH_CHIPS, {"table": "{real_target}", "chips": 130}),
    _same("post entries/{carrier}/reseat/", MOVE_WITH_CHIPS, {"table": "{real_target}"}, refused=True),
    _same("post entries/{loser}/eliminate/", "lobby:eliminate loser", {"taken_by": "{taker}"}),
    _same("post entries/{loser}/eliminate/", "lobby:eliminate loser", {"taken_by": "{loser}"}, refused=True),
    Twin(
        "post entries/{seated}/swap/",
        {"other": "{other_seated}"},
        _night("swap_chairs running seated?other={other_seated}"),
    ),
    _same("post entries/{latecomer}/seat/", DESK + "seat_latecomer running latecomer", {}),
    _same("post entries/{seated}/seat/", DESK + "seat_latecomer running seated", {}, refused=True),
    _same("post entries/{seated}/strike-out/", DESK + "strike_out running seated", {}),
    _same("post entries/{real_entry}/strike-out/", DESK + "strike_out real real_entry", {}, refused=True),
    # At the table
    _same("post tables/{table}/values/", "tables:value table", {"lock": "a" * 64}, "player"),
    _same("post tables/{table}/come-back/", "tables:back table", {}, "player"),
    _same(
        "post tables/{table}/moves/",
        "tables:move table",
        {"move": "bet", "amount": 20, "version": "{version}"},
        "player to act",
    ),
    _same(
        "post tables/{table}/moves/",
        "tables:move table",
        {"move": "fold", "version": "{version}"},
        "player to act",
        True,
    ),
    # Club chips
    _order("issue"),
    _order("take_back"),
    _order("take_back", amount=10**6, refused=True),
    _order("move", payer="{twin}"),
    _order("move", payer="{idle}", refused=True),
    _same("post ledger/postings/{gift}/reverse/", "treasury:reverse gift", {"reason": "A slip"}, "treasurer"),
    _same("post tournaments/{finished}/payouts/", "payouts:pay finished", {}, "treasurer"),
    Twin(
        "post tournaments/{finished}/payouts/",
        {"entries": ["{winner}"]},
        Act("payouts:pay_one finished winner"),
        "treasurer",
    ),
    # Disputes
    _same(
        "post disputes/",
        "admin:disputes_dispute_open finished",
        {"entry": "{winner}", "complaint": "Miscounted"},
    ),
    Twin(
        "post disputes/",
        {"entry": "{own_result}", "hand": "{hand}"},
        Act("lobby:dispute_hand hand"),
        "player",
    ),
    _same(
        "post disputes/{dispute}/withdraw/",
        "lobby:withdraw_dispute dispute",
        {},
        "player",
        page="lobby:my_disputes",
    ),
    Twin(
        "put disputes/{dispute}/arbiter/",
        {"player": "{idle}"},
        Act("admin:disputes_dispute_name dispute", {"member": "{idle}"}),
    ),
    Twin(
        "put disputes/{dispute}/arbiter/",
        {"player": "{member}"},
        Act("admin:disputes_dispute_name dispute", {"member": "{member}"}),
        refused=True,
    ),
    Twin(
        "post rulings/",
        {"tournament": "{disputed}", "dispute": "{dispute}", "kind": "void", "reason": "A misdeal"},
        Act("admin:disputes_dispute_rule dispute?kind=void", {"reason": "A misdeal"}),
        "referee",
    ),
    Twin(
        "post rulings/",
        {"tournament": "{finished}", "kind": "penalty", "round": 1, **PENALTY},
        Act("admin:disputes_ruling_new finished?kind=penalty", PENALTY),
        "referee",
    ),
]

PREVIEWS = {
    "post tournaments/{real}/take-back-start/preview/": ("organiser", {}),
    "post tournaments/{coming}/buy-in/preview/": ("organiser", {"buy_in": 70}),
    "post tournaments/{paused}/deal/preview/": ("organiser", {}),
    "post tournaments/{finished}/season/preview/": ("organiser", {"season": None}),
    "post entries/{seated}/swap/preview/": ("organiser", {"other": "{other_seated}"}),
    "post entries/{latecomer}/seat/preview/": ("organiser", {}),
    "post entries/{seated}/strike-out/preview/": ("organiser", {}),
    "post rulings/preview/": (
        "referee",
        {"tournament": "{finished}", "kind": "penalty", "entry": "{winner}", "amount": 5},
    ),
}
"""Sent by POST for the sake of a body. They write nothing."""
