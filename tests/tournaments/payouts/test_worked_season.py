"""A season of two divisions and four teams, against figures worked out on paper.

Place k of n gives n − k + 1 points. Two go up and two go down. A team scores its best two players.

    night        for     places                                     points
    1            all     Ann Eve Bob Fay Cy Gus Dee Hal             8 7 6 5 4 3 2 1
    2            First   Bob Ann Dee Cy                             4 3 2 1
    3            Second  Eve Gus Hal Fay                            4 3 2 1
      Eve is moved up by hand, so night 3 stops counting for her. Bob leaves Blue for Red.
    4            all     Hal* Bob Fay Gus Ann=Eve Ivy Cy Dee        9 8 7 6 4½ 4½ 3 2 1
      Ivy is new. Hal* is a second record of Hal, and is merged into the first.
    5            Second  Hal Gus Fay Ivy                            4 3 2 1
    5, on appeal Second  Gus Fay Hal Ivy                            4 3 2 1
"""

from datetime import timedelta
from decimal import Decimal

from django.utils import timezone

from league.ledger.accounts import club_balance
from league.ledger.verify import verify
from league.membership.merging import merge
from league.membership.teams import add_team, set_team
from league.players.members import add_player
from league.seasons.divisions.editing import place_players, set_divisions
from league.seasons.divisions.lineup import Lineup
from league.seasons.divisions.zones import division_tables
from league.seasons.lifecycle import reopen_season, save_season
from league.seasons.models import Division, Season
from league.seasons.past_nights import PastNight, save_past_night
from league.seasons.results import Finish
from league.seasons.team_table import season_team_standings
from tests.nights import play_until, start_night, unclosed_tables
from tournaments.disputes.drafts import RulingDraft
from tournaments.disputes.rulings import preview, rule
from tournaments.events.real_cards import confirm_round, submit_result
from tournaments.payouts.season_closing import close_with_moves
from tournaments.payouts.season_prizes import pay_season_prizes, set_season_pool
from tournaments.payouts.settlement import settle

TEAMS = {"Red": "Ann Eve", "Blue": "Bob Fay Ivy", "Green": "Cy Gus", "Gold": "Dee Hal Hal*"}


def tables(season):
    """Each line is a place, a name, points, the next division and why."""
    season.refresh_from_db()
    return [
        [(m.line.place, m.line.player.name, m.line.points, m.target.name, m.reason) for m in table.moves]
        for table in division_tables(season)
    ]


def team_table(season):
    return [(row.place, row.team.name, row.total) for row in season_team_standings(season)]


def test_a_season_of_two_divisions_and_four_teams_equals_the_figures_on_paper(club, organiser, referee):
    first_day = timezone.localdate() - timedelta(days=30)
    season = save_season(Season(name="Season 7", starts_on=first_day, team_best=2), by=organiser)
    first, second = Division(name="First", going_down=2, prize_share=60), Division(name="Second", going_up=2)
    second.prize_share = 40
    set_divisions(season, [first, second], by=organiser)
    set_season_pool(season, added_chips=1001, fee_share=Decimal(0), shares="70/30", by=organiser)
    who, teams = {}, {name: add_team(name, by=organiser) for name in TEAMS}
    for team, names in TEAMS.items():
        for name in names.split():
            who[name] = add_player(name, by=organiser)
            set_team(who[name], teams[team], by=organiser)
    place_players(season, {who[name].pk: 1 for name in ("Ann", "Bob", "Cy", "Dee")}, by=organiser)

    def night(day, division, names, places=range(1, 10)):
        finishes = [Finish(who[name].pk, place) for name, place in zip(names.split(), places, strict=False)]
        played = PastNight(first_day + timedelta(days=day), "bank", finishes, season, division=division)
        save_past_night(played, by=organiser)

    night(1, None, "Ann Eve Bob Fay Cy Gus Dee Hal")
    night(2, 1, "Bob Ann Dee Cy")
    night(3, 2, "Eve Gus Hal Fay")
    assert tables(season)[1][0][:3] == (1, "Eve", 7 + 4)
    place_players(season, {who["Eve"].pk: 1}, by=organiser)
    set_team(who["Bob"], teams["Red"], by=organiser)
    night(4, None, "Hal* Bob Fay Gus Ann Eve Ivy Cy Dee", [1, 2, 3, 4, 5, 5, 7, 8, 9])
    merge(who["Hal"], who.pop("Hal*"), by=organiser)
    chips = {"Hal": 130, "Gus": 120, "Fay": 110, "Ivy": 40}
    last = start_night(
        [who[name] for name in chips],
        division=2,
        real_cards=True,
        round_count=1,
        starting_chips=100,
        table_size=4,
    )
    entry = {one.player.name: one for one in last.entries.all()}
    submit_result(unclosed_tables(last)[0], {entry[name].pk: count for name, count in chips.items()}, by=None)
    confirm_round(last, by=None)
    play_until(last)
    settle(last.pk)

    top = [
        (1, "Bob", 18, "First", ""),  # 6 + 4 + 8
        (2, "Ann", 15.5, "First", ""),  # 8 + 3 + 4½
        (3, "Eve", 11.5, "First", ""),  # 7 + 4½
        (4, "Cy", 7, "Second", ""),  # 4 + 1 + 2
        (5, "Dee", 5, "Second", ""),  # 2 + 2 + 1
    ]
    tied = [
        (1, "Hal", 16, "First", ""),  # 1 + 2 + 9 + 4
        (2, "Fay", 15, "Second", "lost_tie"),  # 5 + 1 + 7 + 2, from places 3, 3, 4, 4
        (2, "Gus", 15, "First", "won_tie"),  # 3 + 3 + 6 + 3, from places 2, 2, 4, 6
        (4, "Ivy", 4, "Second", ""),  # 3 + 1
    ]
    teams_before = [
        (1, "Red", 27),  # Ann 15½ + Eve 11½; Bob's 8 from night 4 is only third best
        (2, "Blue", 25),  # Fay 15 + Bob's 6 + 4 from before he left
        (3, "Green", 22),  # Gus 15 + Cy 7
        (4, "Gold", 21),  # Hal 16 + Dee 5
    ]
    assert (tables(season), team_table(season)) == ([top, tied], teams_before)

    def in_the_first(one):
        return {name for name, player in who.items() if Lineup(one).number_of(player.pk) == 1}

    def prizes():
        pay_season_prizes(season, by=None)
        return {name: chips for name, player in who.items() if (chips := club_balance(player.pk))}

    following = close_with_moves(season, by=organiser, changes={who["Cy"].pk: 1})
    top[3] = (4, "Cy", 7, "First", "by_hand")
    assert (following.name, in_the_first(following)) == (
        "Season 8",
        {"Ann", "Bob", "Cy", "Eve", "Gus", "Hal"},
    )
    # 60% of 1,001 is 600.6, and First gets the odd chip. 70% of 601 is 420.7. Fay and Gus share 30% of 400.
    assert prizes() == {"Bob": 421, "Ann": 180, "Hal": 280, "Fay": 60, "Gus": 60}

    # Hal's 130 becomes 105, which is third. The closed season stays as it was.
    draft = RulingDraft("penalty", entry=entry["Hal"], amount=25)
    rule(last, draft, reason="Late", by=referee, previewed=preview(last, draft, by=referee).fingerprint)
    assert (tables(season), team_table(season)) == ([top, tied], teams_before)

    place_players(following, {who["Ann"].pk: 2}, by=organiser)
    reopen_season(season, reason="A late ruling", by=organiser)
    assert close_with_moves(season, by=organiser) == following

    ruled = [
        (1, "Fay", 16, "First", ""),  # 5 + 1 + 7 + 3
        (1, "Gus", 16, "First", ""),  # 3 + 3 + 6 + 4
        (3, "Hal", 14, "Second", ""),  # 1 + 2 + 9 + 2
        (4, "Ivy", 4, "Second", ""),
    ]
    assert tables(season) == [top, ruled]
    # 15½ + 11½, 16 + 10, 16 + 7 and 14 + 5.
    assert team_table(season) == [(1, "Red", 27), (2, "Blue", 26), (3, "Green", 23), (4, "Gold", 19)]
    # Fay takes Hal's place. Both of the organiser's own decisions, on Cy and on Ann, stand.
    assert (Season.objects.count(), in_the_first(following)) == (2, {"Bob", "Cy", "Eve", "Fay", "Gus"})
    assert prizes() == {"Bob": 421, "Ann": 180, "Fay": 200, "Gus": 200}
    assert not verify().problems
