import psycopg
import pytest

from tests.harness.server_mode import scratch_database


@pytest.mark.postgres
def test_a_scratch_database_is_empty_and_is_dropped_even_after_a_failure():
    with pytest.raises(KeyError), scratch_database() as url, psycopg.connect(url) as database:
        assert database.execute("SELECT count(*) FROM pg_stat_user_tables").fetchone() == (0,)
        raise KeyError
    with pytest.raises(psycopg.OperationalError, match="does not exist"):
        psycopg.connect(url)
