"""Nights that release 0.1.0 scores otherwise than later ones do. `kept/scoring-0.1.0/` was made with it:

results = play(), saved as expected.json; then `trikon backup club.trikon`.
"""

from league.ledger.accounts import club_balance
from league.ledger.opening_balances import give_opening_chips
from league.seasons.lifecycle import close_season
from league.seasons.models import Figures, Season
from tests.nights import PLAYER_LOSES, deal_next, make_players, play_until, start_night, unclosed_tables
from tests.nights import play as make_moves
from tests.tournaments.disputes.cases import TwoTables, ruled
from tournaments.events.entries import withdraw
from tournaments.events.models import Tournament
from tournaments.events.organiser_actions import start_now
from tournaments.events.real_cards import confirm_round, submit_result
from tournaments.payouts.prizes import outcome
from tournaments.payouts.season_prizes import pay_season_prizes, season_prizes, set_season_pool
from tournaments.payouts.settlement import pay, settle


def paying(count):
    players = make_players(count)
    give_opening_chips({player.pk: 100 for player in players}, by=None)
    return players


def count_chips(night, chips):
    """End a real-cards round, with each player's winnings in order of entry."""
    won = dict(zip(night.entries.in_order().values_list("pk", flat=True), chips, strict=True))
    for table in unclosed_tables(night):
        seated = table.round_entries.values_list("entry_id", flat=True)
        submit_result(table, {pk: night.starting_chips + won[pk] for pk in seated}, by=None, reason="Sample")
    confirm_round(night, by=None)
    night.refresh_from_db()
    if not night.is_over:
        start_now(night, by=None)
    settle(night.pk)


def three_level(**settings):
    """Three end level. At shared tables the second leads the three, though they lost to the first."""
    night = start_night(
        paying(4), real_cards=True, table_size=2, buy_in=100, tie_breaks=["shared_tables"], **settings
    )
    first, second, third, fourth = entries = list(night.entries.in_order())
    wins = {(first, second): 10, (second, third): 50, (third, first): 20}
    wins |= {(first, fourth): 20, (second, fourth): -30, (third, fourth): 40}
    wins |= {(b, a): -chips for (a, b), chips in wins.items()}
    for _round in range(3):
        pairs = [[one.entry for one in table.round_entries.all()] for table in unclosed_tables(night)]
        opponent = {a: b for pair in pairs for a, b in (pair, pair[::-1])}
        count_chips(night, [wins[entry, opponent[entry]] for entry in entries])
    return night, entries


def with_a_leaver(**settings):
    """`TwoTables` with two hands each: the winner `a` leaves after the first, and `c` and `d` draw."""
    case = TwoTables(finish=False, hands_per_round=2, **settings)
    withdraw(case.a, by=None)
    deal_next(case.night)
    make_moves(*unclosed_tables(case.night), "pass")
    deal_next(case.night)
    settle(case.night.pk)
    return case


def all_drawn(**settings):
    """By place: three draw the first hand, and the first of them leaves. The other two draw again."""
    night = start_night(paying(3), scoring="place", round_count=1, hands_per_round=2, buy_in=100, **settings)
    make_moves(*unclosed_tables(night), "pass", "pass")
    withdraw(night.entries.in_order().first(), by=None)
    deal_next(night)
    make_moves(*unclosed_tables(night), "pass")
    deal_next(night)
    settle(night.pk)
    return night


def with_a_final(**settings):
    """The first two play the final, and the first wins it by 20 chips each way."""
    night = start_night(paying(4), real_cards=True, round_count=1, final_table=2, buy_in=100, **settings)
    count_chips(night, [30, 10, -10, -30])
    count_chips(night, [20, -20, 0, 0])
    return night, list(night.entries.in_order())


def with_a_bye(**settings):
    """Three play one round at a table of two, where the banker wins 40."""
    usual = {"table_size": 2, "round_count": 1, "hands_per_round": 1, "buy_in": 100}
    night = start_night(paying(3), PLAYER_LOSES, **usual | settings)
    make_moves(*unclosed_tables(night), "bet 40", "stand")
    deal_next(night)
    settle(night.pk)
    return night


def play():
    case = TwoTables(name="disqualified", fee=10)
    case.rule("disqualify", entry=case.b)
    season = case.night.season
    night, entries = three_level(name="tie-break", shares="50/30/20")
    ruled(night, "disqualify", entry=entries[2])
    case = with_a_leaver(name="leaver's penalty by place", scoring="place")
    case.rule("penalty", entry=case.a, amount=30, round=case.round)
    case = with_a_leaver(name="penalty and the absence score")
    case.rule("penalty", entry=case.d, amount=500, round=case.round)
    case.rule("undo", undoes=case.rule("penalty", entry=case.a, amount=70, round=case.round))
    case.rule("penalty", entry=case.a, amount=5, round=case.round)
    case = with_a_leaver(name="move and the absence score")
    case.rule("move", entry=case.b, receiver=case.a, amount=100, round=case.round)
    all_drawn(name="absence by place")
    night, entries = with_a_final(name="finalist's penalty")
    ruled(night, "penalty", entry=entries[0], amount=50)
    case = TwoTables(name="void")
    case.rule("void", hand=case.hand)
    with_a_bye(name="bye")
    night = start_night(paying(4), name="knockout", format="knockout", game="seka", buy_in=100, level_hands=1)
    play_until(night)
    ruled(night, "disqualify", entry=night.entries.order_by("out_order").exclude(out_order=None).first())
    for night in Tournament.objects.all():
        pay(night, by=None)
    set_season_pool(season, fee_share=100, by=None)
    close_season(season, by=None)
    pay_season_prizes(season, by=None)
    with_a_bye(name="in play", round_count=2, break_seconds=3600)
    return results()


def results():
    """All but the ratings, as plain values."""
    found = {}
    for night in Tournament.objects.filter(status="finished"):
        figures = Figures.objects.filter(night__tournament=night).order_by("player")
        found[night.name] = {
            "lines": [
                [
                    x.entry.pk,
                    x.standing.place,
                    str(x.standing.score),
                    x.prize,
                    club_balance(x.entry.player_id),
                ]
                for x in outcome(night).lines
            ],
            "figures": [one.counts for one in figures],
        }
    found["seasons"] = [
        [
            [[line.player_id, line.place, line.total] for line in season.lines.order_by("player")],
            [[prize.player.pk, prize.amount, prize.paid] for prize in season_prizes(season).prizes],
        ]
        for season in Season.objects.order_by("pk")
    ]
    return found
