import pytest

from league.players.sign_in import login_for
from tests.nights import make_players, start_night, table_of
from tournaments.events.real_cards import confirm_round, result_of, round_entries_at


@pytest.fixture
def table(club):
    return table_of(start_night(2, real_cards=True, round_count=1))


def send(client, table, *stacks, **more):
    typed = {f"chips-{s.entry_id}": stack for s, stack in zip(round_entries_at(table), stacks, strict=True)}
    return client.post(f"/tables/{table.pk}/result/", typed | more, follow=True)


def test_the_second_scorer_is_shown_the_first_and_keeps_what_they_typed(client, referee, treasurer, table):
    client.force_login(referee)
    send(client, table, "1 234", 766)
    client.force_login(treasurer)
    page = send(client, table, 1111, 889)
    assert all(part in page.text for part in ("already sent other chips", "1,234", 'value="1111"'))
    send(client, table, "1,111", 889, replaces=page.context["replaces"])
    assert list(result_of(table).chips.values()) == [1111, 889]
    confirm_round(table.tournament, by=None)
    assert "round is closed" in send(client, table, 1000, 1000).text


@pytest.mark.parametrize("typed", ["1.000", "-5", "1e3", "9" * 5000, "many"], ids=len)
def test_what_is_no_count_of_chips_is_marked(client, referee, table, typed):
    client.force_login(referee)
    assert 'class="field-error"' in send(client, table, typed, 1000, reason="Any").text
    assert result_of(table) is None


def test_only_the_table_and_the_scorers_reach_its_form(client, organiser, table):
    (outsider,) = make_players(1)
    assert "How to sign in" in send(client, table, 1500, 500).text
    client.force_login(login_for(outsider))
    assert "Only a scorer" in send(client, table, 1500, 500).text
    client.force_login(organiser)
    scorers = f"/admin/events/tournament/{table.tournament_id}/scorers/"
    assert "Remove" in client.post(scorers, {"player": outsider.pk}, follow=True).text
    client.force_login(login_for(outsider))
    assert "table 1 counts" in send(client, table, 1500, 500).text
