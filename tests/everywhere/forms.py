"""Reading a page's form and sending it, as a browser would."""

from urllib.parse import urljoin

import pytest
from bs4 import BeautifulSoup, SoupStrainer
from django.apps import apps
from django.db import connection

from tests.everywhere.addresses import path_of


def whole_database():
    kept = (
        model
        for model in apps.get_models()
        if model._meta.label not in ("sessions.Session", "players.Receipt")
    )
    with connection.cursor() as cursor:
        return {
            meta.label: cursor.execute(
                f'SELECT * FROM {meta.db_table} ORDER BY "{meta.pk.column}"'
            ).fetchall()
            for meta in (model._meta for model in kept)
        }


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
    here = response.wsgi_request.get_full_path()
    page = BeautifulSoup(response.text, "html.parser", parse_only=SoupStrainer(["form", "button", "input"]))
    for button in page.select(f'[formaction="{target}"]'):
        return held_by(
            page.find(id=button["form"]) if button.has_attr("form") else button.find_parent("form")
        )
    for form in page.select("form[method=post]"):
        if urljoin(here, form.get("action", "")).partition("#")[0] == target:
            return held_by(form)
    page = BeautifulSoup(response.text, "html.parser")
    complaints = [tag.text.strip() for tag in page.select(".field-error, .errorlist, .notice")]
    pytest.fail(f"{here} has no form for {target}: {complaints}")


def filled(value, things):
    return [filled(each, things) for each in value] if isinstance(value, list) else value.format(**things)


def open_form(client, act, things):
    """The address that the act's form posts to, and what it sends once `act.typed` is filled in."""
    act.prepare(things)
    target = path_of(act.address, things)
    sent = form_for(target, client.get(path_of(act.page or act.address, things), follow=True))
    return target, sent | {filled(name, things): filled(value, things) for name, value in act.typed.items()}
