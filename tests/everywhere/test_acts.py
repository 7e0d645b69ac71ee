"""Each staff act, done through the form that its page offers: it is in the trail, and it happens once."""

from urllib.parse import urljoin

import pytest
from bs4 import BeautifulSoup
from django.apps import apps

from league.audit.models import AuditEntry
from tests.everywhere.acts import ACTS
from tests.everywhere.addresses import path_of


def whole_database():
    kept = (model for model in apps.get_models() if model._meta.app_label != "sessions")
    return {model._meta.label: list(model._base_manager.order_by("pk").values_list()) for model in kept}


def held_by(form):
    """What a browser would send if nothing were touched."""
    held = {}
    for field in form.select("input[name], select[name], textarea[name], button[name=confirmed]"):
        unticked = field.get("type") in ("checkbox", "radio") and not field.has_attr("checked")
        if unticked or field.has_attr("disabled") or field.get("type") == "file":
            continue
        if field.name == "select":
            options = field.select("option[selected]") or field.select("option")[:1]
            values = [option.get("value", "") for option in options]
        elif field.name == "textarea":
            values = [field.text.removeprefix("\n")]
        else:
            values = [field.get("value", "on" if field.get("type") == "checkbox" else "")]
        if field.name == "button" or field.get("type") != "submit":
            held.setdefault(field["name"], []).extend(values)
    return held


def form_for(target, response):
    here, page = response.wsgi_request.get_full_path(), BeautifulSoup(response.text, "html.parser")
    for button in page.select(f'[formaction="{target}"]'):
        return held_by(
            page.find(id=button["form"]) if button.has_attr("form") else button.find_parent("form")
        )
    for form in page.select("form[method=post]"):
        if urljoin(here, form.get("action", "")).partition("#")[0] == target:
            return held_by(form)
    complaints = [tag.text.strip() for tag in page.select(".field-error, .errorlist, .notice")]
    pytest.fail(f"{here} has no form for {target}: {complaints}")


def filled(value, things):
    return [filled(each, things) for each in value] if isinstance(value, list) else value.format(**things)


@pytest.mark.parametrize("act", ACTS, ids=lambda act: act.address.split()[0])
def test_a_staff_act_is_in_the_trail_and_sent_twice_acts_once(things, browser_of, act):
    client, target = browser_of(act.who), path_of(act.address, things)
    sent = form_for(target, client.get(path_of(act.page or act.address, things), follow=True))
    sent |= {name: filled(value, things) for name, value in act.typed.items()}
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
    led_to = [client.post(target, form_for(target, client.get(target))).url for _ in range(2)]
    assert led_to[0] != led_to[1]
