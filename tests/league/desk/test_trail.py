import pytest
from django.urls import reverse

from league.audit.trail import record
from league.ledger.models import Reason
from league.ledger.treasury import ChipOrder, post_order
from league.players.club import change_club
from league.players.members import add_player, change_player
from tests.nights import make_night
from tournaments.events.organiser_actions import cancel


@pytest.fixture
def petr(organiser, treasurer):
    petr = add_player("Ёлкин Пётр", by=organiser)
    post_order(ChipOrder(Reason.ISSUE, [petr], 50, "За помощь (50%)"), key="help", by=treasurer)
    cancel(make_night(0, name="Зимний кубок"), by=organiser, reason="Snow")
    return petr


def found(desk, **asked):
    return [act.entry.act for act in desk.get(reverse("trail:list"), asked).context["acts"]]


def test_acts_are_found_by_who_what_when_and_why(desk, petr, treasurer):
    assert found(desk, q="елкин") == ["Issued chips", "Added a player"]
    assert found(desk, q="ПОМОЩЬ (50%") == found(desk, who=treasurer.pk) == ["Issued chips"]
    assert found(desk, q="зимний organiser") == found(desk, q="snow") == ["Cancelled a tournament"]
    assert found(desk, what="Added a player", since="2001-01-01") == ["Added a player"]
    assert found(desk, until="2001-01-01") == found(desk, q=".*") == found(desk, q="\\ [ ß İ") == []


def test_acts_are_read_and_found_in_the_readers_language(desk, petr):
    desk.cookies["django_language"] = "ru"
    assert found(desk, q="выданы") == ["Issued chips"]


def test_names_are_those_of_today(desk, petr):
    change_player(petr, name="Former member", by=None)
    change_club(by=None, pay_automatically=True)
    for text in (desk.get(reverse("trail:list")).text, desk.get(reverse("trail:export", args=["csv"])).text):
        assert ("Players: Former member" in text, "Ёлкин" in text) == (True, False)
        assert "pay prizes automatically → yes" in text


def test_an_act_on_an_entry_is_found_by_its_player_and_its_tournament(desk, petr, organiser):
    entry = make_night([petr], name="Spring cup").entries.get()
    record(organiser, "Sample act", entry)
    assert found(desk, q="елкин spring", what="Sample act") == ["Sample act"]
    assert found(desk, q="елкин зимний", what="Sample act") == []


def test_figures_are_grouped_as_on_other_pages(desk, petr, organiser):
    record(organiser, "Sample act", petr, chips=11500, points={petr.pk: -2000})
    text = desk.get(reverse("trail:list")).text
    assert "Chips: 11,500" in text and "Ёлкин Пётр (−2,000)" in text
