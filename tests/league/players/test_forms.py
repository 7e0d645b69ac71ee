import pytest
from django import forms
from django.test.html import parse_html

from league.players.forms import LongSelect


@pytest.mark.parametrize("value", [None, "", 1, "1200", "gone"])
def test_a_long_list_is_drawn_as_django_draws_it(value):
    choices = [("", "—"), (1, '<b>Анна</b> & "Сова"'), (1200, "Ben")]
    attrs = {"id": "id_player", "required": True}
    ours, djangos = (
        kind(choices=choices).render("player", value, attrs) for kind in (LongSelect, forms.Select)
    )
    assert parse_html(ours) == parse_html(djangos)
