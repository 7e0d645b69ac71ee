"""Each staff act, done through the form that its page offers: it is in the trail, and it happens once."""

import pytest
from bs4 import BeautifulSoup

from league.audit.models import AuditEntry
from tests.everywhere.acts import ACTS
from tests.everywhere.addresses import path_of
from tests.everywhere.forms import form_for, open_form, whole_database


@pytest.mark.parametrize("act", ACTS, ids=lambda act: act.address.split()[0])
def test_a_staff_act_is_in_the_trail_and_sent_twice_acts_once(things, browser_of, act):
    client = browser_of(act.who)
    target, sent = open_form(client, act, things)
    before, earlier = whole_database(), AuditEntry.objects.latest("pk").pk
    response = client.post(target, sent)
    after = whole_database()
    if after == before:
        # That was the way to a preview.
        preview = client.get(response.url) if response.status_code == 302 else response
        target = preview.wsgi_request.get_full_path()
        sent = form_for(target, preview)
        client.post(target, sent)
        after = whole_database()
        assert after != before, BeautifulSoup(preview.text, "html.parser").select(
            ".field-error, .errorlist, .notice"
        )
    assert AuditEntry.objects.filter(pk__gt=earlier, actor_id=things[act.who]).exists()

    assert client.post(target, sent).status_code in (200, 302)
    assert [table for table, rows in whole_database().items() if rows != after[table]] == []


def test_a_form_drawn_afresh_acts_again_with_the_same_answers(things, browser_of):
    client, target = browser_of("organiser"), path_of("admin:events_tournament_add", things)
    season = {"season": things["season"]}
    led_to = [client.post(target, form_for(target, client.get(target)) | season).url for _ in range(2)]
    assert led_to[0] != led_to[1]
