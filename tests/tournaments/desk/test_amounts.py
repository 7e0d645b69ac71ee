import pytest
from django.core.exceptions import ValidationError
from django.urls import reverse

from league.formatting import ChipsField
from league.players.club import current_club
from tournaments.desk.forms.fields import LevelsField
from tournaments.desk.forms.tournament import TournamentForm


@pytest.mark.parametrize(
    ("typed", "chips"), [("1,000", 1000), ("1\xa0000", 1000), ("1,234,567", 1234567), (0, 0)]
)
def test_thousands_may_be_grouped(typed, chips):
    assert ChipsField().clean(typed) == chips


@pytest.mark.parametrize("typed", ["2,5", "1,00", "0,500", "1.000", "1000,000"])
def test_a_fraction_is_not_taken_for_thousands(typed):
    with pytest.raises(ValidationError):
        ChipsField().clean(typed)


def test_a_nights_amounts_may_be_grouped(club):
    fields = TournamentForm().fields
    amounts = [
        "starting_chips",
        "buy_in",
        "fee",
        "added_chips",
        "absence_score",
        *(name for name in fields if name.endswith("_rule_ante")),
    ]
    assert [fields[name].clean("1,000") for name in amounts] == [1000] * len(amounts)
    assert [fields[name].widget.attrs["inputmode"] for name in ("fee", "absence_score")] == [
        "numeric",
        "text",
    ]


@pytest.mark.parametrize(
    ("typed", "levels"),
    [("500, 1,000, 1,500", [500, 1000, 1500]), ("1,000", [1000]), ("10,100,200", [10, 100, 200])],
)
def test_a_comma_in_levels_groups_thousands_or_parts_two_levels(typed, levels):
    assert LevelsField().clean(typed) == levels


def test_welcome_chips_may_be_grouped(client, organiser):
    client.force_login(organiser)
    typed = {
        "name": "Club",
        "language": "en",
        "time_zone": "UTC",
        "dispute_hours": 48,
        "welcome_chips": "1,000",
    }
    client.post(reverse("admin:players_club_change", args=[1]), typed)
    assert current_club().welcome_chips == 1000
