import pytest
from django.conf import settings
from django.db import transaction
from django.test import Client

from tests.everywhere.club import build_club


@pytest.fixture(scope="module")
def _built(django_db_setup, django_db_blocker):
    """Built once for a file's tests, each of which is rolled back to it."""
    outer = transaction.atomic()
    with django_db_blocker.unblock():
        outer.__enter__()
    try:
        with django_db_blocker.unblock():
            things = build_club()
        yield things
    finally:
        with django_db_blocker.unblock():
            transaction.set_rollback(True)
            outer.__exit__(None, None, None)


@pytest.fixture
def things(_built, db):
    return _built | {"language": "ru"}


@pytest.fixture
def browser_of(things):
    def make(who, language="en"):
        client = Client()
        client.cookies[settings.LANGUAGE_COOKIE_NAME] = language
        if who != "visitor":
            client.cookies[settings.SESSION_COOKIE_NAME] = things["sessions"][who]
        return client

    return make
