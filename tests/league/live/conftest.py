from contextlib import ExitStack

import httpx
import pytest

SAMPLE = {"DJANGO_SETTINGS_MODULE": "tests.league.live.sample.settings"}


@pytest.fixture
def start_sample(new_site):
    def start(*options, **variables):
        site = new_site(**SAMPLE, **variables)
        site.python("from league.players.models import Club; Club.objects.create(pk=1, name='first')")
        return site.start(*options)

    return start


@pytest.fixture
def new_client():
    with ExitStack() as clients:
        yield lambda site: clients.enter_context(
            httpx.Client(base_url=site.local_url, timeout=30, trust_env=False)
        )
