from datetime import date

from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from league.ledger.opening_balances import give_opening_chips
from league.players.labels import relabel
from league.players.members import add_player, add_practice_player
from league.players.models import User
from league.seasons.lifecycle import close_season, save_season
from tests.league.seasons.past import member, night
from tests.nights import make_night
from tournaments.lobby.charts import line_chart


def public_pages(season, player, played):
    return [
        *(reverse(f"lobby:{name}") for name in ("home", "season", "archive", "players", "ratings")),
        *(
            reverse(f"lobby:{name}", args=[player.pk])
            for name in ("player", "player_results", "player_rivals")
        ),
        reverse("lobby:season_nights", args=[season.pk]),
        reverse("lobby:season_working", args=[season.pk, player.pk]),
        reverse("lobby:past_night", args=[played.pk]),
    ]


def test_pages_take_no_more_queries_for_more_rows(client, season):
    def queries(played):
        with CaptureQueriesContext(connection) as made:
            assert {client.get(url).status_code for url in public_pages(season, member("A"), played)} == {200}
        return len(made)

    few = queries(night(season, 1, A=1, B=2))
    night(season, 2, "seka", A=1, C=2, D=3)
    assert queries(night(season, 3, A=1, B=2, C=3, D=4, E=5, F=6)) == few


def test_visitors_see_names_as_text_and_no_contact_or_hidden_name(client, club, season):
    player = add_player("Secret", nickname="<b>Ace</b>", email="a@example.org", phone="+79001112233", by=None)
    played = night(season, 1, Secret=1, B=2)
    club.nicknames_only = True
    club.save()
    relabel(club)
    for url in public_pages(season, player, played):
        page = client.get(url).text
        assert "&lt;b&gt;Ace" in page
        assert not [
            word
            for word in ("<b>Ace", "Secret", "example.org", "9001112233", player.link_token)
            if word in page
        ]
    assert not client.get(reverse("lobby:players"), {"q": "secret"}).context["rows"]


def test_search_ignores_case_and_yo_and_guests_have_no_page(client, club):
    member("Пётр"), member("Анна")
    assert [row[0].name for row in client.get(reverse("lobby:players"), {"q": "ПЕТР"}).context["rows"]] == [
        "Пётр"
    ]
    assert client.get(reverse("lobby:player", args=[add_practice_player("Guest").pk])).status_code == 404


def test_a_total_opens_into_its_working(client, season):
    season.best_results = 1
    save_season(season, by=None)
    night(season, 1, A=2, B=1)
    night(season, 2, A=1, B=2, C=3)
    url = reverse("lobby:season_working", args=[season.pk, member("A").pk])
    assert f'<a href="{url}">3.00</a>' in client.get(reverse("lobby:season")).text
    assert '<s>1.00</s><span class="aside">does not count' in client.get(url).text


def test_the_archive_and_the_players_page_name_the_champion(client, season):
    night(season, 1, A=1, B=2)
    pages = [
        reverse("lobby:archive"),
        reverse("lobby:season"),
        reverse("lobby:player", args=[member("A").pk]),
    ]
    assert not any("Champion" in client.get(url).text for url in pages)
    close_season(season, by=None)
    assert all("Champion" in client.get(url).text for url in pages)


def test_only_a_players_own_page_shows_their_balance_and_next_tournament(client, season):
    own, other = member("A"), member("B")
    give_opening_chips({own.pk: 731, other.pk: 731}, by=None)
    make_night([own, other], name="Friday Bank")
    client.force_login(User.objects.create_user("a", player=own))
    mine, theirs = (client.get(reverse("lobby:player", args=[player.pk])).text for player in (own, other))
    assert all(words in mine and words not in theirs for words in (">731<", "Friday Bank"))


def test_the_final_and_the_prizes_are_set_up_at_the_desk(client, season, organiser):
    night(season, 1, A=1, B=2, C=3)
    final = make_night([])
    client.force_login(organiser)
    url = reverse(
        "seasons:final", args=[season.pk], query={"tournament": final.pk, "top": 2, "alternates": 1}
    )
    assert "Enter the finalists" in client.get(url).text
    client.post(url, {"confirmed": "yes"})
    assert (final.entries.count(), final.entries.active().count()) == (3, 2)

    prizes = reverse("seasons:prizes", args=[season.pk])
    assert "add up to 90" in client.post(prizes, {"fee_share": 50, "shares": "60/30"}).text
    client.post(prizes, {"fee_share": 50, "shares": "60/40"})
    assert season.pool.shares == "60/40"


def test_a_chart_spans_its_values_with_round_numbers():
    chart = line_chart([date(2025, 3, 1), date(2025, 3, 8)], [("A", [0, 5, 35])])
    assert [value for _height, value in chart.grid] == [0, 10, 20, 30, 40]
    assert chart.curves[0].path == "0.00,100.00 50.00,87.50 100.00,12.50"
    assert line_chart([date(2025, 3, 1)], [("A", [0, 0])]).grid == [("100.00", 0), ("0.00", 1)]
