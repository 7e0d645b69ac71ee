"""Every address and list action of the admin, tried by each role, a player and a visitor."""

import re
from contextlib import contextmanager

import pytest
from django.contrib import admin
from django.db import connection, transaction
from django.urls import reverse

from league.players.models import User
from tests.everywhere.acts import ACTS
from tests.everywhere.addresses import name_of, path_of, routes
from tests.everywhere.desk_addresses import DESK, LIST_ACTIONS, PEOPLE, SENT_BY, STAFF, UNGUARDED

WRITE = re.compile(r'\s*(?:INSERT(?: OR \w+)? INTO|(?<!KEY )UPDATE|DELETE FROM) "?(\w+)', re.IGNORECASE)
LINK = re.compile(r'(?:href|formaction)="([^"?#]+)')
AGREED = {"confirmed": "yes", "post": "yes", "reason": "Sample reason"}


@contextmanager
def tables_written():
    """Notes each table that is written to, and then takes it all back."""
    written = set()

    def note(execute, sql, *arguments):
        written.update(WRITE.findall(sql))
        return execute(sql, *arguments)

    with transaction.atomic(), connection.execute_wrapper(note):
        yield written
        transaction.set_rollback(True)


def answer(response):
    if response.status_code == 302 and response.url.startswith(reverse("admin:login")):
        return "asked to sign in"
    return {200: "let in", 302: "let in", 405: "let in", 403: "refused"}.get(
        response.status_code, response.status_code
    )


def due(who, roles):
    return "let in" if who in roles else "refused" if who in STAFF else "asked to sign in"


def test_every_address_of_the_admin_has_an_expectation():
    answered = {name for route, name in routes() if route.startswith("admin/")}
    assert answered == set(map(name_of, DESK)) | UNGUARDED


def test_every_list_action_has_an_expectation(rf, things):
    request = rf.get("/")
    request.user = User.objects.get(pk=things["staff"])
    vars(request.user)["_roles"] = STAFF
    offered = {
        (f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist", action)
        for model, pages in admin.site._registry.items()
        for action in pages.get_actions(request)
    }
    assert offered == LIST_ACTIONS.keys()


@pytest.mark.parametrize("method", ["get", "post"])
@pytest.mark.parametrize("who", PEOPLE)
def test_each_reaches_only_their_own_part_and_a_refusal_writes_nothing(things, browser_of, who, method):
    wrong, client, acts = [], browser_of(who), {name_of(act.address) for act in ACTS}
    shut = {path_of(address, things) for address, roles in DESK.items() if who not in roles}
    for address, roles in DESK.items():
        if method == "post":
            roles = SENT_BY.get(address, roles)
        client.cookies = browser_of(who).cookies
        with tables_written() as written:
            response = getattr(client, method)(path_of(address, things), AGREED if method == "post" else {})
        got, expected = answer(response), due(who, roles)
        if address == "admin:logout" and who not in STAFF and response.get("Location") == "/admin/":
            got = "asked to sign in"
        if got == "let in" and response.status_code == 405 and who in STAFF and not roles:
            got = "refused"
        if got != expected:
            wrong.append(f"{address}: {got}, not {expected}")
        if response.status_code == 200 and "html" in response["Content-Type"]:
            wrong += [f"{address}: offers {link}" for link in shut.intersection(LINK.findall(response.text))]
        if expected == "let in":
            # A download is noted in the trail, and a listed act may do its work.
            written -= {"django_session", "audit_auditentry"}
            if method == "post" and name_of(address) in acts:
                continue
        if written:
            wrong.append(f"{address}: wrote to {sorted(written)}")
    assert not wrong, "\n".join(wrong)


@pytest.mark.parametrize("who", PEOPLE)
def test_a_list_action_runs_only_for_its_roles(things, browser_of, who):
    for (address, action), roles in LIST_ACTIONS.items():
        chosen = {"action": action, "_selected_action": things["idle"], "index": 0}
        with tables_written() as written:
            response = browser_of(who).post(path_of(address, things), chosen, follow=True)
        assert (things["link"] in response.text) == (who in roles)
        assert who in roles or not written


def test_an_id_too_large_for_the_database_is_not_found(things, browser_of):
    client, failed = browser_of("organiser"), []
    client.raise_request_exception = False
    for route in {route for route, _name in routes() if "<int:" in route}:
        path = "/" + re.sub("<.*?>", "csv", re.sub("<int:.*?>", str(10**30), route))
        with transaction.atomic():
            failed += [route] if client.get(path).status_code == 500 else []
            transaction.set_rollback(True)
    assert failed == []
