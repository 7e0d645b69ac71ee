"""The staff's and the players' jobs, through the API alone. Every answer is also held to the schema."""

from games.record import read_record, replay
from league.audit.models import AuditEntry
from league.players.club import change_club
from league.players.members import add_player, add_practice_player
from league.players.models import Player
from tests.nights import (
    PLAYER_LOSES,
    make_night,
    make_players,
    play,
    start_night,
    table_of,
    to_act,
)
from tests.tournaments.api.callers import Caller
from tests.tournaments.disputes.cases import TwoTables

FORBIDDEN, NOT_FOUND = (403, "forbidden"), (404, "not_found")


def test_the_organiser_keeps_members_and_seasons(organiser, referee):
    desk = Caller(organiser)
    change_club(welcome_chips=50, by=None)
    anna = desk.post("players/", {"name": "Anna", "phone": "+7 900 555 01 99"})
    membership = f"players/{anna['id']}/membership/"
    desk.ok("patch", membership, {"nickname": "Ace"})
    assert {"nickname": "Ace", "phone": "+7 900 555 01 99"}.items() <= Caller(referee).get(membership).items()
    assert Caller(referee).refusal("patch", membership, {"retired": True}) == FORBIDDEN
    assert Caller(Player.objects.get()).get("me/")["balance"] == 50

    season = desk.post("seasons/", {"name": "Winter", "scheme": "fixed_table", "place_points": "10/7"})
    path = f"seasons/{season['id']}/"
    assert desk.ok("patch", path, {"best_results": 3}) == season | {"best_results": 3}
    assert desk.post(path + "close/")["closed_at"] and desk.rows("seasons/?open=true") == []
    assert desk.refusal("patch", path, {"name": "Spring"}) == (409, "season_closed")
    assert desk.post(path + "reopen/", {"reason": "Too soon"})["closed_at"] is None


def test_the_organiser_runs_a_night(clock, organiser, referee):
    desk, players = Caller(organiser), make_players(5)
    settings = {"name": "Night", "game": "bank", "starts_at": "2027-01-16T19:00", "round_minutes": 20}
    night = desk.post("tournaments/", settings | {"table_size": 3, "season": None, "weight": 1.5})
    assert (night["starts_at"], night["season"], night["weight"]) == ("2027-01-16T19:00:00+01:00", None, 1.5)
    path = f"tournaments/{night['id']}/"
    assert desk.ok("patch", path, {"table_size": 4}) == night | {"table_size": 4}
    assert desk.post(path + "copies/", {"starts_at": "2027-01-23T18:00Z"})["round_minutes"] == 20
    assert [row["id"] for row in desk.rows("tournaments/?starts_before=2027-01-20T00:00")] == [night["id"]]
    entries = [desk.post("entries/", {"tournament": night["id"], "player": one.pk}) for one in players]
    assert desk.post(f"entries/{entries[0]['id']}/check-in/")["checked_in"] is True
    desk.ok("put", path + "rounds/2/start-time/", {"starts_at": "2027-01-16T21:00"})

    assert Caller(referee).refusal("post", path + "start/") == FORBIDDEN
    started = desk.post(path + "start/")
    assert (started["status"], started["field_size"]) == ("running", 5)
    assert started["round_ends_at"] == "2027-01-15T19:20:00+01:00"
    assert desk.post(path + "add-time/", {"minutes": 5})["round_ends_at"] == "2027-01-15T19:25:00+01:00"
    assert desk.refusal("patch", path, {"starting_chips": 500}) == (400, "invalid")
    first, second = desk.rows(path + "rounds/")[0]["tables"]
    assert sorted(len(table["seats"]) for table in (first, second)) == [2, 3]
    (mover,) = desk.rows(f"entries/?player={first['seats'][0]['player']['id']}")
    desk.post(f"entries/{mover['id']}/reseat/", {"table": second["id"]})
    for paused in (path, f"tables/{first['id']}/"):
        Caller(referee).post(paused + "pause/")
        assert desk.get(f"tables/{first['id']}/")["paused_at"]
        desk.post(paused + "resume/")
        assert desk.get(f"tables/{first['id']}/")["paused_at"] is None
    desk.ok("put", path + "announcement/", {"text": "Tea"})
    assert Caller().get(path + "announcement/")["text"] == "Tea"
    desk.ok("delete", path + "announcement/")
    assert desk.refusal("get", path + "announcement/") == NOT_FOUND
    assert desk.refusal("post", path + "rounds/2/end/") == (409, "no_round")
    desk.post(path + "rounds/1/end/")
    assert [row["ending"] for row in desk.rows(f"tables/?tournament={night['id']}&round=1")] == [True, True]
    assert desk.post(path + "cancel/", {"reason": "No tea"})["status"] == "cancelled"


def test_the_organiser_starts_and_ends_a_series(clock, organiser):
    desk = Caller(organiser)
    rule = {"name": "Fridays", "first_day": "2027-01-22", "time": "19:00", "weeks_ahead": 3}
    series = desk.post("series/", rule | {"settings": {"game": "seka", "weight": 2}})
    nights = desk.rows("tournaments/?game=seka")
    assert [night["starts_at"][:16] for night in nights[:2]] == ["2027-01-22T19:00", "2027-01-29T19:00"]
    assert desk.post(f"series/{series['id']}/end/") == desk.rows("series/")[0] == series | {"ended": True}
    assert desk.rows("tournaments/?status=scheduled") == []


def test_a_player_enters_and_withdraws_only_themselves(club):
    night, (anna, boris) = make_night(0), make_players(2)
    own, other = Caller(anna), Caller(boris)
    assert other.refusal("post", "entries/", {"tournament": night.pk, "player": anna.pk}) == FORBIDDEN
    path = f"entries/{own.post('entries/', {'tournament': night.pk})['id']}/"
    assert (own.get(path)["checked_in"], other.get(path)["checked_in"]) == (False, None)
    assert other.refusal("post", path + "withdraw/") == FORBIDDEN
    assert own.refusal("post", path + "rebuy/") == (409, "no_rebuy")
    assert own.post(path + "withdraw/")["status"] == "cancelled"
    assert (other.refusal("get", path), other.rows("entries/")) == (NOT_FOUND, [])


def test_a_player_plays_a_hand_and_reads_it_back(organiser):
    table = table_of(start_night(2, PLAYER_LOSES))
    player = Player.objects.get(pk=to_act(table))
    seat, banker = Caller(player), Caller(Player.objects.exclude(pk=player.pk).get())
    path = f"tables/{seat.get('me/')['table']}/"
    bet = {"move": "bet", "amount": 20, "version": seat.get(path)["version"]}
    assert banker.get(path)["hand"]["legal_moves"] == []
    assert banker.refusal("post", path + "moves/", bet) == (409, "not_your_turn")
    assert Caller(organiser).refusal("post", path + "moves/", bet) == (403, "not_seated")
    assert seat.refusal("post", path + "moves/", bet | {"amount": 10**6}) == (400, "illegal_move")
    version = seat.post(path + "moves/", bet)["version"]
    hand = banker.get(path)["hand"]
    assert [one["cards"] for one in hand["seats"]] == [["Td", None], ["Kh", "8s"]]
    assert seat.refusal("get", f"hands/{hand['id']}/") == NOT_FOUND
    seat.post(path + "moves/", {"move": "stand", "version": version})
    seat.post(path + "come-back/")

    (finished,) = Caller().rows(f"hands/?player={player.pk}")
    assert [(one["cards"], one["net"]) for one in finished["seats"]] == [
        (["Td", "9d"], 20),
        (["Kh", "8s"], -20),
    ]
    assert [one["stack"] for one in seat.get(path)["seats"]] == [1020, 980]
    moves = seat.rows(f"hands/{hand['id']}/moves/")
    assert [(move["move"], move["amount"]) for move in moves] == [("bet", 20), ("stand", None)]
    assert [step["pot"] for step in seat.rows(f"hands/{hand['id']}/steps/")][:2] == [0, 20]


def test_two_players_agree_a_real_cards_result_and_the_organiser_confirms_it(organiser):
    night = start_night(2, real_cards=True, round_count=1)
    first, second = night.entries.order_by("pk")
    path, desk = f"tables/{table_of(night).pk}/result/", Caller(organiser)
    result = {"stacks": [{"entry": first.pk, "chips": 1040}, {"entry": second.pk, "chips": 960}]}
    outsider = Caller(make_players(1)[0])
    assert outsider.refusal("post", path, result) == outsider.refusal("get", path) == FORBIDDEN
    assert [Caller(entry.player).post(path, result)["counts"] for entry in (first, second)] == [False, True]
    assert desk.get(path)["difference"] == 0
    assert desk.refusal("post", f"tournaments/{night.pk}/rounds/2/confirm/") == (409, "no_round")
    desk.post(f"tournaments/{night.pk}/rounds/1/confirm/")
    assert [row["score"] for row in desk.rows(f"tournaments/{night.pk}/standings/")] == [40, -40]


def test_the_treasurer_keeps_the_books_and_a_player_reads_only_their_own(treasurer, organiser):
    books, (anna, boris) = Caller(treasurer), make_players(2)
    order = {"kind": "issue", "players": [anna.pk], "amount": 100, "reason": "Sample"}
    assert Caller(organiser).refusal("post", "ledger/postings/", order) == FORBIDDEN
    books.post("ledger/postings/", order)
    move = order | {"kind": "move", "players": [boris.pk], "payer": anna.pk, "amount": 30}
    path = f"ledger/postings/{books.post('ledger/postings/', move)['id']}/"
    reversal = books.post(path + "reverse/", {"reason": "Slip"})
    assert books.get(path)["reversed_by"] == reversal["id"]

    own, statement = Caller(anna), f"players/{anna.pk}/statement/"
    lines = [(line["change"], line["balance"]) for line in own.rows(statement)]
    assert lines == [(100, 100), (-30, 70), (30, 100)]
    assert [line["balance"] for line in own.rows(statement + "?offset=1&limit=1")] == [70]
    assert own.get(f"players/{anna.pk}/balance/") == {"balance": 100}
    for path in (f"players/{boris.pk}/statement/", f"players/{boris.pk}/balance/", "ledger/transfers/"):
        assert own.refusal("get", path) == FORBIDDEN
    (account,) = books.rows(f"ledger/accounts/?player={boris.pk}")
    transfers = books.rows(f"ledger/transfers/?account={account['id']}")
    assert [(row["reason"], row["amount"]) for row in transfers] == [("move", 30), ("reversal", 30)]


def test_a_dispute_holds_a_prize_until_the_referee_rules(organiser, referee, treasurer):
    case, judge, books = TwoTables(), Caller(referee), Caller(treasurer)
    night, loser, outsider = f"tournaments/{case.night.pk}/", Caller(case.b.player), Caller(case.c.player)
    assert [prize["amount"] for prize in Caller().get(night + "prizes/")["prizes"]] == [240, 160]
    withdrawn = loser.post("disputes/", {"entry": case.b.pk, "round": 1})
    assert loser.post(f"disputes/{withdrawn['id']}/withdraw/")["status"] == "withdrawn"
    dispute = loser.post("disputes/", {"entry": case.b.pk, "hand": case.hand.pk, "complaint": "Misdeal"})
    path = f"disputes/{dispute['id']}/"
    assert (outsider.rows("disputes/"), outsider.refusal("get", path)) == ([], NOT_FOUND)
    sheet = books.get(night + "payouts/")
    assert (sheet["payable"], sheet["held"]) == (160, 240)
    assert books.refusal("post", night + "payouts/", {"entries": [case.a.pk]}) == (409, "held")

    for caller in (loser, Caller(organiser)):
        assert caller.refusal("get", path + "hand-record/") == FORBIDDEN
    assert replay(read_record(judge.get(path + "hand-record/")["record"])).stacks == (1040, 960)
    assert AuditEntry.objects.filter(act="Downloaded a hand record", actor_id=referee.pk).count() == 1
    member = make_players(1)[0]
    assert Caller(organiser).ok("put", path + "arbiter/", {"player": member.pk})["arbiter"]["id"] == member.pk
    draft = {"tournament": case.night.pk, "kind": "void", "dispute": dispute["id"]}
    assert loser.refusal("post", "rulings/", draft | {"reason": "Mine"}) == FORBIDDEN
    preview = Caller(member).post("rulings/preview/", draft)
    assert {line["entry"]: line["after"]["prize"] for line in preview["changes"]}[case.c.pk] == 240
    ruling = judge.post("rulings/", draft | {"reason": "Misdeal", "previewed": preview["fingerprint"]})
    assert {line["entry"]: line["amount"] for line in ruling["changes"]} == {case.a.pk: -40, case.b.pk: 40}
    assert [loser.get(f"rulings/{ruling['id']}/")] == Caller(case.a.player).rows("rulings/") == [ruling]
    # It moved the other table's winner up, so they may read it. A member who did not play may not.
    assert (outsider.rows("rulings/"), outsider.get(f"hands/{case.hand.pk}/")["void"]) == ([ruling], True)
    assert Caller(make_players(1)[0]).rows("rulings/") == []
    assert judge.refusal("get", path + "hand-record/") == (409, "not_disputed")

    assert books.refusal("post", night + "payouts/", {"previewed": sheet["fingerprint"]}) == (
        409,
        "stale_preview",
    )
    assert books.post(night + "payouts/") == {"paid": 400}
    assert case.balances() == [80, 80, 240, 0]
    table = f"seasons/{case.night.season_id}/standings/"
    assert [row["points"] for row in Caller().rows(table)] == [4, 2.5, 2.5, 1]
    assert Caller().get(f"{table}{case.c.player_id}/")["results"][0]["place"] == 1
    assert Caller().rows("ratings/?game=bank")[0]["player"]["id"] == case.c.player_id
    banned = judge.post(
        "rulings/", {"tournament": case.night.pk, "kind": "disqualify", "entry": case.d.pk, "reason": "x"}
    )
    assert (banned["entry"], banned["changes"], banned["round"]) == (case.d.pk, [], None)


def test_nicknames_only_keeps_real_names_out_of_answers_and_searches(organiser):
    change_club(nicknames_only=True, by=None)
    add_player("Anna Orlova", nickname="Ace", by=None)
    visitor = Caller()
    assert [row["name"] for row in visitor.rows("players/?search=ACE")] == ["Ace"]
    assert visitor.rows("players/?search=orlova") == []
    assert [row["name"] for row in Caller(organiser).rows("players/?search=orlova")] == ["Ace"]


def test_practice_tables_and_guests_are_in_no_list(treasurer):
    night = start_night(
        [add_practice_player("Guest"), add_practice_player("Bot")], PLAYER_LOSES, kind="practice", season=None
    )
    table, caller = table_of(night), Caller(treasurer)
    play(table, "bet 20", "stand")
    for path in (
        "players",
        "tournaments",
        "entries",
        "tables",
        "hands",
        "ledger/accounts",
        "ledger/transfers",
    ):
        assert caller.rows(f"{path}/") == []
    for path in (f"tournaments/{night.pk}/", f"tables/{table.pk}/", f"hands/{table.last_hand_id}/"):
        assert caller.refusal("get", path) == NOT_FOUND
