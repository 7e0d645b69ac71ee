from datetime import UTC, datetime

import pytest
from django.contrib.messages import get_messages
from django.urls import reverse
from django.utils import timezone

from league.membership.teams import add_team
from tests.tournaments.lobby.evening import schedule_for
from tournaments.desk.forms.tournament import TournamentForm
from tournaments.events.models import Tournament
from tournaments.events.organiser_actions import start_now
from tournaments.events.scheduling import SETTINGS

ADD = "/admin/events/tournament/add/"


@pytest.fixture
def send(client, organiser):
    """Open the form, change some fields as a user would, and send it."""
    client.force_login(organiser)

    @timezone.override("Europe/Berlin")
    def send(address=ADD, **typed):
        data = {}
        for field in client.get(address).context["form"]:
            if field.name == "tie_breaks":
                data |= {f"tie_breaks_{n}": name for n, name in enumerate(field.value() or [])}
            elif field.widget_type == "checkbox":
                data |= {field.name: "on"} if field.value() else {}
            else:
                data[field.name] = (
                    "" if field.value() is None else field.field.widget.format_value(field.value())
                )
        return client.post(address, {name: value or "" for name, value in data.items()} | typed)

    return send


def test_the_form_as_it_opens_schedules_a_usual_night(send):
    answer = send(starts_at="2027-03-26T19:00")
    made = Tournament.objects.get()
    assert answer.url == reverse("admin:events_tournament_enter", args=[made.pk])
    assert (made.name, made.game, made.table_size) == ("Bank, 26 March", "bank", 4)
    assert made.preset == "bank_goes_round"
    assert (made.starts_at, made.self_entry) == (datetime(2027, 3, 26, 18, tzinfo=UTC), True)
    assert made.season is not None


def test_every_setting_is_on_the_form_but_those_of_the_structure_editor(client, organiser, scheduled):
    add_team("Owls", by=None)
    client.force_login(organiser)
    page = client.get(ADD).text
    own_fields = {"preset": "bank_preset", "house_rules": "seka_rule_ante", "tie_breaks": "tie_breaks_0"}
    assert [name for name in SETTINGS if f'name="{own_fields.get(name, name)}"' not in page] == [
        "division",  # Offered once a season has divisions.
        "level_lengths",
        "breaks",
    ]
    assert "the bank loses on average" in page


@pytest.mark.parametrize(
    ("typed", "utc"),
    [
        ("2026-10-25T02:30", datetime(2026, 10, 25, 0, 30, tzinfo=UTC)),
        ("2027-03-28T02:30", datetime(2027, 3, 28, 1, 30, tzinfo=UTC)),
    ],
    ids=["twice, so the first", "skipped, so half past three"],
)
def test_a_start_at_a_clock_change_follows_the_rule_book(send, typed, utc):
    send(starts_at=typed)
    assert Tournament.objects.get().starts_at == utc


@pytest.mark.parametrize(
    ("typed", "field"),
    [
        ({"table_size": "5"}, "table_size"),
        ({"table_size": "9" * 30}, "table_size"),
        ({"round_count": "0"}, "round_count"),
        ({"starts_at": "0001-01-01T00:00"}, "starts_at"),
        ({"starts_at": "2027-02-30T19:00"}, "starts_at"),
        ({"format": "knockout"}, "bank_preset"),
        ({"format": "knockout", "bank_preset": "stake_first", "final_table": "4"}, "final_table"),
        ({"shares": "50/30"}, "shares"),
        ({"buy_in": "-5"}, "buy_in"),
        ({"buy_in": "2.5"}, "buy_in"),
        ({"added_chips": "9" * 30}, "added_chips"),
        ({"buy_in": "10", "fee": "11"}, "fee"),
        ({"format": "knockout", "levels": "10, twenty"}, "levels"),
        ({"bank_rule_min_stake": "0"}, "bank_rule_min_stake"),
        ({"tie_breaks_0": "best_round", "tie_breaks_2": "best_round"}, "tie_breaks"),
        ({"game": "poker"}, "game"),
    ],
)
def test_an_impossible_tournament_is_refused_beside_the_field_and_the_typing_kept(send, typed, field):
    answer = send(name="Spring cup", **typed)
    assert list(answer.context["form"].errors) == [field]
    assert f'id="id_{field}_error"' in answer.text
    assert 'value="Spring cup"' in answer.text
    assert not Tournament.objects.exists()


def test_house_rules_that_clash_open_their_group_with_the_reason(send):
    answer = send(bank_rule_min_stake="500")
    assert 'data-game="bank" open' in answer.text
    assert "must be at least the smallest, which is 500" in answer.text


def test_house_rules_lie_on_top_of_the_preset_and_the_other_games_are_ignored(send):
    send(
        game="seka",
        seka_preset="quick",
        seka_rule_deck="36",
        seka_rule_joker="False",
        bank_rule_min_stake="x",
    )
    expected = {"dark": False, "max_raises": 2, "tie": "split", "deck": 36, "joker": False}
    assert Tournament.objects.get().rules == expected


def test_saving_the_form_untouched_changes_nothing(send, members):
    tournament = schedule_for(
        members,
        game="seka",
        preset="quick",
        house_rules={"joker": False, "deck": 52, "max_svaras": 0},
        tie_breaks=["best_round", "table_wins"],
        levels=[10, 20],
        starts_at=datetime(2027, 7, 1, 17, tzinfo=UTC),
    )
    before = Tournament.objects.values(*SETTINGS).get()
    assert send(reverse("admin:events_tournament_change", args=[tournament.pk])).status_code == 302
    assert Tournament.objects.values(*SETTINGS).get() == before


def test_once_play_has_started_the_rules_are_out_of_reach(send, scheduled):
    start_now(scheduled, by=None)
    send(reverse("admin:events_tournament_change", args=[scheduled.pk]), name="Renamed", table_size="2")
    scheduled.refresh_from_db()
    assert (scheduled.name, scheduled.table_size) == ("Renamed", 4)
    assert "game" not in TournamentForm(tournament=scheduled).fields


def test_settings_that_do_not_apply_cannot_hold_the_form_up_and_are_named(send):
    left_over = {"round_count": "", "hands_per_round": "many", "scoring": "place", "seka_rule_ante": "5"}
    answer = send(format="knockout", bank_preset="stake_first", levels="10, 20", **left_over)
    assert Tournament.objects.get().levels == [10, 20]
    said = [str(message) for message in get_messages(answer.wsgi_request)]
    assert said[-1].endswith("were left out: Hands in a round; Scoring; Ante.")


def test_a_name_that_the_form_gave_follows_a_change_in_the_form(send):
    send(starts_at="2028-01-05T19:00")
    address = reverse("admin:events_tournament_change", args=[Tournament.objects.get().pk])
    send(address, game="seka", starts_at="2028-01-07T19:00")
    assert Tournament.objects.get().name == "Seka, 7 January"


def test_a_knockout_can_be_scheduled_with_real_cards(send):
    send(starts_at="2027-03-26T19:00", format="knockout", bank_preset="stake_first", real_cards="on")
    assert Tournament.objects.get().reports_eliminations
